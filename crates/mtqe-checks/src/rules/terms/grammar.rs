//! How a language changes the form of a term.

use std::ops::Range;

use frostem::Stemmer;
use mtqe_language::Language;
use mtqe_text::is_unspaced;
use unicode_normalization::UnicodeNormalization;
use unicode_script::Script;
use unicode_segmentation::UnicodeSegmentation;

use crate::words::{self, Case, is_invisible};

/// Languages that write compounds as one word.
const COMPOUNDING: [&str; 14] = [
    "af", "da", "de", "et", "fi", "gsw", "hu", "is", "ja", "ko", "nb", "nl", "nn", "sv",
];
/// Languages that chain endings, more than a stemmer takes off.
const AGGLUTINATIVE: [&str; 15] = [
    "az", "et", "eu", "fi", "hu", "id", "ka", "kk", "kn", "ko", "ml", "ta", "te", "tr", "uz",
];
/// The most letters of an ending, in those languages and in others.
const LONG_ENDING: usize = 9;
const SHORT_ENDING: usize = 4;

/// A word of a text or of a term. In a script with no spaces it is a character.
pub(super) struct Form {
    /// Its bytes in the text.
    pub(super) range: Range<usize>,
    /// In lower case, and without accents where inflection changes them.
    pub(super) text: String,
    pub(super) stem: String,
    pub(super) is_upper: bool,
    /// Whether punctuation parts it from the word before.
    pub(super) is_apart: bool,
}

pub(super) struct Grammar {
    language: Language,
    stemmer: Option<Stemmer>,
    /// The most letters that inflection adds.
    pub(super) ending: usize,
    pub(super) has_compounds: bool,
}

impl Grammar {
    pub(super) fn of(language: &Language) -> Self {
        let code = language.code();
        let snowball = match code {
            "nb" | "nn" => "no",
            "bs" | "hr" => "sr",
            // The newer Dutch stemmer also takes off prefixes.
            "nl" => "dutch_porter",
            code => code,
        };
        Self {
            language: *language,
            stemmer: Stemmer::try_from_name(snowball).ok(),
            ending: if AGGLUTINATIVE.contains(&code) {
                LONG_ENDING
            } else {
                SHORT_ENDING
            },
            has_compounds: COMPOUNDING.contains(&code),
        }
    }

    pub(super) fn code(&self) -> &str {
        self.language.code()
    }

    /// Whether a term is known by how a word starts, since no stemmer can be relied on.
    pub(super) fn matches_starts(&self) -> bool {
        self.stemmer.is_none() || self.ending == LONG_ENDING
    }

    /// The words of `text`.
    pub(super) fn forms(&self, text: &str) -> Vec<Form> {
        let mut forms: Vec<Form> = Vec::new();
        for word in words::scan(text) {
            let mut push = |range: Range<usize>| {
                let gap =
                    &text[forms.last().map_or(range.start, |last| last.range.end)..range.start];
                let spelling = text[range.clone()]
                    .chars()
                    .filter(|&c| !is_invisible(c))
                    .nfkc();
                let lower = spelling.collect::<String>().to_lowercase();
                forms.push(Form {
                    range,
                    text: self.fold(&lower),
                    stem: self.fold(&self.stem(&lower)),
                    is_upper: word.case != Case::Lower && word.case != Case::Title,
                    is_apart: gap.contains(|c| ".,;:!?()。、，；：！？".contains(c)),
                });
            };
            let (spelling, start) = (word.text(text), word.range.start);
            if spelling.starts_with(is_unspaced) && word.script != Script::Katakana {
                spelling
                    .grapheme_indices(true)
                    .for_each(|(at, letter)| push(start + at..start + at + letter.len()));
            } else {
                // `C++` and `C#` are not `C`.
                let rest = text[word.range.end..].trim_start_matches(['+', '#']);
                let has_signs = word.chars == 1 && !word.is_number();
                push(
                    start..if has_signs {
                        text.len() - rest.len()
                    } else {
                        word.range.end
                    },
                );
            }
        }
        forms
    }

    /// `word`, and what is left without each of the articles and prepositions joined to its front.
    pub(super) fn without_clitics<'a>(
        &self,
        word: &'a str,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        const MOST_CLITICS: usize = 3;
        let clitics = match self.code() {
            "ar" => "وفبكلا",
            "he" => "ושהבכלמ",
            _ => "",
        };
        let next = move |word: &&'a str| word.strip_prefix(|c| clitics.contains(c));
        std::iter::successors(Some(word), next).take(1 + MOST_CLITICS)
    }

    fn stem(&self, word: &str) -> String {
        match &self.stemmer {
            Some(stemmer) => stemmer.stem(word).into_owned(),
            None => without_ending(word).to_owned(),
        }
    }

    fn fold(&self, word: &str) -> String {
        if word.is_ascii() || self.code() == "vi" {
            return word.to_owned();
        }
        // Accents, and the vowel points of Hebrew and Arabic.
        let is_accent = |c: &char| matches!(c, '\u{300}'..='\u{36F}' | '\u{591}'..='\u{5C7}' | '\u{640}' | '\u{64B}'..='\u{65F}');
        // Katakana writes or omits a last long vowel.
        let word = word.trim_end_matches('ー');
        let plain = word.nfd().filter(|c| !is_accent(c)).nfc().map(|c| match c {
            'ı' => 'i',
            'ł' => 'l',
            // The forms that a letter has at the end of a word.
            'ς' => 'σ',
            'ך' => 'כ',
            'ם' => 'מ',
            'ן' => 'נ',
            'ף' => 'פ',
            'ץ' => 'צ',
            c => c,
        });
        plain.collect::<String>().replace('ß', "ss")
    }
}

/// `word` without the vowel or the ending that a dictionary's form has.
pub(super) fn without_ending(word: &str) -> &str {
    const LEAST_ROOT: usize = 3;
    let root = word
        .strip_suffix("하다")
        .unwrap_or_else(|| word.trim_end_matches(|c| is_vowel(c) || "ьйةה".contains(c)));
    if letters(root) >= LEAST_ROOT {
        root
    } else {
        word
    }
}

pub(super) fn is_vowel(c: char) -> bool {
    "aeiouyáéíóúýаеиоуыэюяіїєαεηιουω".contains(c)
}

/// The characters of `word`, of which a Korean syllable counts twice.
pub(super) fn letters(word: &str) -> usize {
    word.chars()
        .map(|c| 1 + usize::from(('가'..='힣').contains(&c)))
        .sum()
}
