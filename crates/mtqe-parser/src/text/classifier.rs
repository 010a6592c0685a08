//! An averaged perceptron that says whether to cut at a place.

use mtqe_core::{Cancelled, Progress};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::weights::{Perceptron, Weights};

const EPOCHS: usize = 8;
const CELLS_PER_EXAMPLE: usize = 4;
/// By how many updates of a feature the right answer must win in training.
const MARGIN: i32 = 20;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Classifier(Weights);

impl Classifier {
    /// An example is the hashes of its features, and whether it is a cut.
    pub(super) fn train<const N: usize>(
        mut examples: Vec<([u64; N], bool)>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self, Cancelled> {
        let mut perceptron = Perceptron::new(examples.len() * CELLS_PER_EXAMPLE);
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        for _ in 0..EPOCHS {
            progress.proceed()?;
            examples.shuffle(&mut random);
            for (features, is_cut) in &examples {
                let (rows, sign) = (
                    rows(perceptron.current(), features),
                    if *is_cut { 1 } else { -1 },
                );
                if i32::from(sign) * perceptron.current().sum(&rows) <= MARGIN {
                    rows.iter().for_each(|&row| perceptron.update(row, sign));
                }
                perceptron.finish_step();
            }
        }
        Ok(Self(perceptron.averaged()))
    }

    pub(super) fn cuts<const N: usize>(&self, features: &[u64; N]) -> bool {
        self.0.sum(&rows(&self.0, features)) > 0
    }
}

fn rows<const N: usize>(weights: &Weights, features: &[u64; N]) -> [u32; N] {
    std::array::from_fn(|template| weights.row(template as u64, [features[template]]))
}

/// `A`, `a` or `0` for a letter or a digit, and any other character itself.
pub(super) fn shape(character: char) -> u64 {
    u64::from(match character {
        _ if character.is_uppercase() => 'A',
        _ if character.is_alphabetic() => 'a',
        _ if character.is_numeric() => '0',
        '’' => '\'',
        '“' | '”' | '„' => '"',
        _ => character,
    })
}
