//! Keeps what few private rows have out of the counts.

use std::ops::Range;

use mtqe_core::RowsSeen;

use crate::vocabulary::{MARKERS, UNKNOWN};

/// The row that each position of the text is private to. It ends with the last private sentence.
#[derive(Clone, Debug, Default)]
pub(super) struct Rows(Vec<Option<u32>>);

impl Rows {
    /// Marks the newest sentence.
    pub(super) fn assign(&mut self, positions: Range<usize>, row: u32) {
        self.0.resize(positions.start, None);
        self.0.resize(positions.end, Some(row));
    }

    /// Given all the places of one n-gram, tells which of them count.
    pub(super) fn counted(&self, places: impl Iterator<Item = u32>) -> impl Fn(u32) -> bool {
        let mut seen = RowsSeen::default();
        if !self.0.is_empty() {
            (places.filter_map(|place| self.at(place as usize))).for_each(|row| seen.add(row));
        }
        move |place| seen.is_common() || self.at(place as usize).is_none()
    }

    /// Replaces each private use of a rare word in `text` with `<unk>`, and returns the words left.
    ///
    /// They are numbered anew, alphabetically: in order of first use, they would spell out the
    /// first sentences.
    pub(super) fn without_rare_words(&self, words: Vec<String>, text: &mut [u32]) -> Vec<String> {
        if self.0.is_empty() {
            return words;
        }
        let mut seen = vec![RowsSeen::default(); words.len()];
        for (&word, row) in text.iter().zip(&self.0) {
            row.iter().for_each(|&row| seen[word as usize].add(row));
        }
        let mut is_used = vec![false; words.len()];
        for (position, word) in text.iter_mut().enumerate() {
            let index = *word as usize;
            if index < MARKERS.len() || seen[index].is_common() || self.at(position).is_none() {
                is_used[index] = true;
            } else {
                *word = UNKNOWN;
            }
        }
        let mut kept: Vec<usize> = (0..words.len())
            .filter(|&index| index < MARKERS.len() || is_used[index])
            .collect();
        kept[MARKERS.len()..].sort_unstable_by_key(|&index| &words[index]);
        let mut numbers = vec![UNKNOWN; words.len()];
        for (&index, number) in kept.iter().zip(0..) {
            numbers[index] = number;
        }
        for word in text {
            *word = numbers[*word as usize];
        }
        kept.into_iter().map(|index| words[index].clone()).collect()
    }

    fn at(&self, position: usize) -> Option<u32> {
        self.0.get(position).copied().flatten()
    }
}
