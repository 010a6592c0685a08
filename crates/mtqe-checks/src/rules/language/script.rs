//! Tells that a text is in another script than its language's.

use std::ops::Range;

use mtqe_language::Language;
use unicode_script::Script;

use crate::vocabulary::{Role, Vocabulary};
use crate::words::{Case, Word, is_cited, span};

/// Languages with several scripts in wide use. A bare tag allows them all.
const SEVERAL_SCRIPTS: [(&[&str], &[Script]); 4] = [
    (
        &["az", "bs", "cnr", "kk", "sr", "tk", "tt", "uz"],
        &[Script::Latin, Script::Cyrillic],
    ),
    (&["ha", "ku"], &[Script::Latin, Script::Arabic]),
    (&["mn"], &[Script::Cyrillic, Script::Mongolian]),
    (&["pa"], &[Script::Gurmukhi, Script::Arabic]),
];

/// A text is in another script if that has this many times the letters of its own.
const LEAST_RATIO: usize = 4;

/// The scripts of a language.
pub(super) struct Writing(Vec<Script>);

impl Writing {
    /// It is `None` if the tag tells no script.
    pub(super) fn of(language: &Language) -> Option<Self> {
        let several = SEVERAL_SCRIPTS
            .iter()
            .find(|(codes, _)| codes.contains(&language.code()));
        Some(Self(match (language.script()?, several) {
            (_, Some((_, scripts))) if *language == language.bare() => scripts.to_vec(),
            ("Hans" | "Hant", _) => vec![Script::Han, Script::Bopomofo],
            ("Jpan", _) => vec![Script::Han, Script::Hiragana, Script::Katakana],
            ("Kore", _) => vec![Script::Hangul],
            (script, _) => vec![Script::from_short_name(script)?],
        }))
    }

    /// The script that most of `text` is in, if that is another. Words that both sides of the
    /// segment have do not count, nor do codes and acronyms, which are in Latin letters anywhere.
    pub(super) fn other(
        &self,
        text: &str,
        words: &[Word],
        vocabulary: &Vocabulary,
    ) -> Option<Script> {
        let own: usize = words
            .iter()
            .filter(|word| self.has(word))
            .map(|word| word.chars)
            .sum();
        let foreign = words
            .iter()
            .filter(|word| !self.has(word) && !word.is_shared && !word.is_number());
        let counts = |word: &&Word| match (word.script, word.case) {
            (Script::Latin, Case::Title) if own > 0 => false,
            (Script::Latin, _) => vocabulary.role(text, word) != Role::Kept,
            _ => !is_symbol(word),
        };
        let foreign = foreign.filter(counts);
        let longest = foreign.clone().max_by_key(|word| word.chars)?;
        let letters: usize = foreign.map(|word| word.chars).sum();
        (letters > LEAST_RATIO * own).then_some(longest.script)
    }

    /// The runs of words in a translation that are neither in its script nor in Latin letters,
    /// unless they are cited or were foreign to the source too.
    pub(super) fn strays<'a>(
        &'a self,
        text: &'a str,
        words: &'a [Word],
        source: Option<&'a Self>,
    ) -> impl Iterator<Item = Range<usize>> {
        let is_stray = move |word: &Word| {
            let was_foreign = word.is_shared && source.is_none_or(|source| !source.has(word));
            !(word.script == Script::Latin || word.is_number() || self.has(word) || was_foreign)
        };
        // Korean abbreviates with single Han characters.
        let is_hanja = |word: &Word| {
            word.script == Script::Han && word.chars == 1 && self.0 == [Script::Hangul]
        };
        let runs = words.split(move |word| !is_stray(word));
        let runs =
            runs.filter(move |run| !run.iter().all(|word| is_symbol(word) || is_hanja(word)));
        runs.map(span).filter(|range| !is_cited(text, range))
    }

    fn has(&self, word: &Word) -> bool {
        self.0.contains(&word.script)
    }
}

/// Whether `word` is like the μ of μm, or a letter that only looks like one of the text's own.
fn is_symbol(word: &Word) -> bool {
    match word.script {
        Script::Greek => word.chars <= 2,
        Script::Cyrillic => word.chars == 1,
        _ => false,
    }
}
