//! Tests of the whole program, run as its users run it.
//!
//! Those that need PostgreSQL, Chromium or the Discord simulator are ignored, and say why.

#![allow(clippy::unwrap_used)]

#[macro_use]
mod support;

mod access;
mod actions;
mod agent;
mod api;
mod bad_input;
mod browser;
mod channels;
mod check;
mod context;
mod crashes;
mod discord;
mod figures;
mod knowledge;
mod memory;
mod model_faults;
mod operations;
mod pages;
mod privacy;
mod replicas;
mod routing;
mod search;
mod sets;
mod slack;
mod startup;
mod store;
mod stored;
mod typing;
