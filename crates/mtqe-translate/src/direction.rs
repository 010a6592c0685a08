//! The language pairs that T5 has a prompt for.

use mtqe_language::{Language, LanguagePair};
use serde::{Deserialize, Serialize};

/// What to translate from and into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Direction {
    /// English to German.
    EnglishToGerman,
    /// English to French.
    EnglishToFrench,
    /// English to Romanian.
    EnglishToRomanian,
    /// German to English, which the Flan models learnt and the original T5 models did not.
    GermanToEnglish,
}

impl Direction {
    /// The direction of a pair, if T5 has a prompt for it. Regions do not matter.
    pub fn of(pair: &LanguagePair) -> Option<Self> {
        let is_latin = |language: &Language| language.script().is_none_or(|name| name == "Latn");
        Self::between(pair.source().code(), pair.target().code())
            .filter(|_| is_latin(pair.source()) && is_latin(pair.target()))
    }

    /// The direction between two lower-case ISO 639-1 codes, if T5 has a prompt for it.
    pub fn between(source: &str, target: &str) -> Option<Self> {
        match (source, target) {
            ("en", "de") => Some(Self::EnglishToGerman),
            ("en", "fr") => Some(Self::EnglishToFrench),
            ("en", "ro") => Some(Self::EnglishToRomanian),
            ("de", "en") => Some(Self::GermanToEnglish),
            _ => None,
        }
    }

    /// The words that T5 reads before the source text.
    pub fn prompt(self) -> &'static str {
        match self {
            Self::EnglishToGerman => "translate English to German: ",
            Self::EnglishToFrench => "translate English to French: ",
            Self::EnglishToRomanian => "translate English to Romanian: ",
            Self::GermanToEnglish => "translate German to English: ",
        }
    }

    /// The accented capitals that start words in the target language, the commonest first.
    #[cfg(feature = "t5")]
    pub(crate) fn capitals(self) -> &'static str {
        match self {
            Self::EnglishToGerman => "ÜÄÖ",
            Self::EnglishToFrench => "ÉÀÇÊÎ",
            Self::EnglishToRomanian => "ÎȘȚĂ",
            Self::GermanToEnglish => "",
        }
    }
}
