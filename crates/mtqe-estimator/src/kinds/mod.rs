//! The models behind the kinds. A kind that the build leaves out still loads, and fails to score.

mod fitted;
#[cfg_attr(not(feature = "paper"), path = "paper_left_out.rs")]
mod paper;
mod readers;
mod words;

use mtqe_core::{Prediction, Progress};
use mtqe_language::LanguagePair;
use mtqe_store::Stored;
use mtqe_words::WordModel;
use serde::{Deserialize, Serialize};

use self::fitted::Fitted;
pub(crate) use self::paper::Paper;
pub(crate) use self::readers::Reader;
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
}

impl Model {
    pub(crate) fn train(
        rows: &[Labelled],
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Fitted<Self>, Error> {
        Ok(match settings.kind {
            Kind::Fast => words::train(rows, settings, &[], progress)?.map(Self::Fast),
            Kind::Neural => {
                let (readers, pretrained): (Vec<_>, _) =
                    Reader::choose(settings, progress)?.into_iter().unzip();
                let loaded: Vec<_> = readers.iter().filter_map(Reader::loaded).collect();
                let fitted = words::train(rows, settings, &loaded, progress)?;
                Fitted {
                    pretrained,
                    ..fitted.map(|words| Self::Neural(words, readers))
                }
            }
            Kind::Paper => Paper::train(rows, settings, progress)?.map(Self::Paper),
        })
    }

    pub(crate) fn preload(
        &self,
        info: &Info,
        downloads: &Downloads,
        progress: &dyn Progress,
    ) -> Result<(), Error> {
        match self {
            Self::Fast(_) => Ok(()),
            Self::Neural(_, readers) => (readers.iter().zip(&info.pretrained))
                .try_for_each(|(reader, known)| reader.load(known, info.pair, downloads, progress)),
            Self::Paper(paper) => paper.load(&info.pretrained, downloads, progress),
        }
    }

    pub(crate) fn predict(
        &self,
        segments: &[&Tokens],
        info: &Info,
        downloads: &Downloads,
        progress: &dyn Progress,
    ) -> Result<Vec<Prediction>, Error> {
        self.preload(info, downloads, progress)?;
        match self {
            Self::Fast(model) => words::predict(model, segments, &[], progress),
            Self::Neural(model, readers) => {
                let loaded: Vec<_> = readers.iter().filter_map(Reader::loaded).collect();
                words::predict(model, segments, &loaded, progress)
            }
            Self::Paper(paper) => paper.predict(segments, progress),
        }
    }

    pub(crate) fn scores_words(&self) -> bool {
        self.words().is_some_and(WordModel::scores_words)
    }

    /// A paper model's own parts are checked as it is read.
    pub(crate) fn validate(&self, info: &Info) -> Result<(), String> {
        let (kind, pretrained) = match self {
            Self::Fast(_) => (Kind::Fast, 0),
            Self::Neural(_, readers) => (Kind::Neural, readers.len()),
            Self::Paper(_) => (Kind::Paper, 2),
        };
        if (kind, pretrained, self.scores_words())
            != (info.kind, info.pretrained.len(), info.word_scores)
        {
            return Err("its parts do not fit together".into());
        }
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
pub(crate) fn check_pair(kind: Kind, pair: LanguagePair) -> Result<(), Error> {
    let supported = match kind {
        Kind::Fast => return Ok(()),
        Kind::Neural => Reader::all_pairs(),
        Kind::Paper => vec![PAPER_PAIR],
    };
    if supported.contains(&&*pair.bare().to_string()) {
        return Ok(());
    }
    Err(Error::UnsupportedPair {
        kind,
        pair,
        supported: supported.join(", "),
    })
}
