//! Pairs sentences by their lengths and their anchors: what both sides spell alike.

use std::ops::Range;

use foldhash::HashMap;
use mtqe_core::Segment;
use mtqe_text::{is_quote, pair_sentences_by};

use super::Sentence;
use super::length::{Scale, deviation};
use crate::words::{Case, Key, Word};

/// How many source and translated sentences may go together, and the cost of that in nats. The
/// last two set how many faults are found for how many false alarms.
const SHAPES: [(usize, usize, f32); 8] = [
    (1, 1, 0.0),
    (2, 1, 3.5),
    (1, 2, 2.5),
    (2, 2, 7.0),
    (3, 1, 6.5),
    (1, 3, 5.5),
    (1, 0, 3.2),
    (0, 1, 3.6),
];
/// The degrees of freedom of the lengths' misfit, whose tails are heavier than a normal's.
const FREEDOM: f32 = 8.0;
/// What each anchor on both sides of a group takes off its cost.
const ANCHOR_GAIN: f32 = 1.0;
/// The letters by which a name or a cognate is known in both languages.
const ANCHOR_CHARS: usize = 4;

/// The likeliest grouping of the sentences. A group with an empty side is a fault.
pub(super) fn pair(
    sentences: Segment<&[Sentence]>,
    scales: &Segment<Scale>,
) -> Vec<Segment<Range<usize>>> {
    let anchors = anchors(sentences);
    let cost = |group: Segment<Range<usize>>| {
        if group.source.is_empty() || group.mt.is_empty() {
            return 0.0;
        }
        let length =
            |sentences: &[Sentence]| sentences.iter().map(|sentence| sentence.length).sum();
        let lengths = Segment::new(
            length(&sentences.source[group.source.clone()]),
            length(&sentences.mt[group.mt.clone()]),
        );
        // Minus the log density of Student's t, up to a constant.
        let misfit = (FREEDOM + 1.0) / 2.0 * (deviation(lengths, scales).powi(2) / FREEDOM).ln_1p();
        let union = |sets: &[u128]| sets.iter().fold(0, |union, set| union | set);
        let common = union(&anchors.source[group.source]) & union(&anchors.mt[group.mt]);
        misfit - ANCHOR_GAIN * common.count_ones() as f32
    };
    pair_sentences_by(sentences.map(|side| side.len()), &SHAPES, cost)
}

/// For each sentence, a bit for each anchor that it has. Beyond 128 anchors the bits are reused.
fn anchors(sentences: Segment<&[Sentence]>) -> Segment<Vec<u128>> {
    let keys = sentences.map(|side| side.iter().map(candidates).collect::<Vec<_>>());
    let mut bits: HashMap<Key, u128> = keys.source.iter().flatten().map(|&key| (key, 0)).collect();
    let mut next = 1u128;
    for key in keys.mt.iter().flatten() {
        if let Some(bit @ 0) = bits.get_mut(key) {
            *bit = next;
            next = next.rotate_left(1);
        }
    }
    let set = |keys: &Vec<Key>| {
        keys.iter()
            .filter_map(|key| bits.get(key))
            .fold(0, |set, bit| set | bit)
    };
    keys.map(|side| side.iter().map(set).collect())
}

/// A sentence's numbers, acronyms, starts of words and telling punctuation.
fn candidates(sentence: &Sentence) -> Vec<Key> {
    let of_word = |word: &Word| {
        if word.is_number() || word.case == Case::Upper {
            return Some(word.key);
        }
        let text = sentence
            .text
            .get(word.range.start.checked_sub(sentence.range.start)?..)?;
        let end = text
            .char_indices()
            .nth(ANCHOR_CHARS)
            .map_or(text.len(), |(at, _)| at);
        (word.chars >= ANCHOR_CHARS).then(|| Key::of(&text[..end]))
    };
    let of_mark = |mark: &str| match mark {
        "?" | "？" | "؟" => Some("?"),
        "!" | "！" => Some("!"),
        "(" | "（" => Some("("),
        "'" | "’" => None,
        _ => is_quote(mark).then_some("\""),
    };
    let marks = sentence
        .text
        .matches(|c: char| !c.is_ascii_alphanumeric() && c != ' ')
        .filter_map(of_mark);
    sentence
        .words
        .iter()
        .filter_map(of_word)
        .chain(marks.map(Key::of))
        .collect()
}
