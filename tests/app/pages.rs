//! Who can reach which page.

use reqwest::{Client, Method, RequestBuilder, header};
use serde_json::json;

use crate::support::{
    Database, Server, Setup, UNKNOWN,
    api::{Response, Ticket, text},
    chat::browse,
    eventually,
};

on_both_databases!(
    a_visitor_reaches_only_their_own_ticket,
    a_sign_in_link_works_once,
    each_role_reaches_only_its_own_pages,
    search_finds_words_and_names_as_text
);

/// The cookie that a response sets, and where it leads.
async fn arrive(request: RequestBuilder) -> (String, String) {
    let response = request.send().await.unwrap();
    let header =
        |name| response.headers()[name].to_str().unwrap().split(';').next().unwrap().to_owned();
    (header("set-cookie"), header("location"))
}

async fn a_visitor_reaches_only_their_own_ticket(database: Database) {
    let server = Server::start(database).await;
    let open = || {
        arrive(browse(Method::POST, &format!("{}/chat", server.url), "").form(&[("text", UNKNOWN)]))
    };
    let ((owner, path), (stranger, _)) = (open().await, open().await);
    let (page, ticket) =
        (format!("{}{path}", server.url), Ticket::new(&server.api, &path["/chat/".len()..]));
    ticket.post("/notes", json!({"agent": "Ann", "text": "staff-only words"})).await.expect(202);

    for route in ["", "/transcript"] {
        let own =
            Response::of(browse(Method::GET, &format!("{page}{route}"), &owner)).await.expect(200);
        assert!(text(&own).contains(UNKNOWN) && !text(&own).contains("staff-only"));
    }
    for cookie in [stranger.as_str(), ""] {
        for route in ["", "/live?after=0", "/transcript"] {
            Response::of(browse(Method::GET, &format!("{page}{route}"), cookie)).await.expect(404);
        }
        for route in ["/messages", "/answers", "/feedback", "/score", "/escalate"] {
            Response::of(
                browse(Method::POST, &format!("{page}{route}"), cookie).form(&[("text", "x")]),
            )
            .await
            .expect(404);
        }
    }
    let desk = format!("{}/desk", server.url);
    let staff_ticket = format!("{desk}/tickets/{}", ticket.id);
    for page in [&desk, &staff_ticket] {
        Response::of(browse(Method::GET, page, &owner)).await.expect(401);
        Response::of(browse(Method::GET, &format!("{page}/live?after=0"), &owner))
            .await
            .expect(401);
    }
    Response::of(browse(Method::POST, &staff_ticket, &owner).form(&[("action", "resolve")]))
        .await
        .expect(401);
    let staff_copy = format!("{staff_ticket}/transcript");
    Response::of(browse(Method::GET, &staff_copy, &owner)).await.expect(401);
    let (staff, _) = arrive(browse(Method::GET, &server.desk, "")).await;
    assert!(
        text(&Response::of(browse(Method::GET, &staff_copy, &staff)).await.expect(200))
            .contains("staff-only words")
    );
    let forged = Client::new().post(format!("{page}/escalate")).header(header::COOKIE, &owner);
    assert_eq!(Response::of(forged).await.problem(), (403, "forged_request"));
}

async fn a_sign_in_link_works_once(database: Database) {
    let mut server = Server::start(database).await;
    Response::of(
        browse(Method::GET, &server.desk, "").header("user-agent", "Slackbot-LinkExpanding 1.0"),
    )
    .await
    .expect(401);
    let unused = server.sign_in_link("Bo");
    let (session, _) = arrive(browse(Method::GET, &server.desk, "")).await;
    Response::of(browse(Method::GET, &server.desk, "")).await.expect(401);

    server.crash_and_restart();
    assert!(server.desk.ends_with("/desk"), "no new link is printed once someone has signed in");
    let link_as_session = format!("baton_staff={}", unused.rsplit('/').next().unwrap());
    Response::of(browse(Method::GET, &server.desk, &link_as_session)).await.expect(401);
    Response::of(browse(Method::GET, &server.desk, &session)).await.expect(200);
    Response::of(browse(Method::POST, &format!("{}/sign-out", server.url), &session))
        .await
        .expect(303);
    Response::of(browse(Method::GET, &server.desk, &session)).await.expect(401);
}

async fn each_role_reaches_only_its_own_pages(database: Database) {
    let server = Server::start(database).await;
    let sign_in = async |setup: &Setup, role: &str| {
        let link = setup
            .clone()
            .set("BATON_PUBLIC_URL", &server.url)
            .run(&["sign-in", role, "--role", role])
            .stdout;
        arrive(browse(Method::GET, String::from_utf8(link).unwrap().trim(), "")).await.0
    };
    for (role, expected) in [
        ("agent", [200, 403, 403, 403, 403]),
        ("manager", [200, 200, 303, 403, 403]),
        ("admin", [200, 200, 303, 303, 200]),
    ] {
        let cookie = sign_in(&server.setup, role).await;
        let get = |path| browse(Method::GET, &format!("{}/desk{path}", server.url), &cookie);
        let post = |path, form: &[(&str, &str)]| {
            browse(Method::POST, &format!("{}/desk{path}", server.url), &cookie).form(form)
        };
        let requests = [
            get(""),
            get("/dashboard"),
            post("/team", &[("id", "agent"), ("action", "away")]),
            post("/team", &[("id", "agent"), ("action", "role"), ("role", "admin")]),
            post("/team/links", &[("name", "Support")]),
        ];
        assert_eq!(
            futures_util::future::join_all(requests.map(Response::of))
                .await
                .iter()
                .map(|r| r.status)
                .collect::<Vec<_>>(),
            expected,
            "{role}"
        );
    }

    let brief = Setup::new(database).await.set("BATON_DESK__SESSION", "200ms").start();
    let (session, _) = arrive(browse(Method::GET, &brief.desk, "")).await;
    eventually("the session to expire", async || {
        (Response::of(browse(Method::GET, &format!("{}/desk", brief.url), &session)).await.status
            == 401)
            .then_some(())
    })
    .await;
}

async fn search_finds_words_and_names_as_text(database: Database) {
    let server = Server::start(database).await;
    let (session, _) = arrive(browse(Method::GET, &server.desk, "")).await;
    let ticket = server.api.open("Jo_B", "The \"Über\" tent is 100% wet").await;
    server.api.open("JoxB", "It is 1000 wet").await;
    for phrase in ["\"Über\" TENT", "100%", "jo_b", "Visitor jo_b", &ticket.id[26..]] {
        let page = Response::of(
            browse(Method::GET, &format!("{}/desk/search", server.url), &session)
                .query(&[("q", phrase)]),
        )
        .await
        .expect(200);
        assert!(text(&page).contains(&ticket.id) && !text(&page).contains("1000 wet"), "{phrase}");
    }
}
