//! One way to act as a customer or as staff, whichever the channel.

use regex::Regex;
use reqwest::{Client, Method, header, redirect::Policy};
use serde_json::{Value, json};

use super::{
    Database, Server, Setup,
    api::{Response, Ticket, text},
    eventually,
    model::Model,
    simcord::{self, Simcord},
    slack::{self, COLLEAGUE, QUEUE, STAFF, SUPPORT, Slack},
};

/// In base64, the file that `attach` sends.
pub const PDF: &str = "JVBERi0xLjcK";

#[derive(Clone, Copy)]
pub enum Channel {
    Web,
    Slack,
    Discord,
}

/// Makes three tests of each `async fn name(channel: Channel)`.
macro_rules! on_every_channel {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            use $crate::support::chat::Channel;

            #[tokio::test]
            async fn web() {
                super::$name(Channel::Web).await;
            }

            #[tokio::test]
            async fn slack() {
                super::$name(Channel::Slack).await;
            }

            #[tokio::test]
            #[ignore = "needs the Discord simulator; see docs/development.md"]
            async fn discord() {
                super::$name(Channel::Discord).await;
            }
        }
    )*};
}

enum Platform {
    Web { cookie: String },
    Slack(Slack),
    Discord(Simcord),
}

/// A server with one ticket.
pub struct Chat {
    pub server: Server,
    platform: Platform,
    /// The thread, or the page's path.
    place: String,
    /// On Slack, the channel that the thread is in.
    within: &'static str,
}

impl Chat {
    pub async fn open(channel: Channel, model: Option<&Model>, first: &str) -> Self {
        let setup = Setup::new(Database::Sqlite).await;
        Self::open_on(
            channel,
            model.iter().fold(setup, |setup, model| model.configure(setup)),
            first,
        )
        .await
    }

    pub async fn open_on(channel: Channel, setup: Setup, first: &str) -> Self {
        match channel {
            Channel::Web => {
                let (server, cookie) = (setup.start(), format!("baton_visitor={}", "a".repeat(32)));
                let opened = browse(Method::POST, &format!("{}/chat", server.url), &cookie)
                    .form(&[("text", first)])
                    .send()
                    .await
                    .unwrap();
                Self {
                    within: SUPPORT,
                    server,
                    platform: Platform::Web { cookie },
                    place: opened.headers()["location"].to_str().unwrap().into(),
                }
            }
            Channel::Slack => {
                let slack = Slack::start();
                let server = slack.configure(setup).start();
                Self {
                    within: SUPPORT,
                    server,
                    place: slack.write("UALICE", SUPPORT, None, first).await,
                    platform: Platform::Slack(slack),
                }
            }
            Channel::Discord => {
                let discord = Simcord::start();
                let server = discord.configure(setup).start();
                let place = discord.write("alice", discord.channel("support"), first).await;
                discord.until_thread(&place).await;
                Self { within: SUPPORT, server, platform: Platform::Discord(discord), place }
            }
        }
    }

    pub async fn restart(&mut self) {
        self.server.crash_and_restart();
        if let Platform::Discord(discord) = &self.platform {
            discord.until_connected().await;
        }
    }

    pub async fn write(&self, typed: &str) {
        match &self.platform {
            Platform::Web { .. } => {
                self.post_form(&format!("{}/messages", self.place), &[("text", typed)]).await
            }
            Platform::Slack(slack) => {
                drop(slack.write("UALICE", self.within, Some(&self.place), typed).await)
            }
            Platform::Discord(discord) => drop(discord.write("alice", &self.place, typed).await),
        }
    }

    pub async fn staff_write(&self, typed: &str) {
        match &self.platform {
            Platform::Web { .. } => drop(
                self.web_ticket()
                    .post("/replies", json!({"agent": "staff", "text": typed}))
                    .await
                    .expect(202),
            ),
            Platform::Slack(slack) => {
                drop(slack.write(STAFF, self.within, Some(&self.place), typed).await)
            }
            Platform::Discord(discord) => drop(discord.write("staff", &self.place, typed).await),
        }
    }

    /// All that Baton has shown the customer.
    pub async fn shown(&self) -> String {
        let joined = |posts: Vec<Value>, field| {
            posts.iter().map(|post| format!("{}\n", text(&post[field]))).collect()
        };
        match &self.platform {
            Platform::Web { cookie } => text(
                &Response::of(browse(
                    Method::GET,
                    &format!("{}{}", self.server.url, self.place),
                    cookie,
                ))
                .await
                .expect(200),
            )
            .into(),
            Platform::Slack(slack) => joined(slack.posts(self.within, Some(&self.place)), "text"),
            Platform::Discord(discord) => {
                let posts = discord.posts(&self.place).await;
                assert!(posts.iter().all(|post| post["mention_everyone"] == false));
                joined(posts, "content")
            }
        }
    }

