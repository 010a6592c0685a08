//! A read-only map from hashes to 24-bit values.

use serde::{Deserialize, Serialize};

/// An entry is the top 40 bits of its key, then its value. Among three million keys, about one
/// look-up in 400,000 finds another key's entry.
const VALUE_BITS: u32 = 24;
const VALUE_MASK: u64 = (1 << VALUE_BITS) - 1;

/// Sorted entries, and where each run of equal first bits starts. A file holds the differences
/// between the entries.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Vec<u64>", into = "Vec<u64>")]
pub(crate) struct Table {
    entries: Vec<u64>,
    starts: Vec<usize>,
    shift: u32,
}

/// A key and a value in one number, which sorts by key.
pub(crate) fn entry(key: u64, value: u32) -> u64 {
    key & !VALUE_MASK | u64::from(value) & VALUE_MASK
}

pub(crate) fn value(entry: u64) -> u32 {
    (entry & VALUE_MASK) as u32
}

fn has_same_key(a: u64, b: u64) -> bool {
    (a ^ b) <= VALUE_MASK
}

impl Table {
    /// Turns each group of `entries` with one key into the value that `reduce` gives it, if any.
    pub(crate) fn reduce(
        mut entries: Vec<u64>,
        mut reduce: impl FnMut(&[u64]) -> Option<u32>,
    ) -> Self {
        entries.sort_unstable();
        let groups = entries.chunk_by(|&a, &b| has_same_key(a, b));
        Self::index(
            groups
                .filter_map(|group| Some(entry(group[0], reduce(group)?)))
                .collect(),
        )
    }

    fn index(entries: Vec<u64>) -> Self {
        let bits = (entries.len() / 4).max(2).ilog2();
        let shift = u64::BITS - bits;
        let mut starts = vec![0; (1 << bits) + 1];
        for entry in &entries {
            starts[(entry >> shift) as usize + 1] += 1;
        }
        for bucket in 1..starts.len() {
            starts[bucket] += starts[bucket - 1];
        }
        Self {
            entries,
            starts,
            shift,
        }
    }

    /// The value of each key, or 0.
    pub(crate) fn get_all(&self, keys: &[u64]) -> Vec<u32> {
        // In passes with no branch on what is read, so that the cache misses overlap.
        let bucket = |key: &u64| {
            let bucket = (key >> self.shift) as usize;
            &self.entries[self.starts[bucket]..self.starts[bucket + 1]]
        };
        let buckets: Vec<&[u64]> = keys.iter().map(bucket).collect();
        std::hint::black_box(buckets.iter().filter_map(|bucket| bucket.first()).max());
        let find = |(bucket, &key): (&&[u64], &u64)| {
            let found = bucket.iter().find(|&&entry| has_same_key(entry, key));
            found.map_or(0, |&entry| value(entry))
        };
        buckets.iter().zip(keys).map(find).collect()
    }

    /// In the order of their keys.
    pub(crate) fn values(&self) -> impl ExactSizeIterator<Item = u32> {
        self.entries.iter().copied().map(value)
    }
}

impl TryFrom<Vec<u64>> for Table {
    type Error = &'static str;

    fn try_from(mut entries: Vec<u64>) -> Result<Self, Self::Error> {
        for at in 1..entries.len() {
            entries[at] = entries[at]
                .checked_add(entries[at - 1])
                .filter(|&next| !has_same_key(next, entries[at - 1]))
                .ok_or("a table is out of order")?;
        }
        Ok(Self::index(entries))
    }
}

impl From<Table> for Vec<u64> {
    fn from(Table { mut entries, .. }: Table) -> Self {
        for at in (1..entries.len()).rev() {
            entries[at] -= entries[at - 1];
        }
        entries
    }
}
