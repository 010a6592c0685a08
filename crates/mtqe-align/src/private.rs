//! Keeps the words and word pairs that few private rows have out of a model.

use foldhash::HashMap;
use mtqe_core::RowsSeen;

use crate::bitext::{Bitext, WITHHELD};
use crate::hash::hash_words;

/// The hash that all rare words share, so that their partners still have something to align with.
const RARE_WORD: u64 = 0;

/// A sentence pair that may be private.
#[derive(Clone, Copy, Debug)]
pub struct SentencePair<'a> {
    /// The source's tokens.
    pub source: &'a [String],
    /// The target's tokens.
    pub target: &'a [String],
    /// The number of its private row, which duplicated rows share. `None` for public text.
    pub row: Option<u32>,
}

pub(crate) fn bitext(pairs: &[SentencePair]) -> Bitext {
    let hashed = |pair: &SentencePair| (hash_words(pair.source), hash_words(pair.target), pair.row);
    hashed_bitext(pairs.iter().map(hashed))
}

pub(crate) fn hashed_bitext(
    pairs: impl Iterator<Item = (Vec<u64>, Vec<u64>, Option<u32>)>,
) -> Bitext {
    // A bitext has no sentence for the others, and `rows` must be parallel to its sentences.
    let pairs = pairs.filter(|(source, target, _)| !source.is_empty() && !target.is_empty());
    let (sources, targets, rows): (Vec<_>, Vec<_>, Vec<_>) = pairs.collect();
    let [sources, targets] = [sources, targets].map(|side| without_rare_words(side, &rows));
    let mut bitext = Bitext::new(sources.into_iter().zip(targets));
    withhold_rare_pairs(&mut bitext, &rows);
    renumber(&mut bitext);
    bitext
}

fn without_rare_words(mut sentences: Vec<Vec<u64>>, rows: &[Option<u32>]) -> Vec<Vec<u64>> {
    let mut seen = HashMap::<u64, RowsSeen>::default();
    for (words, row) in private(sentences.iter(), rows) {
        (words.iter()).for_each(|&word| seen.entry(word).or_default().add(row));
    }
    for (words, _) in private(sentences.iter_mut(), rows) {
        let rare = words.iter_mut().filter(|word| !seen[&**word].is_common());
        rare.for_each(|word| *word = RARE_WORD);
    }
    sentences
}

fn withhold_rare_pairs(bitext: &mut Bitext, rows: &[Option<u32>]) {
    let mut seen = vec![RowsSeen::default(); bitext.pairs.len()];
    for (sentence, row) in private(bitext.sentences.iter(), rows) {
        (sentence.cells.iter()).for_each(|&pair| seen[pair as usize].add(row));
    }
    for (sentence, _) in private(bitext.sentences.iter_mut(), rows) {
        let cells = sentence.cells.iter_mut();
        let rare = cells.filter(|pair| !seen[**pair as usize].is_common());
        rare.for_each(|pair| *pair = WITHHELD);
    }
}

/// Drops the pairs that no cell has, and numbers the words and the other pairs by their hashes. In
/// order of first occurrence, they would spell out the first sentences.
fn renumber(bitext: &mut Bitext) {
    let (sources, targets) = (bitext.source.sort(), bitext.target.sort());
    let mut is_used = vec![false; bitext.pairs.len()];
    let cells = bitext.sentences.iter().flat_map(|sentence| &sentence.cells);
    (cells.filter(|&&pair| pair != WITHHELD)).for_each(|&pair| is_used[pair as usize] = true);
    let mut kept: Vec<([u32; 2], usize)> = (bitext.pairs.iter().enumerate())
        .filter(|&(old, _)| is_used[old])
        .map(|(old, &[s, t])| ([sources[s as usize], targets[t as usize]], old))
        .collect();
    kept.sort_unstable();
    let mut pairs = vec![WITHHELD; bitext.pairs.len()];
    for (&(_, old), new) in kept.iter().zip(0..) {
        pairs[old] = new;
    }
    bitext.pairs = kept.into_iter().map(|(pair, _)| pair).collect();
    for sentence in &mut bitext.sentences {
        for (numbers, new) in [
            (&mut sentence.source, &sources),
            (&mut sentence.target, &targets),
            (&mut sentence.cells, &pairs),
        ] {
            let known = numbers.iter_mut().filter(|number| **number != WITHHELD);
            known.for_each(|number| *number = new[*number as usize]);
        }
    }
}

/// The private `items`, each with its row.
fn private<T>(
    items: impl Iterator<Item = T>,
    rows: &[Option<u32>],
) -> impl Iterator<Item = (T, u32)> {
    (items.zip(rows)).filter_map(|(item, &row)| Some((item, row?)))
}
