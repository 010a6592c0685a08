//! Tells the words that a translation must change from those that it may keep.
//!
//! The lists were written by a model for this crate, and are taken from no corpus.

use foldhash::HashSet;
use mtqe_language::{Language, LanguagePair};
use unicode_normalization::UnicodeNormalization;
use unicode_script::Script;

use crate::words::{Case, Key, Word};

const FUNCTION: &str = include_str!("vocabulary/function.txt");
const ORDINARY: &str = include_str!("vocabulary/ordinary.txt");
const KEPT: &str = include_str!("vocabulary/kept.txt");

/// Languages that write many words and short sentences alike.
const RELATIVES: [&[&str]; 12] = [
    &["af", "nl"],
    &["ar", "fa", "ur"],
    &["az", "tr"],
    &["be", "bg", "mk", "ru", "sr", "uk"],
    &["bs", "cnr", "hr", "sl", "sr"],
    &["ca", "es", "gl", "it", "pt"],
    &["cs", "sk"],
    &["da", "nb", "nn", "sv"],
    &["de", "gsw", "lb"],
    &["hi", "mr", "ne"],
    &["id", "ms"],
    &["ja", "yue", "zh"],
];

/// What stands inside a name in lower case.
const PARTICLES: [&str; 14] = [
    "al", "bin", "da", "de", "del", "della", "den", "der", "di", "dos", "du", "la", "van", "von",
];
/// An unlisted word in lower case that is shorter is taken for a unit or a command.
const LEAST_LOWER_CHARS: usize = 4;
/// An unlisted word in capitals that is shorter is taken for an acronym.
const LEAST_UPPER_CHARS: usize = 5;
/// Close relatives seldom share a sentence with more ordinary words.
const MOST_SHARED_BY_RELATIVES: usize = 6;

/// What is known of the words of one pair.
pub(crate) struct Vocabulary {
    /// The source language's function words that are not also the target's.
    source_only: HashSet<Key>,
    /// The function words and ordinary words of the source language.
    in_source: HashSet<Key>,
    in_target: HashSet<Key>,
    target_function: HashSet<Key>,
    kept: HashSet<Key>,
    kept_endings: Vec<&'static str>,
    is_from_english: bool,
    are_relatives: bool,
}

/// What a word of the source is to a translator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A word to translate.
    Ordinary,
    /// A name, or a word that may be one.
    Name,
    /// A number, a code, an acronym or a word of both languages.
    Kept,
}

impl Vocabulary {
    pub(crate) fn new(pair: LanguagePair) -> Self {
        let (source, target) = (pair.source(), pair.target());
        let function =
            |language: &Language| function_words(language.code()).collect::<HashSet<_>>();
        let known = |language: &Language| {
            let mut keys = function(language);
            for word in listed(ORDINARY, language.code()) {
                keys.insert(Key::of(word));
                if language.code() == "en" {
                    keys.extend(english_forms(word));
                }
            }
            keys
        };
        let tags = [
            "*",
            target.script().unwrap_or_default(),
            source.code(),
            target.code(),
        ];
        let kept: Vec<_> = tags.into_iter().flat_map(|tag| listed(KEPT, tag)).collect();
        let has_both =
            |group: &&[&str]| group.contains(&source.code()) && group.contains(&target.code());
        Self {
            source_only: &function(source) - &function(target),
            in_source: known(source),
            in_target: known(target),
            target_function: function(target),
            kept: kept.iter().map(|word| Key::of(word)).collect(),
            kept_endings: kept
                .iter()
                .filter_map(|word| word.strip_prefix('-'))
                .collect(),
            is_from_english: source.code() == "en",
            are_relatives: RELATIVES.iter().any(has_both),
        }
    }

    /// The role of `words`, which the translation has copied from the source, taken together.
    pub(crate) fn role_of_copy(&self, text: &str, words: &[Word]) -> Role {
        let (mut ordinary, mut names, mut has_lower) = (0, 0, false);
        for (index, word) in words.iter().enumerate() {
            let is_particle =
                names > 0 && index + 1 < words.len() && PARTICLES.contains(&word.text(text));
            match self.role(text, word) {
                Role::Ordinary if !is_particle => {
                    ordinary += 1;
                    has_lower |= word.case == Case::Lower;
                }
                Role::Name => names += 1,
                _ => {}
            }
        }
        let may_be_right = self.are_relatives
            && ordinary <= MOST_SHARED_BY_RELATIVES
            && !words.iter().any(|word| self.is_source_only(word));
        // A command names its object, as in `Open Excel`. `New` also starts the names of places.
        let is_command =
            |first: &Word| self.role(text, first) == Role::Ordinary && first.key != Key::of("new");
        let outweighs =
            ordinary > names || (ordinary == names && words.first().is_some_and(is_command));
        match ordinary + names {
            0 => Role::Kept,
            _ if (has_lower || outweighs) && !may_be_right => Role::Ordinary,
            _ => Role::Name,
        }
    }

