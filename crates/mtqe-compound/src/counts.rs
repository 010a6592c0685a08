//! How often each word occurs with and without a capital.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize, Serializer};

/// Tokens after which any word may have a capital.
const SENTENCE_OPENERS: [&str; 10] = [".", "!", "?", ":", "\"", "„", "“", "»", "«", "..."];

/// The occurrences of one word. A capital that opens a sentence counts as neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Count {
    pub(crate) capital: u32,
    pub(crate) lower: u32,
}

impl Count {
    pub(crate) fn total(self) -> u32 {
        self.capital.saturating_add(self.lower)
    }

    /// The occurrences as a noun. The odd capital on a common word, as in a heading, is not one.
    pub(crate) fn as_noun(self) -> u32 {
        if self.capital >= self.lower / 4 {
            self.capital
        } else {
            0
        }
    }
}

/// A [`Count`] for each case-folded word. The entries `haus-` and `-haus`, which no word can have,
/// count the different compounds that start and end so.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) struct Counts(HashMap<String, Count>);

impl Counts {
    pub(crate) fn of(tokens: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut counts = HashMap::<String, Count>::default();
        let mut opens_sentence = false;
        for token in tokens {
            let token = token.as_ref();
            for word in token.split(is_hyphen).filter(|piece| is_word(piece)) {
                let capital = has_capital(word);
                if !(capital && std::mem::take(&mut opens_sentence)) {
                    let count = counts.entry(fold_case(word)).or_default();
                    let case = if capital {
                        &mut count.capital
                    } else {
                        &mut count.lower
                    };
                    *case = case.saturating_add(1);
                }
            }
            opens_sentence = SENTENCE_OPENERS.contains(&token);
        }
        Self(counts)
    }

    /// The words that mostly have a capital, in no order.
    pub(crate) fn nouns(&self) -> impl Iterator<Item = &str> {
        let nouns = self
            .0
            .iter()
            .filter(|(_, count)| count.capital > count.lower);
        nouns.map(|(word, _)| word.as_str())
    }

    /// Counts one compound by its first part, with any filler, and its last.
    pub(crate) fn add_compound(&mut self, first: &str, last: &str) {
        for key in [format!("{first}-"), format!("-{last}")] {
            self.0.entry(key).or_default().lower += 1;
        }
    }

    /// How many compounds start with `first`, and how many end with `last`.
    pub(crate) fn compounds_with(&self, first: &str, last: &str) -> (u32, u32) {
        (
            self.get(&format!("{first}-")).lower,
            self.get(&format!("-{last}")).lower,
        )
    }

    pub(crate) fn get(&self, folded: &str) -> Count {
        self.0.get(folded).copied().unwrap_or_default()
    }
}

/// Sorted, so that equal counts save as equal bytes.
impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sorted: BTreeMap<_, _> = self.0.iter().collect();
        sorted.serialize(serializer)
    }
}

pub(crate) fn is_hyphen(character: char) -> bool {
    matches!(character, '-' | '\u{2010}' | '\u{2011}')
}

pub(crate) fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(char::is_alphabetic)
}

pub(crate) fn has_capital(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

/// Lower case with every byte offset kept: a letter such as `İ`, whose length would change, stays.
pub(crate) fn fold_case(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let fold = |letter: char| {
        let lower = letter.to_lowercase().next();
        lower.filter(|lower| lower.len_utf8() == letter.len_utf8())
    };
    word.chars().map(|c| fold(c).unwrap_or(c)).collect()
}
