//! Outcomes, reviews, gaps, incidents and the digest.

use baton::demo;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::{
    CLEAR,
    Database::{self, Sqlite},
    Server, Setup, UNKNOWN,
    api::{Ticket, seq, text},
    eventually,
    slack::{QUEUE, Slack},
};

on_both_databases!(
    a_success_follows_the_ticket_that_the_customer_came_back_with,
    every_way_out_gives_the_same_figures,
    reviews_give_the_accuracy_once_there_are_enough,
    a_burst_gets_one_alert_and_one_notice,
);

async fn solved(server: &Server, customer: &str, question: &str) -> Ticket {
    let ticket = server.api.open(customer, question).await;
    ticket.reply_after(0).await;
    ticket.post("/feedback", json!({"solved": true})).await.expect(202);
    ticket
}

async fn handed_off(server: &Server, customer: &str, question: &str) -> Ticket {
    let ticket = server.api.open(customer, question).await;
    let reply = ticket.reply_after(0).await;
    if reply["questions"].is_array() {
        ticket.choose(&reply, "None of these").await.expect(202);
    }
    ticket
}

fn classes(stats: &Value) -> [i64; 6] {
    ["open", "confirmed", "assumed", "abandoned", "escalated", "uncounted"]
        .map(|class| stats[class].as_i64().unwrap())
}

/// The text between `start` and the next quote.
fn attribute<'a>(page: &'a str, start: &str) -> Option<&'a str> {
    page.split_once(start)?.1.split('"').next()
}

async fn a_success_follows_the_ticket_that_the_customer_came_back_with(database: Database) {
    let server = Server::start(database).await;
    let first = solved(&server, "jo", CLEAR).await;
    solved(&server, "kim", CLEAR).await;
    handed_off(&server, "kim", UNKNOWN)
        .await
        .post("/spam", json!({"agent": "Ann"}))
        .await
        .expect(200);
    handed_off(&server, "kim", "Who won the match?").await;
    assert_eq!(classes(&server.api.stats().await), [0, 2, 0, 0, 1, 1]);

    let again = handed_off(&server, "jo", "I still cannot reset my password").await;
    again.post("/escalate", json!({})).await.expect(202);
    let stats = server.api.stats().await;
    assert_eq!(classes(&stats), [0, 1, 0, 0, 3, 1]);
    assert_eq!(
        [&stats["figures"]["deflected"]["value"], &stats["figures"]["withdrawn"]["value"]],
        [25.0, 1.0]
    );
    assert!(server.desk_page("/dashboard/tickets?of=withdrawn").await.contains(&first.id));
}

async fn every_way_out_gives_the_same_figures(database: Database) {
    let settings = "handoff.topics.password = {}\nqueues.support.respond_within = '1h'";
    let mut server = Setup::new(database).await.with_file(settings).start();
    solved(&server, "jo", CLEAR).await.post("/score", json!({"score": 4})).await.expect(202);
    handed_off(&server, "kim", UNKNOWN)
        .await
        .post("/replies", json!({"agent": "=cmd()", "text": "Hi"}))
        .await
        .expect(202);

    let stats = server.api.stats().await;
    let figure = |name: &str| stats["figures"][name]["value"].as_f64();
    assert_eq!(
        ["deflected", "rating", "targets_met", "accuracy"].map(figure),
        [Some(50.0), Some(4.0), Some(100.0), None]
    );
    let printed =
        |arguments: &[&str]| String::from_utf8(server.setup.run(arguments).stdout).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&printed(&["stats", "--json"])).unwrap(), stats);
    assert!(printed(&["stats"]).contains("Deflected: 50%"));
    for csv in [printed(&["stats", "--csv"]), server.desk_page("/dashboard.csv").await] {
        assert!(
            csv.contains("total,deflected,,50.0,,") && csv.contains("total,agent,'=cmd(),1"),
            "{csv}"
        );
    }
    for (filter, tickets) in [
        ("topic=password", 1),
        ("queue=support", 1),
        ("channel=slack", 0),
        ("to=2001-01-01", 0),
        ("from=2001-01-01", 2),
    ] {
        assert_eq!(
            server.api.get(&format!("/api/v1/stats?{filter}")).await.expect(200)["tickets"],
            tickets,
            "{filter}"
        );
    }
    assert_eq!(server.api.get("/api/v1/stats?from=soon").await.problem(), (400, "bad_query"));

    // These two are a day apart at any hour.
    let mut days = vec![];
    for zone in ["Pacific/Kiritimati", "Pacific/Pago_Pago"] {
        server.setup = server.setup.clone().set("BATON_STATS__ZONE", zone);
        server.crash_and_restart();
        let [from, to] = [-48, 48].map(|hours| {
            (Timestamp::now() + SignedDuration::from_hours(hours)).strftime("%F").to_string()
        });
        let stats = server.api.get(&format!("/api/v1/stats?from={from}&to={to}")).await.expect(200);
        assert_eq!(stats["tickets"], 2);
        days.push(stats["series"].clone());
    }
    assert_ne!(days[0], days[1]);
}

