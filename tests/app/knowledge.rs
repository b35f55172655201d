//! Sources, syncing, calibrating and learning, through the running program.

use std::{collections::HashMap, sync::Arc};

use axum::{
    extract::State,
    http::{StatusCode, Uri},
    response::IntoResponse,
};
use parking_lot::Mutex;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{
    CLEAR,
    Database::{self, Sqlite},
    Server, Setup, UNKNOWN, VAGUE,
    api::{Response, seq, text},
    eventually,
    model::{Model, Provider, Step, call, say},
    serve,
};

on_both_databases!(
    calibrating_teaches_a_running_server,
    customers_teach_only_together_and_are_forgotten
);

const KAYAKS: &str = "# Boats\n\n## Renting a kayak\n\nKayak rental costs ten euros an hour.\n\n## Paddle deposit\n\nThe deposit for paddles is five euros.";

async fn with_documents(files: &[(&str, &[u8])]) -> Setup {
    let setup = Setup::new(Sqlite)
        .await
        .set("BATON_KNOWLEDGE__PATH", "help")
        .set("BATON_KNOWLEDGE__SYNC_EVERY", "100ms")
        .set("BATON_LIMITS__ENABLED", false);
    files.iter().for_each(|(name, bytes)| setup.write(&format!("help/{name}"), bytes));
    setup
}

/// The source that it answers from, directly or by its first button.
async fn cited(server: &Server, question: &str) -> Value {
    let (ticket, mut reply) = server.api.ask(question).await;
    if let Some(label) = reply["questions"][0]["options"][0]["label"].as_str() {
        reply = ticket.reply_after(seq(&ticket.choose(&reply, label).await.expect(202))).await;
    }
    reply["sources"][0].clone()
}

async fn until_cited(server: &Server, question: &str, id: Value) {
    eventually(question, async || (cited(server, question).await["id"] == id).then_some(())).await;
}

#[tokio::test]
async fn every_kind_of_file_is_answered_from_and_linked() {
    let files: [(&str, &[u8]); 7] = [
        ("boats.md", KAYAKS.as_bytes()),
        ("tents.mdx", b"import X from 'x'\n\n<Note>Tents pitch quickly.</Note>"),
        ("stoves.html", b"<main><h2 id=fuel>Fuel</h2><p>Stoves burn butane.</p></main>"),
        ("maps.txt", b"Maps fold flat."),
        ("manual.pdf", include_bytes!("data/manual.pdf")),
        ("faq.xlsx", include_bytes!("data/faq.xlsx")),
        ("more.csv", b"Question;Answer\r\nAre lanterns waterproof?;They are."),
    ];
    let server = with_documents(&files)
        .await
        .set("BATON_KNOWLEDGE__BASE_URL", "https://example.com/")
        .start();
    for (question, id, page) in [
        ("paddle deposit", "boats", Some("boats#paddle-deposit")),
        ("tents pitch", "tents", Some("tents")),
        ("stoves butane", "stoves", Some("stoves.html#fuel")),
        ("maps fold", "maps", Some("maps.txt")),
        ("compass calibration", "manual", Some("manual.pdf#page=2")),
        ("Do you sell hammocks?", "hammocks", None),
        ("Are lanterns waterproof?", "more/are-lanterns-waterproof", None),
    ] {
        let source = cited(&server, question).await;
        assert_eq!(
            (&source["id"], &source["url"]),
            (&json!(id), &json!(page.map(|page| format!("https://example.com/{page}"))))
        );
    }
}

#[tokio::test]
async fn changes_are_picked_up_and_a_failed_sync_keeps_the_index_through_a_restart() {
    let mut server = with_documents(&[("boats.md", KAYAKS.as_bytes())]).await.start();
    server.setup.write("help/maps.txt", b"Maps fold flat.");
    until_cited(&server, "maps fold", json!("maps")).await;
    std::fs::remove_file(server.setup.path("help/boats.md")).unwrap();
    until_cited(&server, "paddle deposit", Value::Null).await;
    server.setup.write("help/maps.txt", b"---\nstatus: internal\n---\nMaps fold flat.");
    until_cited(&server, "maps fold", Value::Null).await;
    server.setup.write("help/maps.txt", b"Maps fold flat.");
    until_cited(&server, "maps fold", json!("maps")).await;
    eventually("the saved index", async || {
        let saved = std::fs::read(server.setup.path("baton-data/index.bin")).unwrap();
        String::from_utf8_lossy(&saved).contains("Maps fold flat").then_some(())
    })
    .await;

    std::fs::rename(server.setup.path("help"), server.setup.path("gone")).unwrap();
    server.crash_and_restart();
    assert_eq!(cited(&server, "maps fold").await["id"], "maps");
    assert!(server.desk_page("/knowledge").await.contains("The last sync failed"));
}

