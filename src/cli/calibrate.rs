//! `baton calibrate`: stores labelled questions, and the thresholds that fit them.

use std::path::Path;

use anstream::println;
use anyhow::{Context, ensure};

use super::database;
use crate::{
    config::Settings,
    knowledge::{self, Index, Labelled, Tally},
    memory,
    runtime::Curator,
    store::{Changes, Origin},
};

pub async fn calibrate(settings: &Settings, file: Option<&Path>) -> anyhow::Result<()> {
    let store = database::open_or_create(settings).await?;
    let library = super::library(settings, &store).await?;
    let curator = Curator { library: &library, store: &store, settings };
    if let Some(file) = file {
        let mut changes = Changes::default();
        changes.drop_imported_examples();
        for Labelled { text, expect } in read(file, &library.index())? {
            changes.add_example(Labelled { text: memory::mask(&text), expect }, &Origin::File);
        }
        let _ = store.commit(changes).await?;
        curator.study().await?;
    }
    let tried = curator.try_out(settings.knowledge.escalate).await?;
    let (_, fitted) = tried
        .context("there are no labelled questions yet. Give `baton calibrate` a file of them")?;
    curator.adopt(super::ACTOR, &fitted).await?;

    println!(
        "Baton now answers from a confidence of {:.2}, and asks from a score of {:.2}.",
        fitted.thresholds.answer, fitted.thresholds.ask
    );
    match fitted.has_too_few_unanswerable() {
        true => println!(
            "The first is still the default: to fit it, add at least ten questions that nothing should answer."
        ),
        false => println!(
            "That is fitted so that {}% of unanswerable questions get no answer.",
            fitted.escalate
        ),
    }
    println!("\nEach question scored without itself among the examples, with the 95% interval:");
    print(&fitted.tally);
    Ok(())
}

/// An id that names no entry is an error, since its questions would count as missed.
pub fn read(file: &Path, index: &Index) -> anyhow::Result<Vec<Labelled>> {
    let checked = |(line, labelled): (usize, Labelled)| {
        let id = labelled.expect.as_deref().filter(|id| index.public.get(id).is_none());
        ensure!(
            id.is_none(),
            "{}: line {line}: there is no entry {:?}. `baton check --all` lists them",
            file.display(),
            id.unwrap_or_default()
        );
        Ok(labelled)
    };
    knowledge::labelled_questions(file)?.into_iter().map(checked).collect()
}

pub fn print(tally: &Tally) {
    let meanings = [
        "unanswerable, and not answered",
        "answerable, and answered rightly at once",
        "direct answers that were wrong",
        "answerable, and answered rightly at once or by a button",
        "all that got buttons",
    ];
    for ((name, rate), meaning) in tally.rates().into_iter().zip(meanings) {
        println!("  {name:10} {:38} {meaning}", rate.to_string());
    }
}
