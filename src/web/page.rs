//! What all pages share: their assets, their guard against forged requests, and their error page.

use askama::Template;
use axum::{
    Router,
    extract::Request,
    http::{Method, StatusCode, header},
    middleware::{self, Next},
    response::{Html, IntoResponse, Response},
    routing::get,
};

use super::error::{Problem, Reply};
use crate::{
    html::{STYLE, Transcript},
    runtime::Runtime,
};

const SCRIPT: &str = "text/javascript; charset=utf-8";
const ASSETS: [(&str, &str, &str); 6] = [
    ("/assets/dashboard.css", "text/css; charset=utf-8", include_str!("assets/dashboard.css")),
    ("/widget.js", SCRIPT, include_str!("assets/widget.js")),
    ("/assets/desk.js", SCRIPT, include_str!("assets/desk.js")),
    ("/assets/baton.css", "text/css; charset=utf-8", STYLE),
    ("/assets/baton.js", SCRIPT, include_str!("assets/baton.js")),
    ("/assets/icon.svg", "image/svg+xml", include_str!("assets/icon.svg")),
];

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage<'a> {
    problem: &'a Problem,
}

/// The answer to a form with `data-fills`: text for that box, and a remark to show beside it.
#[derive(serde::Serialize)]
pub struct Filling {
    pub text: String,
    pub remark: String,
}

pub fn guarded(pages: Router<Runtime>) -> Router<Runtime> {
    pages.layer(middleware::from_fn(guard))
}

pub fn assets() -> Router<Runtime> {
    ASSETS.into_iter().fold(Router::new(), |router, (path, kind, body)| {
        router.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], body)))
    })
}

pub fn render(page: &impl Template) -> Reply<Html<String>> {
    Ok(Html(page.render()?))
}

pub fn download(Transcript { file_name, html }: Transcript) -> Response {
    ([(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{file_name}\""))], Html(html))
        .into_response()
}

async fn guard(request: Request, next: Next) -> Reply<Response> {
    if request.method() == Method::POST {
        // Another site cannot set this header without a preflight, which Baton never grants.
        if !request.headers().contains_key("x-requested-with") {
            let message = "This form must be sent from Baton's own page, with JavaScript on.";
            return Err(Problem::new(StatusCode::FORBIDDEN, "forged_request", message));
        }
        return Ok(next.run(request).await);
    }
    let response = next.run(request).await;
    Ok(match response.extensions().get::<Problem>() {
        Some(problem) => (problem.status, render(&ProblemPage { problem })?).into_response(),
        None => response,
    })
}
