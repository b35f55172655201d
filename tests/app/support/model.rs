//! A scripted model server that speaks both APIs, and refuses what the real ones refuse.

use std::{collections::VecDeque, io::Write, sync::Arc, time::Duration};

use axum::{
    Json, Router,
    extract::State,
    http::{HeaderMap, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::Notify;

use super::{Database, Setup, eventually, model_rules, model_wire, serve};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Provider {
    Anthropic,
    OpenAi,
}

/// Makes two tests of each `async fn name(provider: Provider)`.
macro_rules! on_both_providers {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[tokio::test]
            async fn anthropic() {
                super::$name($crate::support::model::Provider::Anthropic).await;
            }

            #[tokio::test]
            async fn openai() {
                super::$name($crate::support::model::Provider::OpenAi).await;
            }
        }
    )*};
}

/// What the server does with one request.
#[derive(Clone)]
pub enum Step {
    /// Content blocks, and a stop reason in Anthropic's words.
    Reply(Vec<Value>, &'static str),
    Fail(u16, &'static str),
    Busy {
        retry_after: u64,
    },
    CutStream,
    /// Waits until released, or for good.
    Held(Arc<Notify>, Box<Step>),
}

pub fn say(text: &str) -> Step {
    Step::Reply(vec![json!({"type": "text", "text": text})], "end_turn")
}

pub fn call(name: &str, input: Value) -> Step {
    calls([(name, input)])
}

pub fn calls<const N: usize>(calls: [(&str, Value); N]) -> Step {
    let block = |(name, input)| {
        json!({
            "type": "tool_use",
            "id": format!("t{}", uuid::Uuid::new_v4().simple()),
            "name": name,
            "input": input,
        })
    };
    Step::Reply(calls.map(block).into(), "tool_use")
}

type Responder = Box<dyn Fn(&Value) -> Step + Send>;

#[derive(Default)]
struct Script {
    replies: VecDeque<Step>,
    otherwise: Option<Responder>,
    summaries: VecDeque<Step>,
    latency: Duration,
    requests: Vec<Value>,
    faults: Vec<String>,
}

pub struct Model {
    url: String,
    provider: Provider,
    script: Arc<Mutex<Script>>,
}

/// What every unscripted summary says. It keeps none of the facts.
pub const SUMMARY: &str = "The customer has been asking about several things.";

impl Model {
    pub fn start(provider: Provider) -> Self {
        let script = Arc::default();
        Self {
            url: serve(Router::new().fallback(respond).with_state(Arc::clone(&script))),
            provider,
            script,
        }
    }

    pub async fn setup(&self, database: Database) -> Setup {
        self.configure(Setup::new(database).await)
    }

    pub fn configure(&self, setup: Setup) -> Setup {
        let (name, path) = if self.provider == Provider::Anthropic {
            ("anthropic", "")
        } else {
            ("openai", "/v1")
        };
        setup
            .set("BATON_MODEL__PROVIDER", name)
            .set("BATON_MODEL__BASE_URL", format!("{}{path}", self.url))
            .set("BATON_MODEL__API_KEY", model_rules::KEY)
    }

    pub fn will(&self, steps: impl IntoIterator<Item = Step>) {
        self.script.lock().replies.extend(steps);
    }

    pub fn will_summarise(&self, step: Step) {
        self.script.lock().summaries.push_back(step);
    }

    pub fn otherwise(
        &self,
        latency: Duration,
        responder: impl Fn(&Value) -> Step + Send + 'static,
    ) {
        let mut script = self.script.lock();
        script.otherwise = Some(Box::new(responder));
        script.latency = latency;
    }

    pub fn requests(&self) -> Vec<Value> {
        self.script.lock().requests.clone()
    }

    pub fn forget_requests(&self) {
        self.script.lock().requests.clear();
    }

    pub fn last_request(&self) -> Value {
        self.script.lock().requests.last().unwrap().clone()
    }

    /// All the text of the last request.
    pub fn last_prompt(&self) -> String {
        model_rules::strings(&self.last_request())
    }

    /// The tool results that the last request holds, those with `is_error` marked "Error: ".
    pub fn results(&self) -> Vec<String> {
        let request = self.last_request();
        let results = request["messages"].as_array().unwrap().iter().flat_map(|message| {
            match message["content"].as_array() {
                Some(blocks) => {
                    blocks.iter().filter(|block| block["type"] == "tool_result").collect()
                }
                None => Vec::from_iter(Some(message).filter(|message| message["role"] == "tool")),
            }
        });
        let marked = |result: &Value| match result["content"].as_str().unwrap() {
            text if result["is_error"] == true && !text.starts_with("Error") => {
                format!("Error: {text}")
            }
            text => text.to_owned(),
        };
        results.map(marked).collect()
    }

    pub async fn until_asked(&self, times: usize) {
        eventually("a model call", async || {
            (self.script.lock().requests.len() >= times).then_some(())
        })
        .await;
    }

    /// For a test that expects the server to have refused a request.
    pub fn take_faults(&self) -> Vec<String> {
        std::mem::take(&mut self.script.lock().faults)
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.take_faults(), [""; 0]);
            assert_eq!(self.script.lock().replies.len(), 0, "scripted replies were left over");
        }
    }
}

