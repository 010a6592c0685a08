//! Clipped n-gram matches.

use super::MAX_ORDER;
use crate::intern::intern;
use crate::matches::mark_with_counts;

/// Sets `matched[i][n - 1]` if the n-gram that ends at hypothesis token `i` finds a reference
/// n-gram that no earlier one has taken. So an n-gram's first occurrences are the ones marked,
/// and marking against several references clips at the largest count.
pub(super) fn mark_matches(
    hypothesis: &[impl AsRef<str>],
    reference: &[impl AsRef<str>],
    matched: &mut [[bool; MAX_ORDER]],
) {
    if reference.len() <= u64::BITS as usize {
        mark_with_bit_sets(hypothesis, reference, matched);
    } else {
        let (hypothesis, reference) = intern(
            hypothesis.iter().map(AsRef::as_ref),
            reference.iter().map(AsRef::as_ref),
        );
        mark_with_counts(&hypothesis, &reference, matched);
    }
}

/// Holds each set of reference positions in one machine word, and hashes no n-gram.
fn mark_with_bit_sets(
    hypothesis: &[impl AsRef<str>],
    reference: &[impl AsRef<str>],
    matched: &mut [[bool; MAX_ORDER]],
) {
    let mut buckets = [0u64; BUCKETS];
    for (position, token) in reference.iter().enumerate() {
        buckets[bucket(token.as_ref())] |= 1 << position;
    }
    // By order: where the current n-gram ends in the reference, and which ends are taken.
    let mut ends = [0u64; MAX_ORDER];
    let mut taken = [0u64; MAX_ORDER];
    for (token, matched) in hypothesis.iter().map(AsRef::as_ref).zip(matched) {
        let (mut candidates, mut equal) = (buckets[bucket(token)], 0);
        while candidates != 0 {
            let position = candidates.trailing_zeros();
            equal |= u64::from(reference[position as usize].as_ref() == token) << position;
            candidates &= candidates - 1;
        }
        ends = std::array::from_fn(|order| match order {
            0 => equal,
            _ => equal & (ends[order - 1] << 1),
        });
        for order in 0..MAX_ORDER {
            let free = ends[order] & !taken[order];
            taken[order] |= free & free.wrapping_neg();
            matched[order] |= free != 0;
        }
    }
}

const BUCKETS: usize = 128;

/// A hash that reads two bytes. A collision only costs a comparison.
fn bucket(token: &str) -> usize {
    let byte = |byte: Option<&u8>| usize::from(byte.copied().unwrap_or(0));
    let bytes = token.as_bytes();
    (byte(bytes.first()) * 31 + byte(bytes.last()) * 7 + bytes.len() * 13) % BUCKETS
}
