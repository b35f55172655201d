//! What a person's post means: a new ticket, the customer again, staff taking over, or nothing.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    time::Duration,
};

use jiff::Timestamp;
use tokio::sync::Mutex;

use super::Person;
use crate::{
    config::{SupportChannel, Trigger},
    runtime::{Accepted, Error, MAX_FILE_BYTES, Opening, Runtime, Upload},
    store::Store,
    ticket::{Colleague, Customer, Input, Platform, Rejection, Text, Thread, Ticket, TicketId},
    wording::{ENGLISH, Wording},
};

/// Slack wants its answer within three seconds. A file that takes longer is named, and not kept.
const DOWNLOAD_TIMEOUT: Duration = Duration::from_millis(2000);

const RECENT: i64 = 5;

/// Posts that arrive together must not each open a ticket.
static ONE_POST_AT_A_TIME: [Mutex<()>; 64] = [const { Mutex::const_new(()) }; 64];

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
    fn author(&self) -> impl Future<Output = anyhow::Result<Person>> + Send;

    fn at(&self) -> Timestamp;

    /// Whether Baton is in shadow mode on this platform.
    fn in_shadow(&self) -> bool;

    fn mentions_the_bot(&self) -> bool;

    /// Whether it is no request: a reply to another member, or the team's own post in a shared channel.
    fn is_chatter(&self) -> bool;

    /// Whether its author or staff have reacted to it with this emoji, or else the usual one.
    fn is_flagged(&self, emoji: Option<&str>) -> impl Future<Output = anyhow::Result<bool>> + Send;
}

/// A post in a support channel or a direct message. `thread` is where a new ticket would live, and
/// `own_thread` says that the post has that thread already, so that it joins no other ticket.
pub async fn in_channel(
    runtime: &Runtime,
    written: &impl Written,
    channel: &SupportChannel,
    thread: Thread,
    own_thread: bool,
) -> Result<(), Error> {
    let called = match channel.trigger {
        Trigger::Message => written.mentions_the_bot() || !written.is_chatter(),
        Trigger::Mention => written.mentions_the_bot(),
        Trigger::Reaction => written.is_flagged(channel.emoji.as_deref()).await?,
        Trigger::Panel => false,
    };
    let may_follow_on = channel.trigger != Trigger::Panel && !written.is_chatter();
    if !called && !may_follow_on {
        return Ok(());
    }
    let (customer, key) = (written.customer(), Some(written.key()));
    let stripe = BuildHasherDefault::<DefaultHasher>::default().hash_one(&customer) as usize;
    let _alone = ONE_POST_AT_A_TIME[stripe % ONE_POST_AT_A_TIME.len()].lock().await;
    let goes_on = |ticket: &Ticket| {
        let recent = written.at().duration_since(ticket.heard_at).abs()
            <= runtime.settings.tickets.merge_within.signed();
        let began_here = ticket.origin.as_ref() == Some(&channel.id);
        // In a direct message, people reply below a thread as often as in it, even one that is just being opened.
        let is_here = |own: &Thread| own.channel == channel.id || !own.exists();
        let lives_here = !thread.public && ticket.thread.as_ref().is_some_and(is_here);
        let follows_on =
            recent && began_here || lives_here && (!began_here || ticket.is_with_staff());
        follows_on && !own_thread && !ticket.is_resolved() && ticket.shadow == written.in_shadow()
    };
    let ongoing = runtime.store.tickets_of(&customer, RECENT).await?.into_iter().find(goes_on);
    if !called && ongoing.is_none() || thread.public && written.author().await?.agent.is_some() {
        return Ok(());
    }
    let store = async {
        if let Some(ticket) = ongoing {
            return runtime.write(ticket.id, upload(written).await?, key).await;
        }
        let (message, customer_name) = tokio::join!(upload(written), written.author_name());
        let (account, shadow) = (channel.account(), written.in_shadow());
        runtime
            .open(
                Opening {
                    customer,
                    customer_name,
                    account,
                    thread: Some(thread.clone()),
                    shadow,
                    message: message?,
                },
                key,
            )
            .await
    };
    within_limits(runtime, written, &ENGLISH, store.await).await
}

/// A post in any thread. Returns whether that is a ticket's.
pub async fn in_thread(
    runtime: &Runtime,
    written: &impl Written,
    thread: &str,
) -> Result<bool, Error> {
    let (customer, key) = (written.customer(), Some(written.key()));
    let Some(id) = ticket_id_of(&runtime.store, customer.platform, thread).await? else {
        return Ok(false);
    };
    let ticket = runtime.ticket(id).await?;
    let mut colleague = None;
    if ticket.customer != customer {
        let author = written.author().await?;
        if author.is_colleague_in(&ticket) {
            let name = written.author_name().await.unwrap_or_else(|| author.user().to_owned());
            colleague = Some(Colleague { customer, name });
        } else {
            if let Some(agent) = author.agent {
                let names = written
                    .files()
                    .into_iter()
                    .map(|(name, _)| format!("\n[{}]", ENGLISH.file_not_kept(&name)));
                let text = Text::new(
                    [written.text()].into_iter().chain(names).collect::<String>().trim(),
                )?;
                runtime
                    .submit(ticket.id, Input::Reply { agent, text, in_thread: true }, key)
                    .await?;
            }
            return Ok(true);
        }
    }
    let result = async {
        runtime.write(ticket.id, upload(written).await?.by_colleague(colleague), key).await
    }
    .await;
    within_limits(runtime, written, &Wording::of(&ticket), result).await.map(|()| true)
}

/// The ticket that lives in this thread, has left it, or holds the post that it starts from.
pub async fn ticket_id_of(
    store: &Store,
    platform: Platform,
    thread: &str,
) -> anyhow::Result<Option<TicketId>> {
    if let Some(ticket) = store.ticket_in_thread(platform, thread).await? {
        return Ok(Some(ticket.id));
    }
    for key in [moved_key(platform, thread), post_key(platform, thread)] {
        if let Some(receipt) = store.receipt(&key).await? {
            return Ok(Some(receipt.ticket));
        }
    }
    Ok(None)
}

/// A post that is only a mention is left as a greeting, since an empty one would be refused.
pub fn without_mentions(text: &str, mentions: impl IntoIterator<Item = String>) -> String {
    let rest =
        mentions.into_iter().fold(text.to_owned(), |text, mention| text.replace(&mention, ""));
    if rest != text && rest.trim().is_empty() { "👋".into() } else { rest.trim().to_owned() }
}

/// On both platforms, a thread has the id of the post that it starts from.
pub fn post_key(platform: Platform, post: impl std::fmt::Display) -> String {
    format!("{platform}:{post}")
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
    if !written.in_shadow()
        && runtime.is_time_to_tell(&written.customer())
        && let Err(error) = written.tell(&limit.explain(wording)).await
    {
        tracing::warn!("could not tell a customer about a limit: {error:#}");
    }
    Ok(())
}

async fn upload(written: &impl Written) -> Result<Upload, Error> {
    let fetch = async |(name, request)| (name, download(request).await);
    let files = futures_util::future::join_all(written.files().into_iter().map(fetch)).await;
    Ok(Upload::new(&written.text(), files)?.posted_at(written.at()))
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
