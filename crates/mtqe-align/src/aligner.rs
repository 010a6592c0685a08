//! The word aligner.

use foldhash::HashMap;
use mtqe_core::{Cancelled, Progress};
use mtqe_store::Stored;
use serde::{Deserialize, Serialize, Serializer};

use crate::bitext::Bitext;
use crate::grid::{Grid, Shape, Word};
use crate::hash::{hash_pair, hash_words};
use crate::links::Link;
use crate::partner::Partner;
use crate::private::{self, SentencePair};
use crate::symmetrize::grow_diag_final_and;
use crate::train::{IDENTICAL_COUNT, estimate};

/// Word pairs with a smaller count are dropped, which is most of them.
const MIN_COUNT: f32 = 0.05;

/// Aligns the words of sentence pairs, seen in training or not. Letter case is ignored.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Tables")]
pub struct Aligner {
    tables: Tables,
    sources: HashMap<u64, Word>,
    targets: HashMap<u64, Word>,
    counts: HashMap<u64, f32>,
}

/// What is stored: the hash maps' content, in a repeatable order.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Tables {
    sources: Vec<(u64, Word)>,
    targets: Vec<(u64, Word)>,
    /// A source index, a target index and their count.
    counts: Vec<(u32, u32, f32)>,
}

/// Each word's best partner, in both directions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WordAlignment {
    /// For each target word, its best source word.
    pub for_target: Vec<Partner>,
    /// For each source word, its best target word.
    pub for_source: Vec<Partner>,
}

impl WordAlignment {
    /// Both directions joined by grow-diag-final-and, ascending.
    pub fn links(&self) -> Vec<Link> {
        grow_diag_final_and(&self.for_source, &self.for_target)
    }
}

impl Aligner {
    /// Learns from `pairs` of source and target tokens, and reports each round of EM.
    pub fn train(
        pairs: impl IntoIterator<
            Item = (
                impl IntoIterator<Item: AsRef<str>>,
                impl IntoIterator<Item: AsRef<str>>,
            ),
        >,
        progress: &dyn Progress,
    ) -> Result<Self, Cancelled> {
        Self::train_hashed(pairs.into_iter().map(hash_pair), progress)
    }

    /// Like [`train`](Self::train), on hashed words. Any hash serves if both sides use it.
    pub fn train_hashed(
        pairs: impl IntoIterator<Item = (impl AsRef<[u64]>, impl AsRef<[u64]>)>,
        progress: &dyn Progress,
    ) -> Result<Self, Cancelled> {
        Self::of_bitext(Bitext::new(pairs), progress)
    }

    /// Like [`train`](Self::train), but learns nothing of a word, or of a pair of words, from
    /// private rows unless three different ones have it.
    pub fn train_private(
        pairs: &[SentencePair],
        progress: &dyn Progress,
    ) -> Result<Self, Cancelled> {
        Self::of_bitext(private::bitext(pairs), progress)
    }

    /// Like [`train_private`](Self::train_private), on hashed words. Each pair comes with the
    /// number of its private row, if it has one.
    pub fn train_private_hashed(
        pairs: impl IntoIterator<Item = (Vec<u64>, Vec<u64>, Option<u32>)>,
        progress: &dyn Progress,
    ) -> Result<Self, Cancelled> {
        Self::of_bitext(private::hashed_bitext(pairs.into_iter()), progress)
    }

    fn of_bitext(bitext: Bitext, progress: &dyn Progress) -> Result<Self, Cancelled> {
        let estimates = estimate(&bitext, progress)?;
        let counts = bitext.pairs.iter().zip(estimates.counts);
        let kept = counts.filter(|&(_, count)| count >= MIN_COUNT);
        Ok(Self::from(Tables {
            counts: kept
                .map(|(&[source, target], count)| (source, target, count))
                .collect(),
            sources: bitext
                .source
                .words
                .into_iter()
                .zip(estimates.sources)
                .collect(),
            targets: bitext
                .target
                .words
                .into_iter()
                .zip(estimates.targets)
                .collect(),
        }))
    }

