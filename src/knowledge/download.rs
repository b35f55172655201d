//! Fetches the embedding model once, checks it by hash, and keeps it in the user's cache.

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

use super::embedder::{TOKENIZER_FILE, WEIGHTS_FILE};

const HUB: &str = "https://huggingface.co";
const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
const REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";
const FILES: [File; 2] = [
    File {
        name: TOKENIZER_FILE,
        remote: "tokenizer.json",
        bytes: 711_661,
        sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
    File {
        name: WEIGHTS_FILE,
        remote: "onnx/model_quantized.onnx",
        bytes: 22_972_370,
        sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    },
];

struct File {
    name: &'static str,
    remote: &'static str,
    bytes: u64,
    sha256: &'static str,
}

/// The folder that holds the model. A missing or cut-short file is fetched first.
pub async fn cached_model() -> anyhow::Result<PathBuf> {
    let cache =
        dirs::cache_dir().context("this user has no cache folder. Set knowledge.model_dir.")?;
    let folder = cache.join("baton").join(REPOSITORY).join(REVISION);
    let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| HUB.into());
    for file in FILES {
        if fs::metadata(folder.join(file.name)).is_ok_and(|found| found.len() == file.bytes) {
            continue;
        }
        let url = format!(
            "{}/{REPOSITORY}/resolve/{REVISION}/{}",
            hub.trim_end_matches('/'),
            file.remote
        );
        eprintln!("Fetching the embedding model's {}, once.", file.name);
        fetch(&url, &file, &folder).await.map_err(|error| {
            anyhow::anyhow!(
                "could not download the embedding model from {url}: {error:#}\n\
                 Check the network and start again, or do one of these:\n\
                 - put {TOKENIZER_FILE} and {WEIGHTS_FILE} from {HUB}/{REPOSITORY} in a folder, \
                 and set BATON_KNOWLEDGE__MODEL_DIR to it\n\
                 - set BATON_KNOWLEDGE__SEARCH=keyword, which needs no model"
            )
        })?;
    }
    Ok(folder)
}

async fn fetch(url: &str, file: &File, folder: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    let client = reqwest::Client::builder()
        .connect_timeout(Duration::from_secs(20))
        .read_timeout(Duration::from_secs(120))
        .build()?;
    let mut response = client.get(url).send().await?.error_for_status()?;
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes} {eta}")?;
    let progress = ProgressBar::new(file.bytes).with_style(style);
    let (mut partial, mut hash) = (NamedTempFile::new_in(folder)?, Sha256::new());
    while progress.position() <= file.bytes
        && let Some(chunk) = response.chunk().await?
    {
        partial.write_all(&chunk)?;
        hash.update(&chunk);
        progress.inc(chunk.len() as u64);
    }
    progress.finish_and_clear();
    ensure!(
        hex::encode(hash.finalize()) == file.sha256,
        "its SHA-256 hash is not the expected one"
    );
    partial.as_file().sync_all()?;
    partial.persist(folder.join(file.name))?;
    Ok(())
}
