use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use mtqe_core::{Finding, Segment, Severity, Side};

use crate::context::Context;
use crate::rule::{Description, Example, Report, Rule, Setup, quote};

pub(crate) const DESCRIPTION: Description = Description {
    name: "consistency",
    finds: "A source that an earlier row of the job translates differently. This is a warning. \
        At least the last 20,000 different sources are remembered.",
    why: "Readers take two wordings for two things.",
    example: Example::new("Save", "Sichern", "Speichern"),
};

/// The sources in each of the two tables. Together they stay under 15 MB.
const MAX_SOURCES: usize = 20_000;

/// It spans rows, so [`Consistency`] runs it and no [`Checker`](crate::Checker) does.
pub(crate) fn prepare(_: &Setup) -> Option<impl Rule + use<>> {
    None::<fn(&Context, &mut Report)>
}

/// Finds equal sources that are translated differently, over the rows of one language pair, in
/// bounded memory.
#[derive(Clone, Debug, Default)]
pub struct Consistency {
    /// By the hash of the source. When it is full, it replaces `older`.
    recent: HashMap<u64, Translation>,
    older: HashMap<u64, Translation>,
}

#[derive(Clone, Debug)]
struct Translation {
    hash: u64,
    quoted: String,
}

impl Consistency {
    /// Takes the next row, and warns if its source first had another translation.
    pub fn check(&mut self, segment: Segment<&str>) -> Option<Finding> {
        let Segment { source, mt } = segment.map(|text| text.trim());
        if source.is_empty() || mt.is_empty() {
            return None;
        }
        if self.recent.len() >= MAX_SOURCES {
            self.older = std::mem::take(&mut self.recent);
        }
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let (key, hash) = (hasher.hash_one(source), hasher.hash_one(mt));
        let first = self.recent.entry(key).or_insert_with(|| {
            (self.older.remove(&key)).unwrap_or_else(|| Translation {
                hash,
                quoted: quote(mt),
            })
        });
        (first.hash != hash).then(|| Finding {
            check: DESCRIPTION.name,
            severity: Severity::Warning,
            message: format!("An earlier row translates this source as {}; use one wording, unless the context differs.", first.quoted),
            side: Side::Mt,
            start: 0,
            end: segment.mt.chars().count(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_in_use_outlives_the_others() {
        let mut rows = Consistency::default();
        let mut warns = |source: &str, mt| rows.check(Segment::new(source, mt)).is_some();
        assert!(!warns("Save", "Speichern"));
        for row in 0..3 * MAX_SOURCES {
            assert!(!warns(&row.to_string(), "a"));
            assert!(row % 1000 != 0 || warns("Save ", "Sichern"));
        }
        assert!(!warns("0", "b"));
        assert!(rows.recent.len() + rows.older.len() <= 2 * MAX_SOURCES);
    }
}
