//! Which networks a model has, and what each is trained on.

use std::ops::Range;

use mtqe_core::{Cancelled, Steps};
use mtqe_text::pieces::MAX_TOKENS;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::encoder::{Encoder, SLOTS};
use crate::form::mix;
use crate::network::{Ensemble, Lesson, Network, Schedule, Sequence, Shape, TAGS};
use crate::options::MIN_ROWS;
use crate::sample::{Origin, Sample};

/// Sized to score some thousands of segments a second.
const PLAIN: Kind = Kind {
    members: 4,
    width: 64,
    units: 48,
    schedule: Schedule {
        epochs: 10,
        learning_rate: 8e-3,
        feature_dropout: 0.03,
        hidden_dropout: 0.1,
    },
};
/// The readers take most of the time, so more members cost little. They overfit sooner.
const WITH_READERS: Kind = Kind {
    members: 8,
    width: 96,
    units: 48,
    schedule: Schedule {
        epochs: 6,
        learning_rate: 5e-3,
        feature_dropout: 0.1,
        hidden_dropout: 0.2,
    },
};
/// It takes two for every held-out row to have a guard that did not see it, since all the rows of
/// a small set are held out.
const GUARDS: Kind = Kind {
    members: 2,
    width: 32,
    units: 16,
    schedule: Schedule {
        epochs: 6,
        learning_rate: 6e-3,
        feature_dropout: 0.1,
        hidden_dropout: 0.1,
    },
};
/// With fewer rows than this the taggers are as small as a guard. There is then a guard for each
/// tagger, because one learns so few rows by heart and raises false alarms.
const SMALL_SET: usize = 1000;
/// A fold has this many rows or more, where the set allows.
const FOLD_ROWS: usize = 500;
/// At least one row in this many is held out.
const HELD_OUT_ONE_IN: usize = 4;
/// A tagger learns from one fragment for so many given samples.
const GIVEN_PER_FRAGMENT: usize = 10;
/// A guard learns from so many given samples for each damaged one.
const GIVEN_PER_DAMAGED: usize = 4;
/// A row with this score may be a gross failure itself, so no guard learns it as an intact one.
const REWRITTEN: f32 = 0.8;

pub(crate) struct Recipe {
    /// The folds to divide the rows into. The first few are held out, one for each tagger.
    pub(crate) folds: usize,
    taggers: Kind,
    guards: Kind,
}

/// The size and the training of an ensemble.
#[derive(Clone, Copy)]
struct Kind {
    members: usize,
    width: usize,
    units: usize,
    schedule: Schedule,
}

/// A sample and the networks' input for it.
type Encoded<'a> = (&'a Sample<'a>, &'a Sequence);

/// Which of so many `members` leaves out `fold`, which is held out.
pub(crate) fn member_without(fold: usize, members: usize) -> usize {
    fold % members
}

impl Recipe {
    pub(crate) fn new(rows: usize, has_readers: bool) -> Self {
        let (mut taggers, mut guards) = (if has_readers { WITH_READERS } else { PLAIN }, GUARDS);
        if rows < SMALL_SET {
            (taggers.width, taggers.units) = (guards.width, guards.units);
            guards.members = taggers.members;
        }
        Self {
            folds: (rows / FOLD_ROWS).clamp(taggers.members, HELD_OUT_ONE_IN * taggers.members),
            taggers,
            guards,
        }
    }

    /// How often [`fit`](Self::fit) advances its steps.
    pub(crate) fn epochs(&self) -> usize {
        [self.taggers, self.guards]
            .iter()
            .map(|kind| kind.members * kind.schedule.epochs)
            .sum()
    }

    /// The taggers and the guards. `folds` has the fold of each row.
    pub(crate) fn fit(
        &self,
        encoder: &Encoder,
        encoded: &[Encoded],
        folds: &[usize],
        seed: u64,
        steps: &Steps,
    ) -> Result<(Ensemble, Ensemble), Cancelled> {
        let Self {
            taggers, guards, ..
        } = self;
        let tagger_shape = Shape {
            features: encoder.features(),
            states: encoder.readers.width(),
            slots: SLOTS,
            symbols: encoder.symbols(),
            width: taggers.width,
            units: taggers.units,
        };
        let guard_shape = Shape {
            features: encoder.general_features(),
            states: 0,
            slots: 0,
            symbols: 0,
            width: guards.width,
            units: guards.units,
        };
        // Each network has a stream of random numbers to itself.
        let fit = |kind: &Kind, shape: Shape, streams: Range<usize>, lessons: Selection| {
            let fit_member = |(member, stream): (usize, usize)| {
                let mut random = ChaCha8Rng::seed_from_u64(mix(&[seed, stream as u64]));
                let is_seen = |(sample, _): &Encoded| self.may_see(kind, member, sample, folds);
                let seen: Vec<_> = encoded.iter().copied().filter(is_seen).collect();
                Network::fit(&shape, &kind.schedule, lessons(&seen), &mut random, steps)
            };
            let members: Result<_, _> = streams
                .into_par_iter()
                .enumerate()
                .map(fit_member)
                .collect();
            members.map(|members| Ensemble { shape, members })
        };
        let guard_streams = taggers.members..taggers.members + guards.members;
        let (taggers, guards) = rayon::join(
            || fit(taggers, tagger_shape, 0..taggers.members, tagger_lessons),
            || fit(guards, guard_shape, guard_streams, guard_lessons),
        );
        Ok((taggers?, guards?))
    }

