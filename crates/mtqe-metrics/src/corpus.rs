//! Whole corpora, from raw text to a score with sacrebleu's signature.

use std::fmt;
use std::iter::Sum;

use crate::chrf::{CHARACTER_ORDER, WORD_ORDER};
use crate::space::split_at_spaces;
use crate::{Bleu, BleuStats, Chrf, Smoothing, Ter, TerStats};

/// A corpus's score, with what a reader needs to compute it again. It prints as sacrebleu's does.
#[derive(Clone, Debug, PartialEq)]
pub struct CorpusScore {
    /// sacrebleu's name for the metric: `BLEU`, `TER`, `chrF2` or `chrF2++`.
    pub name: String,
    /// From 0 to 100. TER can be higher.
    pub score: f64,
    /// sacrebleu's signature for these settings, with this crate's version in place of its own.
    pub signature: String,
}

/// Why a corpus has no score.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CorpusError {
    /// There is no hypothesis.
    #[error("there is no hypothesis to score")]
    NoHypotheses,
    /// There is no reference translation.
    #[error("there is no reference; give at least one list with a text for each hypothesis")]
    NoReferences,
    /// A reference translation is longer or shorter than the hypotheses.
    #[error(
        "reference {} has {found} segments, but there are {expected} hypotheses; each reference \
         is one whole translation of the corpus, with a text for each hypothesis",
        index + 1
    )]
    UnequalLengths {
        /// Which of the references, from 0.
        index: usize,
        /// Its number of segments.
        found: usize,
        /// The number of hypotheses.
        expected: usize,
    },
}

impl Bleu {
    /// Scores raw `hypotheses` after the 13a tokeniser. Each of the `references` is a whole
    /// translation of the corpus.
    pub fn corpus<R: AsRef<str>>(
        &self,
        hypotheses: &[impl AsRef<str>],
        references: &[impl AsRef<[R]>],
    ) -> Result<CorpusScore, CorpusError> {
        let stats = sum(hypotheses, references, BleuStats::from_text)?;
        let smoothing = match self.smoothing {
            Smoothing::None => "none".to_owned(),
            Smoothing::Floor(floor) => format!("floor[{floor:.2}]"),
            Smoothing::AddK(k) => format!("add-k[{k:.2}]"),
            Smoothing::Exp => "exp".to_owned(),
            Smoothing::Skip => "skip".to_owned(),
        };
        let effective = if self.effective_order { "yes" } else { "no" };
        let settings = format!("eff:{effective}|tok:13a|smooth:{smoothing}");
        Ok(CorpusScore {
            name: "BLEU".to_owned(),
            score: self.score(&stats),
            signature: signature(references.len(), true, &settings),
        })
    }
}

impl Ter {
    /// Scores raw `hypotheses`, split at white space. Each of the `references` is a whole
    /// translation of the corpus.
    pub fn corpus<R: AsRef<str>>(
        &self,
        hypotheses: &[impl AsRef<str>],
        references: &[impl AsRef<[R]>],
    ) -> Result<CorpusScore, CorpusError> {
        let stats: TerStats = sum(hypotheses, references, |hypothesis, references| {
            let words = |text| split_at_spaces(text).collect::<Vec<_>>();
            let references: Vec<_> = references.iter().copied().map(words).collect();
            self.stats_with_references(&words(hypothesis), &references)
        })?;
        // sacrebleu always shifts, so its signature has no field for that.
        let shifts = if self.shifts { "" } else { "|shifts:no" };
        let settings = format!("tok:tercom|norm:no|punct:yes|asian:no{shifts}");
        Ok(CorpusScore {
            name: "TER".to_owned(),
            score: stats.score(),
            signature: signature(references.len(), self.case_sensitive, &settings),
        })
    }
}

impl Chrf {
    /// Scores raw `hypotheses`. Each of the `references` is a whole translation of the corpus.
    pub fn corpus<R: AsRef<str>>(
        &self,
        hypotheses: &[impl AsRef<str>],
        references: &[impl AsRef<[R]>],
    ) -> Result<CorpusScore, CorpusError> {
        let stats = sum(hypotheses, references, |h, r| self.stats(h, r))?;
        let word_order = if self.words { WORD_ORDER } else { 0 };
        let settings = format!("eff:yes|nc:{CHARACTER_ORDER}|nw:{word_order}|space:no");
        Ok(CorpusScore {
            name: format!("chrF{}{}", self.beta, "+".repeat(word_order)),
            score: self.score(&stats),
            signature: signature(references.len(), self.case_sensitive, &settings),
        })
    }
}

impl fmt::Display for CorpusScore {
    /// One decimal, unless the format asks for more.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, signature, score) = (&self.name, &self.signature, self.score);
        let decimals = f.precision().unwrap_or(1);
        write!(f, "{name}|{signature} = {score:.decimals$}")
    }
}

/// The sum of each segment's `stats`, once the lengths are known to agree.
fn sum<'a, R: AsRef<str> + 'a, S: Sum>(
    hypotheses: &'a [impl AsRef<str>],
    references: &'a [impl AsRef<[R]>],
    stats: impl Fn(&'a str, &[&'a str]) -> S,
) -> Result<S, CorpusError> {
    let references: Vec<&[R]> = references.iter().map(AsRef::as_ref).collect();
    let expected = hypotheses.len();
    if let Some(index) = references.iter().position(|texts| texts.len() != expected) {
        return Err(CorpusError::UnequalLengths {
            index,
            found: references[index].len(),
            expected,
        });
    }
    if hypotheses.is_empty() {
        return Err(CorpusError::NoHypotheses);
    }
    if references.is_empty() {
        return Err(CorpusError::NoReferences);
    }
    let segments = hypotheses.iter().enumerate().map(|(row, hypothesis)| {
        let texts: Vec<_> = references.iter().map(|texts| texts[row].as_ref()).collect();
        stats(hypothesis.as_ref(), &texts)
    });
    Ok(segments.sum())
}

fn signature(references: usize, case_sensitive: bool, settings: &str) -> String {
    let case = if case_sensitive { "mixed" } else { "lc" };
    let version = env!("CARGO_PKG_VERSION");
    format!("nrefs:{references}|case:{case}|{settings}|version:mtqe-{version}")
}
