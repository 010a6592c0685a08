//! Features and predictions for a fixed set of segments, with every slow stage cached.

use std::collections::HashMap;

use mtqe_core::{Progress, Segment};
use mtqe_eval::Folds;
use mtqe_store::{Cache, Fingerprint, Key};
use serde::{Serialize, de::DeserializeOwned};

use crate::resources::fingerprint;
use crate::{Error, Resources, Settings, TrainingRow};

/// The unit of code that this crate's cache keys name.
pub(crate) const CODE: &str = env!("CARGO_PKG_NAME");

/// One experiment: some segments, of which some are training examples.
///
/// Whatever learns from post-edits reads the training rows out of fold, and the other segments
/// after learning from all training rows.
#[derive(Clone, Copy)]
pub struct Pipeline<'a> {
    /// Every segment: training, dev and test.
    pub segments: &'a [Segment<Vec<String>>],
    /// The segments to learn from.
    pub training: &'a [TrainingRow],
    /// Analyses made elsewhere.
    pub given: Given<'a>,
    /// Treebanks, text and translators.
    pub resources: &'a Resources,
    /// How to train.
    pub settings: Settings,
    /// Where stages keep their results. `&Cache::default()` keeps none.
    pub cache: &'a Cache,
    /// Told of each stage that is not cached, and able to cancel it.
    pub progress: &'a dyn Progress,
}

/// Analyses that came with a corpus, one for each segment. Any that is `None` is computed.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Given<'a> {
    /// The 17 baseline features.
    pub baseline: Option<&'a [Vec<f64>]>,
    /// `(source, translation)` links between the segment's tokens.
    pub alignments: Option<&'a [Vec<(usize, usize)>]>,
}

impl Pipeline<'_> {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let expected = self.segments.len();
        let mut unused = vec![true; expected];
        for (index, example) in self.training.iter().enumerate() {
            if !unused.get_mut(example.row).is_some_and(std::mem::take) {
                return Err(Error::TrainingRow(index));
            }
        }
        for (what, found) in [
            ("baseline features", self.given.baseline.map(<[_]>::len)),
            ("alignments", self.given.alignments.map(<[_]>::len)),
        ] {
            if let Some(found) = found.filter(|&found| found != expected) {
                return Err(Error::Rows {
                    what,
                    found,
                    expected,
                });
            }
        }
        Ok(())
    }

    /// Folds of the training examples that keep equal sources together.
    pub(crate) fn folds(&self, count: usize) -> Result<Folds, Error> {
        let sources = (self.training.iter()).map(|example| &self.segments[example.row].source);
        Ok(Folds::new(sources, count, self.settings.seed)?)
    }

    /// The number under which each training row is private, or `None` if rare text is kept.
    ///
    /// Rows whose sources differ at most in letter case are one row: a sentence that was translated
    /// three times is no less private for it.
    pub(crate) fn private_rows(&self) -> Vec<Option<u32>> {
        let mut numbers = HashMap::new();
        let number = |example: &TrainingRow| {
            let source = self.segments[example.row].source.join(" ").to_lowercase();
            let next = numbers.len() as u32;
            (!self.settings.keep_rare).then(|| *numbers.entry(source).or_insert(next))
        };
        self.training.iter().map(number).collect()
    }

    /// Starts the key of a slow stage that the crate `worker` does. Of this crate it holds only the
    /// code that calls the worker, so that editing a feature does not translate everything again.
    pub(crate) fn delegated_key(&self, stage: &'static str, worker: &str) -> Key {
        let callers = [
            include_str!("analysers/translation.rs"),
            include_str!("regression.rs"),
            include_str!("stages.rs"),
        ];
        self.cache.key(stage, worker).with(&callers)
    }

    /// Computes afresh if there is no key.
    pub(crate) fn cached<T: Serialize + DeserializeOwned>(
        &self,
        key: Option<Key>,
        compute: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        match key {
            Some(key) => self.cache.get_or_compute(&key, compute),
            None => compute(),
        }
    }

    /// Identifies the rows and the general text, on which every fitted analyser depends.
    pub(crate) fn corpus_fingerprint(&self) -> Result<Fingerprint, Error> {
        let Resources {
            english, german, ..
        } = self.resources;
        let text = (fingerprint(&english.text)?, fingerprint(&german.text)?);
        Ok(Fingerprint::of(&(
            self.segments,
            self.training,
            (self.settings.seed, self.settings.keep_rare),
            text,
        )))
    }
}
