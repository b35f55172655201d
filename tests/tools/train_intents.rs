//! Writes `config/intents/weights.tsv` from the model-written examples in `intents/`.

use std::collections::BTreeMap;

use baton::{
    agent::intent::{features, probability},
    knowledge::Embedder,
};

const EXAMPLES: [&str; 3] = [
    include_str!("intents/person.txt"),
    include_str!("intents/anger.txt"),
    include_str!("intents/neither.txt"),
];
const PENALTY: f32 = 0.05;
const STEPS: usize = 3000;
const STEP_SIZE: f32 = 0.002;
const MOMENTUM: f32 = 0.95;

/// Its label, and the value of each feature by position.
type Example = (usize, Vec<(usize, f32)>);

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let embedder = Embedder::start(&Default::default()).await?;
    let (mut examples, mut uses) = (vec![], BTreeMap::<String, usize>::new());
    for (label, text) in EXAMPLES
        .iter()
        .enumerate()
        .flat_map(|(label, file)| file.lines().map(move |text| (label, text)))
    {
        let found = features(text, Some(&embedder.embed(text).await?.to_floats()));
        found.iter().for_each(|(name, _)| *uses.entry(name.clone()).or_default() += 1);
        examples.push((label, found));
    }
    let names: Vec<_> =
        uses.into_iter().filter(|(_, uses)| *uses > 1).map(|(name, _)| name).collect();
    let mut columns = vec![];
    for with_meaning in [false, true] {
        let is_used = |name: &String| with_meaning || name == "~" || !name.starts_with('~');
        let numbered = |found: &[(String, f32)]| {
            found
                .iter()
                .filter(|(name, _)| is_used(name))
                .filter_map(|(name, value)| Some((names.binary_search(name).ok()?, *value)))
                .collect()
        };
        let examples: Vec<_> =
            examples.iter().map(|(label, found)| (*label, numbered(found))).collect();
        columns.extend([0, 1].map(|label| fit(&examples, label, names.len())));
    }
    let row = |(position, name): (usize, &String)| {
        columns.iter().fold(name.clone(), |row, weights| format!("{row}\t{:.2}", weights[position]))
            + "\n"
    };
    Ok(std::fs::write(
        "config/intents/weights.tsv",
        names.iter().enumerate().map(row).collect::<String>(),
    )?)
}

/// Gradient descent with momentum, which gives the same weights on every run.
fn fit(examples: &[Example], wanted: usize, size: usize) -> Vec<f32> {
    let (mut weights, mut velocity) = (vec![0.0; size], vec![0.0; size]);
    for _ in 0..STEPS {
        let mut gradient: Vec<f32> = weights.iter().map(|weight| PENALTY * weight).collect();
        for (label, features) in examples {
            let error = probability(features.iter().map(|(at, value)| weights[*at] * value).sum())
                - f32::from(*label == wanted);
            features.iter().for_each(|(at, value)| gradient[*at] += error * value);
        }
        for ((weight, velocity), gradient) in weights.iter_mut().zip(&mut velocity).zip(gradient) {
            *velocity = MOMENTUM * *velocity - STEP_SIZE * gradient;
            *weight += *velocity;
        }
    }
    weights
}
