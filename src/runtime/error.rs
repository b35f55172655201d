use std::time::Duration;

use crate::{
    ticket::Rejection,
    wording::{ENGLISH, Wording},
};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", ENGLISH.refusal(.0))]
    Rejected(Rejection),
    #[error("over the rate limit")]
    TooFast { retry_after: Duration },
    #[error("too many open tickets")]
    TooManyOpen,
    /// Baton's own fault. The details are for the log only.
    #[error(transparent)]
    Internal(#[from] anyhow::Error),
}

impl From<Rejection> for Error {
    fn from(rejection: Rejection) -> Self {
        Self::Rejected(rejection)
    }
}

impl Error {
    /// What to tell the person who caused it. An internal error is logged instead of shown.
    pub fn explain(&self, wording: &Wording) -> String {
        match self {
            Self::Rejected(rejection) => wording.refusal(rejection),
            Self::TooFast { .. } => wording.say("refused-too-fast"),
            Self::TooManyOpen => wording.say("refused-too-many-open"),
            Self::Internal(error) => {
                tracing::error!("{error:#}");
                wording.say("unavailable")
            }
        }
    }
}