async fn reviews_give_the_accuracy_once_there_are_enough(database: Database) {
    let server = Server::start(database).await;
    let missed = solved(&server, "a", "How do I change my email address?").await;
    solved(&server, "b", CLEAR).await;
    let needless = handed_off(&server, "c", UNKNOWN).await;
    for customer in ["d", "e", "f"] {
        handed_off(&server, customer, "Who won the match?").await;
    }
    let mut page = server.desk_page("/review").await;
    assert!(page.contains("Too few reviews: 6 more"));
    while let Some(id) = attribute(&page, "name=\"ticket\" value=\"") {
        let needed = id == missed.id
            || id != needless.id && Ticket::new(&server.api, id).state().await["state"] == "queued";
        server
            .desk_post("/review", &[("ticket", id), ("needed", &needed.to_string())])
            .await
            .expect(303);
        page = server.desk_page("/review").await;
    }
    missed.post("/escalate", json!({})).await.expect(202);
    let figures = &server.api.stats().await["figures"];
    assert_eq!([&figures["accuracy"]["value"], &figures["needless"]["value"]], [75.0, 25.0]);
    let figures = &server.api.get("/api/v1/stats?queue=support").await.body["figures"];
    assert!(figures["accuracy"]["value"].is_null() && figures["deflected"]["value"].is_null());
    assert!(figures["needless"]["value"].is_number());

    assert!(server.desk_page("/calibration?escalate=90").await.contains("With the new thresholds"));
    assert!(server.desk_page("/knowledge").await.contains("Not calibrated"));
    server.desk_post("/calibration", &[("escalate", "90")]).await.expect(303);
    assert!(server.desk_page("/knowledge").await.contains("Calibrated to leave 90%"));
}

#[tokio::test]
async fn a_gap_has_a_draft_without_personal_details_and_is_not_published_by_itself() {
    let server = Server::start(Sqlite).await;
    handed_off(&server, "other", UNKNOWN).await;
    handed_off(&server, "kim", "Kayak rental: weekends?").await;
    let ticket = server.api.open("jo", CLEAR).await;
    ticket.reply_after(0).await;
    ticket.choose(&ticket.say("Kayak rental weekends?").await, "None of these").await.expect(202);
    ticket.write("My name is Jo Marsh, jo@example.com").await;
    let reply = "Hi Jo, kayaks are ten euros an hour. I have booked one for Marsh as K-20417 and written to jo@example.com.";
    ticket.post("/replies", json!({"agent": "Ann", "text": reply})).await.expect(202);

    let page = server.desk_page("/gaps").await;
    assert!(
        page.contains(
            ">kayaks are ten euros an hour. I have booked one for […] as […] and written to […].<"
        ),
        "{page}"
    );
    assert!(page.find("Kayak rental") < page.find(UNKNOWN) && !page.contains(CLEAR));
    assert!(server.api.ask("Kayak rental weekends?").await.1["sources"].is_null());
}

async fn a_burst_gets_one_alert_and_one_notice(database: Database) {
    const OUTAGE: &str = "Checkout spinner frozen";
    let slack = Slack::start();
    let server =
        slack.configure(Setup::new(database).await).set("BATON_INCIDENTS__BURST", 3).start();
    let unrelated = handed_off(&server, "z", UNKNOWN).await;
    let mut burst = vec![];
    for customer in ["a", "b", "c", "d"] {
        burst.push(handed_off(&server, customer, &format!("{OUTAGE} {customer}")).await);
    }
    let pressing = handed_off(&server, "e", OUTAGE).await;
    pressing.write("And you charged me twice").await;
    slack.post_with(QUEUE, None, "writing about the same thing").await;
    let page = server.desk_page("/incidents").await;
    let id = attribute(&page, "name=\"id\" value=\"").unwrap();
    server.desk_post("/incidents", &[("id", id), ("text", "We are on it.")]).await.expect(303);

    server.desk_post("/incidents/dismiss", &[("id", id)]).await.expect(409);

    let late = server.api.open("late", &format!("{OUTAGE}. I have tried twice.")).await;
    let notice = late.reply_after(0).await;
    assert!(text(&notice["text"]).ends_with("We are on it."));
    let repeated = late.say("Any news?").await;
    assert_eq!(repeated["text"], "We are on it.");
    eventually("an emptier queue", async || {
        (classes(&server.api.stats().await) == [0, 0, 0, 0, 2, 5]).then_some(())
    })
    .await;
    let angry = server.api.open("angry", OUTAGE).await;
    angry.reply_after(0).await;
    angry.say(&format!("{OUTAGE}, absolutely disgraceful, I am furious")).await;
    assert_eq!(angry.card().await["reason"], "upset");
    burst[0].post("/escalate", json!({})).await.expect(202);

    server
        .desk_post("/incidents", &[("id", id), ("text", "Fixed."), ("closes", "true")])
        .await
        .expect(303);
    assert_eq!(late.reply_after(seq(&repeated)).await["text"], "Fixed.");
    for ticket in &burst[1..] {
        assert_eq!(ticket.until_resolved().await["outcome"], "uncounted");
    }
    assert_eq!(
        [
            &burst[0].state().await["state"],
            &unrelated.state().await["state"],
            &pressing.state().await["state"]
        ],
        ["queued"; 3]
    );
    assert_eq!(
        slack
            .posts(QUEUE, None)
            .iter()
            .filter(|post| post.to_string().contains("the same thing"))
            .count(),
        1
    );
}