    /// The role of one word of `text`.
    pub(crate) fn role(&self, text: &str, word: &Word) -> Role {
        let spelling = word.text(text);
        let (before, after) = (&text[..word.range.start], &text[word.range.end..]);
        let is_ordinal = before.ends_with(|c: char| c.is_ascii_digit())
            && matches!(spelling, "st" | "nd" | "rd" | "th");
        if self.is_from_english && is_ordinal {
            return Role::Ordinary;
        }
        let is_code = before.ends_with(['_', '@', '#', '$', '\\'])
            || after.starts_with(|c: char| c == '_' || c.is_ascii_digit())
            || after.starts_with("()");
        let is_letter = word.chars == 1 && word.script == Script::Latin;
        let is_in_both = self.kept.contains(&word.key) || self.target_function.contains(&word.key);
        if word.is_number() || is_letter || is_code || is_in_both || word.case == Case::Mixed {
            return Role::Kept;
        }
        if self
            .kept_endings
            .iter()
            .any(|ending| spelling.to_lowercase().ends_with(ending))
        {
            return Role::Name;
        }
        let is_vowel = |c: char| "aeiouy".contains(c.to_ascii_lowercase());
        let can_be_said = || word.script != Script::Latin || spelling.nfd().any(is_vowel);
        match word.case {
            _ if self.in_source.contains(&word.key) => Role::Ordinary,
            Case::Title if self.is_from_english && is_derived(spelling) => Role::Ordinary,
            Case::Title => Role::Name,
            Case::Lower if word.chars >= LEAST_LOWER_CHARS && can_be_said() => Role::Ordinary,
            Case::Upper if word.chars >= LEAST_UPPER_CHARS && can_be_said() => Role::Ordinary,
            _ => Role::Kept,
        }
    }

    /// Whether `word` is a function word of the source language and not of the target.
    pub(crate) fn is_source_only(&self, word: &Word) -> bool {
        self.source_only.contains(&word.key)
    }

    /// Whether `word` is listed for the source language.
    pub(crate) fn is_of_source(&self, word: &Word) -> bool {
        self.in_source.contains(&word.key)
    }

    /// Whether `word` is a function word of the target language.
    pub(crate) fn is_target_function(&self, word: &Word) -> bool {
        self.target_function.contains(&word.key)
    }

    /// Whether `word` is listed for either language, and so is no name.
    pub(crate) fn is_common(&self, word: &Word) -> bool {
        self.in_source.contains(&word.key) || self.in_target.contains(&word.key)
    }

    /// Whether the two languages may spell a long run of words alike.
    pub(crate) fn are_relatives(&self) -> bool {
        self.are_relatives
    }
}

/// The function words of the language with this code, if it has a list.
pub(crate) fn function_words(code: &str) -> impl Iterator<Item = Key> {
    listed(FUNCTION, code).map(Key::of)
}

fn listed(list: &'static str, tag: &str) -> impl Iterator<Item = &'static str> {
    let lines = list
        .lines()
        .filter_map(move |line| line.strip_prefix(tag)?.strip_prefix(' '));
    lines.flat_map(str::split_whitespace)
}

/// Whether an English word has an ending that names and other languages' words seldom have.
fn is_derived(word: &str) -> bool {
    const ENDINGS: [&str; 12] = [
        "ability", "ated", "ating", "ful", "ibility", "ities", "ization", "ize", "ized", "less",
        "ness", "ously",
    ];
    const LEAST_ROOT: usize = 5;
    ENDINGS
        .iter()
        .filter_map(|ending| word.strip_suffix(ending))
        .any(|root| root.len() >= LEAST_ROOT)
}

/// The regular forms of `word`, among others that are no words and so do no harm.
fn english_forms(word: &str) -> impl Iterator<Item = Key> {
    let (root, last) = word.split_at(word.len() - 1);
    let endings: &[&str] = match last {
        "e" => &["es", "ed", "ing"],
        "y" => &["ys", "yed", "ying", "ies", "ied"],
        "h" => &["hs", "hes", "hed", "hing"],
        _ => &[],
    };
    let (root, whole) = (Key::of(root), Key::of(word));
    let changed = endings.iter().map(move |ending| root.with(ending));
    let added = ["s", "ed", "ing"].map(|ending| whole.with(ending));
    let doubled = ["ed", "ing"].map(|ending| whole.with(last).with(ending));
    changed.chain(added).chain(doubled)
}
