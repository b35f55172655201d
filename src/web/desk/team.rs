//! Who is on the team, who is available, and who may sign in.

use std::collections::HashMap;

use askama::Template;
use axum::{
    Json,
    extract::State,
    http::StatusCode,
    response::{Html, Redirect},
};
use jiff::Timestamp;
use serde::Deserialize;
use strum::VariantArray;

use crate::{
    handoff::{Member, Role},
    runtime::{Runtime, passes},
    store::Changes,
    ticket::Agent,
    web::{
        error::{Problem, Reply},
        extract::Form,
        page::{Filling, render},
        sign_in::Staff,
    },
};

#[derive(Template)]
#[template(path = "desk_team.html")]
struct Team {
    me: Member,
    members: Vec<Member>,
    sessions: HashMap<String, i64>,
    roles: &'static [Role],
}

pub async fn page(State(runtime): State<Runtime>, staff: Staff) -> Reply<Html<String>> {
    staff.must_be(Role::Manager)?;
    let sessions = runtime.store.sessions(Timestamp::now()).await?.into_iter().collect();
    render(&Team {
        me: staff.me,
        members: runtime.store.team().await?,
        sessions,
        roles: Role::VARIANTS,
    })
}

#[derive(Deserialize)]
pub struct Change {
    id: String,
    action: Action,
    role: Option<Role>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case", prefix = "team_")]
#[serde(rename_all = "snake_case")]
enum Action {
    Available,
    Away,
    Role,
    SignOut,
    Remove,
}

pub async fn change(
    State(runtime): State<Runtime>,
    staff: Staff,
    Form(Change { id, action, role }): Form<Change>,
) -> Reply<Redirect> {
    staff.must_be(if matches!(action, Action::Available | Action::Away) {
        Role::Manager
    } else {
        Role::Admin
    })?;
    let member = runtime.store.team().await?.into_iter().find(|member| member.agent.id == id);
    let Member { agent, .. } = member.ok_or_else(|| {
        Problem::new(StatusCode::NOT_FOUND, "not_found", "They are not on the team.")
    })?;
    if id == staff.me.agent.id && matches!(action, Action::Role | Action::Remove) {
        return Err(Problem::new(
            StatusCode::CONFLICT,
            "own_role",
            "Ask another admin, so that one is always left.",
        ));
    }
    let mut changes = Changes::default();
    match action {
        Action::Available | Action::Away => {
            changes.set_available(&agent, action == Action::Available)
        }
        Action::Role => changes.enrol(&agent, role),
        Action::SignOut => changes.revoke_passes_of(&agent),
        Action::Remove => changes.dismiss(&agent),
    }
    let subject = role.map_or(agent.name.clone(), |role| format!("{} as {role}", agent.name));
    runtime.store.commit_as(&staff.me.agent.name, action.into(), subject, changes).await?;
    Ok(Redirect::to("/desk/team"))
}

#[derive(Deserialize)]
pub struct Invitation {
    name: String,
}

pub async fn invite(
    State(runtime): State<Runtime>,
    staff: Staff,
    Form(Invitation { name }): Form<Invitation>,
) -> Reply<Json<Filling>> {
    staff.must_be(Role::Admin)?;
    let text = passes::sign_in_link(
        &runtime.store,
        &runtime.settings,
        &staff.me.agent.name,
        &Agent::named(name.trim())?,
        None,
    )
    .await?;
    Ok(Json(Filling { text, remark: "It works once, within an hour.".into() }))
}

#[derive(Deserialize)]
pub struct Availability {
    #[serde(default)]
    available: bool,
}

pub async fn set_own_availability(
    State(runtime): State<Runtime>,
    staff: Staff,
    Form(form): Form<Availability>,
) -> Reply<StatusCode> {
    runtime.set_available(&staff.me.agent, form.available).await?;
    Ok(StatusCode::NO_CONTENT)
}
