//! How often the n-grams of a source corpus occur, for baseline features 8 to 15.

use std::collections::{BTreeMap, HashMap};

use mtqe_core::RowsSeen;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::tally::mean;

/// Counts of a corpus's unigrams, bigrams and trigrams, and their frequency quartiles.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Frequencies {
    orders: [Order; 3],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Order {
    counts: BTreeMap<u64, u32>,
    /// The counts at which the first and the third quartile of the n-gram types end.
    quartile_ends: [u32; 2],
}

impl Frequencies {
    /// Counts the n-grams of tokenised sentences.
    pub fn new(sentences: &[&[String]]) -> Self {
        let hashes = |order| {
            sentences
                .iter()
                .flat_map(move |words| words.windows(order))
                .map(hash)
        };
        Self {
            orders: [1, 2, 3].map(|order| Order::new(hashes(order).collect())),
        }
    }

    /// Like [`new`](Self::new), but counts an n-gram only if three different rows have it. Each
    /// sentence comes with its row's number, which duplicated rows share.
    pub fn of_private(sentences: &[(u32, &[String])]) -> Self {
        let common = |order| {
            let in_rows = || {
                sentences.iter().flat_map(move |&(row, words)| {
                    words.windows(order).map(move |ngram| (hash(ngram), row))
                })
            };
            let mut seen = HashMap::<u64, RowsSeen>::new();
            in_rows().for_each(|(ngram, row)| seen.entry(ngram).or_default().add(row));
            let ngrams = in_rows().map(|(ngram, _)| ngram);
            Order::new(ngrams.filter(|ngram| seen[ngram].is_common()).collect())
        };
        Self {
            orders: [1, 2, 3].map(common),
        }
    }

    pub(crate) fn of_word(&self, word: &String) -> u32 {
        self.orders[0].count(std::slice::from_ref(word))
    }

    /// The share of the sentence's n-grams that the corpus has in its rarest quartile.
    pub(crate) fn rare_share(&self, sentence: &[String], order: usize) -> f64 {
        let table = &self.orders[order - 1];
        let rare = 1..=table.quartile_ends[0];
        mean((sentence.windows(order)).map(|ngram| rare.contains(&table.count(ngram))))
    }

    /// The share of the sentence's n-grams that the corpus has in its most frequent quartile.
    pub(crate) fn frequent_share(&self, sentence: &[String], order: usize) -> f64 {
        let table = &self.orders[order - 1];
        mean((sentence.windows(order)).map(|ngram| table.count(ngram) > table.quartile_ends[1]))
    }
}

impl Order {
    /// Takes the hash of each occurrence.
    fn new(mut hashes: Vec<u64>) -> Self {
        hashes.sort_unstable();
        let counts: BTreeMap<u64, u32> = (hashes.chunk_by(PartialEq::eq))
            .map(|run| (run[0], run.len() as u32))
            .collect();
        let mut sorted: Vec<u32> = counts.values().copied().collect();
        sorted.sort_unstable();
        let end = |quartile: usize| {
            sorted
                .get(sorted.len() * quartile / 4)
                .map_or(0, |&end| end)
        };
        Self {
            counts,
            quartile_ends: [end(1), end(3)],
        }
    }

    fn count(&self, ngram: &[String]) -> u32 {
        self.counts.get(&hash(ngram)).copied().unwrap_or(0)
    }
}

fn hash(ngram: &[String]) -> u64 {
    (ngram.iter()).fold(0, |seed, word| xxh3_64_with_seed(word.as_bytes(), seed))
}
