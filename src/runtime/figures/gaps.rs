//! What customers keep asking that the knowledge base cannot answer, each with a draft of an entry.

use std::collections::{HashMap, HashSet};

use futures_util::future::try_join_all;

use crate::{
    knowledge::{self, Verdict},
    memory,
    runtime::Runtime,
    stats::Filter,
    ticket::{Event, Logged, Reason, Ticket},
    wording::excerpt,
};

const NEWEST: usize = 400;
const QUESTION_CHARS: usize = 200;
const GAPS: usize = 12;
const TICKETS_READ: usize = 5;

pub struct Gap {
    /// The most typical first.
    pub tickets: Vec<Ticket>,
    /// These and the answer are without personal details.
    pub questions: Vec<String>,
    /// Empty if staff have not answered any of them.
    pub answer: String,
}

impl Runtime {
    /// The largest first. One that Baton could answer by now is left out.
    pub async fn gaps(&self, filter: &Filter) -> anyhow::Result<Vec<Gap>> {
        let total = self.report(filter.clone()).await?.total;
        let mut tickets = vec![];
        for reason in Reason::FOR_WANT_OF_AN_ANSWER {
            let counter = format!("reason:{reason}");
            // Told how many there are, the query stops at the last of them.
            let most = total.get(&counter).min(NEWEST as i64);
            tickets.extend(self.store.tickets_behind(&counter, filter, 0, most).await?);
        }
        tickets.retain(|ticket| !ticket.erased);
        tickets.sort_by_key(|ticket| std::cmp::Reverse(ticket.opened_at));
        tickets.truncate(NEWEST);

        let (index, mut embedded) = (self.library().index(), HashMap::new());
        let subjects =
            Vec::from_iter(tickets.iter().map(|ticket| &ticket.subject).collect::<HashSet<_>>());
        // A few at a time, so that live tickets do not queue behind them all.
        for few in subjects.chunks(2) {
            embedded.extend(
                few.iter().zip(try_join_all(few.iter().map(|subject| index.query(subject))).await?),
            );
        }
        let queries: Vec<_> = tickets.iter().map(|ticket| &embedded[&&ticket.subject]).collect();
        let mut gaps = vec![];
        for group in knowledge::groups(&queries) {
            let verdict = index.thresholds.judge(index.rank(queries[group[0]]));
            let was_tried = |id: &String| {
                group.iter().any(|at| tickets[*at].record.answered_from.as_ref() == Some(id))
            };
            if gaps.len() < GAPS
                && !matches!(verdict, Verdict::Answer(hit) if !was_tried(&hit.entry.id))
            {
                gaps.push(self.draft(group.iter().map(|at| tickets[*at].clone()).collect()).await?);
            }
        }
        Ok(gaps)
    }

    async fn draft(&self, tickets: Vec<Ticket>) -> anyhow::Result<Gap> {
        let (mut questions, mut answer) = (Vec::<String>::new(), String::new());
        let answered = tickets
            .iter()
            .skip(TICKETS_READ)
            .filter(|ticket| ticket.helped_by.is_some())
            .take(TICKETS_READ);
        for ticket in tickets.iter().take(TICKETS_READ).chain(answered) {
            let log = self.store.log(ticket.id).await?;
            let asked = ticket
                .question_in(&log)
                .and_then(|logged| logged.event.customer_text())
                .unwrap_or_default();
            let question =
                excerpt(&memory::without_personal_details(&asked, ticket, &log), QUESTION_CHARS);
            if questions.len() < TICKETS_READ && !questions.contains(&question) {
                questions.push(question);
            }
            // The longest reply is the one that explains.
            let replies = log.iter().filter_map(|Logged { event, .. }| {
                if let Event::AgentReplied { text, .. } = event { Some(text) } else { None }
            });
            let reply = replies
                .max_by_key(|text| text.len())
                .map(|text| memory::without_personal_details(text, ticket, &log));
            answer = reply.filter(|reply| reply.len() > answer.len()).unwrap_or(answer);
        }
        Ok(Gap { tickets, questions, answer })
    }
}
