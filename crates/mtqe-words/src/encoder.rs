//! Turns sentences into the networks' input, in the same way for training and for prediction.

use mtqe_core::{Progress, Silent, Stage, Steps};
use mtqe_learn::Scaler;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::evidence::Evidence;
use crate::form::{Form, Sentence, mix};
use crate::memory::{Memory, Retrieved};
use crate::network::{STATE_STEP, Sequence};
use crate::privacy::Privacy;
use crate::reader::{Reader, Reading};
use crate::readers::{ReaderScalers, block_size};
use crate::sample::{Origin, Sample};
use crate::surface;
use crate::table::{Table, entry, value};

/// The symbols of a position: its word, its class, and the source word that it is linked to.
pub(crate) const SLOTS: usize = 3;
/// A symbol needs this many occurrences for an embedding,
const LEAST_OCCURRENCES: usize = 8;
/// and one in this many of all symbols' occurrences, which bounds the vocabulary.
const MAX_SYMBOLS: usize = 50_000;
/// A feature that hardly varies in training is not magnified beyond this spread.
const LEAST_SPREAD: f64 = 0.1;
/// Texts within the segment limit have no length ratio outside this range.
const RATIOS: std::ops::Range<f32> = 1e-6..1e6;

#[derive(Serialize, Deserialize)]
pub(crate) struct Encoder {
    /// The usual length of a translation over its source's.
    pub(crate) ratio: f32,
    pub(crate) memory: Memory,
    /// Each frequent symbol's row of the embedding table, from 1.
    pub(crate) vocabulary: Table,
    pub(crate) readers: ReaderScalers,
    features: Scaler,
}

impl Encoder {
    /// Fits on `samples` and encodes them. `memory` comes with what its other folds hold for each.
    pub(crate) fn fit(
        ratio: f32,
        memory: Option<(Memory, Vec<Retrieved>)>,
        samples: &[Sample],
        privacy: Privacy,
        left_out: &[Evidence],
        readers: &[&dyn Reader],
        progress: &dyn Progress,
    ) -> Result<(Self, Vec<Sequence>), Error> {
        let shown = if readers.is_empty() {
            &Silent
        } else {
            progress
        };
        let steps = Steps::start(Stage::Reading, samples.len(), shown)?;
        let (memory, mut retrieved) = memory.unwrap_or_default();
        retrieved.resize_with(samples.len(), Retrieved::default);
        let sentences: Vec<&Sentence> = samples.iter().map(|sample| &sample.sentence).collect();
        let embedded = if left_out.contains(&Evidence::Embeddings) {
            &[]
        } else {
            samples
        };
        let mut encoder = Self {
            ratio,
            memory,
            vocabulary: vocabulary(embedded, &retrieved, privacy),
            readers: ReaderScalers::fit(readers, &sentences, &steps)?,
            features: Scaler::default(),
        };
        let (mut sequences, mut retrieved) = (Vec::new(), retrieved.into_iter());
        for block in sentences.chunks(block_size()) {
            progress.proceed()?;
            let retrieved: Vec<Retrieved> = retrieved.by_ref().take(block.len()).collect();
            let readings = encoder.readers.read(readers, block, &steps)?;
            sequences.par_extend((block, retrieved, readings).into_par_iter().map(
                |(sentence, retrieved, readings)| encoder.assemble(sentence, &retrieved, &readings),
            ));
            steps.advance_by(block.len())?;
        }
        let width = sequences[0].features.len() / sequences[0].len;
        let features = sequences.iter().map(|sequence| &*sequence.features);
        encoder.features = Scaler::fit(features, width, LEAST_SPREAD);
        for evidence in left_out {
            encoder.features.mute(match evidence {
                Evidence::Surface => 0..surface::WIDTH,
                Evidence::Lexicon => width - encoder.memory.width()..encoder.general_features(),
                Evidence::Memory => encoder.general_features()..width,
                Evidence::Embeddings => continue,
            });
        }
        (sequences.par_iter_mut()).try_for_each(|sequence| encoder.standardise(sequence))?;
        Ok((encoder, sequences))
    }

