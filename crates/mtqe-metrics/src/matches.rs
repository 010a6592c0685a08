//! Clipped n-gram matches by hashing, for references too long for bit sets.

use foldhash::{HashMap, HashMapExt};

use crate::intern::Id;

/// Sets `matched[i][n - 1]` if the n-gram that ends at hypothesis position `i` finds a reference
/// n-gram that no earlier one has taken.
pub(crate) fn mark_with_counts<const N: usize>(
    hypothesis: &[Id],
    reference: &[Id],
    matched: &mut [[bool; N]],
) {
    let mut free = HashMap::<&[Id], usize>::with_capacity(reference.len());
    for order in 0..N {
        free.clear();
        for ngram in reference.windows(order + 1) {
            *free.entry(ngram).or_default() += 1;
        }
        for (ngram, matched) in hypothesis
            .windows(order + 1)
            .zip(matched.iter_mut().skip(order))
        {
            if let Some(count @ 1..) = free.get_mut(ngram) {
                *count -= 1;
                matched[order] = true;
            }
        }
    }
}
