//! From the networks' outputs for each sentence to a segment's prediction.

use mtqe_core::{Part, Prediction};
use serde::{Deserialize, Serialize};

use crate::blend::Blend;
use crate::form::{Sentence, SentencePair};
use crate::network::Output;

/// The longest copy of a source that may be a mere name.
const NAME_TOKENS: usize = 5;
/// Among such short copies, a failure has this many times its usual odds.
const SHORT_COPY_ODDS: f32 = 5.0;
/// [`Scoring::odds_ratio`] is the training rows over this, within [`ODDS_RATIOS`]: the fewer the
/// rows, the less a guard knows of what a good translation can look like.
const ROWS_FOR_EVEN_ODDS: f32 = 20_000.0;
const ODDS_RATIOS: (f32, f32) = (0.02, 0.1);
/// A smaller stored ratio could make [`Scoring::join`] divide by zero.
const LEAST_ODDS_RATIO: f32 = 1e-6;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Scoring {
    blend: Blend,
    /// The odds of a gross failure in a job, over those in the guard's training.
    odds_ratio: f32,
    pub(crate) scores_words: bool,
}

/// What the two ensembles make of a sentence.
#[derive(Clone)]
pub(crate) struct Outputs {
    pub(crate) taggers: Output,
    pub(crate) guards: Output,
}

/// A sentence's score and expected error, from 0 to 1, and each word's probability of an edit.
struct Scored {
    score: f32,
    error: Option<f32>,
    p_bad: Vec<f32>,
}

impl Scoring {
    pub(crate) fn new(blend: Blend, rows: usize, scores_words: bool) -> Self {
        Self {
            blend,
            odds_ratio: (rows as f32 / ROWS_FOR_EVEN_ODDS).clamp(ODDS_RATIOS.0, ODDS_RATIOS.1),
            scores_words,
        }
    }

    /// The mean over a segment's sentences, by length. Each that no rule scores takes the next of
    /// `outputs`.
    pub(crate) fn combine<'a>(
        &self,
        pairs: &[SentencePair],
        outputs: &mut impl Iterator<Item = &'a Outputs>,
    ) -> Prediction {
        let (mut whole, mut error) = (Mean::default(), None);
        let (mut p_bad, mut parts) = (Vec::new(), Vec::new());
        for pair in pairs {
            let mut part = Mean::default();
            for sentence in &pair.windows {
                let scored = match sentence.score_by_rule {
                    Some(score) => Scored {
                        score,
                        error: None,
                        p_bad: vec![score; sentence.mt.len()],
                    },
                    None => self.join(sentence, outputs.next().expect("the networks ran on it")),
                };
                let weight = sentence.mt.len().max(sentence.source.len()).max(1) as f64;
                whole.add(scored.score, weight);
                part.add(scored.score, weight);
                if let Some(own) = scored.error {
                    *error.get_or_insert(0.0) += weight * f64::from(own);
                }
                p_bad.extend(scored.p_bad);
            }
            if pairs.len() > 1 {
                parts.push(Part {
                    place: pair.place.clone(),
                    hter: part.percent(),
                });
            }
        }
        Prediction {
            hter: whole.percent(),
            expected_error: error.map(|error| 100.0 * error / whole.weight),
            p_bad: self.scores_words.then_some(p_bad),
            parts,
            ..Prediction::default()
        }
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.blend.is_sound() && (LEAST_ODDS_RATIO..=1.0).contains(&self.odds_ratio)
    }

    /// Adds the damage that the guards find to the taggers' score, and likewise for each word.
    ///
    /// The guards give q, the probability of damage at the odds of their training, and s, the
    /// expected damage, so that s / q is its size if there is any. With r as the odds ratio:
    ///
    /// ```text
    /// p       = r q / (1 - q + r q)                   Bayes' rule, for a job's odds
    /// failure = p s / q = s r / (1 - q + r q)
    /// score   = usual + failure (1 - usual)           usual = blend(taggers)
    /// ```
    ///
    /// For a short copy of the source, usual = 0. It is a name or a missed translation, and only
    /// the guards are trained to tell which.
    fn join(&self, sentence: &Sentence, Outputs { taggers, guards }: &Outputs) -> Scored {
        let is_short_copy = sentence.mt.len() <= NAME_TOKENS && sentence.is_copy();
        let odds = if is_short_copy { SHORT_COPY_ODDS } else { 1.0 };
        let (q, r) = (guards.auxiliary.min(1.0), (odds * self.odds_ratio).min(1.0));
        let joined = |usual: f32, s: f32| {
            let usual = if is_short_copy { 0.0 } else { usual };
            let failure = s * (r / (1.0 - q + r * q));
            usual + failure * (1.0 - usual)
        };
        let words = taggers
            .tags
            .iter()
            .zip(&guards.tags)
            .take(sentence.mt.len());
        Scored {
            score: joined(self.blend.apply(taggers), guards.score),
            error: Some(taggers.auxiliary),
            p_bad: words
                .map(|(usual, damage)| joined(usual[0], damage[0]).min(1.0))
                .collect(),
        }
    }
}

/// A weighted mean of scores from 0 to 1.
#[derive(Default)]
struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    fn add(&mut self, score: f32, weight: f64) {
        self.sum += weight * f64::from(score);
        self.weight += weight;
    }

    fn percent(&self) -> f64 {
        100.0 * (self.sum / self.weight).min(1.0)
    }
}
