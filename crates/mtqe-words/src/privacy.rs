//! Which hashes a model may keep: those that enough different rows have.
//!
//! Rows are told apart by their sources, so a duplicate counts once, as does one source with
//! several translations.

use mtqe_core::RowsSeen;

use crate::options::Options;
use crate::table::{Table, value};

/// The different rows that a hash must be in.
#[derive(Clone, Copy)]
pub(crate) struct Privacy {
    least_rows: usize,
}

impl Privacy {
    pub(crate) fn new(options: &Options) -> Self {
        let least_rows = if options.keep_rare { 1 } else { RowsSeen::MIN };
        Self { least_rows }
    }

    pub(crate) fn keeps_all(self) -> bool {
        self.least_rows == 1
    }

    /// Whether a hash may be kept. `sources` number the source of each of its occurrences, in
    /// rising order.
    pub(crate) fn allows(self, sources: impl Iterator<Item = u32>) -> bool {
        let mut last = None;
        let mut different = sources.filter(|&source| last.replace(source) != Some(source));
        different.nth(self.least_rows - 1).is_some()
    }
}

/// Which hashes the memory of all rows may keep, and which the memory without each fold.
///
/// The second is what describes a training row, so the networks learn from a memory with the same
/// gaps as the one that they score with.
pub(crate) struct Allowed(Table);

/// The memories that may keep one hash: bit 0 for that of all rows, and bit n + 1 for that without
/// fold n.
#[derive(Clone, Copy)]
pub(crate) struct Memories(u16);

impl Allowed {
    /// `occurrences` are table entries of a hash and its source's number. `folds` has the fold of
    /// each source, which is less than `fold_count`.
    pub(crate) fn new(
        privacy: Privacy,
        occurrences: Vec<u64>,
        folds: &[usize],
        fold_count: usize,
    ) -> Self {
        Self(Table::reduce(occurrences, |group| {
            let sources = group.iter().copied().map(value);
            let outside =
                |fold| (sources.clone()).filter(move |&source| folds[source as usize] != fold);
            privacy.allows(sources.clone()).then(|| {
                let without = (0..fold_count).filter(|&fold| privacy.allows(outside(fold)));
                without.map(Some).chain([None]).map(bit).sum::<u16>().into()
            })
        }))
    }

    pub(crate) fn get_all(&self, keys: &[u64]) -> Vec<Memories> {
        let values = self.0.get_all(keys).into_iter();
        values.map(|value| Memories(value as u16)).collect()
    }
}

impl Memories {
    /// Whether the memory without the fold `left_out` may keep the hash.
    pub(crate) fn has(self, left_out: Option<usize>) -> bool {
        self.0 & bit(left_out) != 0
    }
}

fn bit(left_out: Option<usize>) -> u16 {
    left_out.map_or(1, |fold| 2 << fold)
}
