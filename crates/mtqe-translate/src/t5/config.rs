//! A model's `config.json`.

use std::path::Path;

use mtqe_nn::vector::CHUNK;
use serde::Deserialize;

use crate::Error;

/// Far above any T5's sizes, and low enough that no product of two overflows.
const MAX_SIZE: usize = 1 << 20;

/// The fields that inference needs, with the transformers library's names and defaults.
#[derive(Deserialize)]
#[serde(default)]
pub(super) struct Config {
    model_type: String,
    pub vocab_size: usize,
    pub d_model: usize,
    pub d_kv: usize,
    pub d_ff: usize,
    pub num_heads: usize,
    pub num_layers: usize,
    pub num_decoder_layers: Option<usize>,
    pub relative_attention_num_buckets: usize,
    pub relative_attention_max_distance: usize,
    pub layer_norm_epsilon: f32,
    pub decoder_start_token_id: u32,
    pub eos_token_id: u32,
    feed_forward_proj: String,
    pub tie_word_embeddings: bool,
    /// Written by transformers 5, where `tie_word_embeddings` no longer implies it.
    pub scale_decoder_outputs: Option<bool>,
}

impl Config {
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path).map_err(Error::reading(path))?;
        let config: Self =
            serde_json::from_slice(&bytes).map_err(|error| Error::model(path, error))?;
        match config.problem() {
            Some(problem) => Err(Error::model(path, problem)),
            None => Ok(config),
        }
    }

    pub(super) fn is_gated(&self) -> bool {
        self.feed_forward_proj == "gated-gelu"
    }

    /// The width of all heads' queries, keys or values together.
    pub(super) fn attention_width(&self) -> usize {
        self.num_heads * self.d_kv
    }

    fn problem(&self) -> Option<String> {
        let sizes = [
            self.vocab_size,
            self.d_model,
            self.d_kv,
            self.d_ff,
            self.num_heads,
            self.num_layers,
            self.num_decoder_layers.unwrap_or(1),
            self.relative_attention_num_buckets / 4,
            self.relative_attention_max_distance,
        ];
        let last_token = self.decoder_start_token_id.max(self.eos_token_id);
        Some(if self.model_type != "t5" {
            format!("model_type is `{}`, not `t5`", self.model_type)
        } else if !self.is_gated() && self.feed_forward_proj != "relu" {
            let found = &self.feed_forward_proj;
            format!("feed_forward_proj is `{found}`, not `relu` or `gated-gelu`")
        } else if !sizes.iter().all(|size| (1..=MAX_SIZE).contains(size)) {
            format!("a size is too small, or above {MAX_SIZE}")
        } else if !(self.d_kv.is_multiple_of(CHUNK) && self.d_model.is_multiple_of(CHUNK)) {
            format!("d_kv and d_model are not both multiples of {CHUNK}")
        } else if last_token as usize >= self.vocab_size {
            format!("token {last_token} is outside the vocabulary")
        } else {
            return None;
        })
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            model_type: String::new(),
            vocab_size: 32128,
            d_model: 512,
            d_kv: 64,
            d_ff: 2048,
            num_heads: 8,
            num_layers: 6,
            num_decoder_layers: None,
            relative_attention_num_buckets: 32,
            relative_attention_max_distance: 128,
            layer_norm_epsilon: 1e-6,
            decoder_start_token_id: 0,
            eos_token_id: 1,
            feed_forward_proj: "relu".to_owned(),
            tie_word_embeddings: true,
            scale_decoder_outputs: None,
        }
    }
}
