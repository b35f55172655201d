//! What is wrong with how the app is set up on Slack.

use serde_json::Value;

use super::Slack;

pub const MANIFEST: &str = include_str!("../../../config/slack-manifest.yaml");

/// The manifest's list of bot scopes.
fn scopes() -> impl Iterator<Item = &'static str> {
    let below = MANIFEST.lines().map(str::trim).skip_while(|line| *line != "bot:").skip(1);
    below.map_while(|line| line.strip_prefix("- "))
}

impl Slack {
    pub async fn faults(&self) -> anyhow::Result<Vec<String>> {
        let mut faults = vec![];
        let granted = self.api.scopes().await?;
        let missing: Vec<_> = scopes()
            .filter(|scope| granted.split(',').all(|given| given.trim() != *scope))
            .collect();
        if !missing.is_empty() {
            faults.push(format!(
                "add these scopes, and install the app again: {}",
                missing.join(", ")
            ));
        }
        if let Some(token) = &self.config.app_token
            && let Err(error) = self.api.socket_url(token).await
        {
            faults.push(format!(
                "slack.app_token must be an app-level token with connections:write. {error}"
            ));
        }
        if let Err(error) = self.read_staff().await {
            faults.push(format!("slack.staff_group must be the id of a user group. {error}"));
        }
        let queues = self.settings.staff_channels(crate::ticket::Platform::Slack);
        for id in self.support.iter().map(|channel| &channel.id).chain(&queues) {
            match self.api.call("conversations.info", &[("channel", id)]).await {
                Ok(info) => {
                    let channel = &info["channel"];
                    let name = channel["name"].as_str().unwrap_or(id);
                    faults.extend(
                        (channel["is_member"] != true)
                            .then(|| format!("invite the app to #{name}")),
                    );
                    if queues.contains(id) {
                        faults.extend(self.leaks_from(id, name, channel).await?);
                    }
                }
                Err(error) => faults
                    .push(format!("check the channel id {id}, and invite the app to it. {error}")),
            }
        }
        Ok(faults)
    }

    async fn leaks_from(
        &self,
        id: &str,
        name: &str,
        channel: &Value,
    ) -> anyhow::Result<Vec<String>> {
        let leak = |who: &str, fix: &str| format!("{who} can read the cards in #{name}. {fix}");
        if channel["is_private"] != true || channel["is_ext_shared"] == true {
            return Ok(vec![leak("customers", "Make it private, and do not share it")]);
        }
        let outsiders = self.outsiders_in(id).await?.into_iter();
        Ok(outsiders
            .map(|who| leak(&who, "Remove them, or add them to slack.staff_group"))
            .collect())
    }

    async fn outsiders_in(&self, channel: &str) -> anyhow::Result<Vec<String>> {
        let members =
            self.api.all_pages("conversations.members", &[("channel", channel)], "members").await?;
        let mut outsiders = vec![];
        for user in members
            .iter()
            .filter_map(|user| user.as_str())
            .filter(|user| *user != self.bot && !self.is_staff(user))
        {
            let profile = self.profile(user).await.unwrap_or_default();
            outsiders.extend(
                (profile["is_bot"] != true)
                    .then(|| profile["name"].as_str().unwrap_or(user).to_owned()),
            );
        }
        Ok(outsiders)
    }
}
