//! How many n-grams two sequences have, and how many they share.

use std::array;
use std::ops::Add;

use crate::intern::Id;
use crate::matches::mark_with_counts;

/// Beyond this length of the reference, hashing beats the bit sets, whose time is quadratic.
const LONGEST_FOR_BIT_SETS: usize = 1024;

/// The counts of one order of n-grams.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NgramCounts {
    /// The hypothesis's n-grams, or 0 if the reference is too short to have any.
    pub hypothesis: usize,
    /// The reference's n-grams.
    pub reference: usize,
    /// The n-grams that both have, each as often as the side with fewer has it.
    pub matches: usize,
}

impl Add for NgramCounts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            hypothesis: self.hypothesis + other.hypothesis,
            reference: self.reference + other.reference,
            matches: self.matches + other.matches,
        }
    }
}

/// The counts of the 1- to `N`-grams.
pub(super) fn count<const N: usize>(
    (hypothesis, reference): (Vec<Id>, Vec<Id>),
) -> [NgramCounts; N] {
    let mut matched = vec![[false; N]; hypothesis.len()];
    if reference.len() <= LONGEST_FOR_BIT_SETS {
        mark_by_blocks(&hypothesis, &reference, &mut matched);
    } else {
        mark_with_counts(&hypothesis, &reference, &mut matched);
    }
    array::from_fn(|order| NgramCounts {
        hypothesis: match reference.len() > order {
            true => hypothesis.len().saturating_sub(order),
            false => 0,
        },
        reference: reference.len().saturating_sub(order),
        matches: matched.iter().filter(|ends| ends[order]).count(),
    })
}

/// Takes the reference 64 positions at a time, with each set of positions in one machine word.
/// Equal n-grams are interchangeable, so taking the first free one gives the clipped count.
fn mark_by_blocks<const N: usize>(hypothesis: &[Id], reference: &[Id], matched: &mut [[bool; N]]) {
    let largest = hypothesis.iter().chain(reference).max();
    let mut positions = vec![0u64; largest.map_or(0, |&id| id as usize + 1)];
    let mut done = 0;
    while done < reference.len() {
        // A block repeats the end of the one before, for the n-grams that start there.
        let repeated = done.min(N - 1);
        let rest = &reference[done - repeated..];
        let block = &rest[..rest.len().min(u64::BITS as usize)];
        for (position, &id) in block.iter().enumerate() {
            positions[id as usize] |= 1 << position;
        }
        // By order: where the current n-gram ends in the block, and which ends are not taken.
        let mut ends = [0u64; N];
        let mut free = [u64::MAX << repeated; N];
        for (&id, matched) in hypothesis.iter().zip(&mut *matched) {
            let equal = positions[id as usize];
            ends = array::from_fn(|order| match order {
                0 => equal,
                _ => equal & (ends[order - 1] << 1),
            });
            for order in 0..N {
                let unmatched = u64::from(matched[order]).wrapping_sub(1);
                let found = ends[order] & free[order] & unmatched;
                free[order] ^= found & found.wrapping_neg();
                matched[order] |= found != 0;
            }
        }
        block.iter().for_each(|&id| positions[id as usize] = 0);
        done += block.len() - repeated;
    }
}
