use askama::Template;
use axum::{extract::State, response::Html};

use super::{dashboard::Scope, knowledge::Draft};
use crate::{
    handoff::Member,
    runtime::{Gap, Runtime},
    web::{error::Reply, page::render},
};

#[derive(Template)]
#[template(path = "desk_gaps.html")]
struct Gaps {
    me: Member,
    gaps: Vec<(Gap, Draft)>,
}

pub async fn page(
    State(runtime): State<Runtime>,
    Scope { me, filter }: Scope,
) -> Reply<Html<String>> {
    let drafted = |gap: Gap| {
        let title = gap.questions.first().cloned().unwrap_or_default();
        let draft = Draft {
            title,
            questions: gap.questions.join("\n"),
            answer: gap.answer.clone(),
            ..Draft::default()
        };
        (gap, draft)
    };
    render(&Gaps { me, gaps: runtime.gaps(&filter).await?.into_iter().map(drafted).collect() })
}
