//! Chat platforms. An adapter only translates: platform events in, neutral messages out.
//!
//! What the platforms have in common is written once, in the files beside this one.

mod action;
mod clicks;
mod commands;
mod controls;
pub mod discord;
mod inbound;
mod markdown;
mod markup;
mod message;
mod panel;
mod response;
pub mod slack;
mod staff_channel;
mod staff_post;

use crate::ticket::{Agent, Customer, Platform, Ticket};

/// Someone who writes, clicks or gives a command.
struct Person {
    customer: Customer,
    /// `None` unless they are staff.
    agent: Option<Agent>,
    /// The account whose shared channel this is, if they are there on its behalf.
    member_of: Option<String>,
}

impl Person {
    fn user(&self) -> &str {
        self.customer.user_on(self.customer.platform).unwrap_or_default()
    }

    fn is_colleague_in(&self, ticket: &Ticket) -> bool {
        let same_account = self.member_of.is_some() && self.member_of == ticket.account.id;
        same_account && self.agent.is_none() && ticket.is_public()
    }
}

/// An agent who acts through a chat platform.
fn agent_on(platform: Platform, user: &str, name: &str) -> Agent {
    Agent { id: format!("{platform}:{user}"), name: name.to_owned() }
}

/// `None` for an agent of another platform, the desk or the API.
fn user_on(platform: Platform, agent: &Agent) -> Option<&str> {
    agent.id.strip_prefix(&format!("{platform}:"))
}
