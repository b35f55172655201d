//! The figures, and the tickets behind each.

use askama::Template;
use axum::{
    extract::State,
    http::header,
    response::{Html, IntoResponse},
};
use serde::Deserialize;

use super::chart::Chart;
use crate::{
    handoff::{Member, Role},
    runtime::Runtime,
    stats::{Filter, Report},
    ticket::Ticket,
    web::{error::Reply, extract::Query, page::render, sign_in::Staff},
    wording::ENGLISH,
};

const PAGE: i64 = 100;

/// The filter in the address, for a manager. An address without a period means the last 30 days.
pub struct Scope {
    pub me: Member,
    pub filter: Filter,
}

impl axum::extract::FromRequestParts<Runtime> for Scope {
    type Rejection = crate::web::Problem;

    async fn from_request_parts(
        parts: &mut axum::http::request::Parts,
        runtime: &Runtime,
    ) -> Reply<Self> {
        let staff = Staff::from_request_parts(parts, runtime).await?;
        staff.must_be(Role::Manager)?;
        let Query::<Filter>(mut filter) = Query::from_request_parts(parts, runtime).await?;
        if !parts.uri.query().is_some_and(|query| query.contains("from=")) {
            filter.from = Filter::usual(filter.to.unwrap_or(runtime.today())).from;
        }
        filter.to = filter.to.or(Some(runtime.today()));
        Ok(Self { me: staff.me, filter })
    }
}

/// As the query of a link.
pub fn query(Filter { from, to, channel, queue, topic }: &Filter) -> String {
    let [from, to] = [from, to].map(|day| day.map(|day| day.to_string()));
    let fields =
        [("from", &from), ("to", &to), ("channel", channel), ("queue", queue), ("topic", topic)];
    url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs(fields.map(|(name, value)| (name, value.as_deref().unwrap_or_default())))
        .finish()
}

#[derive(Template)]
#[template(path = "desk_dashboard.html")]
struct Dashboard<'a> {
    me: Member,
    runtime: &'a Runtime,
    report: Report,
    chart: Chart,
    query: String,
}

impl Dashboard<'_> {
    /// Each step's counter, label and tickets.
    fn funnel(&self) -> [(&str, String, i64); 4] {
        let steps = [
            ("tickets", "tickets"),
            ("asked", "asked"),
            ("answered", "answered"),
            ("outcome:confirmed", "confirmed"),
        ];
        steps.map(|(counter, name)| {
            (counter, ENGLISH.say(&format!("funnel-{name}")), self.report.total.get(counter))
        })
    }

    /// Each with its name, what is chosen, and what can be.
    fn menus(&self) -> [(&str, &str, Vec<String>); 3] {
        let (filter, routing) = (&self.report.filter, &self.runtime.routing);
        [
            (
                "channel",
                filter.channel.as_deref().unwrap_or_default(),
                ["web", "discord", "slack", "api"].map(String::from).into(),
            ),
            (
                "queue",
                filter.queue.as_deref().unwrap_or_default(),
                routing.queues.keys().cloned().collect(),
            ),
            (
                "topic",
                filter.topic.as_deref().unwrap_or_default(),
                routing.settings.topics.keys().cloned().collect(),
            ),
        ]
    }
}

pub async fn page(
    State(runtime): State<Runtime>,
    Scope { me, filter }: Scope,
) -> Reply<Html<String>> {
    let report = runtime.report(filter).await?;
    render(&Dashboard {
        me,
        runtime: &runtime,
        chart: Chart::of(&report),
        query: query(&report.filter),
        report,
    })
}

pub async fn csv(
    State(runtime): State<Runtime>,
    Scope { filter, .. }: Scope,
) -> Reply<impl IntoResponse> {
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"baton.csv\""),
    ];
    // Without the mark, Excel misreads names that are not ASCII.
    Ok((headers, ["\u{feff}".as_bytes(), &runtime.report(filter).await?.to_csv()?].concat()))
}

#[derive(Deserialize)]
pub struct Behind {
    of: String,
    #[serde(default)]
    skip: u32,
}

#[derive(Template)]
#[template(path = "desk_behind.html")]
struct Listing {
    me: Member,
    counter: String,
    tickets: Vec<Ticket>,
    query: String,
    /// How many to skip for the next page, if there may be one.
    next: Option<i64>,
}

pub async fn tickets(
    State(runtime): State<Runtime>,
    Scope { me, filter }: Scope,
    Query(Behind { of, skip }): Query<Behind>,
) -> Reply<Html<String>> {
    let tickets = runtime.store.tickets_behind(&of, &filter, skip.into(), PAGE).await?;
    let next = (tickets.len() as i64 == PAGE).then_some(i64::from(skip) + PAGE);
    render(&Listing { me, counter: of, tickets, query: query(&filter), next })
}
