//! Finds what a translation says twice and its source does not.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use mtqe_core::Segment;

use super::Sentence;
use crate::words::{Word, span};

/// A shorter repetition, in bytes, may be emphasis or a list.
const LEAST_STUTTER_BYTES: usize = 30;
/// The translation's repetition is the source's if it is at most this many times as long. Some
/// scripts take three bytes for a letter.
const MOST_GROWTH: usize = 6;

/// The translation's sentences that have stood before, if the source has fewer such.
pub(super) fn sentences<'a>(sentences: Segment<&'a [Sentence<'a>]>) -> Vec<&'a Sentence<'a>> {
    let repeats = |side: &'a [Sentence<'a>]| {
        let mut seen = HashSet::default();
        side.iter()
            .filter(|sentence| !seen.insert(sentence.text))
            .collect::<Vec<_>>()
    };
    let repeated = repeats(sentences.mt);
    if repeated.len() > repeats(sentences.source).len() {
        repeated
    } else {
        Vec::new()
    }
}

/// The bytes of a long run of words that repeats the one just before it, whatever the punctuation.
pub(super) fn stutter(prose: Segment<&str>, words: &Segment<Vec<Word>>) -> Option<Range<usize>> {
    if prose.mt.len() < 2 * LEAST_STUTTER_BYTES {
        return None;
    }
    let found = longest_stutter(&words.mt);
    let is_new = || found.len() > MOST_GROWTH * longest_stutter(&words.source).len();
    (found.len() >= LEAST_STUTTER_BYTES && is_new()).then_some(found)
}

/// One pass, which takes the period from where the last two words stood before.
fn longest_stutter(words: &[Word]) -> Range<usize> {
    let mut last_seen = HashMap::with_capacity_and_hasher(words.len(), Default::default());
    let (mut longest, mut period, mut start) = (0..0, None, 0);
    for at in 1..words.len() {
        let earlier = last_seen.insert((words[at - 1].key, words[at].key), at);
        if period.is_none_or(|period: usize| words[at].key != words[at - period].key) {
            (period, start) = (earlier.map(|earlier| at - earlier), at - 1);
        }
        let run = &words[start..=at];
        if period.is_some_and(|period| run.len() >= period) && span(run).len() > longest.len() {
            longest = span(run);
        }
    }
    longest
}
