//! Forced scoring: what the model thinks of a translation that it is given.

use std::ops::Range;

use mtqe_nn::{Rows, workers};
use rayon::prelude::*;

use super::T5;
use super::head::Verdict;
use super::layer::Workspace;
use super::stack::Observer;
use super::vocabulary::{Encoded, Symbols};
use crate::{Error, Progress, Stage};

/// Rows of both sides that a thread scores at once, which pays for reading the weights.
const BATCH_ROWS: usize = 1024;

/// Which states to return besides those of the decoder's last layer.
#[derive(Clone, Debug, Default)]
pub struct ScoreOptions {
    /// Decoder layers for [`Scored::layer_states`], from 1 to [`T5::layers`].
    pub layers: Vec<usize>,
    /// Whether to fill [`Scored::source_states`].
    pub source_states: bool,
}

/// The model's reading of one source and its given translation.
#[derive(Clone, Debug, PartialEq)]
pub struct Scored {
    /// The translation's subwords, and last the end token, whose span is empty.
    pub target: Vec<TargetSubword>,
    /// For each of `target`, the decoder's final state that *predicts* it. The first state that
    /// has *read* subword `i` is therefore row `i + 1`.
    pub states: Rows,
    /// The same for each of [`ScoreOptions::layers`], normalised as the next layer reads them.
    pub layer_states: Vec<Rows>,
    /// The source's subwords, without the prompt and the end token.
    pub source: Vec<SourceSubword>,
    /// The encoder's final state for each of `source`, or no rows if they were not asked for.
    pub source_states: Rows,
}

/// A subword of the translation. Logarithms are natural.
///
/// Attention here is cross-attention while predicting the subword: the mean over the heads of the
/// upper half of the decoder, rescaled to sum to 1 over [`Scored::source`].
#[derive(Clone, Debug, PartialEq)]
pub struct TargetSubword {
    /// Its bytes in the caller's text, without white space. Spans can overlap: where the
    /// vocabulary spells a word's start as a subword of its own, that has the first character.
    pub span: Range<usize>,
    /// Its log-probability, given the source and the subwords before it.
    pub log_probability: f32,
    /// The best subword's log-probability minus this one's: 0 if this is the best.
    pub margin: f32,
    /// The entropy of the distribution over the whole vocabulary.
    pub entropy: f32,
    /// The index in [`Scored::source`] that has the most attention, unless the source is empty.
    pub attended: Option<usize>,
    /// The attention on that subword.
    pub attention: f32,
    /// The share of the attention, before rescaling, that is not on the prompt or the end token.
    pub source_share: f32,
}

/// A subword of the source. Little attention suggests that the translation leaves it out.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceSubword {
    /// Its bytes in the caller's text, as for [`TargetSubword::span`].
    pub span: Range<usize>,
    /// The sum of the attention from the translation's subwords, the end token excluded.
    pub coverage: f32,
    /// The most attention from any one of them.
    pub peak: f32,
}

impl T5 {
    /// Scores raw `(source, translation)` pairs. A side above [`T5::MAX_SUBWORDS`] is an error.
    ///
    /// The states of a typical sentence take 60 kB a layer; for many sentences see
    /// [`score_with`](Self::score_with).
    pub fn score(
        &self,
        pairs: &[(&str, &str)],
        options: &ScoreOptions,
        progress: &dyn Progress,
    ) -> Result<Vec<Scored>, Error> {
        self.score_with(pairs, options, progress, |_, scored| scored)
    }

    /// Like [`score`](Self::score), but hands each result with its pair's index to `reduce` as
    /// soon as it is ready, on any thread, and keeps only what that returns.
    pub fn score_with<T: Send>(
        &self,
        pairs: &[(&str, &str)],
        options: &ScoreOptions,
        progress: &dyn Progress,
        reduce: impl Fn(usize, Scored) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let layers = self.layers();
        if let Some(&layer) = options
            .layers
            .iter()
            .find(|&layer| !(1..=layers).contains(layer))
        {
            return Err(Error::NoSuchLayer { layer, layers });
        }
        let encode = |(index, &(source, target)): (usize, &(&str, &str))| {
            Ok(Pair {
                source: self.encode_side(source, index, "source")?,
                target: self.encode_side(target, index, "target")?,
                target_bytes: target.len(),
            })
        };
        // Two steps, so that the error is always that of the first bad pair.
        let encoded: Vec<Result<Pair, Error>> = pairs.par_iter().enumerate().map(encode).collect();
        let pairs: Vec<Pair> = encoded.into_iter().collect::<Result<_, _>>()?;
        let batches = batches(&pairs, self.prompt.len());
        let advance = workers::counter(|done| progress.report(Stage::Reading, done, pairs.len()));
        Ok(workers::run(batches.len(), progress, |queue| {
            let mut space = Workspace::default();
            let mut results = Vec::new();
            while let [batch] = &batches[queue.take(1)?] {
                let scored = self.score_batch(&pairs[batch.clone()], options, &mut space);
                let indexed = batch.clone().zip(scored);
                results.extend(indexed.map(|(index, scored)| (index, reduce(index, scored))));
                advance(batch.len());
            }
            Ok(results)
        })?)
    }