    /// Aligns a sentence pair.
    pub fn align(&self, source: &[impl AsRef<str>], target: &[impl AsRef<str>]) -> WordAlignment {
        self.align_hashed(&hash_words(source), &hash_words(target))
    }

    /// Like [`align`](Self::align), on words hashed as in training.
    pub fn align_hashed(&self, source: &[u64], target: &[u64]) -> WordAlignment {
        if source.is_empty() || target.is_empty() {
            return WordAlignment {
                for_target: vec![Partner::null(1.0); target.len()],
                for_source: vec![Partner::null(1.0); source.len()],
            };
        }
        let shape = Shape::new(source.len(), target.len());
        let (sources, targets) = (
            look_up(&self.sources, source),
            look_up(&self.targets, target),
        );
        let counts = target.iter().enumerate().flat_map(|(row, &t)| {
            source[shape.columns(row)]
                .iter()
                .map(move |&s| self.count(s, t))
        });
        let mut grid = Grid::default();
        grid.fill(
            shape,
            sources.iter().copied(),
            targets.iter().copied(),
            counts,
        );
        let mut for_source: Vec<_> = grid.sources.iter().map(|p| Partner::null(p.null)).collect();
        let mut for_target: Vec<_> = grid.targets.iter().map(|p| Partner::null(p.null)).collect();
        grid.for_each(shape, |_, cell| {
            for_source[cell.source].consider(cell.target, cell.for_source);
            for_target[cell.target].consider(cell.source, cell.for_target);
        });
        for (partner, &word) in for_source.iter_mut().zip(source) {
            let probability = |at: usize| targets[at].probability(self.count(word, target[at]));
            partner.probability = partner.position.map_or(0.0, probability);
        }
        for (partner, &word) in for_target.iter_mut().zip(target) {
            let probability = |at: usize| sources[at].probability(self.count(source[at], word));
            partner.probability = partner.position.map_or(0.0, probability);
        }
        WordAlignment {
            for_target,
            for_source,
        }
    }

    fn count(&self, source: u64, target: u64) -> f32 {
        let unseen = if source == target {
            IDENTICAL_COUNT
        } else {
            0.0
        };
        self.counts
            .get(&pair_key(source, target))
            .copied()
            .unwrap_or(unseen)
    }
}

fn look_up(known: &HashMap<u64, Word>, words: &[u64]) -> Vec<Word> {
    let word = |hash| known.get(hash).copied().unwrap_or_default();
    words.iter().map(word).collect()
}

/// The odd factor keeps small numbers apart, for callers whose "hashes" are word indices.
fn pair_key(source: u64, target: u64) -> u64 {
    source.wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ target
}

impl From<Tables> for Aligner {
    fn from(tables: Tables) -> Self {
        let keyed = |&(source, target, count): &(u32, u32, f32)| {
            let source = tables.sources.get(source as usize)?.0;
            let target = tables.targets.get(target as usize)?.0;
            Some((pair_key(source, target), count))
        };
        Self {
            sources: tables.sources.iter().copied().collect(),
            targets: tables.targets.iter().copied().collect(),
            counts: tables.counts.iter().filter_map(keyed).collect(),
            tables,
        }
    }
}

impl Serialize for Aligner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.tables.serialize(serializer)
    }
}

impl Stored for Aligner {
    const KIND: &'static str = "word aligner";
    const VERSION: u32 = 1;

    fn validate(&self) -> Result<(), String> {
        let Tables {
            sources,
            targets,
            counts,
        } = &self.tables;
        if counts
            .iter()
            .any(|&(s, t, _)| s as usize >= sources.len() || t as usize >= targets.len())
        {
            return Err("a word pair names a word that the model lacks".into());
        }
        let words = || sources.iter().chain(targets).map(|(_, word)| word);
        if !words().all(|word| (0.0..=1.0).contains(&word.given_null)) {
            return Err("a probability is out of range".into());
        }
        let totals = words().map(|word| word.total);
        let mut numbers = totals.chain(counts.iter().map(|pair| pair.2));
        if !numbers.all(|number| number.is_finite() && number >= 0.0) {
            return Err("a count is negative or not finite".into());
        }
        Ok(())
    }
}
