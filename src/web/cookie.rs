//! The cookies that carry a visitor's or a staff member's secret.

use axum_extra::extract::cookie::{Cookie, SameSite};

use crate::config::Settings;

/// The server decides how long the secret is good for.
pub fn holding(name: &'static str, secret: String, settings: &Settings) -> Cookie<'static> {
    let https = settings.public_url.as_ref().is_some_and(|url| url.scheme() == "https");
    let cookie = Cookie::build((name, secret)).path("/").http_only(true).same_site(SameSite::Lax);
    cookie.secure(https).permanent().build()
}
