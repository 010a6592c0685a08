//! tercom's greedy search for shifts, with sacrebleu's limits.

use std::cmp::Reverse;
use std::ops::Range;

use super::alignment::{Edit, EditAlignment, TokenEdit};
use super::beam::{BeamTable, holds_all_paths};
use super::bits::BitTable;
use super::guide;
use super::table::{Path, Table};
use crate::intern::Id;

const MAX_PHRASE_LENGTH: usize = 10;
const MAX_SHIFT_DISTANCE: usize = 50;
/// The round in which a segment's trials reach this number is abandoned, and the search ends.
const MAX_TRIALS: usize = 1000;

pub(super) fn align(hypothesis: Vec<Id>, reference: &[Id], shifts: bool) -> EditAlignment {
    if let Some(mut table) = BitTable::new(reference) {
        let distance = table.fill(&hypothesis);
        if holds_all_paths(hypothesis.len(), reference.len(), distance) {
            return Search::new(table, distance, hypothesis, reference).run(shifts);
        }
    }
    let search = |mut table: BeamTable| {
        let distance = table.fill(&hypothesis);
        let edits = Search::new(table, distance, hypothesis.clone(), reference).run(shifts);
        (edits, distance)
    };
    let (edits, in_beam) = search(BeamTable::around_diagonal(hypothesis.len(), reference));
    if holds_all_paths(hypothesis.len(), reference.len(), in_beam)
        || edits.stats().edits <= guide::distance(&hypothesis, reference) as usize
    {
        return edits;
    }
    // The cheapest path leaves the diagonal's beam, as when a sentence is added to one side.
    let path = guide::cheapest_path(&hypothesis, reference);
    search(BeamTable::around_path(&path, reference)).0
}

struct Search<'a, T> {
    /// Filled for `hypothesis`, which is at `distance` from `reference`.
    table: T,
    distance: u32,
    hypothesis: Vec<Id>,
    reference: &'a [Id],
    path: Path,
    trials: usize,
}

/// Moves a phrase to before `target`. The fields are in tercom's order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Shift {
    length: Reverse<usize>,
    start: usize,
    target: usize,
}

impl<'a, T: Table> Search<'a, T> {
    fn new(table: T, distance: u32, hypothesis: Vec<Id>, reference: &'a [Id]) -> Self {
        let mut path = Path::new(hypothesis.len(), reference.len());
        path.trace(&table, &hypothesis, reference);
        Self {
            table,
            distance,
            hypothesis,
            reference,
            path,
            trials: 0,
        }
    }

    fn run(mut self, may_shift: bool) -> EditAlignment {
        let deleted = TokenEdit {
            edit: Edit::Deleted,
            shifted: false,
            reference: None,
        };
        let mut tokens = vec![deleted; self.hypothesis.len()];
        let mut origins: Vec<usize> = (0..tokens.len()).collect();
        let mut shifts = 0;
        // One edit changes which tokens there are, so no shift can save it.
        while may_shift
            && self.distance > 1
            && let Some(shift) = self.best_shift()
        {
            for &origin in &origins[shift.start..][..shift.length.0] {
                tokens[origin].shifted = true;
            }
            shift.apply(&mut origins);
            shift.apply(&mut self.hypothesis);
            shifts += 1;
            self.distance = self.table.fill(&self.hypothesis);
            self.path
                .trace(&self.table, &self.hypothesis, self.reference);
        }
        let mut is_paired = vec![false; self.reference.len()];
        for (origin, partner) in origins.into_iter().zip(self.path.partners) {
            let Some(position) = partner else { continue };
            let is_kept = self.path.reference_kept[position];
            tokens[origin].edit = if is_kept {
                Edit::Kept
            } else {
                Edit::Substituted
            };
            tokens[origin].reference = partner;
            is_paired[position] = true;
        }
        let inserted = (0..is_paired.len()).filter(|&position| !is_paired[position]);
        EditAlignment {
            tokens,
            inserted: inserted.collect(),
            shifts,
        }
    }

