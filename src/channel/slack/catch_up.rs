//! Reads what was written while Baton was not connected.
//!
//! Slack allows some 50 reads a minute, so with many open threads this takes a while. Live events
//! go on meanwhile: one for a place that is still behind has that place read first.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::Notify;

use super::{Slack, api::ApiError, is_direct, thread_id, thread_ts};
use crate::{
    runtime::Runtime,
    store::Store,
    ticket::{Platform, Thread},
};

/// Stands for all direct messages: as a place until they are listed, and as the bookmark of a new one.
const ANY_DIRECT: &str = "direct";
const AFTER_A_FAULT: Duration = Duration::from_secs(5);

/// A channel's own messages, or those of one of its threads.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub thread: Option<String>,
    channel: String,
}

impl Place {
    pub fn of(channel: &str, message: &Value) -> Self {
        let parent = message["thread_ts"].as_str().filter(|parent| message["ts"] != *parent);
        Self { thread: parent.map(str::to_owned), channel: channel.to_owned() }
    }

    fn channel(id: &str) -> Self {
        Self { thread: None, channel: id.to_owned() }
    }

    pub fn of_thread(thread: &Thread) -> Self {
        Self { thread: Some(thread_ts(thread).to_owned()), channel: thread.channel.clone() }
    }

    pub fn name(&self) -> String {
        self.thread.as_ref().map_or(self.channel.clone(), |ts| thread_id(&self.channel, ts))
    }
}

#[derive(Default)]
pub struct Behind {
    /// Each with a lock that whoever reads it holds.
    places: Mutex<BTreeMap<Place, Arc<tokio::sync::Mutex<()>>>>,
    grew: Notify,
}

impl Behind {
    pub fn holds(&self, place: &Place) -> bool {
        self.places.lock().contains_key(place)
    }

    pub fn add(&self, place: Place) {
        self.places.lock().entry(place).or_default();
        self.grew.notify_one();
    }
}

impl Slack {
    /// On the very first start, a channel's history is not Baton's to answer.
    pub(super) async fn start_reading(&self, store: &Store) -> anyhow::Result<()> {
        if store.bookmark(Platform::Slack, ANY_DIRECT).await?.is_none() {
            store
                .set_bookmark(
                    Platform::Slack,
                    ANY_DIRECT,
                    &jiff::Timestamp::now().as_second().to_string(),
                )
                .await?;
        }
        for channel in self.support.iter().map(|channel| channel.id.as_str()) {
            if store.bookmark(Platform::Slack, channel).await?.is_none() {
                let newest = self
                    .api
                    .call("conversations.history", &[("channel", channel), ("limit", "1")])
                    .await;
                let newest = newest.map_err(|error| {
                    anyhow::anyhow!(
                        "could not read the Slack channel {channel}. Invite the app to it. {error}"
                    )
                })?;
                store
                    .set_bookmark(
                        Platform::Slack,
                        channel,
                        newest["messages"][0]["ts"].as_str().unwrap_or("0"),
                    )
                    .await?;
            }
        }
        self.fall_behind(store).await
    }

    /// Notes that every support channel, direct message and open thread may hold something unread.
    pub(super) async fn fall_behind(&self, store: &Store) -> anyhow::Result<()> {
        let channels = self
            .support
            .iter()
            .map(|channel| channel.id.as_str())
            .chain([ANY_DIRECT])
            .map(Place::channel);
        let threads = store
            .open_in_threads(Platform::Slack)
            .await?
            .into_iter()
            .filter_map(|ticket| ticket.thread);
        channels
            .chain(threads.map(|thread| Place::of_thread(&thread)))
            .for_each(|place| self.behind.add(place));
        Ok(())
    }

    pub(super) fn fall_behind_in(&self, event: &Value) {
        let place = Place::of(event["channel"].as_str().unwrap_or_default(), event);
        if place.thread.is_some()
            || is_direct(&place.channel)
            || self.support_channel(&place.channel).is_some()
        {
            self.behind.add(place);
        }
    }

