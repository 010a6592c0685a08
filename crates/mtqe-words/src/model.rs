//! A trained model and its predictions.

use std::collections::HashMap;

use mtqe_core::{Cancelled, Prediction, Progress, Segment, Stage, Steps};
use mtqe_store::Stored;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::encoder::{Encoder, SLOTS};
use crate::error::Error;
use crate::form::{Sentence, SentencePair};
use crate::network::{Ensemble, Sequence};
use crate::reader::{Reader, Reading};
use crate::readers::block_size;
use crate::scoring::{Outputs, Scoring};

/// The sentences that a thread takes at a time.
pub(crate) const BATCH: usize = 64;

/// Predicts a translation's HTER and which of its words will be edited.
#[derive(Serialize, Deserialize)]
pub struct WordModel {
    pub(crate) encoder: Encoder,
    /// The networks that learnt the edits of the rows as they were given.
    pub(crate) taggers: Ensemble,
    /// The networks that learnt to tell those rows from damaged ones.
    pub(crate) guards: Ensemble,
    pub(crate) scoring: Scoring,
}

impl WordModel {
    /// One prediction for each segment of tokens, in order. None depends on the other segments or
    /// on the number of threads. `readers` must be those of the training, in the same order.
    pub fn predict(
        &self,
        segments: &[Segment<Vec<&str>>],
        readers: &[&dyn Reader],
        progress: &dyn Progress,
    ) -> Result<Vec<Prediction>, Error> {
        self.encoder.readers.check_count(readers)?;
        let steps = Steps::start(Stage::Scoring, segments.len(), progress)?;
        let mut predictions = Vec::with_capacity(segments.len());
        for block in segments.chunks(block_size()) {
            let cut = |segment| {
                steps
                    .proceed()
                    .map(|()| SentencePair::all_of(segment, self.encoder.ratio))
            };
            let pairs: Vec<Vec<SentencePair>> = block
                .par_iter()
                .map(cut)
                .collect::<Result<_, Cancelled>>()?;
            let sentences = pairs.iter().flatten().flat_map(|pair| &pair.windows);
            let (distinct, places) =
                distinct(sentences.filter(|sentence| sentence.score_by_rule.is_none()));
            let outputs = self.run(&distinct, readers, &steps)?;
            let mut outputs = places.into_iter().map(|place| &outputs[place]);
            predictions.extend(
                pairs
                    .iter()
                    .map(|pairs| self.scoring.combine(pairs, &mut outputs)),
            );
            steps.advance_by(block.len())?;
        }
        Ok(predictions)
    }

    /// Whether predictions have [`Prediction::p_bad`].
    pub fn scores_words(&self) -> bool {
        self.scoring.scores_words
    }

    fn run(
        &self,
        sentences: &[&Sentence],
        readers: &[&dyn Reader],
        progress: &dyn Progress,
    ) -> Result<Vec<Outputs>, Error> {
        let run_batch = |batch: Vec<(&&Sentence, Vec<Reading>)>| {
            progress.proceed()?;
            let encode = |(sentence, readings): (&&Sentence, Vec<_>)| {
                self.encoder.encode(sentence, &readings)
            };
            let sequences: Vec<Sequence> =
                batch.into_iter().map(encode).collect::<Result<_, _>>()?;
            let sequences: Vec<&Sequence> = sequences.iter().collect();
            let both = self
                .taggers
                .predict(&sequences)
                .into_iter()
                .zip(self.guards.predict(&sequences));
            Ok(both
                .map(|(taggers, guards)| Outputs { taggers, guards })
                .collect())
        };
        let mut outputs = Vec::with_capacity(sentences.len());
        for block in sentences.chunks(block_size()) {
            let readings = self.encoder.readers.read(readers, block, progress)?;
            let batches = (block, readings).into_par_iter().chunks(BATCH);
            let batches: Vec<Vec<Outputs>> =
                batches.map(run_batch).collect::<Result<_, Error>>()?;
            outputs.extend(batches.into_iter().flatten());
        }
        Ok(outputs)
    }
}

/// Each different sentence once, and the place of each of `sentences` among them.
fn distinct<'a>(
    sentences: impl Iterator<Item = &'a Sentence<'a>>,
) -> (Vec<&'a Sentence<'a>>, Vec<usize>) {
    let (mut distinct, mut known) = (Vec::new(), HashMap::new());
    let place = |sentence: &'a Sentence| {
        *known.entry(&sentence.text).or_insert_with(|| {
            distinct.push(sentence);
            distinct.len() - 1
        })
    };
    let places = sentences.map(place).collect();
    (distinct, places)
}

impl Stored for WordModel {
    const KIND: &'static str = "word model";
    const VERSION: u32 = 1;

    fn validate(&self) -> Result<(), String> {
        let (encoder, taggers, guards) = (&self.encoder, self.taggers.shape, self.guards.shape);
        let is_sound = encoder.is_sound()
            && self.taggers.is_sound()
            && self.guards.is_sound()
            && self.scoring.is_sound()
            && (taggers.features, taggers.states) == (encoder.features(), encoder.readers.width())
            && (taggers.slots, taggers.symbols) == (SLOTS, encoder.symbols())
            && guards.features == encoder.general_features()
            && (guards.states, guards.slots, guards.symbols) == (0, 0, 0);
        is_sound.then_some(()).ok_or_else(|| {
            "its word model has a number out of range, or parts that do not fit together".into()
        })
    }
}
