//! A rate that holds for each replica, and through Redis for all of them together.

use std::{num::NonZeroU32, time::Duration};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};
use sha2::{Digest, Sha256};

use super::Peers;

pub struct Limiter {
    name: &'static str,
    per_minute: NonZeroU32,
    local: DefaultKeyedRateLimiter<String>,
    peers: Peers,
}

impl Limiter {
    pub fn new(name: &'static str, per_minute: NonZeroU32, peers: Peers) -> Self {
        Self { name, per_minute, local: RateLimiter::keyed(Quota::per_minute(per_minute)), peers }
    }

    /// Takes one from this key's allowance. The error is how long to wait for more.
    pub async fn take(&self, key: String) -> Result<(), Duration> {
        self.local
            .check_key(&key)
            .map_err(|denied| denied.wait_time_from(self.local.clock().now()))?;
        let Some(mut redis) = self.peers.connection() else { return Ok(()) };
        let key = format!("baton:{}:{:.24}", self.name, hex::encode(Sha256::digest(key)));
        let mut count = redis::pipe();
        count.atomic().cmd("SET").arg((&key, 0, "NX", "EX", 60)).ignore().incr(&key, 1).pttl(&key);
        match count.query_async::<(u64, u64)>(&mut redis).await {
            Ok((taken, left)) if taken > self.per_minute.get().into() => {
                Err(Duration::from_millis(left))
            }
            _ => Ok(()),
        }
    }

    pub fn forget_the_idle(&self) {
        self.local.retain_recent();
        self.local.shrink_to_fit();
    }
}
