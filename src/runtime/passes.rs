//! Secrets that stand for a person, and the one-time links that sign staff in.

use jiff::{SignedDuration, Timestamp};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::{
    config::Settings,
    handoff::Role,
    store::{Changes, PassKind, Store},
    ticket::Agent,
};

const LINK_LIFE: SignedDuration = SignedDuration::from_hours(1);

/// 122 random bits from the operating system.
pub fn secret() -> String {
    Uuid::new_v4().simple().to_string()
}

pub fn hash(secret: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(secret))
}

/// Without a role they keep the one they have, and a newcomer is an agent.
pub async fn sign_in_link(
    store: &Store,
    settings: &Settings,
    by: &str,
    agent: &Agent,
    role: Option<Role>,
) -> anyhow::Result<String> {
    let (secret, now) = (secret(), Timestamp::now());
    let mut changes = Changes::default();
    changes.drop_expired_passes(now);
    changes.grant_pass(PassKind::Link, &hash(&secret), agent, now + LINK_LIFE);
    changes.enrol(agent, role);
    store
        .commit_as(
            by,
            "invite",
            role.map_or(agent.name.clone(), |role| format!("{} as {role}", agent.name)),
            changes,
        )
        .await?;
    Ok(settings.link(&format!("/sign-in/{secret}")))
}
