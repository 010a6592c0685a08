//! Counting n-grams by sorting their occurrences, one more word at a time.

use super::private::Rows;
use crate::vocabulary::{END, START, UNKNOWN};

/// Stands for the n-gram at a place where it does not count.
const WITHHELD: u32 = u32::MAX;

/// One distinct n-gram. Those of an order are sorted by context, then word.
#[derive(Clone, Copy)]
pub(super) struct Counted {
    /// The indices, in the order below, of all but the last word and of all but the first.
    pub(super) context: u32,
    pub(super) suffix: u32,
    pub(super) word: u32,
    pub(super) count: u32,
    /// How often it is the context of a rare private n-gram, which is not listed.
    pub(super) withheld: u32,
}

/// The n-grams of each order up to `order`. Every word is listed, even if it never occurs.
pub(super) fn adjusted_counts(
    text: Vec<u32>,
    rows: &Rows,
    words: usize,
    order: usize,
) -> Vec<Vec<Counted>> {
    let unigram = |word| Counted {
        context: 0,
        suffix: 0,
        word,
        count: 0,
        withheld: 0,
    };
    let mut unigrams: Vec<_> = (0..words as u32).map(unigram).collect();
    for &word in text.iter().filter(|&&word| word != UNKNOWN) {
        unigrams[word as usize].count += 1;
    }
    let mut occurrences = Occurrences::of_unigrams(&text, &unigrams);
    let mut orders = vec![unigrams];
    for length in 1..order {
        let longer = occurrences.extend(&text, rows, &mut orders[length - 1], length);
        if longer.is_empty() {
            break;
        }
        adjust(&mut orders[length - 1], &longer);
        orders.push(longer);
    }
    // A sentence's start is given, never predicted.
    orders[0][START as usize].count = 0;
    orders
}

/// Below the highest order, an n-gram counts the distinct words seen before it. An occurrence with
/// none, at a sentence's start or after a withheld word, counts as one more.
fn adjust(shorter: &mut [Counted], longer: &[Counted]) {
    for ngram in longer {
        shorter[ngram.suffix as usize].count -= ngram.count - 1;
    }
}

/// Where the n-grams of the current order occur.
struct Occurrences {
    /// Their first positions, grouped by n-gram, in the order of the n-grams.
    starts: Vec<u32>,
    /// For each position, the n-gram that starts there.
    ngram_at: Vec<u32>,
}

impl Occurrences {
    fn of_unigrams(text: &[u32], unigrams: &[Counted]) -> Self {
        let running = unigrams.iter().scan(0, |total, unigram| {
            *total += unigram.count;
            Some(*total - unigram.count)
        });
        let mut next: Vec<u32> = running.collect();
        let mut starts = vec![0; unigrams.iter().map(|unigram| unigram.count as usize).sum()];
        for (&word, position) in text.iter().zip(0..).filter(|(word, _)| **word != UNKNOWN) {
            starts[next[word as usize] as usize] = position;
            next[word as usize] += 1;
        }
        let ngram = |&word: &u32| if word == UNKNOWN { WITHHELD } else { word };
        Self {
            starts,
            ngram_at: text.iter().map(ngram).collect(),
        }
    }

    /// Moves on from `ngrams`, which have `length` words and raw counts, to the next order.
    fn extend(
        &mut self,
        text: &[u32],
        rows: &Rows,
        ngrams: &mut [Counted],
        length: usize,
    ) -> Vec<Counted> {
        // An n-gram's continuations differ in their suffixes, and sort as those do. Gathering them
        // all first lets the random reads overlap.
        let suffix_of = |start: u32| self.ngram_at.get(start as usize + 1).copied().unwrap_or(0);
        let mut continuations: Vec<(u32, u32)> = self
            .starts
            .iter()
            .map(|&start| (suffix_of(start), start))
            .collect();
        self.starts.clear();
        let mut longer = Vec::with_capacity(continuations.len());
        let mut rest = continuations.as_mut_slice();
        for (ngram, context) in ngrams.iter_mut().zip(0..) {
            let group;
            (group, rest) = rest.split_at_mut(ngram.count as usize);
            if ngram.word == END {
                continue;
            }
            group.sort_unstable_by_key(|&(suffix, _)| suffix);
            for equal in group.chunk_by(|left, right| left.0 == right.0) {
                let (suffix, first) = equal[0];
                let is_counted = rows.counted(equal.iter().map(|&(_, start)| start));
                let mut count = 0;
                for &(_, start) in equal {
                    if suffix != WITHHELD && is_counted(start) {
                        self.ngram_at[start as usize] = longer.len() as u32;
                        self.starts.push(start);
                        count += 1;
                    } else {
                        self.ngram_at[start as usize] = WITHHELD;
                        ngram.withheld += 1;
                    }
                }
                if count > 0 {
                    longer.push(Counted {
                        context,
                        suffix,
                        word: text[first as usize + length],
                        count,
                        withheld: 0,
                    });
                }
            }
        }
        longer.shrink_to_fit();
        longer
    }
}
