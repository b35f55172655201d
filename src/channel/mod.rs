//! Chat platforms. An adapter only translates: platform events in, neutral messages out.
//!
//! What the platforms have in common is written once, in the files beside this one.

mod action;
mod clicks;
mod commands;
mod controls;
pub mod discord;
mod inbound;
mod markup;
mod message;
pub mod slack;
mod staff_post;

use crate::ticket::{Agent, Platform};

/// An agent who acts through a chat platform.
fn agent_on(platform: Platform, user: &str, name: &str) -> Agent {
    Agent { id: format!("{platform}:{user}"), name: name.to_owned() }
}

/// `None` for an agent of another platform, the desk or the API.
fn user_on(platform: Platform, agent: &Agent) -> Option<&str> {
    agent.id.strip_prefix(&format!("{platform}:"))
}
