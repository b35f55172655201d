//! Merges the file and the environment, and refuses settings that cannot be meant.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

use anyhow::{Context, ensure};
use config::{Config, Environment, File, FileFormat};
use secrecy::ExposeSecret;

use super::{Settings, SupportChannel};
use crate::ticket::Platform;

/// Variables that are in no section. Others like them are left alone, since Kubernetes sets
/// `BATON_PORT` and more for a service named `baton`.
const TOP_LEVEL: [&str; 6] =
    ["REDIS_URL", "LISTEN", "PUBLIC_URL", "DATA_DIR", "DATABASE_URL", "API_TOKEN"];

const SECTIONS: [&str; 9] = [
    "KNOWLEDGE",
    "MODEL",
    "CONTEXT",
    "TICKETS",
    "HANDOFF",
    "PRIVACY",
    "LIMITS",
    "DISCORD",
    "SLACK",
];

pub fn load(
    file: Option<&Path>,
    variables: impl Iterator<Item = (String, String)>,
) -> anyhow::Result<Settings> {
    let is_setting = |name: &str| {
        name.strip_prefix("BATON_")
            .is_some_and(|key| key.contains("__") || TOP_LEVEL.contains(&key))
    };
    let (variables, others): (HashMap<_, _>, _) = variables.partition(|(name, _)| is_setting(name));
    for (name, _) in others {
        if let Some(section) =
            SECTIONS.iter().find(|section| name.starts_with(&format!("BATON_{section}_")))
        {
            tracing::warn!("{name} is ignored. A setting has two underscores after {section}");
        }
    }
    let environment = Environment::with_prefix("BATON")
        .prefix_separator("_")
        .separator("__")
        .ignore_empty(true)
        .source(Some(variables));
    let mut builder = Config::builder();
    if let Some(file) = file {
        builder = builder.add_source(File::from(file).format(FileFormat::Toml));
    }
    let settings = builder.add_source(environment).build().and_then(Config::try_deserialize);
    settings.map_err(Into::into).and_then(checked).context("wrong setting")
}

fn checked(settings: Settings) -> anyhow::Result<Settings> {
    settings.model.check()?;
    settings.knowledge.check()?;
    settings.routing()?;
    settings.peers()?;
    settings.webhook.as_ref().map(super::Webhook::key).transpose()?;
    check_chat(&settings)?;
    ensure!(settings.incidents.burst >= 2, "incidents.burst must be at least 2");
    let in_minutes = |seconds| seconds % 60 == 0 && seconds <= 120 * 60;
    ensure!(
        !settings
            .privacy
            .retention
            .is_some_and(|kept| kept.get().as_secs() > 0 && in_minutes(kept.get().as_secs())),
        "privacy.retention would erase tickets within minutes: \"m\" is not months. Write days, as in \"180d\""
    );
    let limits = &settings.limits;
    let budgets =
        [limits.dollars_per_ticket, limits.dollars_per_customer_day, limits.dollars_per_day];
    ensure!(
        budgets.iter().all(|dollars| *dollars >= 0.0),
        "limits.dollars_per_… cannot be negative"
    );
    if let Some(url) = &settings.database_url {
        ensure!(
            ["postgres://", "postgresql://"]
                .iter()
                .any(|scheme| url.expose_secret().starts_with(scheme)),
            "database_url must start with postgres://. Leave it out to use SQLite in data_dir."
        );
    }
    if let Some(token) = &settings.api_token {
        ensure!(!token.expose_secret().trim().is_empty(), "api_token is empty");
    }
    if let Some(url) = &settings.public_url {
        ensure!(
            is_an_origin(url),
            "public_url must be like https://support.example.com, with no path"
        );
    }
    ensure!(
        settings.knowledge.names_a_source()
            || settings.discord.is_none() && settings.slack.is_none(),
        "your customers would get answers about the sample shop. Set knowledge.path to your \
         documents, or to \"sample\" to try it anyway."
    );
    if let Some(discord) = &settings.discord {
        check_channels(&discord.support_channels(), &settings.staff_channels(Platform::Discord))
            .context("discord")?;
    }
    if let Some(slack) = &settings.slack {
        check_channels(&slack.support_channels(), &settings.staff_channels(Platform::Slack))
            .context("slack")?;
        ensure!(
            slack.app_token.is_some() || slack.signing_secret.is_some(),
            "set slack.app_token for Socket Mode, or slack.signing_secret for the Events API"
        );
    }
    Ok(settings)
}

