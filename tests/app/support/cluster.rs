//! Replicas under load while things break. Every message must get one reply.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::{Duration, Instant},
};

use futures_util::future::join_all;
use parking_lot::Mutex;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{
    CLEAR, Database, Server, Setup,
    api::{Api, Response, text},
    model::{Model, Provider, Step, say},
    services::{Postgres, Redis},
    slack::{SUPPORT, Slack, Trouble, event},
};

const MESSAGES_IN_A_TICKET: usize = 5;
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Run {
    pub replicas: usize,
    pub customers: usize,
    /// It goes on until it has had at least this many of both.
    pub messages: usize,
    pub faults: usize,
    pub lease: Duration,
}

#[derive(Clone, Default)]
struct Shared {
    apis: Arc<Mutex<Vec<Api>>>,
    model_is_ill: Arc<AtomicBool>,
    faults: Arc<AtomicUsize>,
    sent: Arc<AtomicUsize>,
    /// Held from a post on Slack until its reply.
    on_slack: Arc<tokio::sync::Mutex<()>>,
}

impl Shared {
    /// As a careful client does: it tries any replica, under one key, until one answers.
    async fn call(&self, method: Method, path: &str, body: Value) -> Value {
        let (key, began) = (uuid::Uuid::new_v4().to_string(), Instant::now());
        loop {
            let api = fastrand::choice(self.apis.lock().iter()).unwrap().clone();
            let request = api
                .request(method.clone(), path)
                .header("Idempotency-Key", &key)
                .json(&body)
                .timeout(Duration::from_secs(3));
            match Response::attempt(request).await {
                Ok(Response { status: ..300, body }) => return body,
                Ok(Response { status: 503, .. }) | Err(_) => sleep(Duration::from_millis(50)).await,
                Ok(other) => panic!("{path}: {other:?}"),
            }
            assert!(began.elapsed() < PATIENCE, "no replica took {path}");
        }
    }

    /// The ticket's path, and what was sent to it.
    async fn converse(&self) -> (String, Vec<String>) {
        let (mut path, mut sent) = (String::new(), vec![]);
        while sent.len() < MESSAGES_IN_A_TICKET {
            let number = self.sent.fetch_add(1, SeqCst);
            let body = json!({
                "customer": number.to_string(),
                "text": format!("{CLEAR} m{}", ["x", "y"][number % 2].repeat(sent.len() + 1)),
            });
            sent.push(text(&body["text"]).to_owned());
            let mut after = json!(1);
            match path.as_str() {
                "" => {
                    path = format!(
                        "/api/v1/tickets/{}",
                        text(&self.call(Method::POST, "/api/v1/tickets", body).await["id"])
                    )
                }
                _ => {
                    after = self.call(Method::POST, &format!("{path}/messages"), body).await["seq"]
                        .take()
                }
            }
            let began = Instant::now();
            let reply = loop {
                let reply = self
                    .call(
                        Method::GET,
                        &format!("{path}/messages?after={after}&wait=2"),
                        Value::Null,
                    )
                    .await["messages"][0]
                    .clone();
                if !reply.is_null() {
                    break reply;
                }
                assert!(began.elapsed() < PATIENCE, "no reply in {path}");
            };
            // A hand-off offers no further way to a human, and the bot is silent after it.
            if reply["actions"].is_null() {
                break;
            }
        }
        (path, sent)
    }
}

/// Like Slack, it sends an event again while nothing shows that it arrived.
async fn post_on_slack(slack: &Slack, user: usize) -> String {
    let (message, began) = (slack.add(&format!("U{user}"), SUPPORT, None, CLEAR), Instant::now());
    for attempt in 0.. {
        if attempt % 8 == 0 {
            slack.send(json!({"envelope_id": message["ts"], "type": "events_api", "payload": event(&message)}));
        }
        sleep(Duration::from_millis(400)).await;
        if !slack.posts(SUPPORT, message["ts"].as_str()).is_empty() {
            break;
        }
        assert!(began.elapsed() < PATIENCE, "no reply on Slack");
    }
    text(&message["ts"]).to_owned()
}

struct Cluster {
    servers: Vec<Server>,
    redis: Redis,
    postgres: Postgres,
    slack: Slack,
    shared: Shared,
}

