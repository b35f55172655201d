//! Sentence embeddings, computed on threads of their own.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::{Arc, mpsc},
};

use anyhow::{Context, anyhow};
use parking_lot::Mutex;
use rten::{Model, ModelOptions, NodeId, RunOptions, ThreadPool};
use rten_tensor::{NdTensor, prelude::*};
use tokenizers::{EncodeOptions, Tokenizer, TruncationParams};
use tokio::sync::oneshot;

use super::{Settings, Vector, download};

pub const TOKENIZER_FILE: &str = "tokenizer.json";
pub const WEIGHTS_FILE: &str = "model_quantized.onnx";

/// What the model was trained to read.
const MAX_TOKENS: usize = 256;

const MAX_THREADS: usize = 4;
/// More than any tokenizer needs for that many.
const MAX_BYTES: usize = 16 * MAX_TOKENS;

type Request = (String, oneshot::Sender<anyhow::Result<Vector>>);

pub struct Embedder {
    requests: mpsc::Sender<Request>,
}

impl Embedder {
    pub async fn start(settings: &Settings) -> anyhow::Result<Self> {
        let folder = download::model_folder(settings).await?;
        let context = format!("could not load the embedding model in {}", folder.display());
        let encoder = Arc::new(
            tokio::task::spawn_blocking(move || Encoder::load(&folder)).await?.context(context)?,
        );
        let (requests, inbox) = mpsc::channel();
        let inbox = Arc::new(Mutex::new(inbox));
        for _ in 0..std::thread::available_parallelism()?.get().min(MAX_THREADS) {
            let (encoder, inbox, pool) =
                (encoder.clone(), inbox.clone(), Arc::new(ThreadPool::with_num_threads(1)));
            // Working inside the pool saves a change of threads for every operator.
            std::thread::spawn(move || {
                pool.clone().run(move || {
                    encoder.serve(&inbox, &RunOptions::default().with_thread_pool(Some(pool)))
                })
            });
        }
        Ok(Self { requests })
    }

    pub async fn embed(&self, text: &str) -> anyhow::Result<Vector> {
        let (reply, vector) = oneshot::channel();
        self.requests
            .send((text[..text.floor_char_boundary(MAX_BYTES)].to_owned(), reply))
            .map_err(|_| anyhow!("the embedder stopped"))?;
        vector.await?
    }
}

struct Encoder {
    tokenizer: Tokenizer,
    model: Model,
    /// The tokens, their mask, and for the models that take them, their types.
    inputs: Vec<NodeId>,
    output: NodeId,
}

impl Encoder {
    fn load(folder: &Path) -> anyhow::Result<Self> {
        let tokenizer = tokenizers::from_file(folder.join(TOKENIZER_FILE))
            .map_err(|error| anyhow!("{TOKENIZER_FILE}: {error}"))?;
        let model = ModelOptions::with_all_ops()
            .prepack_weights(true)
            .load_file(folder.join(WEIGHTS_FILE))
            .context(WEIGHTS_FILE)?;
        let node = |name| model.node_id(name);
        Ok(Self {
            inputs: [node("input_ids")?, node("attention_mask")?]
                .into_iter()
                .chain(node("token_type_ids").ok())
                .collect(),
            output: node("last_hidden_state")?,
            tokenizer,
            model,
        })
    }

    /// One text at a time: in a quantised batch, each vector depends on its neighbours.
    fn serve(&self, inbox: &Mutex<mpsc::Receiver<Request>>, options: &RunOptions) {
        for (text, reply) in
            std::iter::from_fn(|| inbox.lock().recv().ok()).filter(|(_, reply)| !reply.is_closed())
        {
            // A text that trips a library must not take search down for everyone else.
            let vector = catch_unwind(AssertUnwindSafe(|| self.encode(&text, options)));
            reply
                .send(vector.unwrap_or_else(|_| Err(anyhow!("the embedding model panicked"))))
                .ok();
        }
    }

    fn encode(&self, text: &str, run: &RunOptions) -> anyhow::Result<Vector> {
        let mut limit = TruncationParams::default();
        limit.max_length = MAX_TOKENS;
        let options = EncodeOptions::default().without_padding().with_truncation(limit);
        let encoded =
            self.tokenizer.encode(text, &options).wait().map_err(|error| anyhow!("{error}"))?;
        let ids: Vec<i32> =
            encoded.iter().flat_map(|text| text.ids()).map(|&id| id as i32).collect();
        let shape = [1, ids.len()];
        let values =
            [NdTensor::from_data(shape, ids), NdTensor::full(shape, 1), NdTensor::zeros(shape)];
        let inputs = self.inputs.iter().copied().zip(values.map(Into::into)).collect();
        let [states] = self.model.run_n(inputs, [self.output], Some(run.clone()))?;
        let states: NdTensor<f32, 3> = states.try_into()?;

        let mut mean = vec![0.0; states.size(2)];
        for token in states.to_vec().chunks_exact(mean.len()) {
            mean.iter_mut().zip(token).for_each(|(sum, value)| *sum += value);
        }
        Ok(Vector::new(&mean))
    }
}
