//! `baton eval`: scores labelled questions with the code that live tickets use.

use std::{path::PathBuf, sync::Arc};

use anstream::println;
use anyhow::ensure;
use futures_util::{StreamExt, TryStreamExt, stream};
use indicatif::ProgressBar;
use serde::Serialize;
use serde_json::json;

use super::{calibrate, database};
use crate::{
    agent::Engine,
    config::Settings,
    knowledge::{Index, Labelled, Scored, Tally, Thresholds, confidence},
    rate::Rate,
    runtime::model_agent,
    ticket::{Meaning, TurnResult},
    wording::excerpt,
};

const AT_ONCE: usize = 8;
const MISSES_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// Lines of {"text", "expect"}, or a table with those columns
    file: PathBuf,
    #[arg(long)]
    json: bool,
    /// Exit 1 if a percentage is below this
    #[arg(long, value_name = "PERCENT")]
    min_escalated: Option<f64>,
    #[arg(long, value_name = "PERCENT")]
    min_direct: Option<f64>,
    #[arg(long, value_name = "PERCENT")]
    min_buttons: Option<f64>,
    /// Exit 1 if the percentage of wrong answers is above this
    #[arg(long, value_name = "PERCENT")]
    max_wrong: Option<f64>,
}

#[derive(Serialize)]
struct Outcome<'a> {
    #[serde(flatten)]
    question: &'a Labelled,
    answered: Option<String>,
    /// The entries on its buttons, if it got any. A language model's stand for none.
    offered: Option<Vec<String>>,
    /// The search's.
    confidence: f32,
}

pub async fn eval(settings: &Settings, given: Arguments) -> anyhow::Result<()> {
    let store = database::open_or_create(settings).await?;
    // The team's own tools are left out, since no real customer is asking.
    let engine = Engine::new(
        super::library(settings, &store).await?,
        model_agent(settings, &Settings::default(), &Default::default()).await?,
    );
    let (index, rules) = (engine.library.index(), settings.rules(Arc::new(settings.routing()?)));
    let questions = calibrate::read(&given.file, &index)?;
    let learned = questions.iter().filter(|question| index.has_learned(&question.text)).count();

    let progress = ProgressBar::new(questions.len() as u64);
    let ask = async |question| {
        let Labelled { text, expect }: &Labelled = question;
        let ((result, spend), hits) =
            tokio::try_join!(engine.try_question(text, &rules), index.search(text))?;
        progress.inc(1);
        anyhow::Ok((
            outcome(question, result, confidence(&hits)),
            (Scored { expect: expect.as_deref(), hits }, spend.map_or(0, |spend| spend.micros)),
        ))
    };
    let (mut outcomes, rest): (Vec<_>, Vec<_>) =
        stream::iter(&questions).map(ask).buffered(AT_ONCE).try_collect().await?;
    let (scored, micros): (Vec<_>, Vec<i64>) = rest.into_iter().unzip();
    progress.finish_and_clear();

    let mut tally = Tally::default();
    for Outcome { question, answered, offered, .. } in &outcomes {
        let offered =
            offered.as_ref().map(|ids| ids.iter().map(String::as_str).collect::<Vec<_>>());
        tally.add(question.expect.as_deref(), answered.as_deref(), offered.as_deref());
    }
    outcomes.retain(|Outcome { question, answered, offered, .. }| {
        *answered != question.expect
            && !offered.iter().flatten().any(|id| Some(id) == question.expect.as_ref())
    });
    // A wrong answer is worse than a hand-off, and a confident one worst.
    outcomes.sort_by(|a, b| {
        b.answered.is_some().cmp(&a.answered.is_some()).then(b.confidence.total_cmp(&a.confidence))
    });
    outcomes.truncate(MISSES_SHOWN);

    let report = Report {
        tally,
        misses: outcomes,
        curve: curve(&index, &scored),
        learned,
        dollars: micros.iter().sum::<i64>() as f64 / 1e6,
    };
    if given.json {
        println!("{:#}", report.to_json())
    } else {
        report.print()
    }
    given.check(&tally)
}

