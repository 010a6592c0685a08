//! The part of the memory that knows the domain: counts and weights of each word's contexts.

use mtqe_core::{Cancelled, Progress};
use mtqe_eval::Folds;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::counts::{self, Counts};
use super::keys::KEYS;
use super::weights::{Position, Weights};
use crate::privacy::{Allowed, Memories, Privacy};
use crate::sample::Sample;
use crate::table::entry;

#[derive(Serialize, Deserialize)]
pub(super) struct Contexts {
    pub(super) counts: Counts,
    pub(super) weights: Weights,
}

/// The keys of each position of a sample's translation and of its post-edit.
pub(super) struct Keyed {
    pub(super) mt: Vec<[u64; KEYS]>,
    pub(super) post_edit: Option<Vec<[u64; KEYS]>>,
}

/// What a given sample adds to each memory that may keep it.
pub(super) struct Contribution<'a> {
    sample: &'a Sample<'a>,
    fold: usize,
    keys: &'a [[u64; KEYS]],
    keys_allowed: Vec<Memories>,
    occurrences: Vec<u64>,
    occurrences_allowed: Vec<Memories>,
}

impl<'a> Contribution<'a> {
    /// Those of the samples at `order`, in that order.
    pub(super) fn of_all(
        order: &[usize],
        samples: &'a [Sample],
        keyed: &'a [Keyed],
        folds: &Folds,
        privacy: Privacy,
        progress: &dyn Progress,
    ) -> Result<Vec<Self>, Cancelled> {
        let (mut occurrences, mut source_folds) = (Vec::new(), vec![0; samples.len()]);
        for &at in order {
            progress.proceed()?;
            let (Keyed { mt, post_edit }, source) = (&keyed[at], samples[at].source_id);
            source_folds[source as usize] = folds.assignment()[at];
            let mut keys = [mt, post_edit.as_deref().unwrap_or_default()]
                .concat()
                .into_flattened();
            // Most keys are on both sides, and once is enough.
            keys.sort_unstable();
            keys.dedup();
            occurrences.extend(keys.into_iter().map(|key| entry(key, source)));
        }
        let allowed = Allowed::new(privacy, occurrences, &source_folds, folds.count());
        let contribution = |&at: &usize| {
            progress.proceed()?;
            let (sample, Keyed { mt, post_edit }) = (&samples[at], &keyed[at]);
            let occurrences = counts::occurrences(mt, post_edit.as_deref(), sample.score);
            let memories = allowed.get_all(&occurrences);
            let kept = occurrences
                .into_iter()
                .zip(memories)
                .filter(|(_, memories)| memories.has(None));
            let (occurrences, occurrences_allowed) = kept.unzip();
            Ok(Self {
                sample,
                fold: folds.assignment()[at],
                keys: mt,
                keys_allowed: allowed.get_all(mt.as_flattened()),
                occurrences,
                occurrences_allowed,
            })
        };
        order.par_iter().map(contribution).collect()
    }

    fn occurrences(&self, left_out: Option<usize>) -> impl Iterator<Item = u64> {
        let all = self.occurrences.iter().zip(&self.occurrences_allowed);
        all.filter_map(move |(&occurrence, memories)| memories.has(left_out).then_some(occurrence))
    }

    fn positions(&self, left_out: Option<usize>) -> impl Iterator<Item = Position<'_>> + Clone {
        let (allowed, _) = self.keys_allowed.as_chunks::<KEYS>();
        let Sample { tags, score, .. } = self.sample;
        (self.keys.iter().zip(allowed).enumerate()).map(move |(at, (keys, allowed))| Position {
            keys,
            is_allowed: allowed.map(|memories| memories.has(left_out)),
            targets: [tags.as_ref().map_or(*score, |tags| tags[at][0]), *score],
        })
    }
}

impl Contexts {
    /// Fits on every fold but `left_out`.
    pub(super) fn fit(
        contributions: &[Contribution],
        left_out: Option<usize>,
        progress: &dyn Progress,
    ) -> Result<Self, Cancelled> {
        let kept = contributions
            .iter()
            .filter(|one| Some(one.fold) != left_out);
        let count = kept.clone().map(|one| one.keys.len()).sum();
        let positions = kept.clone().flat_map(|one| one.positions(left_out));
        Ok(Self {
            weights: Weights::fit(positions, count, progress)?,
            counts: Counts::new(kept.flat_map(|one| one.occurrences(left_out)).collect()),
        })
    }
}
