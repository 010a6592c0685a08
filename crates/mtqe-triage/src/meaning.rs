//! The `meaning` check, for a model that has no opinion of its own on it.

use std::sync::OnceLock;

use mtqe_core::{Meaning, Progress, Segment};
use mtqe_estimator::{Estimator, Tokenization};
use mtqe_language::LanguagePair;

use crate::{Error, Model};

/// The built-in network, which is loaded when it is first needed.
#[derive(Debug, Default)]
pub(crate) struct Judge(OnceLock<Estimator>);

impl Model {
    /// Whether its estimates have a [`Meaning`].
    pub(crate) fn judges_meaning(&self) -> bool {
        let info = self.estimator().info();
        info.is_multilingual || info.is_adapted
    }

    /// The built-in network with its encoder loaded, unless it does not know `pair`.
    pub(crate) fn judge(
        &self,
        pair: LanguagePair,
        progress: &dyn Progress,
    ) -> Result<Option<&Estimator>, Error> {
        let load = || {
            let judge = match self.judge.0.get() {
                Some(judge) => judge,
                None => {
                    let judge = self.relocated(built_in()?);
                    self.judge.0.get_or_init(|| judge)
                }
            };
            match judge.check_pair(pair) {
                Ok(()) => judge.preload(progress).map(|()| Some(judge)),
                Err(_) => Ok(None),
            }
        };
        load().map_err(Error::meaning)
    }

    /// What the built-in network makes of `segments`, none of which is too long.
    pub(crate) fn meanings(
        &self,
        segments: &[Segment<&str>],
        (pair, tokenization): (LanguagePair, Tokenization),
        progress: &dyn Progress,
    ) -> Result<Vec<Option<Meaning>>, Error> {
        let judge = if segments.is_empty() {
            None
        } else {
            self.judge(pair, progress)?
        };
        let Some(judge) = judge else {
            return Ok(Vec::new());
        };
        let scorer = judge
            .scorer()
            .pair(pair)
            .tokenization(tokenization)
            .progress(progress);
        let estimates = scorer.score(segments).map_err(Error::meaning)?;
        Ok(estimates
            .into_iter()
            .map(|estimate| estimate.ok()?.meaning)
            .collect())
    }
}

fn built_in() -> Result<Estimator, mtqe_estimator::Error> {
    #[cfg(feature = "built-in")]
    return Estimator::multilingual();
    #[cfg(not(feature = "built-in"))]
    Err(mtqe_estimator::Error::NotBuilt(
        mtqe_estimator::Kind::Neural,
    ))
}