fn outcome(question: &Labelled, result: TurnResult, confidence: f32) -> Outcome<'_> {
    let (answered, offered) = match result {
        TurnResult::Reply(reply) if reply.is_answer() => (Some(reply.sources[0].id.clone()), None),
        TurnResult::Reply(reply) if !reply.questions.is_empty() => {
            let choices = reply.questions.into_iter().flat_map(|question| question.choices);
            (
                None,
                Some(
                    choices
                        .filter_map(|choice| {
                            if let Meaning::Entry { id, .. } = choice.meaning {
                                Some(id)
                            } else {
                                None
                            }
                        })
                        .collect(),
                ),
            )
        }
        _ => (None, None),
    };
    Outcome { question, answered, offered, confidence }
}

/// What search alone would do at each threshold for answering.
fn curve(index: &Index, scored: &[Scored]) -> Vec<(f32, Tally)> {
    let thresholds = (3..=12).map(|tenths| tenths as f32 / 10.0);
    thresholds
        .map(|answer| (answer, Tally::of(scored, Thresholds { answer, ..index.thresholds })))
        .collect()
}

struct Report<'a> {
    tally: Tally,
    misses: Vec<Outcome<'a>>,
    curve: Vec<(f32, Tally)>,
    /// How many of the questions Baton has among its examples.
    learned: usize,
    dollars: f64,
}

fn percent(rate: Rate) -> Option<f64> {
    rate.estimate().map(|estimate| estimate.percent)
}

fn missed(tally: &Tally) -> Option<f64> {
    percent(tally.escalated).map(|escalated| 100.0 - escalated)
}

impl Report<'_> {
    fn print(&self) {
        println!("{} questions, with the 95% interval:", self.tally.shown.of);
        calibrate::print(&self.tally);
        if self.learned > 0 {
            println!(
                "\nBaton has learned from {} of these questions, so the figures flatter it.",
                self.learned
            );
        }
        if self.dollars > 0.0 {
            println!("\nThe model cost ${:.2}.", self.dollars);
        }
        if !self.misses.is_empty() {
            println!("\nThe worst misses:");
        }
        for Outcome { question, answered, offered, confidence } in &self.misses {
            let got = answered.as_deref().unwrap_or(if offered.is_some() {
                "other buttons"
            } else {
                "no answer"
            });
            println!(
                "  {confidence:.2}  {:?}: {got}, not {}",
                excerpt(&question.text, 70),
                question.expect.as_deref().unwrap_or("a person")
            );
        }
        println!(
            "\nSearch alone, by the confidence from which it answers:\n  from  direct  missed escalations"
        );
        let cell =
            |percent: Option<f64>| percent.map_or("–".into(), |percent| format!("{percent:.1}%"));
        for (threshold, tally) in &self.curve {
            println!(
                "  {threshold:4.1}  {:>6}  {:>6}",
                cell(percent(tally.direct)),
                cell(missed(tally))
            );
        }
    }

    fn to_json(&self) -> serde_json::Value {
        let curve = self.curve.iter().map(|(threshold, tally)| {
            let threshold = (f64::from(*threshold) * 10.0).round() / 10.0;
            json!({"threshold": threshold, "direct": percent(tally.direct), "missed": missed(tally)})
        });
        let mut report = json!({
            "questions": self.tally.shown.of,
            "learned": self.learned,
            "dollars": self.dollars,
            "misses": self.misses,
            "curve": curve.collect::<Vec<_>>(),
        });
        for (name, rate) in self.tally.rates() {
            report[name] = json!(rate.estimate());
        }
        report
    }
}

impl Arguments {
    fn check(&self, tally: &Tally) -> anyhow::Result<()> {
        for (name, rate, floor) in [
            ("escalated", tally.escalated, self.min_escalated),
            ("direct", tally.direct, self.min_direct),
            ("buttons", tally.buttons, self.min_buttons),
        ] {
            ensure!(
                floor.is_none() || percent(rate) >= floor,
                "{name} is {rate}, below {}%",
                floor.unwrap_or_default()
            );
        }
        ensure!(
            self.max_wrong.is_none() || percent(tally.wrong) <= self.max_wrong,
            "wrong is {}, above {}%",
            tally.wrong,
            self.max_wrong.unwrap_or_default()
        );
        Ok(())
    }
}