    pub(super) async fn keep_up(&self, runtime: &Runtime) {
        loop {
            // There can be thousands of direct messages, and few of them hold anything new.
            let is_old_direct =
                |place: &&Place| place.thread.is_none() && is_direct(&place.channel);
            let next = self.behind.places.lock().keys().min_by_key(is_old_direct).cloned();
            let Some(place) = next else {
                self.behind.grew.notified().await;
                continue;
            };
            if let Err(error) = self.catch_up_on(runtime, &place).await {
                tracing::warn!("catching up on Slack must wait: {error:#}");
                tokio::time::sleep(
                    if let Some(ApiError::RateLimited(pause)) = error.downcast_ref() {
                        *pause
                    } else {
                        AFTER_A_FAULT
                    },
                )
                .await;
            }
        }
    }

    /// The channel comes first, since it may hold the message that opened the thread.
    pub(super) async fn catch_up_before(
        &self,
        runtime: &Runtime,
        place: &Place,
    ) -> anyhow::Result<()> {
        if is_direct(&place.channel) && self.behind.holds(&Place::channel(ANY_DIRECT)) {
            self.behind.add(Place::channel(&place.channel));
        }
        self.catch_up_on(runtime, &Place::channel(&place.channel)).await?;
        self.catch_up_on(runtime, place).await
    }

    async fn catch_up_on(&self, runtime: &Runtime, place: &Place) -> anyhow::Result<()> {
        let Some(lock) = self.behind.places.lock().get(place).cloned() else { return Ok(()) };
        let _reading = lock.lock().await;
        if !self.behind.holds(place) {
            return Ok(());
        }
        let Place { thread, channel } = place;
        if channel == ANY_DIRECT {
            match self.api.direct_channels().await {
                Err(error) if error.code() == "missing_scope" => {
                    tracing::warn!("cannot catch up on direct messages: {error}")
                }
                listed => listed?.iter().for_each(|id| self.behind.add(Place::channel(id))),
            }
            self.behind.places.lock().remove(place);
            return Ok(());
        }
        let bookmark = match runtime
            .store
            .bookmark(Platform::Slack, &place.name())
            .await?
            .or(thread.clone())
        {
            Some(bookmark) => bookmark,
            None => runtime.store.bookmark(Platform::Slack, ANY_DIRECT).await?.unwrap_or_default(),
        };
        let missed = match self.api.messages(channel, thread.as_deref(), &bookmark).await {
            Err(error) if error.code() == "thread_not_found" => {
                crate::channel::inbound::thread_gone(runtime, Platform::Slack, &place.name())
                    .await?;
                vec![]
            }
            Err(error)
                if matches!(
                    error.code(),
                    "not_in_channel" | "channel_not_found" | "missing_scope"
                ) =>
            {
                tracing::warn!(%channel, "cannot catch up: {error}");
                vec![]
            }
            missed => missed?,
        };
        // A reply that was also sent to the channel is read with its thread.
        for message in missed.iter().filter(|message| Place::of(channel, message) == *place) {
            self.on_missed(runtime, place, message).await?;
        }
        self.behind.places.lock().remove(place);
        Ok(())
    }

    /// Staff may have answered it. Its thread is marked first, so that the bot waits for that to be
    /// read, and locked, so that it is not read before there is a ticket.
    async fn on_missed(
        &self,
        runtime: &Runtime,
        place: &Place,
        message: &Value,
    ) -> anyhow::Result<()> {
        let mut _unread = None;
        if place.thread.is_none() && message["reply_count"].as_u64() > Some(0) {
            let thread =
                Place { thread: message["ts"].as_str().map(str::to_owned), ..place.clone() };
            let lock = self.behind.places.lock().entry(thread).or_default().clone();
            _unread = Some(lock.lock_owned().await);
            self.behind.grew.notify_one();
        }
        self.on_message(runtime, &place.channel, message).await
    }
}
