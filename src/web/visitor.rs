//! Who is in the chat: a browser with a secret cookie, or a customer whom the team's site vouches for.

use axum::{
    extract::{FromRequestParts, State},
    http::{StatusCode, header, request::Parts},
    response::Redirect,
};
use axum_extra::extract::CookieJar;
use jsonwebtoken::{DecodingKey, Validation};
use secrecy::ExposeSecret;
use serde::Deserialize;

use super::{
    cookie,
    error::{Problem, Reply},
    extract::{Form, TicketPath},
};
use crate::{
    config::Settings,
    runtime::{Runtime, passes},
    ticket::{Account, Customer, Platform, Rejection, Ticket},
    wording::Wording,
};

const SECRET: &str = "baton_visitor";
const IDENTITY: &str = "baton_identity";

/// A browser without a cookie is given a new one, and so has no tickets yet.
pub struct Visitor {
    pub customer: Customer,
    pub name: Option<String>,
    pub account: Account,
    /// The browser's.
    pub language: Option<&'static str>,
    pub jar: CookieJar,
}

#[derive(Deserialize)]
struct Claims {
    sub: String,
    name: Option<String>,
    account: Option<String>,
    tier: Option<String>,
}

fn verify(token: &str, settings: &Settings) -> Reply<Claims> {
    let refusal = |cause: String| {
        Problem::new(
            StatusCode::UNAUTHORIZED,
            "bad_identity",
            format!("Your sign-in was not accepted ({cause}). Reload the page."),
        )
    };
    let secret = settings
        .chat
        .identity_secret
        .as_ref()
        .ok_or_else(|| refusal("chat.identity_secret is not set".into()))?;
    let key = DecodingKey::from_secret(secret.expose_secret().as_bytes());
    let claims: Claims = jsonwebtoken::decode(token, &key, &Validation::default())
        .map_err(|error| refusal(error.to_string()))?
        .claims;
    if claims.sub.trim().is_empty() { Err(refusal("its sub is empty".into())) } else { Ok(claims) }
}

impl FromRequestParts<Runtime> for Visitor {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, runtime: &Runtime) -> Reply<Self> {
        let (jar, settings) = (CookieJar::from_headers(&parts.headers), &runtime.settings);
        let language = parts
            .headers
            .get(header::ACCEPT_LANGUAGE)
            .and_then(|value| Wording::preferred(value.to_str().ok()?));
        if let Some(token) = jar.get(IDENTITY).filter(|token| !token.value().is_empty()) {
            let Claims { sub, name, account, tier } = verify(token.value(), settings)?;
            let customer = Customer::new(Platform::Web, &format!("user:{sub}"))?;
            return Ok(Self {
                customer,
                name: name.or(Some(sub)),
                account: Account { id: account, tier },
                language,
                jar,
            });
        }
        let known = jar.get(SECRET).map(|cookie| cookie.value().to_owned());
        let secret = known.filter(|secret| secret.len() >= 32).unwrap_or_else(passes::secret);
        let customer = Customer::new(Platform::Web, &passes::hash(&secret)[..32])?;
        let jar = jar.add(cookie::for_the_chat(SECRET, secret, settings));
        Ok(Self { customer, name: None, account: Account::default(), language, jar })
    }
}

#[derive(Deserialize)]
pub struct Vouched {
    identity: String,
}

/// An empty identity signs out whoever used this browser before.
pub async fn identify(
    State(runtime): State<Runtime>,
    jar: CookieJar,
    Form(Vouched { identity }): Form<Vouched>,
) -> Reply<(CookieJar, Redirect)> {
    if !identity.is_empty() {
        verify(&identity, &runtime.settings)?;
    }
    let mut cookie = cookie::for_the_chat(IDENTITY, identity, &runtime.settings);
    cookie.set_max_age(None);
    cookie.unset_expires();
    Ok((jar.add(cookie), Redirect::to("/")))
}

/// The ticket in the path. Someone else's looks like one that does not exist.
pub struct Own(pub Ticket);

impl FromRequestParts<Runtime> for Own {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, runtime: &Runtime) -> Reply<Self> {
        let visitor = Visitor::from_request_parts(parts, runtime).await?;
        let TicketPath(id) = TicketPath::from_request_parts(parts, runtime).await?;
        let ticket =
            Some(runtime.ticket(id).await?).filter(|ticket| ticket.customer == visitor.customer);
        Ok(Self(ticket.ok_or(Rejection::UnknownTicket)?))
    }
}