fn check_chat(settings: &Settings) -> anyhow::Result<()> {
    let super::Chat { origins, identity_secret } = &settings.chat;
    for origin in origins {
        ensure!(
            is_an_origin(origin),
            "chat.origins must be like https://shop.example.com, with no path"
        );
    }
    let own = url::Url::parse(&settings.link("/"))?;
    let is_local = matches!(own.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    ensure!(
        origins.is_empty() || own.scheme() == "https" || is_local,
        "browsers keep an embedded chat's cookie only over https. Set public_url"
    );
    ensure!(
        identity_secret.as_ref().is_none_or(|secret| secret.expose_secret().len() >= 32),
        "chat.identity_secret needs 32 characters. Make one with `openssl rand -hex 24`"
    );
    Ok(())
}

fn is_an_origin(url: &url::Url) -> bool {
    matches!(url.scheme(), "http" | "https") && url.path() == "/"
}

fn check_channels(support: &[SupportChannel], for_staff: &BTreeSet<String>) -> anyhow::Result<()> {
    for (position, SupportChannel { id, intake, .. }) in support.iter().enumerate() {
        ensure!(
            !for_staff.contains(id),
            "the queue channel {id} is a support channel, where customers would see the cards"
        );
        ensure!(intake.len() <= 4, "the intake of channel {id} can have at most 4 fields");
        ensure!(
            support[..position].iter().all(|other| other.id != *id),
            "channel {id} is listed twice"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::period::Period;

    fn from(file: &str, variables: &[(&str, &str)]) -> anyhow::Result<Settings> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("baton.toml");
        std::fs::write(&path, file).unwrap();
        load(
            Some(&path),
            variables.iter().map(|(name, value)| (name.to_string(), value.to_string())),
        )
    }

    #[test]
    fn the_example_shows_the_defaults() {
        let example = from(include_str!("../../config/baton.example.toml"), &[]).unwrap();
        assert_eq!(format!("{example:?}"), format!("{:?}", Settings::default()));
    }

    #[test]
    fn variables_override_the_file() {
        let variables = [
            ("BATON_TICKETS__IDLE_CLOSE", "2 Days"),
            ("BATON_LIMITS__ENABLED", "false"),
            ("BATON_API_TOKEN", "007"),
            ("BATON_PORT", "tcp://set-by-kubernetes"),
        ];
        let settings = from("[tickets]\nidle_close = '3s'", &variables).unwrap();
        assert_eq!(settings.tickets.idle_close, Period::seconds(48 * 3600));
        assert!(!settings.limits.enabled);
        assert_eq!(settings.api_token.unwrap().expose_secret(), "007");
    }

    #[test]
    fn a_wrong_setting_is_named() {
        let discord =
            "[discord]\ntoken='t'\nguild=1\nsupport_channel=2\nqueue_channel='3'\nstaff_role=4";
        let cases = [
            (from("[tickets]\nidle_clos = '3s'", &[]), "idle_clos"),
            (from("", &[("BATON_KNOWLEDGE__SERCH", "keyword")]), "serch"),
            (from("", &[("BATON_KNOWLEDGE__SEARCH", "magic")]), "knowledge.search"),
            (from("", &[("BATON_TICKETS__IDLE_CLOSE", "0s")]), "tickets.idle_close"),
            (from("privacy.retention = '6M'", &[]), "not months"),
            (from("listen = '8080'", &[]), "listen"),
            (from("[discord]\ntoken = 't'", &[]), "guild"),
            (from(discord, &[]), "knowledge.path"),
        ];
        for (result, name) in cases {
            let message = format!("{:#}", result.unwrap_err());
            assert!(message.contains(name), "{message}");
        }
    }
}
