//! What the training rows' post-edits say about a new sentence.
//!
//! All of it is fitted on targets, so training sentences are described out of fold. Counts that
//! only leave the sentence itself out give its label away.

mod counts;
mod keys;
mod lexicon;
mod weights;

use mtqe_core::Cancelled;
use mtqe_eval::{Folds, Split};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::counts::Counts;
use self::keys::{KEYS, keys};
pub(crate) use self::lexicon::Lexicon;
use self::lexicon::Linked;
use self::weights::Weights;
use crate::error::Error;
use crate::form::Sentence;
use crate::sample::{Origin, Sample};
use crate::steps::Steps;

/// The features of a position.
pub(crate) const WIDTH: usize = lexicon::WIDTH + DOMAIN_WIDTH;
/// The last features of a position, which tell of the training domain and not of the language.
pub(crate) const DOMAIN_WIDTH: usize = counts::WIDTH + weights::WIDTH;

#[derive(Serialize, Deserialize)]
pub(crate) struct Memory {
    lexicon: Lexicon,
    contexts: Contexts,
}

#[derive(Serialize, Deserialize)]
struct Contexts {
    counts: Counts,
    weights: Weights,
}

/// What the memory holds for one sentence.
#[derive(Default)]
pub(crate) struct Retrieved {
    /// The source position of each word of the translation.
    pub(crate) links: Vec<Option<usize>>,
    /// Matrices with a row for each position.
    pub(crate) features: [Vec<f32>; 3],
}

/// A sample, linked to its source by a lexicon that did not see it.
struct Keyed {
    linked: Linked,
    keys: Vec<[u64; KEYS]>,
    occurrences: Vec<u64>,
}

impl Memory {
    /// The memory of the given samples, whose `lexicon` is fitted already, and each sample as the
    /// memory of the other folds describes it. `steps` advance twice for each fold.
    pub(crate) fn fit(
        lexicon: Lexicon,
        samples: &[Sample],
        folds: &Folds,
        random: &mut ChaCha8Rng,
        steps: &Steps,
    ) -> Result<(Self, Vec<Retrieved>), Error> {
        let is_given = |at: &usize| samples[*at].origin == Origin::Given;
        let keyed = folds.par_out_of_fold(
            |Split {
                 train, held_out, ..
             }| {
                let lexicon = Lexicon::fit(
                    train
                        .iter()
                        .filter(|at| is_given(at))
                        .map(|&at| &samples[at]),
                    steps,
                )?;
                let keyed = held_out
                    .par_iter()
                    .map(|&at| Keyed::new(&samples[at], &lexicon))
                    .collect();
                steps.advance()?;
                Ok::<_, Error>(keyed)
            },
        )?;

        let mut order: Vec<usize> = (0..samples.len()).filter(is_given).collect();
        order.shuffle(random);
        let fit_without = |fold: Option<usize>| {
            let kept = order
                .iter()
                .filter(|&&at| Some(folds.assignment()[at]) != fold);
            let occurrences: Vec<&[u64]> =
                kept.clone().map(|&at| &*keyed[at].occurrences).collect();
            let sentences: Vec<_> = kept.map(|&at| (&*keyed[at].keys, &samples[at])).collect();
            Ok::<_, Cancelled>(Contexts {
                weights: Weights::fit(&sentences, steps)?,
                counts: Counts::new(occurrences.concat()),
            })
        };
        let retrieve_out_of_fold = || {
            folds.par_out_of_fold(|split| {
                let contexts = fit_without(Some(split.fold))?;
                let retrieve =
                    |&at: &usize| contexts.retrieve(keyed[at].linked.clone(), &keyed[at].keys);
                let retrieved = split.held_out.iter().map(retrieve).collect();
                steps.advance()?;
                Ok::<_, Error>(retrieved)
            })
        };
        let (contexts, retrieved) = rayon::join(|| fit_without(None), retrieve_out_of_fold);
        Ok((
            Self {
                lexicon,
                contexts: contexts?,
            },
            retrieved?,
        ))
    }

    pub(crate) fn retrieve(&self, Sentence { source, mt, .. }: &Sentence) -> Retrieved {
        let linked = self.lexicon.describe(source, mt);
        let keys = keys(source, mt, &linked.links);
        self.contexts.retrieve(linked, &keys)
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.lexicon.is_sound() && self.contexts.weights.is_sound()
    }
}

impl Contexts {
    fn retrieve(&self, Linked { links, features }: Linked, keys: &[[u64; KEYS]]) -> Retrieved {
        Retrieved {
            links,
            features: [
                features,
                self.counts.features(keys),
                self.weights.features(keys),
            ],
        }
    }
}

impl Keyed {
    fn new(sample: &Sample, lexicon: &Lexicon) -> Self {
        let Sentence { source, mt, .. } = &sample.sentence;
        let linked = lexicon.describe(source, mt);
        let edited = (sample.post_edit.as_ref())
            .map(|edited| keys(source, edited, &lexicon.links(source, edited)));
        let keys = keys(source, mt, &linked.links);
        let occurrences = counts::occurrences(&keys, edited.as_deref(), sample.score);
        Self {
            linked,
            keys,
            occurrences,
        }
    }
}
