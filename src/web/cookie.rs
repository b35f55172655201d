//! The cookies that carry a visitor's or a staff member's secret.

use axum_extra::extract::cookie::{Cookie, SameSite};

use crate::config::Settings;

/// The server decides how long the secret is good for.
pub fn holding(name: &'static str, secret: String, settings: &Settings) -> Cookie<'static> {
    let https = settings.public_url.as_ref().is_some_and(|url| url.scheme() == "https");
    let cookie = Cookie::build((name, secret)).path("/").http_only(true).same_site(SameSite::Lax);
    cookie.secure(https).permanent().build()
}

/// In another site's frame, a browser keeps only such a cookie, and keeps it apart for each site.
pub fn for_the_chat(name: &'static str, secret: String, settings: &Settings) -> Cookie<'static> {
    let mut cookie = holding(name, secret, settings);
    if !settings.chat.origins.is_empty() {
        cookie.set_same_site(SameSite::None);
        cookie.set_secure(true);
        cookie.set_partitioned(true);
    }
    cookie
}
