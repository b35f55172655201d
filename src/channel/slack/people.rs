//! Who is staff, and what people are called.

use std::{collections::HashSet, time::Duration};

use parking_lot::Mutex;

use super::{Slack, api::ApiError};
use crate::{
    channel::{Person, agent_on},
    ticket::Platform,
};

const STAFF_REFRESH: Duration = Duration::from_secs(60);
/// A name is not worth missing Slack's three seconds for.
const NAME_TIMEOUT: Duration = Duration::from_millis(700);

/// The staff group's members, kept at hand so that a click need not wait for them.
#[derive(Default)]
pub struct People(Mutex<HashSet<String>>);

impl Slack {
    pub(super) async fn read_staff(&self) -> Result<(), ApiError> {
        let group = self
            .api
            .call("usergroups.users.list", &[("usergroup", &self.config.staff_group)])
            .await?;
        let members =
            group["users"].as_array().into_iter().flatten().filter_map(|user| user.as_str());
        *self.people.0.lock() = members.map(str::to_owned).collect();
        Ok(())
    }

    pub(super) async fn keep_staff_current(&self) {
        loop {
            tokio::time::sleep(STAFF_REFRESH).await;
            if let Err(error) = self.read_staff().await {
                tracing::warn!("could not read the staff group again: {error}");
            }
        }
    }

    pub(super) fn is_staff(&self, user: &str) -> bool {
        self.people.0.lock().contains(user)
    }

    /// `team` is the user's own workspace, where the payload names it.
    pub(super) async fn person(&self, user: &str, team: Option<&str>, channel: &str) -> Person {
        let agent = match self.is_staff(user) {
            true => Some(agent_on(
                Platform::Slack,
                user,
                self.name_of(user).await.as_deref().unwrap_or(user),
            )),
            false => None,
        };
        let is_a_guest = team.is_some_and(|team| team != self.home);
        let shared = self.support_channel(channel).filter(|_| is_a_guest);
        Person {
            customer: self.customer(user),
            agent,
            member_of: shared.and_then(|channel| channel.account().id),
        }
    }

    pub(super) async fn profile(&self, user: &str) -> Option<serde_json::Value> {
        Some(
            tokio::time::timeout(NAME_TIMEOUT, self.api.call("users.info", &[("user", user)]))
                .await
                .ok()?
                .ok()?["user"]
                .take(),
        )
    }

    pub(super) async fn name_of(&self, user: &str) -> Option<String> {
        let found = self.profile(user).await?;
        let names = [&found["profile"]["display_name"], &found["real_name"], &found["name"]];
        names
            .into_iter()
            .filter_map(|name| name.as_str())
            .find(|name| !name.is_empty())
            .map(str::to_owned)
    }
}
