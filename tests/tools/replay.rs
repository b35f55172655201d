//! Sends labelled questions through live tickets on a running Baton, and scores the replies.
//!
//! The simulated customer presses the right button if it is there, and else "None of these".

use std::{path::PathBuf, time::Instant};

use anyhow::Context;
use clap::Parser;
use futures_util::{StreamExt, TryStreamExt, stream};
use reqwest::{Client, RequestBuilder};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Parser)]
struct Arguments {
    /// Lines of {"text", "expect"}, where `expect` is an entry's id, or null if there is none
    file: PathBuf,
    #[arg(long, default_value = "http://127.0.0.1:8080")]
    url: String,
    #[arg(long, env = "BATON_API_TOKEN")]
    token: String,
    /// Tickets at once
    #[arg(long, default_value_t = 32)]
    concurrency: usize,
}

#[derive(Deserialize)]
struct Query {
    text: String,
    expect: Option<String>,
}

struct Outcome {
    answerable: bool,
    answered_directly: bool,
    got_buttons: bool,
    right: bool,
}

struct Customers {
    http: Client,
    arguments: Arguments,
}

impl Customers {
    async fn send(&self, request: RequestBuilder) -> anyhow::Result<Value> {
        Ok(request
            .bearer_auth(&self.arguments.token)
            .send()
            .await?
            .error_for_status()?
            .json()
            .await?)
    }

    async fn reply(&self, ticket: &str, after: &Value) -> anyhow::Result<Value> {
        let page =
            self.send(self.http.get(format!("{ticket}/messages?after={after}&wait=120"))).await?;
        page["messages"].get(0).cloned().context("no reply came")
    }

    async fn ask(&self, query: Query) -> anyhow::Result<Outcome> {
        let tickets = format!("{}/api/v1/tickets", self.arguments.url);
        let body = json!({"customer": uuid::Uuid::new_v4(), "text": query.text});
        let opened = self.send(self.http.post(&tickets).json(&body)).await?;
        let ticket = format!("{tickets}/{}", opened["id"].as_str().context("no id")?);
        let first = self.reply(&ticket, &json!(1)).await?;

        let (expected, question) = (json!(query.expect), &first["questions"][0]);
        let mut last = first.clone();
        if let (Some(text), Some(options)) =
            (question["question"].as_str(), question["options"].as_array())
        {
            let option =
                options.iter().find(|option| option["source"] == expected).or(options.last());
            let body = json!({"seq": first["seq"], "answers": {text: option.context("no options")?["label"]}});
            let chosen = self.send(self.http.post(format!("{ticket}/answers")).json(&body)).await?;
            last = self.reply(&ticket, &chosen["seq"]).await?;
        }
        Ok(Outcome {
            answerable: query.expect.is_some(),
            answered_directly: first["sources"].is_array() && question.is_null(),
            got_buttons: !question.is_null(),
            right: query.expect.is_some() && last["sources"][0]["id"] == expected,
        })
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let customers = Customers { http: Client::new(), arguments: Arguments::parse() };
    let lines = std::fs::read_to_string(&customers.arguments.file)?;
    let queries: Vec<Query> =
        serde_json::Deserializer::from_str(&lines).into_iter().collect::<Result<_, _>>()?;

    let began = Instant::now();
    let asked = stream::iter(queries).map(|query| customers.ask(query));
    let all: Vec<_> = asked.buffer_unordered(customers.arguments.concurrency).try_collect().await?;
    let turns = all.len() + all.iter().filter(|outcome| outcome.got_buttons).count();
    println!(
        "{} tickets, {turns} turns, {:.0} turns/s",
        all.len(),
        turns as f64 / began.elapsed().as_secs_f64()
    );

    let report = |name: &str, among: fn(&Outcome) -> bool, counts: fn(&Outcome) -> bool| {
        let (part, whole) = (
            all.iter().filter(|o| among(o) && counts(o)).count(),
            all.iter().filter(|o| among(o)).count(),
        );
        println!("{name:10}{:5.1}%  ({part}/{whole})", 100.0 * part as f64 / whole.max(1) as f64);
    };
    report("escalated", |o| !o.answerable, |o| !o.answered_directly);
    report("direct", |o| o.answerable, |o| o.answered_directly && o.right);
    report("wrong", |o| o.answered_directly, |o| !o.right);
    report("buttons", |o| o.answerable, |o| o.right);
    report("shown", |_| true, |o| o.got_buttons);
    Ok(())
}
