//! Cuts a long segment into pairs of sentences, which is what models learn from.

use std::ops::Range;

use mtqe_core::Segment;

use crate::{pair_sentences, split_sentences};

/// The most tokens on either side of one of the [`windows`].
pub const MAX_TOKENS: usize = 100;
/// A segment with more sentences than this is a list of fragments. A reader's cost for each piece
/// would then outweigh that of the words.
const MANY_SENTENCES: usize = 500;
/// The tokens of an ordinary sentence, up to which such fragments are joined.
const JOINED_TOKENS: usize = 24;

/// Tokens of a source and of its translation. One side is empty if a sentence was left out or added.
pub type Place = Segment<Range<usize>>;

/// At least one pair of sentences, in order, with every token in exactly one. `ratio` is the usual
/// length of a translation over that of its source.
pub fn pair_up(source: &[&str], mt: &[&str], ratio: f32) -> Vec<Place> {
    let whole = Segment::new(0..source.len(), 0..mt.len());
    let is_short = longest(&whole) <= MAX_TOKENS;
    let source = Sentences::new(source, ratio);
    if is_short && source.lengths.len() < 2 {
        return vec![whole];
    }
    let mt = Sentences::new(mt, 1.0);
    if is_short && mt.lengths.len() < 2 {
        return vec![whole];
    }
    let groups = pair_sentences(&source.lengths, &mt.lengths).into_iter();
    let mut pairs: Vec<_> = groups
        .map(|group| Segment::new(source.tokens(group.source), mt.tokens(group.mt)))
        .collect();
    if pairs.len() > MANY_SENTENCES {
        pairs.dedup_by(|next, kept| {
            let joined = Segment::new(
                kept.source.start..next.source.end,
                kept.mt.start..next.mt.end,
            );
            let fits = longest(&joined) <= JOINED_TOKENS;
            if fits {
                *kept = joined;
            }
            fits
        });
    }
    pairs
}

/// A pair of sentences itself, or its equal windows if it has more than [`MAX_TOKENS`].
pub fn windows(pair: &Place) -> impl Iterator<Item = Place> {
    equal_parts(pair, longest(pair).div_ceil(MAX_TOKENS).max(1))
}

/// Both sides of `pair` in `count` parts of equal length.
pub fn equal_parts(pair: &Place, count: usize) -> impl Iterator<Item = Place> {
    (0..count).map(move |window| {
        pair.map(|side| {
            let at = |window| side.start + side.len() * window / count;
            at(window)..at(window + 1)
        })
    })
}

/// The characters of `tokens`, each with one more for its space.
pub fn characters(tokens: &[&str]) -> f32 {
    tokens
        .iter()
        .map(|token| token.chars().count() + 1)
        .sum::<usize>() as f32
}

fn longest(place: &Place) -> usize {
    place.source.len().max(place.mt.len())
}

struct Sentences {
    /// The tokens before each sentence, and before the end.
    starts: Vec<usize>,
    lengths: Vec<f32>,
}

impl Sentences {
    fn new(tokens: &[&str], scale: f32) -> Self {
        let sentences = split_sentences(tokens);
        let starts = sentences.iter().map(|sentence| sentence.start);
        let length = |sentence: &Range<usize>| scale * characters(&tokens[sentence.clone()]);
        Self {
            starts: starts.chain([tokens.len()]).collect(),
            lengths: sentences.iter().map(length).collect(),
        }
    }

    fn tokens(&self, sentences: Range<usize>) -> Range<usize> {
        self.starts[sentences.start]..self.starts[sentences.end]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each side is sentences of so many words, and each piece is its tokens on both sides.
    fn check(source: &[usize], mt: &[usize], expected: &[(usize, usize)]) {
        let text = |lengths: &[usize]| -> Vec<&str> {
            lengths
                .iter()
                .flat_map(|&len| [vec!["word"; len - 1], vec!["."]].concat())
                .collect()
        };
        let pairs = pair_up(&text(source), &text(mt), 1.0);
        let sizes: Vec<_> = pairs
            .iter()
            .flat_map(windows)
            .map(|piece| (piece.source.len(), piece.mt.len()))
            .collect();
        assert_eq!(sizes, expected);
    }

    #[test]
    fn sentences_pair_up_by_length() {
        check(&[], &[], &[(0, 0)]);
        check(&[9], &[4, 5], &[(9, 9)]);
        check(&[9, 20], &[10, 19], &[(9, 10), (20, 19)]);
        check(&[30, 8], &[14, 15, 8], &[(30, 29), (8, 8)]);
        check(&[10, 40, 20], &[10, 20], &[(10, 10), (40, 0), (20, 20)]);
        check(&[], &[60, 60], &[(0, 60), (0, 60)]);
    }

    #[test]
    fn a_long_run_of_fragments_is_joined_into_ordinary_sentences() {
        check(&[2; 500], &[2; 500], &[(2, 2); 500]);
        check(&[2; 600], &[2; 600], &[(24, 24); 50]);
    }

    #[test]
    fn an_endless_sentence_is_cut_into_windows() {
        check(&[240], &[210], &[(80, 70), (80, 70), (80, 70)]);
    }
}
