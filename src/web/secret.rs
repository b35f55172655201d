//! Random secrets, their hashes, and the cookies that carry them.

use axum_extra::extract::cookie::{Cookie, SameSite};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::config::Settings;

/// 122 random bits from the operating system.
pub fn generate() -> String {
    Uuid::new_v4().simple().to_string()
}

pub fn hash(secret: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(secret))
}

/// The server decides how long the secret is good for.
pub fn cookie(name: &'static str, secret: String, settings: &Settings) -> Cookie<'static> {
    let https = settings.public_url.as_ref().is_some_and(|url| url.scheme() == "https");
    let cookie = Cookie::build((name, secret)).path("/").http_only(true).same_site(SameSite::Lax);
    cookie.secure(https).permanent().build()
}
