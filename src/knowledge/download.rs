//! Fetches the embedding model once, and keeps it in the user's cache. The default one is checked by hash.

use std::{
    env, fs,
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::{
    embedder::{TOKENIZER_FILE, WEIGHTS_FILE},
    settings::{DEFAULT_MODEL, Settings},
};

const HUB: &str = "https://huggingface.co";
const REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";
const MAX_BYTES: u64 = 2 << 30;
const FILES: [File; 2] = [
    File {
        name: TOKENIZER_FILE,
        remote: "tokenizer.json",
        sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
    File {
        name: WEIGHTS_FILE,
        remote: "onnx/model_quantized.onnx",
        sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    },
];

struct File {
    name: &'static str,
    remote: &'static str,
    sha256: &'static str,
}

/// The folder that holds the model.
pub async fn model_folder(settings: &Settings) -> anyhow::Result<PathBuf> {
    let Some(folder) = &settings.model_dir else { return cached_model(&settings.model).await };
    // Stored vectors and thresholds go by the model's name, and would pass for another model's.
    for file in FILES.iter().filter(|_| settings.model == DEFAULT_MODEL) {
        let path = folder.join(file.name);
        let bytes =
            fs::read(&path).with_context(|| format!("could not read {}", path.display()))?;
        ensure!(
            hex::encode(Sha256::digest(bytes)) == file.sha256,
            "{} is not that of {DEFAULT_MODEL}. Set knowledge.model to the name of the model in that folder.",
            path.display()
        );
    }
    Ok(folder.clone())
}

/// A missing file is fetched first.
async fn cached_model(repository: &str) -> anyhow::Result<PathBuf> {
    let is_a_name = |part: &str| {
        !part.starts_with('.')
            && !part.is_empty()
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    ensure!(
        repository.split_once('/').is_some_and(|(owner, name)| is_a_name(owner) && is_a_name(name)),
        "knowledge.model must be like {DEFAULT_MODEL}"
    );
    let pinned = repository == DEFAULT_MODEL;
    let revision = if pinned { REVISION } else { "main" };
    let cache =
        dirs::cache_dir().context("this user has no cache folder. Set knowledge.model_dir.")?;
    let folder = cache.join("baton").join(repository).join(revision);
    let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| HUB.into());
    for file in FILES {
        if folder.join(file.name).exists() {
            continue;
        }
        let url = format!(
            "{}/{repository}/resolve/{revision}/{}",
            hub.trim_end_matches('/'),
            file.remote
        );
        eprintln!("Fetching the embedding model's {}, once.", file.name);
        fetch(&url, &file, pinned, &folder).await.map_err(|error| {
            anyhow::anyhow!(
                "could not download the embedding model from {url}: {error:#}\n\
                 Check the network and start again, or do one of these:\n\
                 - put {TOKENIZER_FILE} and {WEIGHTS_FILE} from {HUB}/{repository}/tree/{revision} in a folder, \
                 and set BATON_KNOWLEDGE__MODEL_DIR to it\n\
                 - set BATON_KNOWLEDGE__SEARCH=keyword, which needs no model"
            )
        })?;
    }
    Ok(folder)
}

async fn fetch(url: &str, file: &File, pinned: bool, folder: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    let client = reqwest::Client::builder()
        .connect_timeout(Duration::from_secs(20))
        .read_timeout(Duration::from_secs(120))
        .build()?;
    let mut response = client.get(url).send().await?.error_for_status()?;
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes} {eta}")?;
    let progress = ProgressBar::new(response.content_length().unwrap_or(0)).with_style(style);
    let (mut partial, mut hash) = (NamedTempFile::new_in(folder)?, Sha256::new());
    while let Some(chunk) = response.chunk().await? {
        ensure!(progress.position() < MAX_BYTES, "it is over 2 GiB");
        partial.write_all(&chunk)?;
        hash.update(&chunk);
        progress.inc(chunk.len() as u64);
    }
    progress.finish_and_clear();
    ensure!(
        !pinned || hex::encode(hash.finalize()) == file.sha256,
        "its SHA-256 hash is not the expected one"
    );
    partial.as_file().sync_all()?;
    partial.persist(folder.join(file.name))?;
    Ok(())
}
