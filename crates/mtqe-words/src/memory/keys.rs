//! The contexts of a word that the memory counts and weighs.

use std::ops::Range;

use super::edition::Edition;
use crate::form::{Form, Shape, mix};

/// All keys of a position.
pub(super) const KEYS: usize = 64;
/// A noun is looked for so many words ahead.
const NOUN_REACH: usize = 4;

/// The counts that describe a position: a key, and how many places later it is taken. An n-gram's
/// key is at its last word, so these are the windows that hold the position.
#[rustfmt::skip]
const WINDOWS: [(usize, usize); 51] = [
    (0, 0), (1, 0), (1, 1), (2, 0), (2, 1), (2, 2), (3, 0), (3, 3),
    (4, 0), (4, 1), (5, 0), (5, 1), (5, 2), (6, 0), (6, 4),
    (7, 0), (8, 1), (9, 0), (9, 2), (10, 0), (11, 0), (12, 0), (13, 0),
    (14, 0), (14, 1), (15, 0), (15, 1), (16, 0), (17, 0), (17, 1),
    (18, 0), (19, 0), (20, 0), (21, 0), (22, 0), (23, 0), (23, 1),
    (24, 0), (24, 1), (24, 2), (25, 0), (25, 2), (26, 0), (27, 0), (28, 0), (29, 0),
    (30, 0), (31, 0), (32, 0), (33, 0), (33, 1),
];

/// The keys that an edition uses. Every one is weighed.
pub(super) struct Layout {
    pub(super) keys: usize,
    /// The runs of keys that are also counted.
    pub(super) counted: [Range<usize>; 2],
    /// In these, a key is its place among the counted ones.
    pub(super) windows: &'static [(usize, usize)],
}

impl Layout {
    pub(super) fn of(edition: Edition) -> Self {
        match edition {
            Edition::First => Self {
                keys: 38,
                counted: [0..24, 0..0],
                windows: &WINDOWS[..37],
            },
            Edition::Second => Self {
                keys: KEYS,
                counted: [0..24, 38..48],
                windows: &WINDOWS,
            },
        }
    }
}

/// The keys of each word of `target` and of its end. `links` are the words' source positions.
///
/// At an offset from the position, `w` is a word, `c` its class and `k` its coarse class. At an
/// offset from the linked source word, `s` is a word and `sc` its class.
pub(super) fn keys(source: &[Form], target: &[Form], links: &[Option<usize>]) -> Vec<[u64; KEYS]> {
    let last_word = target
        .iter()
        .rfind(|form| form.is_word())
        .map_or(0, |form| form.word);
    let at_position = |position: usize| {
        let form = |offset| Form::near(target, position, offset);
        let (w, c) = (|offset| form(offset).word, |offset| form(offset).class);
        let link = |offset| {
            links
                .get(position.wrapping_add_signed(offset))
                .copied()
                .flatten()
        };
        // A word with no link has the edge of the source on every side.
        let linked =
            |offset, beside| Form::near(source, link(offset).unwrap_or(usize::MAX / 2), beside);
        let s = |beside| linked(0, beside).word;
        let jump = (link(0).zip(link(-1))).map_or(0, |(now, before)| {
            (now as i64 - before as i64).clamp(-3, 4) as u64 ^ 64
        });
        let sc = |beside| linked(0, beside).class;
        let k = |offset| match form(offset) {
            form if form.is_short() => form.word,
            form => form.shape as u64 + 1,
        };
        let (before, after) = (
            &target[..position],
            target.get(position + 1..).unwrap_or_default(),
        );
        // The last two function words, which govern endings.
        let mut short = before.iter().rev().filter(|form| form.is_short());
        let [f1, f2] = [short.next(), short.next()].map(|form| form.map_or(0, |form| form.word));
        // The next noun or name, which articles and adjectives agree with.
        let noun = (after.iter().take(NOUN_REACH)).find(|form| form.shape == Shape::Capitalised);
        let [noun, noun_suffix] = noun.map_or([0; 2], |noun| [noun.word, noun.suffix]);
        // The classes at both ends of the clause, which govern its order.
        let is_sign = |form: &Form| !form.is_word();
        let start = before.iter().rposition(is_sign).map_or(0, |sign| sign + 1);
        let end = position + after.iter().position(is_sign).unwrap_or(after.len());
        let [opener, closer] = [start, end].map(|at| Form::near(target, at, 0).class);
        let contexts: [&[u64]; KEYS] = [
            // Counted.
            &[w(0)],
            &[w(-1), w(0)],
            &[w(-2), w(-1), w(0)],
            &[w(-3), w(-2), w(-1), w(0)],
            &[c(-1), c(0)],
            &[c(-2), c(-1), c(0)],
            &[c(-4), c(-3), c(-2), c(-1), c(0)],
            &[c(-1), w(0)],
            &[w(-1), c(0)],
            &[w(-2), w(0)],
            &[form(0).stem, linked(0, 0).stem],
            &[w(0), s(0)],
            &[w(0), s(-1), s(0)],
            &[w(0), s(0), s(1)],
            &[linked(-1, 0).word, s(0)],
            &[jump, c(-1), c(0), linked(0, 0).class],
            &[w(0), s(-1), s(0), s(1)],
            &[form(-1).stem, form(0).stem],
            &[s(0)],
            &[s(-1), s(0)],
            &[s(0), s(1)],
            &[s(-1), s(0), s(1)],
            &[w(0), form(0).shape as u64, form(-1).shape as u64],
            &[w(-1), w(0), s(0)],
            // Only weighed.
            &[],
            &[c(0)],
            &[s(-2), s(-1), s(0)],
            &[s(0), s(1), s(2)],
            &[c(0), linked(0, -1).class, linked(0, 0).class],
            &[c(0), linked(0, 0).class, linked(0, 1).class],
            &[c(0), c(1), c(2)],
            &[w(0), w(1)],
            &[w(0), c(1)],
            &[w(-1), w(0), w(1)],
            &[c(-1), c(0), c(1)],
            &[w(1), s(0)],
            &[w(0), Form::near(source, 0, 0).word],
            &[w(0), last_word],
            // From the second edition: counted.
            &[k(-2), k(-1), k(0)],
            &[k(-3), k(-2), k(-1), k(0)],
            &[f1, c(0)],
            &[f2, f1, k(0)],
            &[w(0), noun_suffix],
            &[opener, c(0), u64::from(form(1).is_word())],
            &[c(0), s(0)],
            &[w(0), sc(-1)],
            &[w(0), sc(1)],
            &[c(-2), c(0)],
            // Only weighed.
            &[w(0), s(-2)],
            &[w(0), s(2)],
            &[w(0), s(-1)],
            &[w(0), s(1)],
            &[w(0), w(2)],
            &[w(0), w(-3)],
            &[w(0), opener],
            &[w(0), closer],
            &[opener, closer],
            &[w(0), jump],
            &[c(0), jump, k(1)],
            &[w(-1), s(0)],
            &[k(-1), w(0), k(1)],
            &[k(0), k(1), k(2), k(3)],
            &[sc(-1), sc(0), sc(1)],
            &[w(0), noun],
        ];
        std::array::from_fn(|key| mix(&[key as u64, mix(contexts[key])]))
    };
    (0..=target.len()).map(at_position).collect()
}
