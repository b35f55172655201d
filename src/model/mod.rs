//! The wire formats of language models: Anthropic's, and that of OpenAI-compatible servers.

mod anthropic;
mod edits;
mod error;
mod message;
mod openai;
mod price;
mod settings;

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
pub use edits::{ContextSettings, clear_tool_uses};
pub use error::ModelError;
use eventsource_stream::Eventsource;
use futures_util::StreamExt;
pub use message::{Block, Call, Message, Part, Role};
pub use price::{Prices, Usage};
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use settings::{Provider, Settings};

const RETRIES: usize = 2;
/// A server that wants a longer pause than this is as good as down.
const LONGEST_PAUSE: Duration = Duration::from_secs(20);
const MAX_STREAM_BYTES: usize = 32 << 20;

/// What stays the same for a whole ticket, so that its cache and thinking signatures hold.
#[derive(Debug, Serialize, Deserialize)]
pub struct Prompt {
    pub system: String,
    pub tools: Vec<Tool>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    pub description: String,
    pub input_schema: Value,
    /// The `type` under which Anthropic's models know this tool without a description.
    pub native: Option<String>,
}

pub struct Request<'a> {
    pub prompt: &'a Prompt,
    pub messages: &'a [Message],
    pub purpose: Purpose<'a>,
}

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// With `compact`, the server may stop to summarise by those instructions instead.
    Reply { compact: Option<&'a str> },
    /// Only a summary by these instructions, which comes back as a compaction block.
    Summary(&'a str),
}

#[derive(Debug, Default)]
pub struct Completion {
    pub blocks: Vec<Block>,
    pub stop: Stop,
    /// Over every pass that the server made.
    pub usage: Vec<Usage>,
    /// How large the conversation now is, this reply included.
    pub context_tokens: u64,
    pub applied_edits: Vec<Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stop {
    /// The reply is whole. It may call tools.
    #[default]
    Done,
    Paused,
    Compacted,
    CutOff,
    Refused,
    ContextFull,
    /// The server gave up, or gave a reason that is new to Baton.
    Failed,
}

/// Builds a [`Completion`] from the `data` of each server-sent event.
trait Stream: Default {
    fn feed(&mut self, data: &str) -> Result<(), ModelError>;
    fn finish(self) -> Result<Completion, ModelError>;
}

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    pub settings: Settings,
    pub context: ContextSettings,
}

impl Client {
    /// `None` for the local engine, which has no model.
    pub fn new(settings: &Settings, context: &ContextSettings) -> anyhow::Result<Option<Self>> {
        if settings.provider == Provider::Local {
            return Ok(None);
        }
        let http = reqwest::Client::builder()
            .connect_timeout(Duration::from_secs(10))
            .redirect(reqwest::redirect::Policy::none())
            .build()?;
        Ok(Some(Self { http, settings: settings.clone(), context: context.clone() }))
    }

    /// Whether the server clears old tool results by itself.
    pub fn edits_on_server(&self) -> bool {
        self.settings.provider == Provider::Anthropic
    }

    /// Whether the server compacts by itself, which it does only from a high threshold.
    pub fn compacts_on_server(&self, messages: &[Message]) -> bool {
        self.edits_on_server()
            && self.context.compact_at >= anthropic::LOWEST_THRESHOLD
            && !anthropic::opens_with_signed_summary(messages)
    }

    pub async fn complete(&self, request: &Request<'_>) -> Result<Completion, ModelError> {
        let backoff = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(500))
            .with_max_times(RETRIES)
            .with_jitter();
        let attempt = || async {
            match self.settings.provider {
                Provider::Anthropic => {
                    self.stream::<anthropic::Reader>(anthropic::post(self, request)).await
                }
                _ => {
                    let completion =
                        self.stream::<openai::Reader>(openai::post(self, request)).await?;
                    Ok(openai::for_purpose(completion, request.purpose))
                }
            }
        };
        attempt
            .retry(backoff)
            .when(|error| matches!(error, ModelError::Transient { .. }))
            .adjust(|error, planned| match error {
                ModelError::Transient { retry_after: Some(asked), .. } => {
                    planned.map(|_| *asked).filter(|pause| *pause <= LONGEST_PAUSE)
                }
                _ => planned,
            })
            .notify(|error, pause| {
                tracing::warn!("will ask the model again in {pause:.1?}: {error}")
            })
            .await
    }

    fn post(&self, path: &str) -> reqwest::RequestBuilder {
        let request =
            self.http.post(format!("{}{path}", self.settings.base_url().trim_end_matches('/')));
        match &self.settings.api_key {
            Some(key) if self.settings.provider == Provider::Anthropic => {
                request.header("x-api-key", key.expose_secret())
            }
            Some(key) => request.bearer_auth(key.expose_secret()),
            None => request,
        }
    }

    async fn stream<S: Stream>(
        &self,
        request: reqwest::RequestBuilder,
    ) -> Result<Completion, ModelError> {
        let response = request
            .send()
            .await
            .map_err(|error| ModelError::transient(anyhow::Error::from(error.without_url())))?;
        if !response.status().is_success() {
            return Err(ModelError::from_response(response).await);
        }
        let (mut events, mut reader, mut received) =
            (response.bytes_stream().eventsource(), S::default(), 0);
        while let Some(event) = events.next().await {
            let data = event.map_err(ModelError::transient)?.data;
            received += data.len();
            if received > MAX_STREAM_BYTES {
                return Err(ModelError::Permanent("the reply does not end".into()));
            }
            reader.feed(&data)?;
        }
        reader.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn a_stream_without_its_end_is_never_a_reply(events in proptest::collection::vec(
            r#"\{"type":"(message_start|message_delta|content_block_(start|delta|stop))"(,"(index|message|usage|delta|content_block|choices)":(0|9|null|"x"|\[\]|\{\}|\{"type":"(text|tool_use|text_delta)","text":(1|"a")\}|\[\{"delta":\{"tool_calls":\[\{"index":99\}\]\}\}\])){0,4}\}"#,
            0..8,
        )) {
            fn read<S: Stream>(events: &[String]) -> Result<Completion, ModelError> {
                let mut reader = S::default();
                events.iter().try_for_each(|event| reader.feed(event))?;
                reader.finish()
            }
            assert!(read::<anthropic::Reader>(&events).is_err() && read::<openai::Reader>(&events).is_err());
        }
    }
}
