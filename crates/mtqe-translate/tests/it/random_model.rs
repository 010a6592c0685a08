//! Writes a small T5 with random weights, in the transformers library's format.

use std::collections::BTreeMap;
use std::fs;

use mtqe_translate::{Direction, Error, ModelSource, Silent, T5};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;
use tempfile::TempDir;

pub(crate) const WIDTH: usize = 64;
pub(crate) const HEADS: usize = 2;
pub(crate) const LAYERS: usize = 2;
pub(crate) const BUCKETS: usize = 8;
pub(crate) const MAX_DISTANCE: usize = 10;
const HIDDEN: usize = 96;
/// The words `w0`, `w1` and so on: more than the output layer computes at a time.
const WORDS: usize = 280;

pub(crate) struct RandomModel {
    pub folder: TempDir,
    /// Whether it is built like Flan, with a gated GELU and an output layer of its own.
    pub is_flan: bool,
    pub pieces: Vec<String>,
    pub tensors: BTreeMap<String, Vec<Vec<f32>>>,
    shape: Shape,
}

#[derive(Clone, Copy)]
struct Shape {
    heads: usize,
    layers: usize,
    hidden: usize,
    /// The pieces at the start of the vocabulary that are never the best subword.
    unlikely: usize,
}

impl RandomModel {
    pub(crate) fn new(is_flan: bool) -> Self {
        let others = "<pad> </s> <unk> ▁ ▁translate ▁English ▁to ▁German: a b n ä ö ( ) / . ▁än";
        let words = (0..WORDS).map(|word| format!("▁w{word}"));
        let pieces: Vec<_> = others.split(' ').map(str::to_owned).chain(words).collect();
        let shape = Shape {
            heads: HEADS,
            layers: LAYERS,
            hidden: HIDDEN,
            // Only whole words are ever the best subword, so a translation splits as it was made.
            unlikely: pieces.len() - WORDS,
        };
        Self::build(is_flan, pieces, shape, Dtype::F32)
    }

    /// The model of `fixtures/tiny-t5`, which spells English and German by characters.
    #[allow(dead_code, reason = "the bench includes this file too")]
    pub(crate) fn tiny() -> Self {
        let special = ["<pad>", "</s>", "<unk>"];
        let words = ["▁translate", "▁English", "▁to", "▁German", "▁"];
        let characters = ('!'..='~')
            .chain("äöüÄÖÜßé„“”’–€".chars())
            .map(String::from);
        let pieces = special.into_iter().chain(words).map(String::from);
        let shape = Shape {
            heads: 1,
            layers: 1,
            hidden: 32,
            unlikely: special.len(),
        };
        Self::build(false, pieces.chain(characters).collect(), shape, Dtype::F16)
    }

    fn build(is_flan: bool, pieces: Vec<String>, shape: Shape, dtype: Dtype) -> Self {
        let mut model = Self {
            folder: TempDir::new().unwrap(),
            is_flan,
            pieces,
            tensors: BTreeMap::new(),
            shape,
        };
        model.draw_weights();
        model.write_description();
        model.write_weights(dtype);
        model
    }

    pub(crate) fn load(&self) -> Result<T5, Error> {
        let source = ModelSource::Folder(self.folder.path().to_owned());
        T5::load(&source, Direction::EnglishToGerman, &Silent)
    }

    pub(crate) fn write_weights(&self, dtype: Dtype) {
        let encode = |&value: &f32| match dtype {
            Dtype::F16 => half::f16::from_f32(value).to_le_bytes().to_vec(),
            Dtype::BF16 => half::bf16::from_f32(value).to_le_bytes().to_vec(),
            _ => value.to_le_bytes().to_vec(),
        };
        let bytes: Vec<Vec<u8>> = (self.tensors.values())
            .map(|rows| rows.iter().flatten().flat_map(encode).collect())
            .collect();
        let views = self
            .tensors
            .iter()
            .zip(&bytes)
            .map(|((name, rows), bytes)| {
                let shape = match rows.len() {
                    1 => vec![rows[0].len()],
                    count => vec![count, rows[0].len()],
                };
                (
                    format!("{name}.weight"),
                    TensorView::new(dtype, shape, bytes).unwrap(),
                )
            });
        let path = self.folder.path().join("model.safetensors");
        safetensors::serialize_to_file(views, None, &path).unwrap();
    }

