//! How often each word and each prefix is on each side of the training rows.

use mtqe_core::Side;
use serde::{Deserialize, Serialize};

use super::edition::Edition;
use crate::form::{Form, mix};
use crate::privacy::Privacy;
use crate::table::{Table, entry, value};

const MAX_COUNT: u32 = 1 << 20;
/// A word with fewer occurrences is aligned by its prefix, whose pairs more rows share.
const WHOLE_WORD_COUNT: u32 = 12;
/// `familiarity = 1 - (1 + count)^-DECAY`
const DECAY: f32 = 0.4;

#[derive(Serialize, Deserialize)]
pub(super) struct Frequencies(Table);

/// The words of one side of a sentence, as the lexicon knows them.
pub(super) struct Known {
    /// What the aligner takes for each word: the word or its prefix.
    pub(super) units: Vec<u64>,
    /// Of each unit, from 0 for an unseen one towards 1 for a frequent one.
    pub(super) familiarity: Vec<f32>,
    /// The same of each whole word.
    pub(super) word_familiarity: Vec<f32>,
}

impl Frequencies {
    /// Counts `sentences`, each with its side and the number of its row's source.
    pub(super) fn new<'a>(
        sentences: impl Iterator<Item = (Side, &'a [Form], u32)>,
        privacy: Privacy,
    ) -> Self {
        let occurrences = sentences.flat_map(|(side, forms, source_id)| {
            let keys = forms
                .iter()
                .flat_map(move |form| [word_key(side, form), prefix_key(side, form)]);
            keys.map(move |key| entry(key, source_id))
        });
        Self(Table::reduce(occurrences.collect(), |group| {
            let is_allowed = privacy.allows(group.iter().copied().map(value));
            is_allowed.then_some(group.len().min(MAX_COUNT as usize) as u32)
        }))
    }

    pub(super) fn units(&self, side: Side, forms: &[Form], edition: Edition) -> Vec<u64> {
        let unit = |(form, count): (&Form, u32)| {
            if is_whole(count, edition) {
                form.word
            } else {
                form.prefix
            }
        };
        forms
            .iter()
            .zip(self.counts(word_key, side, forms))
            .map(unit)
            .collect()
    }

    pub(super) fn look_up(&self, side: Side, forms: &[Form], edition: Edition) -> Known {
        let [words, prefixes] = [word_key, prefix_key].map(|key| self.counts(key, side, forms));
        let of_unit = |(&word, prefix): (&u32, u32)| {
            if is_whole(word, edition) {
                word
            } else {
                prefix
            }
        };
        let familiarity = |count: u32| 1.0 - (1.0 + count as f32).powf(-DECAY);
        Known {
            units: self.units(side, forms, edition),
            familiarity: words
                .iter()
                .zip(prefixes)
                .map(of_unit)
                .map(familiarity)
                .collect(),
            word_familiarity: words.into_iter().map(familiarity).collect(),
        }
    }

    pub(super) fn is_sound(&self) -> bool {
        self.0
            .values()
            .all(|count| (1..=MAX_COUNT).contains(&count))
    }

    fn counts(&self, key: fn(Side, &Form) -> u64, side: Side, forms: &[Form]) -> Vec<u32> {
        self.0
            .get_all(&forms.iter().map(|form| key(side, form)).collect::<Vec<_>>())
    }
}

fn is_whole(count: u32, edition: Edition) -> bool {
    edition == Edition::First || count >= WHOLE_WORD_COUNT
}

fn word_key(side: Side, form: &Form) -> u64 {
    mix(&[if side == Side::Source { 1 } else { 2 }, form.word])
}

fn prefix_key(side: Side, form: &Form) -> u64 {
    mix(&[if side == Side::Source { 3 } else { 4 }, form.prefix])
}
