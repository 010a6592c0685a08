//! What a model file says about itself.

use mtqe_language::LanguagePair;
use mtqe_text::Tokenization;
use serde::{Deserialize, Serialize};

use crate::kind::Kind;

/// How a model was trained and how good it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Info {
    /// The kind of model.
    pub kind: Kind,
    /// The languages that it is for. They have regions only if they are one language.
    pub pair: LanguagePair,
    /// Whether it takes any pair that LaBSE covers, with `pair` as the default.
    pub is_multilingual: bool,
    /// Whether it is the built-in model, adapted to its training rows.
    pub is_adapted: bool,
    /// The pretrained models that it runs: none for `fast`, its readers for `neural`, and for
    /// `paper` its two translators and then any outside language model.
    pub pretrained: Vec<Pretrained>,
    /// How its training rows were cut into words.
    pub tokenization: Tokenization,
    /// The seed of its training.
    pub seed: u64,
    /// The rows that it learnt from. Rows with an empty source or translation are scored by
    /// rule, and are not among them.
    pub training_rows: usize,
    /// Whether it scores words, which takes post-edits to learn.
    pub word_scores: bool,
    /// Its accuracy on rows held out of fitting.
    pub held_out: Accuracy,
    /// Whether it may hold words or n-grams that are in fewer than three of its training rows, as
    /// any model of format version 1 may.
    pub keeps_rare_text: bool,
}

/// A pretrained model, which the file names and does not hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pretrained {
    /// Its name on the Hugging Face hub, its folder or file, or a service or a server.
    pub name: String,
    /// Its commit on the hub, or a fingerprint of the folder or file. Empty for a service or a server.
    pub revision: String,
    /// A fingerprint of its files, which they must still have when it is loaded. Format version 1
    /// recorded one only for the folder of a `neural` model.
    pub content: Option<String>,
}

/// Accuracy on training rows, each predicted by a fit that left it out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// The rows behind these figures.
    pub rows: usize,
    /// Pearson's correlation with true HTER, unless either side is constant.
    pub pearson: Option<f64>,
    /// The mean absolute error, in HTER points.
    pub mae: f64,
    /// The root mean squared error.
    pub rmse: f64,
    /// The mean label.
    pub mean_hter: f64,
    /// The mean absolute error of always predicting `mean_hter`.
    pub baseline_mae: f64,
    /// The root mean squared error of always predicting `mean_hter`.
    pub baseline_rmse: f64,
    /// The share of labels, from 0 to 1, inside their 80% interval.
    pub coverage: f64,
}

impl Pretrained {
    #[cfg(any(feature = "neural", feature = "paper"))]
    pub(crate) fn new(source: &mtqe_data::ModelSource, content: &str) -> Self {
        let (name, revision) = match source {
            mtqe_data::ModelSource::Hub { name, revision } => (name.clone(), revision.clone()),
            mtqe_data::ModelSource::Folder(_) => (source.to_string(), content.to_owned()),
        };
        Self {
            name,
            revision,
            content: Some(content.to_owned()),
        }
    }

    /// Whether `found` is this model, as far as its content was recorded.
    pub(crate) fn admits(&self, found: &Self) -> bool {
        self.content.is_none() || self.content == found.content
    }
}

impl Accuracy {
    pub(crate) fn validate(&self) -> Result<(), String> {
        let points = [
            self.mae,
            self.rmse,
            self.mean_hter,
            self.baseline_mae,
            self.baseline_rmse,
        ];
        let is_sound = points.iter().all(|value| (0.0..=100.0).contains(value))
            && (0.0..=1.0).contains(&self.coverage)
            && self.pearson.is_none_or(f64::is_finite);
        is_sound
            .then_some(())
            .ok_or_else(|| "a held-out figure is out of range".into())
    }
}
