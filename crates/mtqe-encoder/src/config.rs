//! A model's `config.json`.

use std::path::Path;

use mtqe_nn::vector::CHUNK;
use serde::Deserialize;

use crate::error::{Error, read_json};

/// Far above any BERT's sizes, and low enough that no product of two overflows.
const MAX_SIZE: usize = 1 << 20;

/// The fields that inference needs, under the transformers library's names.
#[derive(Deserialize)]
pub(crate) struct Config {
    model_type: String,
    hidden_act: String,
    pub(crate) vocab_size: usize,
    pub(crate) hidden_size: usize,
    pub(crate) intermediate_size: usize,
    pub(crate) num_attention_heads: usize,
    pub(crate) num_hidden_layers: usize,
    pub(crate) max_position_embeddings: usize,
    pub(crate) type_vocab_size: usize,
    pub(crate) layer_norm_eps: f32,
}

impl Config {
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let config: Self = read_json(path)?;
        match config.problem() {
            Some(problem) => Err(Error::model(path, problem)),
            None => Ok(config),
        }
    }

    fn problem(&self) -> Option<String> {
        let sizes = [
            self.vocab_size,
            self.hidden_size,
            self.intermediate_size,
            self.num_attention_heads,
            self.num_hidden_layers,
            // A window has two marks around its subwords.
            self.max_position_embeddings.saturating_sub(2),
            self.type_vocab_size,
        ];
        Some(
            if (&*self.model_type, &*self.hidden_act) != ("bert", "gelu") {
                let (design, activation) = (&self.model_type, &self.hidden_act);
                format!("it describes `{design}` with `{activation}`, not `bert` with `gelu`")
            } else if !sizes.iter().all(|size| (1..=MAX_SIZE).contains(size)) {
                format!("a size is too small, or above {MAX_SIZE}")
            } else if !(self.hidden_size).is_multiple_of(self.num_attention_heads * CHUNK) {
                format!("a head's width is not a multiple of {CHUNK}")
            } else {
                return None;
            },
        )
    }
}
