//! Sentence embeddings, computed on one thread of their own.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
};

use anyhow::{Context, anyhow};
use rten::{Model, ModelOptions, NodeId, RunOptions, ThreadPool};
use rten_tensor::{NdTensor, prelude::*};
use tokenizers::{EncodeOptions, Tokenizer, TruncationParams};
use tokio::sync::oneshot;

pub const TOKENIZER_FILE: &str = "tokenizer.json";
pub const WEIGHTS_FILE: &str = "model_quantized.onnx";

/// What the model was trained to read.
const MAX_TOKENS: usize = 256;

/// Of unit length, so that a dot product is a cosine.
pub type Vector = Vec<f32>;

type Request = (String, oneshot::Sender<anyhow::Result<Vector>>);

pub struct Embedder {
    requests: mpsc::Sender<Request>,
}

impl Embedder {
    pub async fn start(folder: PathBuf) -> anyhow::Result<Self> {
        let (requests, inbox) = mpsc::channel();
        let (report, loaded) = oneshot::channel();
        let context = format!("could not load the embedding model in {}", folder.display());
        std::thread::spawn(move || {
            // Working inside the pool saves a change of threads for every operator.
            let pool = Arc::new(ThreadPool::with_num_threads(1));
            pool.clone().run(move || match Encoder::load(&folder, pool) {
                Ok(encoder) => {
                    report.send(Ok(())).ok();
                    encoder.serve(&inbox);
                }
                Err(error) => drop(report.send(Err(error))),
            });
        });
        loaded.await?.context(context)?;
        Ok(Self { requests })
    }

    pub async fn embed(&self, text: &str) -> anyhow::Result<Vector> {
        let (reply, vector) = oneshot::channel();
        self.requests
            .send((text.to_owned(), reply))
            .map_err(|_| anyhow!("the embedder stopped"))?;
        vector.await?
    }
}

struct Encoder {
    tokenizer: Tokenizer,
    model: Model,
    inputs: [NodeId; 3],
    output: NodeId,
    options: RunOptions,
}

impl Encoder {
    fn load(folder: &Path, pool: Arc<ThreadPool>) -> anyhow::Result<Self> {
        let tokenizer = tokenizers::from_file(folder.join(TOKENIZER_FILE))
            .map_err(|error| anyhow!("{TOKENIZER_FILE}: {error}"))?;
        let model = ModelOptions::with_all_ops()
            .prepack_weights(true)
            .load_file(folder.join(WEIGHTS_FILE))
            .context(WEIGHTS_FILE)?;
        let node = |name| model.node_id(name);
        Ok(Self {
            inputs: [node("input_ids")?, node("attention_mask")?, node("token_type_ids")?],
            output: node("last_hidden_state")?,
            options: RunOptions::default().with_thread_pool(Some(pool)),
            tokenizer,
            model,
        })
    }

    /// One text at a time: in a quantised batch, each vector depends on its neighbours.
    fn serve(&self, inbox: &mpsc::Receiver<Request>) {
        for (text, reply) in inbox.iter().filter(|(_, reply)| !reply.is_closed()) {
            // A text that trips a library must not take search down for everyone else.
            let vector = catch_unwind(AssertUnwindSafe(|| self.encode(&text)));
            reply
                .send(vector.unwrap_or_else(|_| Err(anyhow!("the embedding model panicked"))))
                .ok();
        }
    }

    fn encode(&self, text: &str) -> anyhow::Result<Vector> {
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
        let inputs = self.inputs.into_iter().zip(values.map(Into::into)).collect();
        let [states] = self.model.run_n(inputs, [self.output], Some(self.options.clone()))?;
        let states: NdTensor<f32, 3> = states.try_into()?;

        let mut mean = vec![0.0; states.size(2)];
        for token in states.to_vec().chunks_exact(mean.len()) {
            mean.iter_mut().zip(token).for_each(|(sum, value)| *sum += value);
        }
        let length = dot(&mean, &mean).sqrt().max(f32::EPSILON);
        Ok(mean.into_iter().map(|value| value / length).collect())
    }
}

/// Eight running sums, which the compiler turns into vector instructions.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}
