//! `baton serve`: wires everything together, and takes it down in order.

use std::{collections::HashMap, net::SocketAddr, time::Duration};

use anstream::println;
use anyhow::Context;
use futures_util::future::OptionFuture;
use jiff::Timestamp;
use tokio::net::{TcpListener, TcpSocket};

use super::database;
use crate::{
    agent::Engine,
    channel::{discord::Discord, slack::Slack},
    config::Settings,
    handoff::Role,
    knowledge::Library,
    runtime::{Courier, Runtime, model_agent, passes},
    ticket::{Agent, Platform},
    web,
};

/// How long open requests get to finish at shutdown.
const DRAIN: Duration = Duration::from_secs(5);
const BACKLOG: u32 = 4096;

pub async fn serve(mut settings: Settings) -> anyhow::Result<()> {
    let (store, _lock) = database::open_to_serve(&settings).await?;
    let listener = listen(&settings).with_context(|| {
        format!("could not listen on {}. Choose another address with BATON_LISTEN", settings.listen)
    })?;
    settings.listen = listener.local_addr()?;
    let (library, peers) =
        (Library::open(&settings.knowledge, Some(&settings.data_dir)).await?, settings.peers()?);
    let engine = Engine::new(library, model_agent(&settings, &settings, &peers).await?);

    let mut couriers: HashMap<Platform, Box<dyn Courier>> = HashMap::new();
    let discord = Discord::connect(&settings, &store).await?;
    if let Some(discord) = &discord {
        couriers.insert(Platform::Discord, Box::new(discord.clone()));
    }
    let slack = Slack::connect(&settings, &store).await?;
    if let Some(slack) = &slack {
        couriers.insert(Platform::Slack, Box::new(slack.clone()));
    }
    let metrics = web::install_metrics()?;
    let runtime = Runtime::new(settings, store, peers, engine, couriers).await?;
    runtime.start().await?;
    let stop = stop_signal()?;
    announce(&runtime).await?;

    let stopping = runtime.stopping.clone();
    let routes = web::router(runtime.clone(), metrics)
        .merge(slack.as_ref().map(|slack| slack.routes(&runtime)).unwrap_or_default());
    let http = axum::serve(listener, routes.into_make_service_with_connect_info::<SocketAddr>());
    let http = tokio::spawn(http.with_graceful_shutdown(stopping.cancelled_owned()).into_future());
    let result = tokio::select! {
        () = stop => Ok(()),
        Some(ended) = OptionFuture::from(discord.as_ref().map(|discord| discord.listen(&runtime))) => ended,
        Some(ended) = OptionFuture::from(slack.as_ref().map(|slack| slack.listen(&runtime))) => ended,
    };
    tracing::info!("stopping");
    runtime.stopping.cancel();
    tokio::time::timeout(DRAIN, http).await.ok();
    runtime.shut_down().await;
    result
}

fn listen(settings: &Settings) -> std::io::Result<TcpListener> {
    let socket =
        if settings.listen.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    #[cfg(unix)]
    socket.set_reuseaddr(true)?;
    socket.set_nodelay(true)?;
    socket.bind(settings.listen)?;
    socket.listen(BACKLOG)
}

async fn announce(runtime: &Runtime) -> anyhow::Result<()> {
    let sources =
        runtime.settings.knowledge.all_sources().into_iter().filter(|source| !source.staff_only);
    let (source, entries) = (
        sources.map(|source| source.name()).collect::<Vec<_>>().join(", "),
        runtime.library().index().public.entries().len(),
    );
    // A link is a secret, and what a service prints ends up in logs.
    let desk =
        if super::logs_as_json() || !runtime.store.sessions(Timestamp::now()).await?.is_empty() {
            runtime.settings.link("/desk")
        } else {
            let agent = Agent::named(web::DEFAULT_AGENT).map_err(crate::runtime::Error::from)?;
            passes::sign_in_link(
                &runtime.store,
                &runtime.settings,
                super::ACTOR,
                &agent,
                Some(Role::Admin),
            )
            .await?
        };
    println!("Baton is answering from {source} ({entries} entries).\n");
    println!("  Customer chat  {}", runtime.settings.link("/"));
    println!("  Staff desk     {desk}\n");
    println!("A sign-in link works once. `baton sign-in NAME` prints another.");
    Ok(())
}

/// Listens from now on, not only from when the future is first polled.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