#[tokio::test]
async fn an_incident_does_not_swallow_another_matter_in_the_same_message() {
    const OUTAGE: &str = "Zebra spinner frozen and yodelling loudly";
    let server = Server::start(Sqlite).await;
    let both = format!("{OUTAGE}. Also, someone stole this llama");
    let (early, plain) =
        (handed_off(&server, "a", &both).await, handed_off(&server, "b", OUTAGE).await);
    server
        .desk_post("/incidents", &[("phrases", OUTAGE), ("text", "We are on it.")])
        .await
        .expect(303);
    let late = handed_off(&server, "c", &both).await;
    let asking = handed_off(&server, "d", &format!("{OUTAGE}. Also, get me a human")).await;
    assert_eq!(asking.card().await["reason"], "requested");
    for ticket in [&early, &plain, &late] {
        eventually("the notice", async || {
            json!(ticket.messages().await).to_string().contains("We are on it.").then_some(())
        })
        .await;
    }
    let states = [early.state().await, plain.state().await, late.state().await];
    assert_eq!(
        states.each_ref().map(|ticket| text(&ticket["state"]) == "queued"),
        [true, false, true]
    );
}

#[tokio::test]
async fn an_alert_can_be_dismissed() {
    let server = Setup::new(Sqlite).await.set("BATON_INCIDENTS__BURST", 2).start();
    let tickets =
        [handed_off(&server, "a", UNKNOWN).await, handed_off(&server, "b", UNKNOWN).await];
    let alert = async || {
        Some(server.desk_page("/incidents").await).filter(|page| page.contains("It is no incident"))
    };
    let page = eventually("the alert", alert).await;
    let id = attribute(&page, "name=\"id\" value=\"").unwrap();
    server.desk_post("/incidents/dismiss", &[("id", id)]).await.expect(303);
    assert!(!server.desk_page("/incidents").await.contains(id));
    assert_eq!(tickets[0].senders().await, ["customer", "bot"]);
}

#[tokio::test]
async fn a_question_that_sounds_alike_but_has_its_own_entry_withdraws_no_success() {
    let setup = Setup::new(Sqlite).await.set("BATON_KNOWLEDGE__PATH", "help");
    let [pause, cancel] =
        ["pause", "cancel"].map(|verb| format!("How do I {verb} my coffee subscription?"));
    setup.write(
        "help/faq.csv",
        format!("question,answer\n{pause},Press Pause.\n{cancel},Press Cancel.").as_bytes(),
    );
    let server = setup.start();
    solved(&server, "jo", &pause).await;
    let later = server.api.open("jo", &cancel).await;
    later.reply_after(0).await;
    later.say("Human please").await;
    let stats = server.api.stats().await;
    assert_eq!([&stats["confirmed"], &stats["escalated"]], [1, 1]);
}

#[tokio::test]
async fn last_weeks_digest_is_posted_once() {
    let slack = Slack::start();
    let setup = slack.configure(Setup::new(Sqlite).await);
    let fortnight = demo::Simulation {
        tickets: 60,
        days: 14,
        until: Timestamp::now() - SignedDuration::from_hours(24),
        with_logs: false,
    };
    fortnight.fill(&setup.store().await).await.unwrap();

    let mut server = setup.start();
    assert!(
        slack
            .post_with(QUEUE, None, "Last week in support")
            .await
            .to_string()
            .contains("Deflected")
    );
    server.crash_and_restart();
    assert!(slack.command(crate::support::slack::STAFF, "stats").await.starts_with("60 tickets"));
    assert_eq!(
        slack
            .posts(QUEUE, None)
            .iter()
            .filter(|post| post.to_string().contains("Last week"))
            .count(),
        1
    );
}

#[tokio::test]
async fn a_late_notice_reaches_those_who_have_waited_longest() {
    let server = Setup::new(Sqlite).await.set("BATON_INCIDENTS__WITHIN", "1ms").start();
    let early = handed_off(&server, "a", "Checkout spinner frozen").await;
    let notice = [("phrases", "Checkout spinner frozen"), ("text", "We are on it.")];
    server.desk_post("/incidents", &notice).await.expect(303);
    eventually("the notice", async || {
        (early.messages().await.last()?["text"] == "We are on it.").then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_published_entry_answers_what_a_review_had_left_for_people() {
    let server = Server::start(Sqlite).await;
    let ticket = handed_off(&server, "a", UNKNOWN).await;
    server.desk_post("/review", &[("ticket", &ticket.id), ("needed", "true")]).await.expect(303);
    assert!(server.desk_page("/knowledge").await.contains("The latest corrections"));
    server
        .desk_post("/knowledge/entries", &[("title", UNKNOWN), ("answer", "They do.")])
        .await
        .expect(303);
    assert!(!server.desk_page("/knowledge").await.contains("The latest corrections"));
}
