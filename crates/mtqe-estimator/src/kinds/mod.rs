//! The models behind the kinds. A kind that the build leaves out still loads, and fails to score.

mod fitted;
#[cfg_attr(not(feature = "neural"), path = "multilingual_left_out.rs")]
pub(crate) mod multilingual;
#[cfg_attr(not(feature = "paper"), path = "paper_left_out.rs")]
mod paper;
#[cfg_attr(not(feature = "neural"), path = "pretrained_left_out.rs")]
mod pretrained;
mod readers;
mod words;

use mtqe_core::{Prediction, Progress};
use mtqe_language::LanguagePair;
use mtqe_store::Stored;
use mtqe_words::WordModel;
use serde::{Deserialize, Serialize};

use self::fitted::Fitted;
use self::multilingual::Multilingual;
pub(crate) use self::paper::Paper;
pub(crate) use self::readers::{Reader, t5_knows};
use crate::error::Error;
use crate::info::Info;
use crate::kind::Kind;
use crate::settings::{Downloads, Settings};
use crate::text::{Labelled, Tokens};

const PAPER_PAIR: &str = "en-de";

#[derive(Serialize, Deserialize)]
pub(crate) enum Model {
    Fast(Box<WordModel>),
    /// The readers are in the order of [`Info::pretrained`].
    Neural(Box<WordModel>, Vec<Reader>),
    Paper(Paper),
    /// The built-in model, or one that is adapted from it. The last reader is the encoder.
    Multilingual(Multilingual, Vec<Reader>),
}

impl Model {
    /// A `neural` model is adapted from `start`, if there is one.
    pub(crate) fn train(
        rows: &[Labelled],
        start: Option<&Self>,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Fitted<Self>, Error> {
        Ok(match (settings.kind, start) {
            (Kind::Fast, _) => words::train(rows, settings, &[], progress)?.map(Self::Fast),
            (Kind::Paper, _) => Paper::train(rows, settings, progress)?.map(Self::Paper),
            (Kind::Neural, None) => {
                let (readers, pretrained) = Reader::choose(settings, true, progress)?;
                let fitted = words::train(rows, settings, &readers, progress)?;
                Fitted {
                    pretrained,
                    ..fitted.map(|words| Self::Neural(words, readers))
                }
            }
            #[cfg(feature = "neural")]
            (Kind::Neural, Some(Self::Multilingual(start, _))) => {
                let fitted = Multilingual::adapt(start, rows, settings, progress)?;
                fitted.map(|(model, readers)| Self::Multilingual(model, readers))
            }
            (Kind::Neural, Some(_)) => return Err(Error::NotAdaptable),
        })
    }

    /// Loads what scoring `pair` takes.
    pub(crate) fn preload(
        &self,
        pair: LanguagePair,
        info: &Info,
        downloads: &Downloads,
        progress: &dyn Progress,
    ) -> Result<(), Error> {
        if let Self::Paper(paper) = self {
            return paper.load(&info.pretrained, downloads, progress);
        }
        let is_own_pair = pair.bare() == info.pair.bare();
        (self.readers().iter().zip(&info.pretrained))
            .filter(|(reader, _)| is_own_pair || reader.is_encoder())
            .try_for_each(|(reader, known)| reader.load(known, pair, downloads, progress))
    }

    pub(crate) fn predict(
        &self,
        segments: &[&Tokens],
        pair: LanguagePair,
        info: &Info,
        downloads: &Downloads,
        progress: &dyn Progress,
    ) -> Result<Vec<Prediction>, Error> {
        self.preload(pair, info, downloads, progress)?;
        match self {
            Self::Fast(model) | Self::Neural(model, _) => {
                words::predict(model, segments, self.readers(), progress)
            }
            Self::Paper(paper) => paper.predict(segments, progress),
            Self::Multilingual(model, readers) => model.predict(segments, pair, readers, progress),
        }
    }

    pub(crate) fn scores_words(&self) -> bool {
        match self {
            Self::Fast(model) | Self::Neural(model, _) => model.scores_words(),
            Self::Paper(_) => false,
            Self::Multilingual(..) => true,
        }
    }

    pub(crate) fn validate(&self, info: &Info) -> Result<(), String> {
        let (kind, pretrained) = match self {
            Self::Fast(_) => (Kind::Fast, 0),
            Self::Neural(..) | Self::Multilingual(..) => (Kind::Neural, self.readers().len()),
            // Two translators, and up to two outside language models.
            Self::Paper(_) => (Kind::Paper, info.pretrained.len().clamp(2, 4)),
        };
        let has_network = matches!(self, Self::Multilingual(..));
        if (kind, pretrained, self.scores_words())
            != (info.kind, info.pretrained.len(), info.word_scores)
            || has_network != (info.is_multilingual || info.is_adapted)
        {
            return Err("its parts do not fit together".into());
        }
        match self {
            Self::Fast(model) | Self::Neural(model, _) => model.validate(),
            // Its own parts are checked as it is read.
            Self::Paper(_) => Ok(()),
            Self::Multilingual(model, readers) => model.validate(readers),
        }
    }

    fn readers(&self) -> &[Reader] {
        match self {
            Self::Neural(_, readers) | Self::Multilingual(_, readers) => readers,
            Self::Fast(_) | Self::Paper(_) => &[],
        }
    }
}

/// Refuses a pair that `kind` does not work for.
pub(crate) fn check_pair(kind: Kind, pair: LanguagePair) -> Result<(), Error> {
    let mut languages = [pair.source(), pair.target()].into_iter();
    match (
        kind,
        languages.find(|language| !pretrained::covers(language)),
    ) {
        (Kind::Neural, Some(&language)) => Err(Error::NotCovered { language, pair }),
        (Kind::Paper, _) if pair.bare().to_string() != PAPER_PAIR => Err(Error::UnsupportedPair {
            kind,
            pair,
            supported: PAPER_PAIR.into(),
        }),
        _ => Ok(()),
    }
}