#[tokio::test]
async fn a_source_for_staff_feeds_suggestions_and_never_a_customer() {
    let (secret, model) =
        ("Paddle deposit waivers need the code OTTER.", Model::start(Provider::Anthropic));
    let setup = with_documents(&[
        ("boats.md", KAYAKS.as_bytes()),
        ("internal/waivers.md", secret.as_bytes()),
    ])
    .await
    .set("BATON_KNOWLEDGE__STAFF_PATH", "help/internal");
    let listed = String::from_utf8(setup.run(&["check"]).stdout).unwrap();
    assert!(listed.contains("boats  Boats") && !listed.contains("waivers"), "{listed}");

    let server = model.configure(setup).start();
    model.will([
        call("search_knowledge", json!({"query": "waivers code"})),
        say("See [waivers]"),
        say("A draft."),
    ]);
    let (ticket, reply) = server.api.ask("paddle deposit waivers").await;
    assert!(reply["sources"].is_null() && !model.last_prompt().contains("OTTER"));
    assert_eq!(
        server.desk_post(&format!("/tickets/{}/suggestion", ticket.id), &[]).await.expect(200)["text"],
        "A draft."
    );
    assert!(
        model.last_prompt().contains("OTTER")
            && !json!(ticket.messages().await).to_string().contains("A draft")
    );
}

#[tokio::test]
async fn a_model_is_shown_the_best_match_however_weak() {
    let model = Model::start(Provider::Anthropic);
    let server = model
        .configure(
            with_documents(&[
                ("boats.md", KAYAKS.as_bytes()),
                ("tours.md", b"Kayak tours leave at nine."),
            ])
            .await,
        )
        .start();
    model.will([say("Hm.")]);
    server
        .api
        .ask("My cousin wondered yesterday evening whether somebody might lend us one kayak")
        .await;
    assert!(model.last_prompt().contains("tours leave"));
}

type Pages = Arc<Mutex<(HashMap<&'static str, (u16, &'static str, String)>, Vec<String>)>>;

/// A site, with the paths that were asked of it.
fn site() -> (String, Pages) {
    let pages = Pages::default();
    let page = async |State(pages): State<Pages>, uri: Uri| {
        let (pages, asked) = &mut *pages.lock();
        asked.push(uri.path().to_owned());
        let (status, kind, body) = pages.get(uri.to_string().as_str()).cloned().unwrap_or((
            404,
            "text/plain",
            String::new(),
        ));
        let robots = if uri.path() == "/unindexed" { "noindex" } else { "all" };
        let location = if status == 302 { body.clone() } else { String::new() };
        (
            StatusCode::from_u16(status).unwrap(),
            [("content-type", kind), ("location", &location), ("x-robots-tag", robots)],
            body,
        )
            .into_response()
    };
    (serve(axum::Router::new().fallback(page).with_state(pages.clone())), pages)
}

