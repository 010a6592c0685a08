//! What the training rows' post-edits say about a new sentence.
//!
//! All of it is fitted on targets, so training sentences are described out of fold. Counts that
//! only leave the sentence itself out give its label away.

mod contexts;
mod counts;
mod coverage;
mod edition;
mod frequencies;
mod keys;
mod lexicon;
#[cfg(test)]
mod tests;
mod weights;

use mtqe_core::Steps;
use mtqe_eval::{Folds, Split};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::contexts::{Contexts, Contribution, Keyed};
use self::edition::Edition;
use self::keys::{KEYS, keys};
pub(crate) use self::lexicon::Lexicon;
use self::lexicon::Linked;
use crate::error::Error;
use crate::form::Sentence;
use crate::privacy::Privacy;
use crate::sample::{Origin, Sample};

/// A model's tables, by their [`Edition`]. Postcard writes the first two variants as it writes an
/// `Option`, which is what the first model files hold here.
#[derive(Default, Serialize, Deserialize)]
pub(crate) enum Memory {
    #[default]
    Off,
    First(Tables),
    Second(Tables),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Tables {
    lexicon: Lexicon,
    contexts: Contexts,
}

/// What the memory holds for one sentence.
#[derive(Default)]
pub(crate) struct Retrieved {
    /// The source position of each word of the translation.
    pub(crate) links: Vec<Option<usize>>,
    /// Matrices with a row for each position.
    pub(crate) features: [Vec<f32>; 3],
}

impl Memory {
    /// The memory of the given samples, whose `lexicon` is fitted already, and each sample as the
    /// memory of the other folds describes it. `steps` advance twice for each fold.
    pub(crate) fn fit(
        lexicon: Lexicon,
        samples: &[Sample],
        folds: &Folds,
        privacy: Privacy,
        random: &mut ChaCha8Rng,
        steps: &Steps,
    ) -> Result<(Self, Vec<Retrieved>), Error> {
        let is_given = |at: &usize| samples[*at].origin == Origin::Given;
        let described = folds.par_out_of_fold(
            |Split {
                 train, held_out, ..
             }| {
                let given = train
                    .iter()
                    .filter(|at| is_given(at))
                    .map(|&at| &samples[at]);
                let lexicon = Lexicon::fit(given, privacy, steps)?;
                let described = (held_out.par_iter())
                    .map(|&at| describe(&samples[at], &lexicon))
                    .collect();
                steps.advance()?;
                Ok::<_, Error>(described)
            },
        )?;
        let (linked, keyed): (Vec<Linked>, Vec<Keyed>) = described.into_iter().unzip();

        let mut order: Vec<usize> = (0..samples.len()).filter(is_given).collect();
        order.shuffle(random);
        let contributions = Contribution::of_all(&order, samples, &keyed, folds, privacy, steps)?;
        let retrieve_out_of_fold = || {
            folds.par_out_of_fold(|split| {
                let contexts = Contexts::fit(&contributions, Some(split.fold), steps)?;
                let retrieve = |&at: &usize| {
                    Retrieved::new(
                        &contexts,
                        linked[at].clone(),
                        &keyed[at].mt,
                        Edition::Second,
                    )
                };
                let retrieved = split.held_out.iter().map(retrieve).collect();
                steps.advance()?;
                Ok::<_, Error>(retrieved)
            })
        };
        let (contexts, retrieved) = rayon::join(
            || Contexts::fit(&contributions, None, steps),
            retrieve_out_of_fold,
        );
        let contexts = contexts?;
        Ok((Self::Second(Tables { lexicon, contexts }), retrieved?))
    }

    pub(crate) fn retrieve(&self, Sentence { source, mt, .. }: &Sentence) -> Retrieved {
        let Some((tables, edition)) = self.tables() else {
            return Retrieved::default();
        };
        let linked = tables.lexicon.describe(source, mt, edition);
        let keys = keys(source, mt, &linked.links);
        Retrieved::new(&tables.contexts, linked, &keys, edition)
    }

    /// The features of a position.
    pub(crate) fn width(&self) -> usize {
        self.tables()
            .map_or(0, |(_, edition)| lexicon::width(edition))
            + self.domain_width()
    }

    /// The last of them, which tell of the training domain and not of the language.
    pub(crate) fn domain_width(&self) -> usize {
        self.tables()
            .map_or(0, |(_, edition)| counts::width(edition) + weights::WIDTH)
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.tables()
            .is_none_or(|(Tables { lexicon, contexts }, _)| {
                lexicon.is_sound() && contexts.counts.is_sound() && contexts.weights.is_sound()
            })
    }

    fn tables(&self) -> Option<(&Tables, Edition)> {
        match self {
            Self::Off => None,
            Self::First(tables) => Some((tables, Edition::First)),
            Self::Second(tables) => Some((tables, Edition::Second)),
        }
    }
}

impl Retrieved {
    fn new(contexts: &Contexts, linked: Linked, keys: &[[u64; KEYS]], edition: Edition) -> Self {
        Self {
            links: linked.links,
            features: [
                linked.features,
                contexts.counts.features(keys, edition),
                contexts.weights.features(keys, edition),
            ],
        }
    }
}

/// Links `sample` to its source, by a lexicon that did not see it.
fn describe(sample: &Sample, lexicon: &Lexicon) -> (Linked, Keyed) {
    let Sentence { source, mt, .. } = &sample.sentence;
    let linked = lexicon.describe(source, mt, Edition::Second);
    let keyed = Keyed {
        mt: keys(source, mt, &linked.links),
        post_edit: (sample.post_edit.as_ref())
            .map(|edited| keys(source, edited, &lexicon.links(source, edited))),
    };
    (linked, keyed)
}
