//! A source and a target language.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Language};

/// The languages of a job or of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LanguagePair {
    source: Language,
    target: Language,
}

impl LanguagePair {
    /// The pair that translates from `source` into `target`.
    pub fn new(source: Language, target: Language) -> Self {
        Self { source, target }
    }

    /// The language of the sources.
    pub fn source(&self) -> &Language {
        &self.source
    }

    /// The language of the translations.
    pub fn target(&self) -> &Language {
        &self.target
    }

    /// The languages alone, with no script or region, as models know them.
    pub fn bare(&self) -> Self {
        Self::new(self.source.bare(), self.target.bare())
    }
}

impl fmt::Display for LanguagePair {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if *self == self.bare() { '-' } else { ':' };
        formatter.pad(&format!("{}{separator}{}", self.source, self.target))
    }
}

/// Reads `en-de`, or with regions `en_US-de_DE` or `en-US:de-DE`.
impl FromStr for LanguagePair {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let separator = if text.contains(':') { ':' } else { '-' };
        let languages: Vec<_> = text.split(separator).map(str::parse).collect();
        match languages[..] {
            [Ok(source), Ok(target)] => Ok(Self::new(source, target)),
            _ => Err(Error::Pair(text.to_owned())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_reads_back_from_how_it_prints() {
        for (given, expected) in [
            ("", None),
            ("en", None),
            ("en-US-de", None),
            ("ENG-deu", Some("en-de")),
            ("en_US-de_CH", Some("en-US:de-CH")),
            ("en:sr-Latn", Some("en:sr-Latn")),
        ] {
            let pair = given.parse::<LanguagePair>().ok();
            assert_eq!(pair.map(|pair| pair.to_string()).as_deref(), expected);
            assert_eq!(expected.and_then(|text| text.parse().ok()), pair);
        }
    }
}
