//! Staff sign in with a link that works once. There are no passwords.

use axum::{
    Router,
    extract::{FromRequestParts, State},
    http::{HeaderMap, Method, StatusCode, header, request::Parts},
    response::Redirect,
    routing::{get, post},
};
use axum_extra::extract::CookieJar;
use jiff::Timestamp;

use super::{
    cookie,
    error::{Problem, Reply},
    extract::Path,
};
use crate::{
    handoff::{Member, Role},
    runtime::{Runtime, passes},
    store::{Changes, Commit, PassKind},
};

pub const DEFAULT_AGENT: &str = "Support";
const COOKIE: &str = "baton_staff";

crate::pattern!(PREVIEWER = r"[a-z]bot\b|Bot\b|(?i:preview|externalhit|whatsapp/)");

pub fn routes() -> Router<Runtime> {
    Router::new().route("/sign-in/{secret}", get(sign_in)).route("/sign-out", post(sign_out))
}

/// A signed-in staff member.
#[derive(Clone)]
pub struct Staff {
    pub me: Member,
    session: String,
}

impl Staff {
    async fn find(runtime: &Runtime, session: String) -> Reply<Self> {
        match runtime.store.pass_holder(PassKind::Session, &session, Timestamp::now()).await? {
            Some(me) => Ok(Self { me, session }),
            None => Err(sign_in_needed("This page is for staff.")),
        }
    }

    /// For pages that stay open, which must stop updating when the session ends.
    pub async fn again(&self, runtime: &Runtime) -> Reply<Self> {
        Self::find(runtime, self.session.clone()).await
    }

    pub fn must_be(&self, role: Role) -> Reply<()> {
        let refusal = || {
            Problem::new(
                StatusCode::FORBIDDEN,
                "role_needed",
                format!("This needs the role {role}. An admin can give it, under Team."),
            )
        };
        (self.me.role >= role).then_some(()).ok_or_else(refusal)
    }
}

impl FromRequestParts<Runtime> for Staff {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, runtime: &Runtime) -> Reply<Self> {
        let jar = CookieJar::from_headers(&parts.headers);
        Self::find(runtime, passes::hash(jar.get(COOKIE).map_or("", |cookie| cookie.value()))).await
    }
}

async fn sign_in(
    State(runtime): State<Runtime>,
    Path(link): Path<String>,
    already: Reply<Staff>,
    jar: CookieJar,
    method: Method,
    headers: HeaderMap,
) -> Reply<(CookieJar, Redirect)> {
    // A chat app that fetches a preview of the link must not use it up.
    let client =
        headers.get(header::USER_AGENT).and_then(|name| name.to_str().ok()).unwrap_or_default();
    if method == Method::HEAD || PREVIEWER.is_match(client) {
        return Err(sign_in_needed("Open this link in a browser."));
    }
    let (link, session, now) = (passes::hash(link), passes::secret(), Timestamp::now());
    if let Some(Member { agent, .. }) =
        runtime.store.pass_holder(PassKind::Link, &link, now).await?
    {
        let mut changes = Changes::default();
        changes.revoke_pass(&link);
        changes.grant_pass(
            PassKind::Session,
            &passes::hash(&session),
            &agent,
            now + runtime.settings.desk.session.signed(),
        );
        if runtime.store.commit(changes).await? == Commit::Done {
            return Ok((
                jar.add(cookie::holding(COOKIE, session, &runtime.settings)),
                Redirect::to("/desk"),
            ));
        }
    }
    already.map_err(|_| sign_in_needed("This link has been used, or has expired."))?;
    Ok((jar, Redirect::to("/desk")))
}

async fn sign_out(State(runtime): State<Runtime>, staff: Staff) -> Reply<Redirect> {
    let mut changes = Changes::default();
    changes.revoke_pass(&staff.session);
    changes.set_available(&staff.me.agent, false);
    let _ = runtime.store.commit(changes).await?;
    Ok(Redirect::to("/desk"))
}

fn sign_in_needed(why: &str) -> Problem {
    let message =
        format!("{why} To get a sign-in link, run “baton sign-in NAME” where Baton runs.");
    Problem::new(StatusCode::UNAUTHORIZED, "sign_in_needed", message)
}
