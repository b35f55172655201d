//! Every route and chat command, tried by those whom it is not for. Routes are read from the source, so none is missed.

use reqwest::Method;

use crate::support::{
    Database::Sqlite,
    Server, Setup, UNKNOWN,
    chat::browse,
    slack::{STAFF, Slack},
};

/// All that an agent may use of the desk. Anything else, a new route too, must refuse them.
const FOR_AGENTS: [&str; 17] = [
    "",
    "/live",
    "/search",
    "/incidents",
    "/incidents/dismiss",
    "/availability",
    "/knowledge",
    "/knowledge/corrections",
    "/knowledge/corrections/undo",
    "/tickets/{id}",
    "/tickets/{id}/claim",
    "/tickets/{id}/approvals",
    "/tickets/{id}/memory",
    "/tickets/{id}/suggestion",
    "/tickets/{id}/transcript",
    "/tickets/{id}/file",
    "/tickets/{id}/live",
];

fn routes_in(source: &str) -> Vec<(Method, &str)> {
    let routes = source
        .split(".route(")
        .skip(1)
        .map(|route| (route.split('"').nth(1).unwrap(), route.split("\n}").next().unwrap()));
    let methods = [("get(", Method::GET), ("post(", Method::POST)];
    routes
        .flat_map(|(path, rest)| {
            methods
                .clone()
                .into_iter()
                .filter(move |(call, _)| rest.contains(call))
                .map(move |(_, method)| (method, path))
        })
        .collect()
}

async fn cookie(request: reqwest::RequestBuilder) -> (String, String) {
    let response = request.send().await.unwrap();
    ["set-cookie", "location"]
        .map(|name| {
            response.headers()[name].to_str().unwrap().split(';').next().unwrap().to_owned()
        })
        .into()
}

#[tokio::test]
async fn every_route_refuses_those_whom_it_is_not_for() {
    let server = Server::start(Sqlite).await;
    let open = || {
        cookie(browse(Method::POST, &format!("{}/chat", server.url), "").form(&[("text", UNKNOWN)]))
    };
    let ((_, path), (customer, _)) = (open().await, open().await);
    let link =
        server.setup.clone().set("BATON_PUBLIC_URL", &server.url).run(&["sign-in", "Ann"]).stdout;
    let (agent, _) = cookie(browse(Method::GET, String::from_utf8(link).unwrap().trim(), "")).await;
    let status = async |method: &Method, route: &str, cookie: &str| {
        let url = format!(
            "{}{}?after=0&of=tickets",
            server.url,
            route.replace("{id}", &path["/chat/".len()..])
        );
        browse(method.clone(), &url, cookie)
            .form(&[("id", "Ann"), ("action", "away"), ("name", "Bo")])
            .send()
            .await
            .unwrap()
            .status()
            .as_u16()
    };

    let description = server.api.get("/api/openapi.json").await.expect(200);
    let api = description["paths"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(route, _)| !["/healthz", "/readyz"].contains(&route.as_str()));
    let api = api.flat_map(|(route, item)| {
        item.as_object()
            .unwrap()
            .keys()
            .map(move |method| (method.to_uppercase().parse().unwrap(), route.as_str(), 401))
    });
    let chat = routes_in(include_str!("../../src/web/chat.rs"))
        .into_iter()
        .filter(|(_, route)| route.contains("{id}"))
        .map(|(method, route)| (method, route, 404));
    let (others, desk): (Vec<(Method, _, _)>, _) =
        (api.chain(chat).collect(), routes_in(include_str!("../../src/web/desk/mod.rs")));
    assert!(others.len() > 30 && desk.len() > 30);
    for (method, route, refusal) in others {
        for visitor in ["", &customer, &agent] {
            assert_eq!(status(&method, route, visitor).await, refusal, "{method} {route}");
        }
    }
    for (method, route) in desk {
        assert_eq!(
            [status(&method, route, "").await, status(&method, route, &customer).await],
            [401; 2],
            "{method} {route}"
        );
        let is_theirs = FOR_AGENTS.iter().any(|own| route == format!("/desk{own}"));
        assert_eq!(status(&method, route, &agent).await != 403, is_theirs, "{method} {route}");
    }
}

#[tokio::test]
async fn every_staff_command_refuses_a_customer() {
    let slack = Slack::start();
    let server = slack.configure(Setup::new(Sqlite).await).start();
    let help = slack.command(STAFF, "help").await;
    let for_staff = help.lines().filter_map(|line| Some(line.split_once(": Staff")?.0));
    let (verbs, refusal) = (
        for_staff.chain([
            "claim", "release", "transfer", "move", "handback", "note", "canned", "resolve",
            "spam", "reopen",
        ]),
        slack.command("UALICE", "queue").await,
    );
    assert!(refusal.contains("staff") && verbs.clone().count() >= 20, "{help}");
    for verb in verbs {
        assert_eq!(slack.command("UALICE", &format!("{verb} <@UBOB>")).await, refusal, "{verb}");
    }
    assert!(!server.desk_page("/audit").await.contains("alice"));
}
