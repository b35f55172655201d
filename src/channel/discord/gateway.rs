//! Keeps the gateway connection, and hands its events on in the order in which they came.

use std::{pin::Pin, sync::atomic::Ordering};

use anyhow::{Context as _, bail};
use async_trait::async_trait;
use futures_util::{Stream, StreamExt, stream};
use serenity::{
    all::{ClientBuilder, Context, Event, EventHandler, GatewayError, GatewayIntents, Ready},
    collector,
};
use tokio::sync::{mpsc, oneshot};

use super::{Discord, http_client};
use crate::{runtime::Runtime, ticket::Platform};

const INTENTS: GatewayIntents = GatewayIntents::GUILDS
    .union(GatewayIntents::GUILD_MESSAGES)
    .union(GatewayIntents::GUILD_MESSAGE_REACTIONS)
    .union(GatewayIntents::MESSAGE_CONTENT);

type Events = Pin<Box<dyn Stream<Item = Event> + Send>>;

/// serenity runs each handler call as its own task, in no order. A collector keeps the order.
struct Sessions {
    discord: Discord,
    runtime: Runtime,
    streams: mpsc::UnboundedSender<Events>,
}

#[async_trait]
impl EventHandler for Sessions {
    async fn ready(&self, context: Context, ready: Ready) {
        tracing::info!("connected to Discord as {}", ready.user.name);
        let wanted = |event: &Event| {
            matches!(
                event,
                Event::MessageCreate(_)
                    | Event::MessageUpdate(_)
                    | Event::MessageDelete(_)
                    | Event::MessageDeleteBulk(_)
                    | Event::ThreadDelete(_)
                    | Event::ReactionAdd(_)
            )
            .then(|| event.clone())
        };
        self.streams.send(Box::pin(collector::collect(&context.shard, wanted))).ok();
        self.discord.http.set_application_id(ready.application.id);
        if let Err(error) = self.discord.register_commands().await {
            tracing::warn!(
                "could not register /baton, which needs the scope applications.commands: {error}"
            );
        }
    }

    /// Clicks do not queue behind messages, since each must be answered within three seconds.
    async fn interaction_create(&self, _: Context, interaction: serenity::all::Interaction) {
        if let Err(error) = self.discord.on_interaction(&self.runtime, interaction).await {
            tracing::warn!("could not answer a click: {error}");
        }
    }
}

impl Discord {
    /// Runs until Discord refuses the connection for good.
    pub async fn listen(&self, runtime: &Runtime) -> anyhow::Result<()> {
        runtime.listen_to(Platform::Discord, || self.keep_gateway(runtime)).await
    }

    async fn keep_gateway(&self, runtime: &Runtime) -> anyhow::Result<()> {
        self.behind.store(true, Ordering::SeqCst);
        let (streams, sessions) = mpsc::unbounded_channel();
        let handler = Sessions { discord: self.clone(), runtime: runtime.clone(), streams };
        let gateway = self.http.get_gateway().await.context("could not find Discord's gateway")?;
        let builder = ClientBuilder::new_with_http(http_client(&self.config)?, INTENTS);
        let mut client = builder.event_handler(handler).await?;
        // If its own look-up failed, serenity has fallen back to the real gateway.
        *client.ws_url.lock().await = gateway.url;
        // serenity's shards are tasks of their own, and would outlive a lost lease.
        let (shards, (_until_dropped, dropped)) =
            (client.shard_manager.clone(), oneshot::channel::<()>());
        tokio::spawn(async move {
            dropped.await.ok();
            shards.shutdown_all().await;
        });
        tokio::select! {
            () = self.read_sessions(runtime, sessions) => Ok(()),
            ended = client.start() => match ended {
                Err(serenity::Error::Gateway(GatewayError::DisallowedGatewayIntents)) => {
                    bail!("switch on the Message Content intent for this bot in Discord's developer portal")
                }
                ended => ended.context("the connection to Discord ended"),
            },
        }
    }

    async fn read_sessions(
        &self,
        runtime: &Runtime,
        mut sessions: mpsc::UnboundedReceiver<Events>,
    ) {
        let mut events: Events = Box::pin(stream::pending());
        loop {
            tokio::select! {
                biased;
                Some(event) = events.next() => self.on_event(runtime, &event).await,
                // A new session replays nothing, so what was missed must be read.
                Some(session) = sessions.recv() => {
                    events = session;
                    self.catch_up(runtime).await;
                }
                else => break,
            }
        }
    }
}
