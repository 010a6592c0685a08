//! The exact edit distance of segments of any length, and a cheapest path, in linear memory.

use super::bits::last_row;
use crate::intern::Id;

/// The plain word edit distance.
pub(super) fn distance(hypothesis: &[Id], reference: &[Id]) -> u32 {
    last_row(hypothesis, reference, &mut scratch(reference))[reference.len()]
}

/// For each row of the table, a column at which one cheapest path is in it.
pub(super) fn cheapest_path(hypothesis: &[Id], reference: &[Id]) -> Vec<usize> {
    let mut columns = vec![0; hypothesis.len() + 1];
    columns[hypothesis.len()] = reference.len();
    bisect(hypothesis, reference, &mut columns, &mut scratch(reference));
    columns
}

/// Fills `columns` between its ends (Hirschberg 1975). A cheapest path crosses the middle row where
/// the cost from the start plus the cost to the end is least.
fn bisect(hypothesis: &[Id], reference: &[Id], columns: &mut [usize], scratch: &mut [u64]) {
    if hypothesis.len() < 2 {
        return;
    }
    let (upper, lower) = hypothesis.split_at(hypothesis.len() / 2);
    let reversed = |tokens: &[Id]| Vec::from_iter(tokens.iter().rev().copied());
    let from_start = last_row(upper, reference, scratch);
    let to_end = last_row(&reversed(lower), &reversed(reference), scratch);
    let crossing = (0..=reference.len())
        .min_by_key(|&column| from_start[column] + to_end[reference.len() - column])
        .unwrap_or(0);
    columns[upper.len()] = columns[0] + crossing;
    let (left, right) = reference.split_at(crossing);
    bisect(upper, left, &mut columns[..=upper.len()], scratch);
    bisect(lower, right, &mut columns[upper.len()..], scratch);
}

fn scratch(reference: &[Id]) -> Vec<u64> {
    vec![0; reference.len() + 1]
}
