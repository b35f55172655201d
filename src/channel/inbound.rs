//! What a person's post means: a new ticket, the customer again, staff taking over, or nothing.

use std::time::Duration;

use crate::{
    runtime::{Accepted, Error, MAX_FILE_BYTES, Opening, Runtime, Upload},
    ticket::{Agent, Customer, Input, Platform, Rejection, Text, Thread},
    wording::{ENGLISH, Wording},
};

/// Slack wants its answer within three seconds. A file that takes longer is named, and not kept.
const DOWNLOAD_TIMEOUT: Duration = Duration::from_millis(2000);

/// A platform's message. Whatever takes a call to the platform is asked for only when needed.
pub trait Written: Sync {
    /// The same each time that the platform delivers this message.
    fn key(&self) -> String;
    fn customer(&self) -> Customer;
    fn text(&self) -> String;
    /// Each file's name, and the request that fetches it, if Baton may.
    fn files(&self) -> Vec<(String, Option<reqwest::RequestBuilder>)>;
    fn author_name(&self) -> impl Future<Output = Option<String>> + Send;
    /// Tells the author something about this message, outside any ticket.
    fn tell(&self, notice: &str) -> impl Future<Output = anyhow::Result<()>> + Send;
    /// `None` unless the author is staff.
    fn agent(&self) -> impl Future<Output = anyhow::Result<Option<Agent>>> + Send;
}

/// A post in a support channel or a direct message. `thread` is where the ticket will live.
pub async fn opens_ticket(
    runtime: &Runtime,
    written: &impl Written,
    thread: Thread,
) -> Result<(), Error> {
    if thread.public && written.agent().await?.is_some() {
        return Ok(());
    }
    let (message, customer_name) = tokio::join!(upload(written), written.author_name());
    let open = async {
        let opening = Opening {
            customer: written.customer(),
            customer_name,
            thread: Some(thread),
            message: message?,
        };
        runtime.open(opening, Some(written.key())).await
    };
    within_limits(runtime, written, &ENGLISH, open.await).await
}

/// A post in any thread. Returns whether that is a ticket's.
pub async fn in_thread(
    runtime: &Runtime,
    written: &impl Written,
    thread: &str,
) -> Result<bool, Error> {
    let (customer, key) = (written.customer(), Some(written.key()));
    let ticket = match runtime.store.ticket_in_thread(customer.platform, thread).await? {
        Some(ticket) => ticket,
        None => match runtime.store.receipt(&moved_key(customer.platform, thread)).await? {
            Some(moved) => runtime.ticket(moved.ticket).await?,
            None => return Ok(false),
        },
    };
    if ticket.customer == customer {
        let result = async { runtime.write(ticket.id, upload(written).await?, key).await }.await;
        within_limits(runtime, written, &Wording::of(&ticket), result).await?;
    } else if let Some(agent) = written.agent().await? {
        let names = written.files().into_iter().map(|(name, _)| format!("\n[{name}]"));
        let text = Text::new([written.text()].into_iter().chain(names).collect::<String>().trim())?;
        runtime.submit(ticket.id, Input::Reply { agent, text, in_thread: true }, key).await?;
    }
    Ok(true)
}

/// The key under which a ticket leaves a thread, and so how later posts there still find it.
pub fn moved_key(platform: Platform, thread: &str) -> String {
    format!("{platform}:moved:{thread}")
}

pub async fn thread_gone(runtime: &Runtime, platform: Platform, thread: &str) -> Result<(), Error> {
    if let Some(ticket) = runtime.store.ticket_in_thread(platform, thread).await? {
        runtime.submit(ticket.id, Input::ThreadGone, None).await?;
    }
    Ok(())
}

/// A platform has no status code to refuse a message with, so the customer is told, once.
async fn within_limits(
    runtime: &Runtime,
    written: &impl Written,
    wording: &Wording,
    result: Result<Accepted, Error>,
) -> Result<(), Error> {
    let Err(
        limit @ (Error::TooFast { .. }
        | Error::TooManyOpen
        | Error::Rejected(Rejection::TextTooLong { .. } | Rejection::Blocked)),
    ) = result
    else {
        return result.map(drop);
    };
    if runtime.is_time_to_tell(&written.customer())
        && let Err(error) = written.tell(&limit.explain(wording)).await
    {
        tracing::warn!("could not tell a customer about a limit: {error:#}");
    }
    Ok(())
}

async fn upload(written: &impl Written) -> Result<Upload, Error> {
    let fetch = async |(name, request)| (name, download(request).await);
    let files = futures_util::future::join_all(written.files().into_iter().map(fetch)).await;
    Ok(Upload::new(&written.text(), files)?)
}

async fn download(request: Option<reqwest::RequestBuilder>) -> Option<Vec<u8>> {
    let mut response =
        request?.timeout(DOWNLOAD_TIMEOUT).send().await.ok()?.error_for_status().ok()?;
    let mut bytes = vec![];
    while let Some(chunk) = response.chunk().await.ok()? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MAX_FILE_BYTES {
            return None;
        }
    }
    Some(bytes)
}

/// A file's address, if it is on one of the platform's own hosts, or on the server that stands for it.
pub fn own_file(address: &str, hosts: &[&str], stand_in: Option<&url::Url>) -> Option<url::Url> {
    url::Url::parse(address).ok().filter(|url| match stand_in {
        Some(stand_in) => url.origin() == stand_in.origin(),
        None => url.scheme() == "https" && url.domain().is_some_and(|host| hosts.contains(&host)),
    })
}
