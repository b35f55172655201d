//! Socket Mode: each envelope is stored, and only then acknowledged.

use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use futures_util::{SinkExt, StreamExt};
use secrecy::SecretString;
use serde_json::{Value, json};
use tokio::{
    net::TcpStream,
    sync::{mpsc, oneshot},
    task::JoinSet,
    time::timeout,
};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, tungstenite::Message};

use super::Slack;
use crate::runtime::Runtime;

/// After this much silence Baton pings, and after as much again it gives the socket up.
const SILENCE: Duration = Duration::from_secs(20);
const RECONNECT_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

impl Slack {
    pub(super) async fn keep_socket(
        &self,
        runtime: &Runtime,
        token: &SecretString,
    ) -> anyhow::Result<()> {
        let (mut readers, mut pause) = (JoinSet::new(), RECONNECT_PAUSE);
        loop {
            let began = Instant::now();
            match self.open_socket(token).await {
                Ok(socket) => {
                    // After a warning the old socket is still being read, and nothing fell between.
                    while readers.try_join_next().is_some() {}
                    if readers.is_empty() {
                        self.fall_behind(&runtime.store).await?;
                    }
                    let (warn, warned) = oneshot::channel();
                    readers.spawn(self.clone().read(runtime.clone(), socket, warn));
                    warned.await.ok();
                    pause = RECONNECT_PAUSE;
                }
                Err(error) if is_fatal(&error) => {
                    bail!("check slack.app_token, and that Socket Mode is on: {error}")
                }
                Err(error) => {
                    tracing::warn!("could not connect to Slack: {error:#}");
                    pause = (pause * 2).min(LONGEST_PAUSE);
                }
            }
            tokio::time::sleep(pause.saturating_sub(began.elapsed())).await;
        }
    }

    async fn open_socket(&self, token: &SecretString) -> anyhow::Result<Socket> {
        let url = self.api.socket_url(token).await?;
        let (socket, _) =
            timeout(SILENCE, tokio_tungstenite::connect_async_with_config(url, None, true))
                .await
                .context("no answer")??;
        tracing::info!("connected to Slack");
        Ok(socket)
    }

    /// `warn` is sent if Slack announces that it will close the socket, and else dropped.
    async fn read(self, runtime: Runtime, mut socket: Socket, warn: oneshot::Sender<()>) {
        let (acks, mut to_send) = mpsc::unbounded_channel();
        let (events, mut in_order) = mpsc::unbounded_channel();
        let handle = move |envelope| {
            let (slack, runtime, acks) = (self.clone(), runtime.clone(), acks.clone());
            async move {
                slack.on_envelope(&runtime, envelope).await.map(|ack| acks.send(ack));
            }
        };
        let handle_event = handle.clone();
        tokio::spawn(async move {
            while let Some(envelope) = in_order.recv().await {
                handle_event(envelope).await;
            }
        });
        let (mut warn, mut pinged) = (Some(warn), false);
        loop {
            let reply = tokio::select! {
                Some(ack) = to_send.recv() => ack,
                frame = timeout(SILENCE, socket.next()) => match frame {
                    Err(_) if !std::mem::replace(&mut pinged, true) => Message::Ping(vec![]),
                    Err(_) | Ok(None | Some(Err(_))) => return,
                    Ok(Some(Ok(frame))) => {
                        pinged = false;
                        let envelope: Value = serde_json::from_slice(&frame.into_data()).unwrap_or_default();
                        match envelope["type"].as_str() {
                            Some("disconnect") => drop(warn.take().map(|warn| warn.send(()))),
                            Some("events_api") => drop(events.send(envelope)),
                            // A click does not queue behind messages, since its form must open within three seconds.
                            _ => drop(tokio::spawn(handle(envelope))),
                        }
                        continue;
                    }
                },
            };
            if socket.send(reply).await.is_err() {
                return;
            }
        }
    }

    /// The acknowledgement, unless Slack should send it again.
    async fn on_envelope(&self, runtime: &Runtime, mut envelope: Value) -> Option<Message> {
        let mut ack = json!({"envelope_id": envelope["envelope_id"].as_str()?});
        let answer = self.receive(runtime, envelope["payload"].take()).await?;
        if !answer.is_null() && envelope["accepts_response_payload"] == true {
            ack["payload"] = answer;
        }
        Some(Message::Text(ack.to_string()))
    }
}

fn is_fatal(error: &anyhow::Error) -> bool {
    let code = error.downcast_ref().map(super::api::ApiError::code);
    matches!(
        code,
        Some(
            "invalid_auth"
                | "not_allowed_token_type"
                | "token_revoked"
                | "account_inactive"
                | "missing_scope"
        )
    )
}
