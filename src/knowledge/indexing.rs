//! Makes a corpus of documents, embedding only the texts that are new.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use futures_util::{StreamExt, TryStreamExt, stream};
use indicatif::ProgressBar;

use super::{Corpus, Embedder, Entry, Index, Sync, Vector, sources::Document};

pub async fn rebuild(
    before: &Arc<Index>,
    documents: Vec<Arc<Document>>,
    mode: Sync,
) -> anyhow::Result<Corpus> {
    let mut vectors = HashMap::new();
    if let Some(embedder) = &before.embedder {
        let (index, read) = (before.clone(), documents.clone());
        let missing: Vec<_>;
        (vectors, missing) = tokio::task::spawn_blocking(move || {
            let wanted: HashSet<_> = read
                .iter()
                .flat_map(|document| &document.entries)
                .flat_map(Entry::texts_to_embed)
                .collect();
            let known: HashMap<_, _> = index
                .public
                .known_vectors(&wanted)
                .chain(index.for_staff.known_vectors(&wanted))
                .collect();
            let missing = wanted.into_iter().filter(|text| !known.contains_key(text)).collect();
            (known, missing)
        })
        .await?;
        vectors.extend(embed_all(embedder, missing, mode).await?);
    }
    Ok(tokio::task::spawn_blocking(move || {
        Corpus::new(documents, |text| vectors.get(text).cloned().unwrap_or_default())
    })
    .await?)
}

async fn embed_all(
    embedder: &Embedder,
    texts: Vec<String>,
    mode: Sync,
) -> anyhow::Result<Vec<(String, Vector)>> {
    const LOG_EVERY: u64 = 2000;
    let (total, at_once) = (texts.len() as u64, if mode == Sync::Serving { 1 } else { 8 });
    let progress = &ProgressBar::new(total);
    let embed = |text: String| async move {
        let vector = embedder.embed(&text).await?;
        progress.inc(1);
        if progress.is_hidden() && progress.position().is_multiple_of(LOG_EVERY) {
            tracing::info!("indexed {} of {total} new passages", progress.position());
        }
        anyhow::Ok((text, vector))
    };
    let vectors = stream::iter(texts).map(embed).buffer_unordered(at_once).try_collect().await;
    progress.finish_and_clear();
    vectors
}
