//! From segments to estimates.

use mtqe_core::{Meaning, Prediction, Progress, Segment, Silent, TooLong};
use mtqe_language::LanguagePair;
use mtqe_text::Tokenization;
use rayon::prelude::*;

use crate::error::Error;
use crate::estimate::Estimate;
use crate::estimator::Estimator;
use crate::text::{Prepared, Preparer};

/// Scores with an [`Estimator`], with other settings than [`Estimator::score`] has.
#[derive(Clone, Copy)]
pub struct Scorer<'a> {
    estimator: &'a Estimator,
    pair: LanguagePair,
    tokenization: Tokenization,
    progress: &'a dyn Progress,
}

impl Estimator {
    /// One result for each segment of raw text, in order, computed in parallel. No result depends
    /// on the other segments, so one that is too long fails alone.
    ///
    /// The whole call fails only if a pretrained model cannot be had, or on cancellation.
    pub fn score<T: AsRef<str> + Sync>(
        &self,
        segments: &[Segment<T>],
    ) -> Result<Vec<Result<Estimate, TooLong>>, Error> {
        self.scorer().score(segments)
    }

    /// Starts from the settings of [`score`](Self::score), to change some.
    pub fn scorer(&self) -> Scorer<'_> {
        Scorer {
            estimator: self,
            pair: self.info.pair,
            tokenization: Tokenization::Raw,
            progress: &Silent,
        }
    }
}

impl<'a> Scorer<'a> {
    /// Gives the languages: any that the built-in model covers, or another model's own. Their
    /// regions decide whether a number or a date is rightly localised.
    pub fn pair(self, pair: LanguagePair) -> Self {
        Self { pair, ..self }
    }

    /// Says whether the text is tokenised already. Such text is read token for token, as it is.
    pub fn tokenization(self, tokenization: Tokenization) -> Self {
        Self {
            tokenization,
            ..self
        }
    }

    /// Shows the work to `progress`, which can cancel it.
    pub fn progress(self, progress: &'a dyn Progress) -> Self {
        Self { progress, ..self }
    }

    /// As [`Estimator::preload`], for the pretrained models that its pair needs.
    pub fn preload(&self) -> Result<(), Error> {
        let Estimator {
            info,
            model,
            downloads,
            ..
        } = self.estimator;
        self.estimator.check_pair(self.pair)?;
        model.preload(self.pair, info, downloads, self.progress)
    }

    /// As [`Estimator::score`].
    pub fn score<T: AsRef<str> + Sync>(
        &self,
        segments: &[Segment<T>],
    ) -> Result<Vec<Result<Estimate, TooLong>>, Error> {
        let texts = segments.iter().map(|segment| segment.map(T::as_ref));
        self.score_texts(&texts.collect::<Vec<_>>())
    }

    fn score_texts(
        &self,
        texts: &[Segment<&str>],
    ) -> Result<Vec<Result<Estimate, TooLong>>, Error> {
        self.progress.proceed()?;
        self.estimator.check_pair(self.pair)?;
        let preparer = Preparer::new(self.pair, self.tokenization);
        let prepared: Vec<_> = texts
            .par_iter()
            .map(|&text| preparer.segment(text))
            .collect();
        let predictions = self.predict(&prepared)?;
        let intervals = &self.estimator.intervals;
        let estimate = |(&text, prepared, prediction): (_, Result<Prepared, _>, _)| match prepared {
            Ok(Prepared { tokens, .. }) => {
                let interval = intervals.around(&prediction, &tokens)?;
                Ok(Ok(Estimate::new(text, &tokens, prediction, interval)))
            }
            Err(too_long) => Ok(Err(too_long)),
        };
        let all = (texts, prepared, predictions).into_par_iter();
        all.map(estimate).collect()
    }

    /// One prediction for each of `prepared`. That of a refused segment is not to be read.
    fn predict(&self, prepared: &[Result<Prepared, TooLong>]) -> Result<Vec<Prediction>, Error> {
        let Estimator {
            info,
            model,
            downloads,
            ..
        } = self.estimator;
        let open = prepared.iter().flatten().filter(|one| !one.is_right_copy);
        let open: Vec<_> = open.map(|one| &one.tokens).collect();
        let mut modelled = match open[..] {
            [] => Vec::new(),
            _ => model.predict(&open, self.pair, info, downloads, self.progress)?,
        }
        .into_iter();
        let has_network = info.is_multilingual || info.is_adapted;
        let prediction = |prepared: &Result<Prepared, _>| match prepared {
            Ok(copy) if copy.is_right_copy => Some(Prediction {
                p_bad: info.word_scores.then(|| vec![0.0; copy.tokens.mt.len()]),
                source_p_bad: has_network.then(|| vec![0.0; copy.tokens.source.len()]),
                meaning: has_network.then(Meaning::default),
                ..Prediction::default()
            }),
            Ok(_) => modelled.next(),
            Err(_) => Some(Prediction::default()),
        };
        Ok(prepared.iter().filter_map(prediction).collect())
    }
}
