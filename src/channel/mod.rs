//! Chat platforms. An adapter only translates: platform events in, neutral messages out.

pub mod discord;
