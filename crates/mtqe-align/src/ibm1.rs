//! IBM Model 1 (Brown et al. 1993).

use mtqe_core::{Cancelled, Progress, Stage};
use mtqe_store::Stored;
use serde::{Deserialize, Serialize};

use crate::bitext::{Bitext, WITHHELD};
use crate::hash::{hash_pair, hash_word};
use crate::private::{self, SentencePair};

const ROUNDS: usize = 5;

/// The probability of a target word given a source word, under IBM Model 1 with a null word.
/// Letter case is ignored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TranslationTable {
    /// The target words' hashes, which the rows refer to by index.
    targets: Vec<u64>,
    /// Ascending by word.
    rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Row {
    word: u64,
    frequency: u64,
    /// Most probable first.
    translations: Vec<(u32, f32)>,
}

impl TranslationTable {
    /// Smaller probabilities are not kept and read as 0.
    pub const MIN_PROBABILITY: f32 = 0.01;

    /// Runs five rounds of EM over `pairs` of source and target tokens, and reports each.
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

    /// Like [`train`](Self::train), on words that are hashed already.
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

    fn of_bitext(bitext: Bitext, progress: &dyn Progress) -> Result<Self, Cancelled> {
        let probabilities = estimate(&bitext, progress)?;
        let sources = bitext.source.words.iter().zip(&bitext.source.frequencies);
        let mut rows: Vec<Row> = sources
            .map(|(&word, &frequency)| Row {
                word,
                frequency,
                translations: Vec::new(),
            })
            .collect();
        for (&[source, target], probability) in bitext.pairs.iter().zip(probabilities) {
            if probability >= Self::MIN_PROBABILITY {
                rows[source as usize]
                    .translations
                    .push((target, probability));
            }
        }
        for row in &mut rows {
            row.translations.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        rows.sort_unstable_by_key(|row| row.word);
        Ok(Self {
            targets: bitext.target.words,
            rows,
        })
    }

    /// The probability that `source` translates as `target`.
    pub fn probability(&self, source: &str, target: &str) -> f32 {
        self.probability_hashed(hash_word(source), hash_word(target))
    }

    /// Like [`probability`](Self::probability), for hashed words.
    pub fn probability_hashed(&self, source: u64, target: u64) -> f32 {
        let mut translations = self.translations(source).iter();
        let found = translations.find(|(index, _)| self.targets[*index as usize] == target);
        found.map_or(0.0, |&(_, probability)| probability)
    }

    /// How many translations of `source` have a probability above `threshold`.
    pub fn translations_above(&self, source: &str, threshold: f32) -> usize {
        let translations = self.translations(hash_word(source));
        translations.partition_point(|&(_, probability)| probability > threshold)
    }

    /// How often `source` occurs in the training corpus.
    pub fn frequency(&self, source: &str) -> u64 {
        self.row(hash_word(source)).map_or(0, |row| row.frequency)
    }

    fn translations(&self, source: u64) -> &[(u32, f32)] {
        self.row(source).map_or(&[], |row| &row.translations)
    }

    fn row(&self, source: u64) -> Option<&Row> {
        let index = self.rows.binary_search_by_key(&source, |row| row.word);
        index.ok().map(|index| &self.rows[index])
    }
}

impl Stored for TranslationTable {
    const KIND: &'static str = "translation table";
    const VERSION: u32 = 1;

    fn validate(&self) -> Result<(), String> {
        let is_valid = |&(index, probability): &(u32, f32)| {
            (index as usize) < self.targets.len() && (0.0..=1.0).contains(&probability)
        };
        if !self
            .rows
            .iter()
            .flat_map(|row| &row.translations)
            .all(is_valid)
        {
            return Err("a translation's word or probability is out of range".into());
        }
        let is_ranked = |row: &Row| row.translations.is_sorted_by(|a, b| a.1 >= b.1);
        if !self.rows.is_sorted_by_key(|row| row.word) || !self.rows.iter().all(is_ranked) {
            return Err("the words or their translations are out of order".into());
        }
        Ok(())
    }
}

/// The probability of each of the corpus's word pairs (Brown et al., equations 13 and 17).
fn estimate(bitext: &Bitext, progress: &dyn Progress) -> Result<Vec<f32>, Cancelled> {
    // Any uniform start gives the same first round.
    let mut pairs = vec![Estimate::UNIFORM; bitext.pairs.len()];
    let mut nulls = vec![Estimate::UNIFORM; bitext.target.words.len()];
    for round in 1..=ROUNDS {
        for sentence in &bitext.sentences {
            let rows = sentence.cells.chunks(sentence.shape.width);
            for (cells, &word) in rows.zip(&sentence.target) {
                let null = &mut nulls[word as usize];
                let cells = cells.iter().filter(|&&pair| pair != WITHHELD);
                let linked: f64 = (cells.clone())
                    .map(|&pair| pairs[pair as usize].probability)
                    .sum();
                let share = 1.0 / (null.probability + linked);
                null.count += null.probability * share;
                for &pair in cells {
                    let pair = &mut pairs[pair as usize];
                    pair.count += pair.probability * share;
                }
            }
        }
        let mut totals = vec![0.0; bitext.source.words.len()];
        for (pair, &[source, _]) in pairs.iter().zip(&bitext.pairs) {
            totals[source as usize] += pair.count;
        }
        for (pair, &[source, _]) in pairs.iter_mut().zip(&bitext.pairs) {
            pair.normalize(totals[source as usize]);
        }
        let null_total = nulls.iter().map(|null| null.count).sum();
        nulls.iter_mut().for_each(|null| null.normalize(null_total));
        progress.step(Stage::Aligning, round, ROUNDS)?;
    }
    Ok(pairs.iter().map(|pair| pair.probability as f32).collect())
}

/// The last round's probability beside this round's count, so that both share a cache line.
#[derive(Clone, Copy)]
struct Estimate {
    probability: f64,
    count: f64,
}

impl Estimate {
    const UNIFORM: Self = Self {
        probability: 1.0,
        count: 0.0,
    };

    fn normalize(&mut self, total: f64) {
        self.probability = std::mem::take(&mut self.count) / total;
    }
}