#[tokio::test]
async fn a_site_is_read_within_its_origin_and_its_robots_rules() {
    let ((url, pages), (elsewhere, strangers)) = (site(), site());
    let html = |body: &str| (200, "text/html; charset=utf-8", body.to_owned());
    let links =
        ["maps#top", "private/a", "away", "../blog", "hidden", &format!("{elsewhere}/docs/x")]
            .map(|to| format!("<a href='{to}'>x</a>"))
            .concat();
    pages.lock().0.extend([
        ("/robots.txt", (200, "text/plain", "User-agent: *\nDisallow: /docs/private".into())),
        ("/docs/", html(&format!("<nav>{links}</nav>"))),
        ("/docs/maps", html("<h2 id=care>Care</h2><p>Maps fold flat.</p>")),
        ("/docs/hidden", html("<meta name=robots content=noindex><p>Stoves burn butane.</p>")),
        ("/docs/away", (302, "text/html", format!("{elsewhere}/docs/y"))),
        ("/docs/boats.md", (200, "text/plain", KAYAKS.into())),
        ("/sitemap.xml", (200, "application/xml", format!("<urlset><url><loc>{url}/docs/maps</loc></url><url><loc>{elsewhere}/z</loc></url></urlset>"))),
        ("/llms.txt", (200, "text/plain", "# Shop\n- [Boats](/docs/boats.md)\n- [Maps](/docs/maps)".into())),
    ]);
    let setup = Setup::new(Sqlite).await.set("BATON_LIMITS__ENABLED", false);
    let starting_at = |path| setup.clone().set("BATON_KNOWLEDGE__URL", format!("{url}{path}"));
    for (start, entries) in [("/docs/", 1), ("/sitemap.xml", 1), ("/llms.txt", 2)] {
        let listed = String::from_utf8(starting_at(start).run(&["check"]).stdout).unwrap();
        assert!(
            listed.contains(&format!("shown {entries} entries"))
                && listed.contains("docs/maps")
                && !listed.contains("FAIL"),
            "{listed}"
        );
    }
    assert!(
        String::from_utf8(
            starting_at("/llms.txt").set("BATON_KNOWLEDGE__MAX_PAGES", 2).run(&["check"]).stdout
        )
        .unwrap()
        .contains("more than 2 pages")
    );
    let listing = |paths: [&str; 3]| {
        (200, "text/xml", format!("<urlset><loc>{}</loc></urlset>", paths.join("</loc><loc>")))
    };
    pages.lock().0.extend([
        ("/some.xml", listing(["/a?id=1", "/prices-draft", "/unindexed"])),
        ("/other.xml", listing([&elsewhere; 3])),
        ("/stale.xml", listing(["/a?id=1", "/gone", "/docs/maps"])),
        ("/a?id=1", html("Tents pitch quickly.")),
        ("/prices-draft", html("Tents cost less.")),
        ("/unindexed", html("Tents leak.")),
    ]);
    let check = |start| String::from_utf8(starting_at(start).run(&["check"]).stdout).unwrap();
    let listed = check("/some.xml");
    assert!(
        ["shown 1 entries", "a?id=1", "its name says draft"]
            .iter()
            .all(|said| listed.contains(said)),
        "{listed}"
    );
    assert!(check("/stale.xml").contains("/gone: it is listed, but answered 404"));
    assert!(starting_at("/other.xml").failure(&[]).contains("only pages of other origins"));
    let partly_for_staff = starting_at("/llms.txt").in_another_folder().with_file(&format!(
        "knowledge.sources = [{{ url = '{url}/docs/maps', staff_only = true }}]"
    ));
    let listed = String::from_utf8(partly_for_staff.run(&["check"]).stdout).unwrap();
    assert!(listed.contains("docs/boats") && !listed.contains("docs/maps"), "{listed}");
    assert!(
        strangers.lock().1.is_empty()
            && !pages.lock().1.iter().any(|path| path.contains("private") || path.contains("blog"))
    );

    let server = starting_at("/llms.txt")
        .set("BATON_KNOWLEDGE__SYNC_EVERY", "100ms")
        .set("BATON_KNOWLEDGE__CRAWL_EVERY", "100ms")
        .start();
    assert_eq!(cited(&server, "maps fold").await["url"], format!("{url}/docs/maps#care"));
    pages.lock().0.extend([
        ("/docs/maps", (503, "text/html", String::new())),
        ("/docs/boats.md", (404, "text/html", String::new())),
    ]);
    until_cited(&server, "paddle deposit", Value::Null).await;
    assert_eq!(cited(&server, "maps fold").await["id"], "docs/maps");
}