    /// Whether `sample` has no text from a held-out row that `member` will be asked to score.
    fn may_see(&self, kind: &Kind, member: usize, sample: &Sample, folds: &[usize]) -> bool {
        let is_left_out =
            |fold| fold < self.taggers.members && member_without(fold, kind.members) == member;
        !sample.rows().any(|row| is_left_out(folds[row]))
    }
}

type Selection = for<'a> fn(&[Encoded<'a>]) -> Vec<Lesson<'a>>;

/// The given samples, and some fragments.
fn tagger_lessons<'a>(encoded: &[Encoded<'a>]) -> Vec<Lesson<'a>> {
    let of = |origin| encoded.iter().filter(move |pair| pair.0.origin == origin);
    let fragments = of(Origin::Fragment).take(of(Origin::Given).count() / GIVEN_PER_FRAGMENT);
    of(Origin::Given).chain(fragments).map(lesson).collect()
}

fn lesson<'a>(&(sample, sequence): &Encoded<'a>) -> Lesson<'a> {
    Lesson {
        sequence,
        tags: sample.tags.as_deref(),
        score: sample.score,
        auxiliary: None,
    }
}

/// The damaged samples, against the fragments and some given samples. A guard's score learns how
/// much damage there is, and its auxiliary output whether there is any.
fn guard_lessons<'a>(encoded: &[Encoded<'a>]) -> Vec<Lesson<'a>> {
    static UNTOUCHED: [[f32; TAGS]; MAX_TOKENS + 1] = [[0.0; TAGS]; MAX_TOKENS + 1];
    let of = |origin| encoded.iter().filter(move |pair| pair.0.origin == origin);
    let intact = |&(_, sequence): &Encoded<'a>| Lesson {
        sequence,
        tags: Some(&UNTOUCHED),
        score: 0.0,
        auxiliary: Some(0.0),
    };
    let damaged = |pair| Lesson {
        auxiliary: Some(1.0),
        ..lesson(pair)
    };
    let mut given: Vec<_> = of(Origin::Given)
        .filter(|(sample, _)| sample.score < REWRITTEN)
        .collect();
    if given.len() < MIN_ROWS / 2 {
        given = of(Origin::Given).collect();
    }
    let wanted = GIVEN_PER_DAMAGED * of(Origin::Damaged).count().max(MIN_ROWS);
    let spread = (0..wanted).map(|step| given[step * given.len() / wanted]);
    let intact = spread.chain(of(Origin::Fragment)).map(intact);
    intact.chain(of(Origin::Damaged).map(damaged)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::form::Sentence;

    #[test]
    fn the_networks_that_score_a_held_out_row_see_no_text_of_it() {
        for (rows, has_readers) in [(50, false), (1500, false), (12_000, false), (12_000, true)] {
            let recipe = Recipe::new(rows, has_readers);
            // Row n is in fold n.
            let folds: Vec<usize> = (0..recipe.folds).collect();
            for (kind, row) in [recipe.taggers, recipe.guards]
                .iter()
                .flat_map(|kind| (0..recipe.taggers.members).map(move |row| (kind, row)))
            {
                let may_see = |own_row, other_row| {
                    let sample = Sample {
                        sentence: Sentence::new(&[], &[]),
                        origin: Origin::Damaged,
                        row: own_row,
                        source_id: 0,
                        other_row,
                        post_edit: None,
                        tags: None,
                        score: 1.0,
                    };
                    recipe.may_see(kind, member_without(row, kind.members), &sample, &folds)
                };
                let next = (row + 1) % recipe.folds;
                assert_eq!(
                    [
                        may_see(row, None),
                        may_see(next, Some(row)),
                        may_see(next, None)
                    ],
                    [false, false, true]
                );
            }
        }
    }
}
