//! What the bot answers from: trying a question, correcting it, and entries written here.

use askama::Template;
use axum::{
    extract::State,
    http::StatusCode,
    response::{Html, Redirect},
};
use serde::Deserialize;

use crate::{
    handoff::{Member, Role},
    knowledge::{Calibration, Entry, Hit, Index, Passage, Verdict, Written},
    memory,
    runtime::Runtime,
    store::{Changes, Origin},
    ticket::{Seq, Text, TicketId},
    web::{
        error::{Problem, Reply},
        extract::{Form, Query},
        page::render,
        sign_in::Staff,
    },
};

const PAGE: &str = "/desk/knowledge";
const CORRECTIONS_SHOWN: i64 = 20;

/// Typed, or else the one that a ticket is about. Reworded, it is still that ticket's, and is erased with it.
#[derive(Deserialize)]
pub struct Question {
    #[serde(default)]
    q: String,
    ticket: Option<TicketId>,
}

impl Question {
    async fn read(&self, runtime: &Runtime) -> Reply<(String, Option<(TicketId, Seq)>)> {
        let typed = Some(memory::mask(self.q.trim())).filter(|typed| !typed.is_empty());
        let Some(id) = self.ticket else { return Ok((typed.unwrap_or_default(), None)) };
        let (ticket, log) = (runtime.ticket(id).await?, runtime.store.log(id).await?);
        let about = ticket.question_in(&log).and_then(|logged| {
            Some((typed.or(logged.event.customer_text())?, Some((id, logged.seq))))
        });
        Ok(about.unwrap_or_default())
    }
}

#[derive(Template)]
#[template(path = "desk_knowledge.html")]
struct Page<'a> {
    me: Member,
    index: &'a Index,
    question: String,
    ticket: Option<TicketId>,
    hits: Vec<Hit<'a>>,
    failure: Option<String>,
    calibration: Option<Calibration>,
    written: Vec<Draft>,
    corrections: Vec<(String, String, Option<String>)>,
}

impl Page<'_> {
    fn verdict(&self) -> &'static str {
        match self.index.thresholds.judge(self.hits.clone()) {
            Verdict::Answer(_) => "Without a language model, the bot answers with the first.",
            Verdict::Ask(_) => "Without a language model, the bot offers these as buttons.",
            Verdict::Unknown => "Without a language model, the bot hands this off.",
        }
    }
}

pub async fn page(
    State(runtime): State<Runtime>,
    Staff { me, .. }: Staff,
    Query(asked): Query<Question>,
) -> Reply<Html<String>> {
    let (index, (question, _)) = (runtime.library().index(), asked.read(&runtime).await?);
    render(&Page {
        hits: if question.is_empty() { vec![] } else { index.search(&question).await? },
        ticket: asked.ticket,
        failure: runtime.library().failure(),
        calibration: runtime.curator().calibration().await?,
        written: runtime.store.entries().await?.into_iter().map(Draft::from).collect(),
        corrections: runtime.store.corrections(CORRECTIONS_SHOWN).await?,
        index: &index,
        question,
        me,
    })
}

#[derive(Deserialize)]
pub struct Correction {
    #[serde(flatten)]
    question: Question,
    /// Empty if nothing should answer it.
    entry: String,
}

pub async fn correct(
    State(runtime): State<Runtime>,
    staff: Staff,
    Form(Correction { question, entry }): Form<Correction>,
) -> Reply<Redirect> {
    let (text, message) = question.read(&runtime).await?;
    let entry = Some(entry.trim().to_owned()).filter(|id| !id.is_empty());
    if entry.as_ref().is_some_and(|id| runtime.library().index().public.get(id).is_none()) {
        return Err(Problem::new(
            StatusCode::UNPROCESSABLE_ENTITY,
            "unknown_entry",
            "Customers can be shown no entry with that id.",
        ));
    }
    let subject = entry.clone().unwrap_or_else(|| "no entry".into());
    runtime.teach(Text::new(&text)?.as_str(), entry, &Origin::Staff(message)).await?;
    runtime.store.commit_as(&staff.me.agent.name, "teach", subject, Changes::default()).await?;
    runtime.keep_studying().await?;
    Ok(Redirect::to(PAGE))
}

#[derive(Deserialize)]
pub struct Id {
    id: String,
}

pub async fn undo(
    State(runtime): State<Runtime>,
    staff: Staff,
    Form(Id { id }): Form<Id>,
) -> Reply<Redirect> {
    let mut changes = Changes::default();
    changes.drop_example(&id);
    runtime.store.commit_as(&staff.me.agent.name, "undo_correction", id, changes).await?;
    Ok(Redirect::to(PAGE))
}

/// An entry as its form has it.
#[derive(Default, Deserialize, Template)]
#[serde(default)]
#[template(path = "desk_entry.html")]
pub struct Draft {
    pub id: Option<String>,
    pub title: String,
    pub questions: String,
    pub answer: String,
    pub staff_only: bool,
}

impl From<Written> for Draft {
    fn from(Written { mut entry, staff_only }: Written) -> Self {
        Self {
            id: Some(entry.id),
            title: entry.title,
            questions: entry.questions.join("\n"),
            answer: entry.passages.remove(0).text,
            staff_only,
        }
    }
}

pub async fn write(
    State(runtime): State<Runtime>,
    staff: Staff,
    Form(draft): Form<Draft>,
) -> Reply<Redirect> {
    staff.must_be(Role::Manager)?;
    let [title, answer] = [&draft.title, &draft.answer]
        .map(|text| Text::new(text.replace("\r\n", "\n").trim()).map(Text::into_string));
    let (title, answer) = (title?, answer?);
    // Not from the title, which may be a customer's words: the audit log keeps the id for good.
    let id = draft
        .id
        .unwrap_or_else(|| format!("desk/{:.10}", uuid::Uuid::new_v4().simple().to_string()));
    let mut entry = Entry {
        id,
        title: title.clone(),
        url: None,
        questions: vec![],
        passages: vec![Passage::plain(answer)],
    };
    entry.add_questions(draft.questions.lines().map(str::to_owned).chain([title]));
    let (id, mut changes) = (entry.id.clone(), Changes::default());
    if !draft.staff_only {
        runtime.drop_outdated_refusals(&entry, &mut changes).await?;
    }
    changes.write_entry(&Written { entry, staff_only: draft.staff_only })?;
    runtime.store.commit_as(&staff.me.agent.name, "write_entry", id, changes).await?;
    Ok(Redirect::to(PAGE))
}

pub async fn delete(
    State(runtime): State<Runtime>,
    staff: Staff,
    Form(Id { id }): Form<Id>,
) -> Reply<Redirect> {
    staff.must_be(Role::Manager)?;
    let mut changes = Changes::default();
    changes.delete_entry(&id);
    runtime.store.commit_as(&staff.me.agent.name, "delete_entry", id, changes).await?;
    Ok(Redirect::to(PAGE))
}
