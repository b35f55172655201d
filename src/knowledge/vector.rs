use serde::{Deserialize, Serialize};

/// Multiplied in blocks of a fixed size, they take less than half the time.
const BLOCK: usize = 32;

/// An embedding of unit length, in a byte for each dimension. Empty where there is no model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vector {
    values: Box<[[i8; BLOCK]]>,
    scale: f32,
}

impl Vector {
    pub fn new(direction: &[f32]) -> Self {
        let largest =
            direction.iter().fold(f32::EPSILON, |largest, value| largest.max(value.abs()));
        let block = |values: &[f32]| {
            std::array::from_fn(|at| {
                values.get(at).map_or(0, |value| (value / largest * 127.0).round() as i8)
            })
        };
        let values = direction.chunks(BLOCK).map(block).collect();
        let unscaled = Self { values, scale: 1.0 };
        Self { scale: unscaled.cosine(&unscaled).max(1.0).sqrt().recip(), ..unscaled }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        let product = |(a, b): (&[i8; BLOCK], &[i8; BLOCK])| {
            a.iter().zip(b).map(|(a, b)| i32::from(*a) * i32::from(*b)).sum::<i32>()
        };
        let sum: i32 = self.values.iter().zip(&other.values).map(product).sum();
        sum as f32 * self.scale * other.scale
    }

    pub fn to_floats(&self) -> Vec<f32> {
        self.values.as_flattened().iter().map(|value| f32::from(*value) * self.scale).collect()
    }
}
