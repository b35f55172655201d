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
    slack::{self, QUEUE, STAFF, SUPPORT, Slack},
};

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
            #[ignore = "needs the Discord simulator at BATON_TEST_SIMCORD"]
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
}

impl Chat {
    pub async fn open(channel: Channel, model: Option<&Model>, first: &str) -> Self {
        let setup = Setup::new(Database::Sqlite).await;
        let setup = model.iter().fold(setup, |setup, model| model.configure(setup));
        match channel {
            Channel::Web => {
                let (server, cookie) = (setup.start(), format!("baton_visitor={}", "a".repeat(32)));
                let opened = browse(Method::POST, &format!("{}/chat", server.url), &cookie)
                    .form(&[("text", first)])
                    .send()
                    .await
                    .unwrap();
                Self {
                    server,
                    platform: Platform::Web { cookie },
                    place: opened.headers()["location"].to_str().unwrap().into(),
                }
            }
            Channel::Slack => {
                let slack = Slack::start();
                let server = slack.configure(setup).start();
                Self {
                    server,
                    place: slack.write("UALICE", SUPPORT, None, first).await,
                    platform: Platform::Slack(slack),
                }
            }
            Channel::Discord => {
                let discord = Simcord::start();
                let server = discord.configure(setup).start();
                let place = discord.write("alice", discord.channel("support"), first).await;
                let thread = format!("/api/v10/channels/{place}");
                eventually("the thread", async || {
                    (discord.call(Method::GET, &thread, None).await.status == 200).then_some(())
                })
                .await;
                Self { server, platform: Platform::Discord(discord), place }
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
                drop(slack.write("UALICE", SUPPORT, Some(&self.place), typed).await)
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
                drop(slack.write(STAFF, SUPPORT, Some(&self.place), typed).await)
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
            Platform::Slack(slack) => joined(slack.posts(SUPPORT, Some(&self.place)), "text"),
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
                let page = self.sees(&format!(">{label}")).await;
                let form = page[..page.rfind(&format!(">{label}")).unwrap()]
                    .rsplit("<form")
                    .next()
                    .unwrap();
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
                    slack.posts(SUPPORT, Some(&self.place)).into_iter().rfind(has_it)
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
                assert!(self.web_ticket().card().await.to_string().contains(wanted))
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