    pub async fn sees(&self, wanted: &str) -> String {
        eventually(wanted, async || Some(self.shown().await).filter(|shown| shown.contains(wanted)))
            .await
    }

    /// The newest button with this label.
    pub async fn press(&self, label: &str) {
        match &self.platform {
            Platform::Web { .. } => {
                let button = Regex::new(&format!("<button[^>]*>{}", regex::escape(label))).unwrap();
                let upto = async || {
                    let page = self.shown().await;
                    Some(page[..button.find_iter(&page).last()?.end()].to_owned())
                };
                let page = eventually(label, upto).await;
                let form = page.rsplit("<form").next().unwrap();
                let action = &Regex::new(r#"action="([^"]+)""#).unwrap().captures(form).unwrap()[1];
                let (before, button) = form.rsplit_once("<button").unwrap();
                let sent = format!("{} {button}", before.split("<button").next().unwrap());
                let fields = Regex::new(r#"name="(\w+)" value="(\w+)""#).unwrap();
                let fields: Vec<_> = fields
                    .captures_iter(&sent)
                    .map(|field| field.extract().1)
                    .map(|[name, value]| (name, value))
                    .collect();
                self.post_form(action, &fields).await;
            }
            Platform::Slack(slack) => {
                let has_it = |post: &Value| {
                    slack::buttons(post).iter().any(|button| button["text"]["text"] == label)
                };
                let post = eventually(label, async || {
                    slack.posts(self.within, Some(&self.place)).into_iter().rfind(has_it)
                })
                .await;
                slack.click("UALICE", &post, label).await;
            }
            Platform::Discord(discord) => {
                let has_it = |post: &Value| simcord::labels(post).contains(&label);
                let post = eventually(label, async || {
                    discord.posts(&self.place).await.into_iter().rfind(has_it)
                })
                .await;
                discord.click("alice", &post, label).await;
            }
        }
    }

    /// Waits until the hand-off card has this text.
    pub async fn card_shows(&self, wanted: &str) {
        match &self.platform {
            Platform::Web { .. } => {
                let card = async || self.web_ticket().get("/handoff").await.body.to_string();
                eventually(wanted, async || card().await.contains(wanted).then_some(())).await;
            }
            Platform::Slack(slack) => drop(slack.post_with(QUEUE, None, wanted).await),
            Platform::Discord(discord) => {
                drop(discord.post_with(discord.channel("queue"), wanted).await)
            }
        }
    }

    pub async fn staff_press(&self, label: &str) {
        match &self.platform {
            Platform::Web { .. } => drop(
                self.web_ticket()
                    .post(&format!("/{}", label.to_lowercase()), json!({"agent": "staff"}))
                    .await
                    .expect(200),
            ),
            Platform::Slack(slack) => {
                slack.click(STAFF, &slack.post_with(QUEUE, None, label).await, label).await
            }
            Platform::Discord(discord) => drop(
                discord
                    .click(
                        "staff",
                        &discord.post_with(discord.channel("queue"), label).await,
                        label,
                    )
                    .await,
            ),
        }
    }

    /// Web chat is private from the start.
    pub async fn go_private(&mut self) {
        match &self.platform {
            Platform::Web { .. } => return,
            Platform::Slack(slack) => {
                self.press("Continue privately").await;
                (self.within, self.place) = ("D1", slack.direct_thread().await);
            }
            Platform::Discord(discord) => {
                self.press("Continue privately").await;
                self.place =
                    eventually("a private thread", async || discord.private_threads().await.pop())
                        .await;
            }
        }
        self.sees("Only you and our team").await;
    }

    /// The ticket, once it has been handed off.
    pub async fn ticket(&self) -> Ticket {
        let id = match &self.platform {
            Platform::Web { .. } => return self.web_ticket(),
            Platform::Slack(slack) => {
                slack.post_with(QUEUE, None, "Ticket").await["metadata"]["event_payload"]["key"]
                    .take()
            }
            Platform::Discord(discord) => discord
                .post_with(discord.channel("queue"), "Ticket")
                .await["embeds"][0]["footer"]["text"]
                .take(),
        };
        Ticket::new(&self.server.api, text(&id))
    }

    /// Two staff members claim at once. Returns what the loser is told.
    pub async fn race_to_claim(&self) -> String {
        match &self.platform {
            Platform::Web { .. } => {
                let ticket = self.web_ticket();
                let claim = |agent| ticket.post("/claim", json!({"agent": agent}));
                let (one, other) = tokio::join!(claim("staff"), claim("colleague"));
                format!("{}{}", one.body, other.body)
            }
            Platform::Slack(slack) => {
                let card = slack.post_with(QUEUE, None, "Claim").await;
                tokio::join!(
                    slack.click(STAFF, &card, "Claim"),
                    slack.click(COLLEAGUE, &card, "Claim")
                );
                slack.whisper().await
            }
            Platform::Discord(discord) => {
                let card = discord.post_with(discord.channel("queue"), "Claim").await;
                discord.click_at_once(&["staff", "colleague"], &card, "Claim").await;
                discord.last_whisper(discord.channel("queue")).await
            }
        }
    }

    /// The platform delivers one message three times.
    pub async fn write_thrice(&mut self, typed: &str) {
        match &self.platform {
            Platform::Web { cookie } => {
                for _ in 0..3 {
                    let request = browse(
                        Method::POST,
                        &format!("{}{}/messages", self.server.url, self.place),
                        cookie,
                    );
                    Response::of(
                        request.header("Idempotency-Key", "once").form(&[("text", typed)]),
                    )
                    .await
                    .expect(204);
                }
            }
            Platform::Slack(slack) => {
                let message = slack.add("UALICE", self.within, Some(&self.place), typed);
                for _ in 0..3 {
                    slack.deliver(slack::event(&message)).await;
                }
            }
            Platform::Discord(discord) => {
                self.write(typed).await;
                for resumable in [true, false] {
                    discord.control("reconnect", json!({"resumable": resumable})).await;
                }
            }
        }
    }

    /// Sends a PDF.
    pub async fn attach(&self, name: &str) {
        match &self.platform {
            Platform::Web { cookie } => {
                let request = browse(
                    Method::POST,
                    &format!("{}{}/files?name={name}", self.server.url, self.place),
                    cookie,
                );
                Response::of(request.body("%PDF-1.7\n")).await.expect(204);
            }
            Platform::Slack(slack) => {
                let mut message = slack.add("UALICE", self.within, Some(&self.place), "");
                message["files"] =
                    json!([{"name": name, "url_private": format!("{}/file", slack.url())}]);
                slack.deliver(slack::event(&message)).await;
            }
            Platform::Discord(discord) => drop(
                discord
                    .control(
                        "file",
                        json!({
                            "user": "alice",
                            "channel": self.place,
                            "name": name,
                            "base64": PDF,
                        }),
                    )
                    .await,
            ),
        }
    }

    /// The customer's copy.
    pub async fn transcript(&self) -> String {
        let label = "Save this conversation";
        match &self.platform {
            Platform::Web { cookie } => {
                let request = browse(
                    Method::GET,
                    &format!("{}{}/transcript", self.server.url, self.place),
                    cookie,
                );
                text(&Response::of(request).await.expect(200)).into()
            }
            Platform::Slack(slack) => {
                self.press("More…").await;
                slack.click("UALICE", &slack.whispered().await, label).await;
                slack.whisper().await;
                let uploads = slack.0.lock().workspace.uploads.clone();
                assert_eq!(uploads[1], "D1");
                uploads[0].clone()
            }
            Platform::Discord(discord) => {
                self.press("More…").await;
                discord.click("alice", &discord.whisper(&self.place).await, label).await;
                eventually("a file", async || {
                    discord.live_state().await["uploads"][0].as_str().map(str::to_owned)
                })
                .await
            }
        }
    }

    pub async fn counts(&self, class: &str) {
        eventually(class, async || (self.server.api.stats().await[class] == 1).then_some(())).await;
    }

    fn web_ticket(&self) -> Ticket {
        Ticket::new(&self.server.api, &self.place["/chat/".len()..])
    }

    async fn post_form(&self, path: &str, fields: &[(&str, &str)]) {
        let Platform::Web { cookie } = &self.platform else { unreachable!() };
        Response::of(
            browse(Method::POST, &format!("{}{path}", self.server.url), cookie).form(fields),
        )
        .await
        .expect(204);
    }
}

/// A request as one of Baton's pages sends it.
pub fn browse(method: Method, url: &str, cookie: &str) -> reqwest::RequestBuilder {
    let client =
        Client::builder().redirect(Policy::none()).tls_built_in_root_certs(false).build().unwrap();
    client.request(method, url).header(header::COOKIE, cookie).header("X-Requested-With", "test")
}
