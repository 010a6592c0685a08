//! The characters and the words of a hypothesis and a reference, as small numbers.

use foldhash::HashMap;

use crate::intern::{Id, intern};
use crate::space::{is_space, split_at_spaces};

pub(super) fn characters(hypothesis: &str, reference: &str) -> (Vec<Id>, Vec<Id>) {
    // Latin-1 stands for itself, so that most European text needs no hashing.
    const DIRECT: Id = 256;
    let mut others = HashMap::<char, Id>::default();
    let mut number = |text: &str| {
        let mut ids = Vec::with_capacity(text.len());
        ids.extend(text.chars().filter(|&c| !is_space(c)).map(|c| {
            if Id::from(c) < DIRECT {
                return Id::from(c);
            }
            let next = DIRECT + others.len() as Id;
            *others.entry(c).or_insert(next)
        }));
        ids
    };
    (number(hypothesis), number(reference))
}

pub(super) fn words(hypothesis: &str, reference: &str) -> (Vec<Id>, Vec<Id>) {
    intern(split(hypothesis).into_iter(), split(reference).into_iter())
}

/// As chrF++.py does, cuts one ASCII mark off a word: the last character, or else the first.
fn split(text: &str) -> Vec<&str> {
    let mut words = Vec::with_capacity(text.len() / 4);
    for word in split_at_spaces(text) {
        let cut = match word.as_bytes() {
            [_, .., last] if last.is_ascii_punctuation() => word.len() - 1,
            [first, _, ..] if first.is_ascii_punctuation() => 1,
            _ => {
                words.push(word);
                continue;
            }
        };
        words.extend([&word[..cut], &word[cut..]]);
    }
    words
}