async fn respond(
    State(script): State<Arc<Mutex<Script>>>,
    uri: Uri,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Response {
    let (provider, checked) = match uri.path() {
        "/v1/messages" => (Provider::Anthropic, model_rules::anthropic(&headers, &request)),
        "/v1/chat/completions" => (Provider::OpenAi, model_rules::openai(&headers, &request)),
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    if provider == Provider::Anthropic {
        record(&request);
    }
    let (mut step, latency) = {
        let mut script = script.lock();
        script.requests.push(request.clone());
        match checked.and_then(|()| script.next_step(&request)) {
            Ok(step) => (step, script.latency),
            Err(fault) => {
                script.faults.push(fault.clone());
                return error(400, &fault);
            }
        }
    };
    tokio::time::sleep(latency).await;
    if let Step::Held(release, then) = step {
        release.notified().await;
        step = *then;
    }
    let events = match step {
        Step::Reply(blocks, stop) => model_wire::stream(provider, &request, blocks, stop),
        Step::CutStream => model_wire::stream(
            provider,
            &request,
            vec![json!({"type": "text", "text": "Half of a reply"})],
            "end_turn",
        )[..3]
            .to_vec(),
        Step::Fail(status, message) => return error(status, message),
        Step::Busy { retry_after } => {
            return ([("retry-after", retry_after)], error(429, "busy")).into_response();
        }
        Step::Held(..) => unreachable!(),
    };
    ([("content-type", "text/event-stream")], events.concat()).into_response()
}

impl Script {
    fn next_step(&mut self, request: &Value) -> Result<Step, String> {
        let on_demand = request["compaction"].is_object();
        let at_threshold = model_rules::threshold(request)
            .is_some_and(|trigger| model_wire::tokens(request) > trigger);
        if on_demand || at_threshold || request["tool_choice"] == "none" {
            let summary = self.summaries.pop_front().unwrap_or_else(|| say(SUMMARY));
            return Ok(if on_demand || at_threshold {
                as_compaction(summary, on_demand)
            } else {
                summary
            });
        }
        let unscripted = || self.otherwise.as_ref().map(|responder| responder(request));
        self.replies
            .pop_front()
            .or_else(unscripted)
            .ok_or_else(|| "a call that the test did not expect".into())
    }
}

fn as_compaction(step: Step, on_demand: bool) -> Step {
    match step {
        Step::Reply(blocks, _) => {
            model_wire::compaction(blocks.first().map(|block| &block["text"]), on_demand)
        }
        Step::Held(release, then) => Step::Held(release, Box::new(as_compaction(*then, on_demand))),
        other => other,
    }
}

fn error(status: u16, message: &str) -> Response {
    let body = json!({"type": "error", "error": {"type": "api_error", "message": message}});
    (StatusCode::from_u16(status).unwrap(), Json(body)).into_response()
}

/// CI checks these against the official SDK's types.
fn record(request: &Value) {
    static FILE: Mutex<()> = Mutex::new(());
    if let Ok(path) = std::env::var("BATON_TEST_REQUESTS") {
        let _one_at_a_time = FILE.lock();
        let mut file = std::fs::File::options().create(true).append(true).open(path).unwrap();
        file.write_all(format!("{request}\n").as_bytes()).unwrap();
    }
}