impl Cluster {
    fn break_something(&mut self, number: usize, lease: Duration) {
        let (at, a_while) =
            (fastrand::usize(..self.servers.len()), || std::thread::sleep(Duration::from_secs(1)));
        match number % 7 {
            0 | 4 => {
                self.servers[at].crash_and_restart();
                self.shared.apis.lock()[at] = self.servers[at].api.clone();
            }
            1 => {
                // A freeze just before a send is the window that docs/scaling.md names.
                let between_posts = self.shared.on_slack.blocking_lock();
                self.servers[at].process.signal("STOP");
                drop(between_posts);
                std::thread::sleep(lease.mul_f32(1.3));
                self.servers[at].process.signal("CONT");
            }
            2 => {
                self.redis.stop();
                a_while();
                self.redis.restart();
            }
            3 => self.postgres.crash_and_restart(),
            5 => self.slack.0.lock().workspace.trouble.extend([
                Trouble::RateLimited,
                Trouble::Broken,
                Trouble::LandsButFails,
                Trouble::Silent,
            ]),
            _ => {
                self.shared.model_is_ill.store(true, SeqCst);
                a_while();
                self.shared.model_is_ill.store(false, SeqCst);
            }
        }
        a_while();
    }
}

impl Run {
    pub async fn check(&self) {
        let (shared, model, slack) =
            (Shared::default(), Model::start(Provider::OpenAi), Slack::start());
        let is_ill = shared.model_is_ill.clone();
        model.otherwise(Duration::ZERO, move |_| match (is_ill.load(SeqCst), fastrand::u8(..5)) {
            (true, 0) => Step::Busy { retry_after: 1 },
            (true, 1) => Step::Fail(500, "broken"),
            (true, 2) => Step::CutStream,
            (true, 3) => Step::Held(Arc::default(), Box::new(say("Never."))),
            _ => say("Use the link. [password-reset]"),
        });
        let (postgres, redis, mut servers) = (Postgres::start(), Redis::start(), vec![]);
        for _ in 0..self.replicas {
            let setup = slack
                .configure(model.configure(Setup::new(Database::Sqlite).await))
                .set("BATON_DATABASE_URL", postgres.url())
                .set("BATON_REDIS_URL", redis.url());
            let setup = setup
                .set("BATON_LIMITS__ENABLED", false)
                .set("BATON_HANDOFF__ON_LOOP", false)
                .set("BATON_LIMITS__TURN_TIMEOUT", "3s")
                .set("BATON_LOG", "off");
            servers.push(
                setup.set("BATON_TICKETS__LEASE", format!("{}ms", self.lease.as_millis())).start(),
            );
        }
        *shared.apis.lock() = servers.iter().map(|server| server.api.clone()).collect();

        let (mut cluster, faults, lease) = (
            Cluster { servers, redis, postgres, slack: slack.clone(), shared: shared.clone() },
            self.faults,
            self.lease,
        );
        let breaking = tokio::task::spawn_blocking(move || {
            for number in 0..faults {
                cluster.break_something(number, lease);
                cluster.shared.faults.fetch_add(1, SeqCst);
            }
            cluster
        });
        let goes_on = || shared.sent.load(SeqCst) < self.messages || !breaking.is_finished();
        let customer = async |_| {
            let mut tickets = vec![];
            while goes_on() {
                tickets.push(shared.converse().await);
                model.forget_requests();
            }
            tickets
        };
        let on_slack = async {
            let mut threads = vec![];
            while goes_on() {
                let _posting = shared.on_slack.lock().await;
                threads.push(post_on_slack(&slack, threads.len()).await);
            }
            threads
        };
        let began = Instant::now();
        let (tickets, threads) =
            tokio::join!(join_all((0..self.customers).map(customer)), on_slack);
        let (tickets, took, _cluster) =
            (tickets.concat(), began.elapsed(), breaking.await.unwrap());

        for (path, sent) in &tickets {
            let stored = shared.call(Method::GET, &format!("{path}/messages"), Value::Null).await;
            let seen = stored["messages"].as_array().unwrap().iter().map(|message| {
                text(&message[if message["from"] == "bot" { "from" } else { "text" }])
            });
            assert!(seen.eq(sent.iter().flat_map(|message| [message, "bot"])), "{path}: {stored}");
        }
        assert!(
            threads.iter().all(|thread| slack.posts(SUPPORT, Some(thread)).len() == 1),
            "a reply was doubled on Slack"
        );
        assert_eq!(
            shared.call(Method::GET, "/api/v1/stats", Value::Null).await["tickets"],
            tickets.len() + threads.len()
        );
        let sent = shared.sent.load(SeqCst);
        println!(
            "{} replicas, {} faults: {sent} messages and {} Slack threads in {took:.0?}, {:.0} a second. None lost, none doubled.",
            self.replicas,
            shared.faults.load(SeqCst),
            threads.len(),
            sent as f64 / took.as_secs_f64()
        );
    }
}