    pub(crate) fn encode(
        &self,
        sentence: &Sentence,
        readings: &[Reading],
    ) -> Result<Sequence, Error> {
        let mut sequence = self.assemble(sentence, &self.memory.retrieve(sentence), readings);
        self.standardise(&mut sequence)?;
        Ok(sequence)
    }

    pub(crate) fn features(&self) -> usize {
        self.features.width()
    }

    /// How many of the first features hold for any text of the language pair.
    pub(crate) fn general_features(&self) -> usize {
        self.features() - self.memory.domain_width()
    }

    pub(crate) fn symbols(&self) -> usize {
        self.vocabulary.values().len() + 1
    }

    pub(crate) fn is_sound(&self) -> bool {
        let own = surface::WIDTH + self.memory.width();
        let measures = self.features().checked_sub(own);
        RATIOS.contains(&self.ratio)
            && measures.is_some_and(|measures| measures == 0 || !self.readers.is_empty())
            && self.memory.is_sound()
            && self.vocabulary.values().eq(1..self.symbols() as u32)
            && self.readers.is_sound()
            && self.features.is_sound()
    }

    fn assemble(
        &self,
        sentence: &Sentence,
        retrieved: &Retrieved,
        readings: &[Reading],
    ) -> Sequence {
        let len = sentence.positions();
        let surface = surface::features(sentence, self.ratio);
        let measures = readings.iter().map(|reading| &reading.measures);
        let features = [&surface]
            .into_iter()
            .chain(measures)
            .chain(&retrieved.features);
        let states = readings.iter().map(|reading| &reading.states);
        let quantise = |state: f32| (state / STATE_STEP + 0.5f32.copysign(state)) as i8;
        Sequence {
            len,
            features: side_by_side(features, len, |feature| feature),
            states: side_by_side(states, len, quantise),
            symbols: self.vocabulary.get_all(&symbols(sentence, retrieved)),
        }
    }

    fn standardise(&self, sequence: &mut Sequence) -> Result<(), Error> {
        if sequence.features.len() != sequence.len * self.features() {
            return Err(Error::WrongReader);
        }
        self.features.apply(&mut sequence.features);
        Ok(())
    }
}

/// Joins `matrices`, which have so many `rows` each.
fn side_by_side<'a, T>(
    matrices: impl Iterator<Item = &'a Vec<f32>> + Clone,
    rows: usize,
    convert: impl Fn(f32) -> T,
) -> Vec<T> {
    let mut joined = Vec::with_capacity(matrices.clone().map(Vec::len).sum());
    for row in 0..rows {
        for matrix in matrices.clone() {
            let width = matrix.len() / rows;
            joined.extend(
                matrix[row * width..][..width]
                    .iter()
                    .map(|&value| convert(value)),
            );
        }
    }
    joined
}

fn symbols(sentence: &Sentence, retrieved: &Retrieved) -> Vec<u64> {
    let at_position = |position: usize| {
        let form = Form::near(&sentence.mt, position, 0);
        let link = retrieved.links.get(position).copied().flatten();
        let linked = link.map_or(0, |link| sentence.source[link].word);
        [
            mix(&[1, form.word]),
            mix(&[2, form.class]),
            mix(&[3, linked]),
        ]
    };
    (0..sentence.positions())
        .flat_map::<[u64; SLOTS], _>(at_position)
        .collect()
}

fn vocabulary(samples: &[Sample], retrieved: &[Retrieved], privacy: Privacy) -> Table {
    let mut occurrences = Vec::new();
    // Synthetic samples repeat the words of the given ones, and do not make them more common.
    let all = samples.iter().zip(retrieved);
    for (sample, retrieved) in all.filter(|(sample, _)| sample.origin == Origin::Given) {
        let symbols = symbols(&sample.sentence, retrieved).into_iter();
        occurrences.extend(symbols.map(|symbol| entry(symbol, sample.source_id)));
    }
    let least = LEAST_OCCURRENCES.max(occurrences.len() / MAX_SYMBOLS);
    let mut rows = 1..;
    Table::reduce(occurrences, |group| {
        let is_kept = group.len() >= least && privacy.allows(group.iter().copied().map(value));
        if is_kept { rows.next() } else { None }
    })
}