    /// The shift that lowers the distance most, if any does.
    fn best_shift(&mut self) -> Option<Shift> {
        let candidates = self.candidates()?;
        let mut shifted = self.hypothesis.clone();
        let scored = candidates.into_iter().map(|shift| {
            let changed = shift.apply(&mut shifted);
            let distance = self.table.distance_with(&shifted, changed.clone());
            shifted[changed.clone()].copy_from_slice(&self.hypothesis[changed]);
            (distance, shift)
        });
        let (distance, shift) = scored.min()?;
        (distance < self.distance).then_some(shift)
    }

    /// Moves of a phrase with an error to a place with an error where the reference has that
    /// phrase. `None` once there have been too many.
    fn candidates(&mut self) -> Option<Vec<Shift>> {
        let (hypothesis, reference, path) = (&self.hypothesis, self.reference, &self.path);
        let mut shifts = Vec::new();
        for (start, &token) in hypothesis.iter().enumerate() {
            let reach = start.saturating_sub(MAX_SHIFT_DISTANCE)
                ..reference.len().min(start + MAX_SHIFT_DISTANCE + 1);
            for place in reach.filter(|&place| reference[place] == token) {
                let (mut is_right, mut is_served) = (true, true);
                let pairs = hypothesis[start..].iter().zip(&reference[place..]);
                let longest = pairs
                    .take(MAX_PHRASE_LENGTH)
                    .take_while(|(h, r)| h == r)
                    .count();
                for length in 1..=longest {
                    is_right &= path.hypothesis_kept[start + length - 1];
                    is_served &= path.reference_kept[place + length - 1];
                    let is_there = (start + 1..=start + length).contains(&path.slots[place]);
                    if is_right || is_served || is_there {
                        continue;
                    }
                    let before = place.checked_sub(1).map_or(0, |before| path.slots[before]);
                    let mut previous = None;
                    for &target in [before].iter().chain(&path.slots[place..place + length]) {
                        if previous.replace(target) != Some(target) {
                            shifts.push(Shift {
                                length: Reverse(length),
                                start,
                                target,
                            });
                        }
                    }
                }
            }
            if self.trials + shifts.len() >= MAX_TRIALS {
                return None;
            }
        }
        self.trials += shifts.len();
        Some(shifts)
    }
}

impl Shift {
    /// Moves the phrase within `items`, and returns the range that changed.
    fn apply<I>(self, items: &mut [I]) -> Range<usize> {
        let Self {
            length: Reverse(length),
            start,
            target,
        } = self;
        if target < start {
            items[target..start + length].rotate_right(length);
            return target..start + length;
        }
        // A target inside the phrase, or at its end, is where the phrase will start.
        let is_inside = target <= start + length;
        let end = items
            .len()
            .min(if is_inside { target + length } else { target });
        items[start..end].rotate_left(length);
        start..end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Blocks that only one side has push the cheapest path up to the beam's edge, and past it.
    #[test]
    fn the_result_is_the_beams_unless_that_is_above_the_edit_distance() {
        let mut beam_mattered = false;
        for (before, after, shared) in (20..30).flat_map(|before| {
            (0..30).flat_map(move |after| [3, 34].map(|shared| (before, after, shared)))
        }) {
            let reference: Vec<Id> = (1..=before + shared).collect();
            let mut hypothesis = reference[before as usize..].to_vec();
            hypothesis.swap(0, 2);
            hypothesis.extend((0..after).map(|_| 0));
            let mut beam = BeamTable::around_diagonal(hypothesis.len(), &reference);
            let distance = beam.fill(&hypothesis);
            let exact = BitTable::new(&reference).unwrap().fill(&hypothesis) as usize;
            let expected = Search::new(beam, distance, hypothesis.clone(), &reference).run(true);
            let found = align(hypothesis, &reference, true);
            assert!(found.stats().edits <= exact);
            beam_mattered |= expected.stats().edits > exact;
            assert!(found == expected || expected.stats().edits > exact);
        }
        assert!(beam_mattered);
    }
}
