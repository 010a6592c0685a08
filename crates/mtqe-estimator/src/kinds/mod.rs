//! The models behind the kinds. A kind that the build leaves out still loads, and fails to score.

#[cfg(feature = "neural")]
mod neural;
#[cfg(feature = "paper")]
mod paper;
mod words;

use mtqe_store::Stored;
use mtqe_words::{HeldOut, Prediction, WordModel};
use serde::{Deserialize, Serialize};

use crate::text::{Labelled, Tokens};
use crate::{Error, Info, Kind, LanguagePair, Pretrained, Progress, TrainOptions};

#[derive(Serialize, Deserialize)]
pub(crate) enum Model {
    Fast(Box<WordModel>),
    #[cfg(feature = "neural")]
    Neural(Box<WordModel>, neural::LazyT5),
    #[cfg(not(feature = "neural"))]
    Neural(Box<WordModel>, String),
    #[cfg(feature = "paper")]
    Paper(paper::Paper),
    #[cfg(not(feature = "paper"))]
    Paper(Vec<u8>),
}

/// A model, and what training found out about it.
pub(crate) struct Fitted {
    pub(crate) model: Model,
    pub(crate) pretrained: Vec<Pretrained>,
    pub(crate) rows: usize,
    pub(crate) held_out: Vec<HeldOut>,
}

impl Model {
    pub(crate) fn train(
        rows: &[Labelled],
        options: &TrainOptions,
        progress: Progress,
    ) -> Result<Fitted, Error> {
        match options.kind {
            Kind::Fast => words::train(rows, options, &[], progress, Self::Fast),
            #[cfg(feature = "neural")]
            Kind::Neural => neural::train(rows, options, progress),
            #[cfg(feature = "paper")]
            Kind::Paper => paper::train(rows, options, progress),
            #[cfg(not(all(feature = "neural", feature = "paper")))]
            kind => Err(Error::NotBuilt(kind)),
        }
    }

    #[cfg_attr(not(feature = "neural"), expect(unused_variables))]
    pub(crate) fn predict(
        &self,
        segments: &[Tokens],
        info: &Info,
        progress: Progress,
    ) -> Result<Vec<Prediction>, Error> {
        match self {
            Self::Fast(model) => words::predict(model, segments, &[], progress),
            #[cfg(feature = "neural")]
            Self::Neural(model, t5) => {
                words::predict(model, segments, &[t5.get(info, progress)?], progress)
            }
            #[cfg(feature = "paper")]
            Self::Paper(model) => model.predict(segments, progress),
            #[cfg(not(all(feature = "neural", feature = "paper")))]
            _ => Err(Error::NotBuilt(self.kind())),
        }
    }

    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Fast(_) => Kind::Fast,
            Self::Neural(..) => Kind::Neural,
            Self::Paper(_) => Kind::Paper,
        }
    }

    pub(crate) fn scores_words(&self) -> bool {
        self.words().is_some_and(WordModel::scores_words)
    }

    /// A paper model is checked as it is read.
    pub(crate) fn validate(&self) -> Result<(), String> {
        self.words().map_or(Ok(()), WordModel::validate)
    }

    fn words(&self) -> Option<&WordModel> {
        match self {
            Self::Fast(model) | Self::Neural(model, _) => Some(model),
            Self::Paper(_) => None,
        }
    }
}

/// Refuses a pair that `kind` does not work for.
pub(crate) fn check_pair(kind: Kind, pair: &LanguagePair) -> Result<(), Error> {
    let supported = match (kind, pair.source(), pair.target()) {
        (Kind::Fast, ..) | (_, "en", "de") | (Kind::Neural, "en", "fr" | "ro") => return Ok(()),
        (Kind::Neural, ..) => "en-de, en-fr and en-ro",
        (Kind::Paper, ..) => "en-de",
    };
    Err(Error::UnsupportedPair {
        kind,
        pair: pair.clone(),
        supported,
    })
}