    fn encode_side(&self, text: &str, index: usize, side: &'static str) -> Result<Encoded, Error> {
        let encoded = self.vocabulary.encode(text, Symbols::Approximate)?;
        let (subwords, limit) = (encoded.ids.len(), Self::MAX_SUBWORDS);
        if subwords > limit {
            return Err(Error::TooLong {
                index,
                side,
                subwords,
                limit,
            });
        }
        Ok(encoded)
    }

    fn score_batch(
        &self,
        pairs: &[Pair],
        options: &ScoreOptions,
        space: &mut Workspace,
    ) -> Vec<Scored> {
        let network = &self.network;
        let sources = pairs.iter().map(|pair| self.prompted(&pair.source.ids));
        let mut sequences = network.encode(sources, space);
        let source_states = options.source_states.then(|| space.normed.clone());

        let mut record = Record::new(options, self.layers());
        let mut tokens = Vec::new();
        for (sequence, pair) in sequences.iter_mut().zip(pairs) {
            sequence.pending.extend(&pair.target.ids);
            tokens.extend(pair.target.ids.iter().chain([&network.end_token]));
            record
                .attention
                .resize(tokens.len(), vec![0.0; sequence.source_len]);
        }
        network.decode(&mut sequences, space, &mut record);
        let verdicts = network.head.judge(&space.normed, &tokens);

        let (mut source_start, mut target_start) = (0, 0);
        let scored = pairs.iter().zip(&sequences).map(|(pair, sequence)| {
            let rows = target_start..target_start + sequence.past;
            let text_start = source_start + self.prompt.len();
            let source_rows = text_start..text_start + pair.source.ids.len();
            (source_start, target_start) = (source_start + sequence.source_len, rows.end);
            let attention = &record.attention[rows.clone()];
            let (source, target) =
                pair.describe(&verdicts[rows.clone()], attention, self.prompt.len());
            Scored {
                target,
                states: space.normed.slice(rows.clone()),
                layer_states: record
                    .states
                    .iter()
                    .map(|(_, all)| all.slice(rows.clone()))
                    .collect(),
                source,
                source_states: source_states
                    .as_ref()
                    .map(|all| all.slice(source_rows))
                    .unwrap_or_default(),
            }
        });
        scored.collect()
    }
}

struct Pair {
    source: Encoded,
    target: Encoded,
    target_bytes: usize,
}

impl Pair {
    /// `attention` has a row for each verdict, over the prompt, the source and its end token.
    fn describe(
        &self,
        verdicts: &[Verdict],
        attention: &[Vec<f32>],
        prompt_len: usize,
    ) -> (Vec<SourceSubword>, Vec<TargetSubword>) {
        let unseen = |span| SourceSubword {
            span,
            coverage: 0.0,
            peak: 0.0,
        };
        let mut source: Vec<_> = self.source.spans.iter().cloned().map(unseen).collect();
        let mut target = Vec::with_capacity(verdicts.len());
        for (index, (verdict, all)) in verdicts.iter().zip(attention).enumerate() {
            let weights = &all[prompt_len..][..source.len()];
            let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
            let attended = (0..weights.len()).max_by(|&a, &b| weights[a].total_cmp(&weights[b]));
            let span = self.target.spans.get(index);
            if span.is_some() {
                for (subword, weight) in source.iter_mut().zip(weights) {
                    subword.coverage += weight / total;
                    subword.peak = subword.peak.max(weight / total);
                }
            }
            target.push(TargetSubword {
                span: span
                    .cloned()
                    .unwrap_or(self.target_bytes..self.target_bytes),
                log_probability: verdict.log_probability,
                margin: verdict.margin,
                entropy: verdict.entropy,
                attended,
                attention: attended.map_or(0.0, |at| weights[at] / total),
                source_share: total / all.iter().sum::<f32>(),
            });
        }
        (source, target)
    }
}

fn batches(pairs: &[Pair], prompt_len: usize) -> Vec<Range<usize>> {
    let size = |pair: &Pair| prompt_len + pair.source.ids.len() + pair.target.ids.len() + 2;
    let total: usize = pairs.iter().map(size).sum();
    let limit = BATCH_ROWS.min(total.div_ceil(rayon::current_num_threads()));
    let mut batches = Vec::new();
    let (mut start, mut rows) = (0, 0);
    for (index, pair) in pairs.iter().enumerate() {
        rows += size(pair);
        if rows >= limit || index + 1 == pairs.len() {
            batches.push(start..index + 1);
            (start, rows) = (index + 1, 0);
        }
    }
    batches
}

/// What is kept of a batch's way through the decoder.
struct Record {
    /// Each layer that was asked for, and its states.
    states: Vec<(usize, Rows)>,
    /// For each row, the sum of the attention in the layers above `lower_layers`.
    attention: Vec<Vec<f32>>,
    lower_layers: usize,
}

impl Record {
    fn new(options: &ScoreOptions, layers: usize) -> Self {
        Self {
            states: options
                .layers
                .iter()
                .map(|&layer| (layer, Rows::default()))
                .collect(),
            attention: Vec::new(),
            lower_layers: layers / 2,
        }
    }
}

impl Observer for Record {
    fn states(&mut self, layer: usize, states: &Rows) {
        for (_, kept) in self
            .states
            .iter_mut()
            .filter(|(wanted, _)| *wanted == layer)
        {
            kept.clone_from(states);
        }
    }

    fn cross_attention(&mut self, layer: usize, row: usize) -> Option<&mut [f32]> {
        (layer > self.lower_layers).then(|| &mut self.attention[row][..])
    }
}