async fn calibrating_teaches_a_running_server(database: Database) {
    let server = Setup::new(database).await.set("BATON_LIMITS__ENABLED", false).start();
    let unanswerable = (0..12).map(|n| {
        format!("{} number {n};", ["Is my refund taxable", "Reset my router", "Who won"][n % 3])
    });
    server.setup.write(
        "labels.csv",
        format!(
            "Text;Expect\n{UNKNOWN};password-reset\n{}",
            unanswerable.collect::<Vec<_>>().join("\n")
        )
        .as_bytes(),
    );
    let printed = String::from_utf8(server.setup.run(&["calibrate", "labels.csv"]).stdout).unwrap();
    assert!(printed.contains("98% of unanswerable") && printed.contains("12 of 12"), "{printed}");
    until_cited(&server, UNKNOWN, json!("password-reset")).await;

    server.setup.write(
        "test.jsonl",
        format!(
            "{}\n{}",
            json!({"text": CLEAR, "expect": "password-reset"}),
            json!({"text": CLEAR, "expect": null})
        )
        .as_bytes(),
    );
    let output = server.setup.run(&["eval", "test.jsonl", "--json", "--min-escalated", "95"]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        [
            &report["direct"]["percent"],
            &report["escalated"]["percent"],
            &report["wrong"]["percent"]
        ],
        [100.0, 0.0, 50.0]
    );
    assert_eq!(
        (output.status.code(), &report["misses"][0]["answered"]),
        (Some(1), &json!("password-reset"))
    );

    server.setup.write("typo.jsonl", br#"{"text": "Hi", "expect": "pasword"}"#);
    assert!(
        server
            .setup
            .failure(&["calibrate", "typo.jsonl"])
            .contains("line 1: there is no entry \"pasword\"")
    );
}

#[tokio::test]
async fn eval_measures_the_model_and_not_its_fallback() {
    let model = Model::start(Provider::OpenAi);
    let setup = model.setup(Sqlite).await;
    setup.write(
        "test.jsonl",
        json!({"text": CLEAR, "expect": "password-reset"}).to_string().as_bytes(),
    );
    model.will([say("I am not sure."), Step::Fail(401, "bad key")]);
    assert!(
        setup.failure(&["eval", "test.jsonl", "--min-direct", "50"]).contains("direct is 0.0%")
    );
    assert!(setup.failure(&["eval", "test.jsonl"]).contains("the model gave no reply"));
}

async fn customers_teach_only_together_and_are_forgotten(database: Database) {
    let server = Setup::new(database).await.set("BATON_LIMITS__ENABLED", false).start();
    let question = format!("{VAGUE} zebra");
    let confirm = async |customer| {
        let ticket = server.api.open(customer, &question).await;
        let chosen = ticket
            .choose(&ticket.reply_after(0).await, "Refund for a damaged item")
            .await
            .expect(202);
        ticket.reply_after(seq(&chosen)).await;
        ticket.post("/feedback", json!({"solved": true})).await.expect(202);
    };
    let is_answered = async || server.api.ask(&question).await.1["sources"].is_array();
    for _ in 0..4 {
        confirm("jo").await;
    }
    // A correction is studied at once, and with it all that is stored by then.
    server
        .desk_post("/knowledge/corrections", &[("q", "Who won?"), ("entry", "")])
        .await
        .expect(303);
    assert!(!is_answered().await);
    confirm("kim").await;
    eventually("the lesson", async || is_answered().await.then_some(())).await;
    Response::of(server.api.request(Method::DELETE, "/api/v1/customers/kim")).await.expect(204);
    assert!(!is_answered().await);
}

#[tokio::test]
async fn the_local_engine_follows_the_conversation() {
    let greeting = br#"{"id":"welcome","questions":["hello"],"answer":"Ahoy!"}"#;
    let setup = with_documents(&[("boats.md", KAYAKS.as_bytes()), ("faq.jsonl", greeting)]).await;
    let server = setup
        .with_file("knowledge.sources = [{ path = 'sample' }]")
        .set("BATON_KNOWLEDGE__SEARCH", "hybrid")
        .start();
    assert_eq!(server.api.ask("Hello").await.1["sources"][0]["id"], "welcome");

    let (ticket, first) = server.api.ask("How much is renting a kayak?").await;
    assert!(
        text(&first["text"]).contains("ten euros") && !text(&first["text"]).contains("deposit")
    );
    assert!(text(&ticket.say("Is there a deposit for it?").await["text"]).contains("five euros"));

    let (ticket, both) = server.api.ask(&format!("{CLEAR} And how much is renting a kayak?")).await;
    assert_eq!([&both["sources"][0]["id"], &both["sources"][1]["id"]], ["password-reset", "boats"]);
    assert!(
        text(&ticket.say("That didn't help").await["text"]).starts_with("Sorry that didn't help")
    );

    let (ticket, _) = server.api.ask(CLEAR).await;
    ticket.write("Yes, thanks").await;
    assert_eq!(ticket.until_resolved().await["outcome"], "confirmed");
    ticket.write("5").await;
    assert_eq!(ticket.state().await["score"], 5);

    let (ticket, asked) = server.api.ask(VAGUE).await;
    assert_eq!(
        ticket.say("2").await["sources"][0]["id"],
        asked["questions"][0]["options"][1]["source"]
    );

    let (ticket, partly) = server.api.ask(&format!("{CLEAR} Also, why do zebras yodel?")).await;
    assert_eq!(
        [&partly["sources"][0]["id"], &ticket.state().await["state"]],
        ["password-reset", "queued"]
    );

    let (ticket, _) = server.api.ask(CLEAR).await;
    ticket.say("still not working").await;
    assert!(!text(&ticket.say(CLEAR).await["text"]).contains("works for one hour"));
}

#[tokio::test]
async fn nothing_is_suggested_for_an_order_number_alone() {
    let server = Server::start(Sqlite).await;
    let (ticket, _) = server.api.ask(crate::support::UNKNOWN).await;
    ticket.write("my order is B-77123").await;
    assert_ne!(
        server.desk_post(&format!("/tickets/{}/suggestion", ticket.id), &[]).await.status,
        200
    );
}