    fn head_width(&self) -> usize {
        if self.is_flan { 128 } else { 64 }
    }

    fn draw_weights(&mut self) {
        let Shape {
            heads,
            layers,
            hidden,
            unlikely,
        } = self.shape;
        let (vocabulary, inner) = (self.pieces.len(), heads * self.head_width());
        let mut random = ChaCha8Rng::seed_from_u64(5);
        let mut add = |name: String, [rows, columns]: [usize; 2], mean: f32, spread: f32| {
            let mut value = || mean + random.random_range(-spread..spread);
            let matrix = (0..rows).map(|_| (0..columns).map(|_| value()).collect());
            self.tensors.insert(name, matrix.collect());
        };
        add("shared".into(), [vocabulary, WIDTH], 0.0, 3.0);
        if self.is_flan {
            add("lm_head".into(), [vocabulary, WIDTH], 0.0, 0.5);
        }
        for (stack, attentions) in [
            ("encoder", &["SelfAttention"][..]),
            ("decoder", &["SelfAttention", "EncDecAttention"]),
        ] {
            add(format!("{stack}.final_layer_norm"), [1, WIDTH], 1.0, 0.5);
            let bias = format!("{stack}.block.0.layer.0.SelfAttention.relative_attention_bias");
            add(bias, [BUCKETS, heads], 0.0, 3.0);
            for block in 0..layers {
                let layer = |index: usize| format!("{stack}.block.{block}.layer.{index}");
                for index in 0..=attentions.len() {
                    add(format!("{}.layer_norm", layer(index)), [1, WIDTH], 1.0, 0.5);
                }
                for (index, attention) in attentions.iter().enumerate() {
                    let name = |part| format!("{}.{attention}.{part}", layer(index));
                    for (part, spread) in [("q", 0.04), ("k", 0.2), ("v", 0.3)] {
                        add(name(part), [inner, WIDTH], 0.0, spread);
                    }
                    add(name("o"), [WIDTH, inner], 0.0, 0.3);
                }
                let name = |part| format!("{}.DenseReluDense.{part}", layer(attentions.len()));
                let inputs: &[&str] = if self.is_flan {
                    &["wi_0", "wi_1"]
                } else {
                    &["wi"]
                };
                for &part in inputs {
                    add(name(part), [hidden, WIDTH], 0.0, 0.2);
                }
                add(name("wo"), [WIDTH, hidden], 0.0, 0.4);
            }
        }
        let head = if self.is_flan { "lm_head" } else { "shared" };
        let others = &mut self.tensors.get_mut(head).unwrap()[..unlikely];
        others.iter_mut().flatten().for_each(|value| *value *= 0.2);
    }

    fn write_description(&self) {
        let config = json!({
            "model_type": "t5", "vocab_size": self.pieces.len(), "d_model": WIDTH,
            "d_kv": self.head_width(), "d_ff": self.shape.hidden,
            "num_heads": self.shape.heads, "num_layers": self.shape.layers,
            "relative_attention_num_buckets": BUCKETS,
            "relative_attention_max_distance": MAX_DISTANCE,
            "feed_forward_proj": if self.is_flan { "gated-gelu" } else { "relu" },
            "tie_word_embeddings": !self.is_flan,
        });
        let vocab: Vec<_> = self
            .pieces
            .iter()
            .map(|piece| json!([piece, -1.0]))
            .collect();
        let tokenizer = json!({
            "added_tokens": [{"id": 0}, {"id": 1}, {"id": 2}],
            "normalizer": {"type": "NFKC"},
            "model": {"type": "Unigram", "unk_id": 2, "vocab": vocab},
        });
        for (name, content) in [("config.json", config), ("tokenizer.json", tokenizer)] {
            fs::write(self.folder.path().join(name), content.to_string()).unwrap();
        }
    }
}

/// A text of `length` random words, each one subword.
pub(crate) fn sentence(seed: usize, length: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(seed as u64);
    let words = (0..length).map(|_| format!("w{}", random.random_range(0..WORDS)));
    words.collect::<Vec<_>>().join(" ")
}

pub(crate) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.build().unwrap().install(work)
}
