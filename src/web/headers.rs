//! The headers that keep a browser from misusing a response.

use std::sync::LazyLock;

use axum::{
    http::{HeaderName, HeaderValue, header},
    response::Response,
};

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'self'";
const SAFETY_HEADERS: [(HeaderName, &str); 3] = [
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
];

/// On a response, a content security policy that lets these sites show it in a frame.
#[derive(Clone)]
pub struct Framers(HeaderValue);

impl Framers {
    pub fn new(origins: &[url::Url]) -> Self {
        let origins: Vec<_> =
            origins.iter().map(|url| url.origin().ascii_serialization()).collect();
        let allowed = if origins.is_empty() { "'none'".into() } else { origins.join(" ") };
        Self(
            HeaderValue::try_from(format!("{POLICY}; frame-ancestors {allowed}"))
                .expect("an origin is ASCII"),
        )
    }
}

pub async fn add_safety_headers(mut response: Response) -> Response {
    static NOBODY: LazyLock<Framers> = LazyLock::new(|| Framers::new(&[]));
    let Framers(policy) = response.extensions_mut().remove().unwrap_or_else(|| NOBODY.clone());
    response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, policy);
    for (name, value) in SAFETY_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
