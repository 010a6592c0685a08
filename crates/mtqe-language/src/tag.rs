//! One language, with its script and region.

use std::fmt;
use std::str::FromStr;

use icu_locale::subtags::{self, Region, Script, language};
use icu_locale::{LanguageIdentifier, Locale, LocaleCanonicalizer, LocaleExpander};
use serde::{Deserialize, Serialize};

use crate::Error;

/// A language, with the script and region that its tag gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Language {
    code: subtags::Language,
    given_script: Option<Script>,
    /// The given script, or the usual one.
    script: Option<Script>,
    region: Option<Region>,
}

impl Language {
    /// The ISO 639 code, of two letters where there is one.
    pub fn code(&self) -> &str {
        self.code.as_str()
    }

    /// The ISO 15924 script that the tag gave, or else the usual one of the language and region.
    pub fn script(&self) -> Option<&str> {
        self.script.as_ref().map(Script::as_str)
    }

    /// The region that the tag gave, such as `CH` or `419`.
    pub fn region(&self) -> Option<&str> {
        self.region.as_ref().map(Region::as_str)
    }

    /// The language alone, with no script or region.
    pub fn bare(&self) -> Self {
        Self::new(self.code, None, None)
    }

    /// The identifier that ICU4X's data is looked up by.
    pub fn identifier(&self) -> LanguageIdentifier {
        (self.code, self.given_script, self.region).into()
    }

    fn new(code: subtags::Language, given_script: Option<Script>, region: Option<Region>) -> Self {
        let mut full = (code, given_script, region).into();
        // The common data lacks many languages, Norwegian Bokmål among them.
        LocaleExpander::new_extended().maximize(&mut full);
        Self {
            code,
            given_script,
            script: full.script,
            region,
        }
    }
}

/// Reads a BCP 47 tag or a POSIX locale. A tail that is not well formed is passed over.
impl FromStr for Language {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (tag, modifier) = text.split_once('@').unwrap_or((text, ""));
        let tag = tag
            .trim()
            .split('.')
            .next()
            .unwrap_or(tag)
            .replace('_', "-");
        let primary = tag.split('-').next().unwrap_or_default();
        let mut locale = (Locale::try_from_str(&tag).or_else(|_| Locale::try_from_str(primary)))
            .map_err(|_| Error::Language(text.to_owned()))?;
        LocaleCanonicalizer::new_common().canonicalize(&mut locale);
        let id = locale.id;
        let script = match modifier {
            "latin" => Some(subtags::script!("Latn")),
            "cyrillic" => Some(subtags::script!("Cyrl")),
            _ => id.script,
        };
        // Files say `no` and `nb` for the same written language.
        let is_norwegian = id.language == language!("no");
        let code = if is_norwegian {
            language!("nb")
        } else {
            id.language
        };
        Ok(Self::new(code, script, id.region))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.identifier().to_string())
    }
}

impl TryFrom<String> for Language {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<Language> for String {
    fn from(language: Language) -> Self {
        language.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_code_has_its_usual_script() {
        for (given, expected) in [("nb", Some("Latn")), ("dv", Some("Thaa")), ("xx", None)] {
            assert_eq!(given.parse::<Language>().unwrap().script(), expected);
        }
    }

    #[test]
    fn tags_come_to_one_form() {
        for (given, expected) in [
            ("", None),
            ("e", None),
            ("German", None),
            ("12", None),
            (" EN_gb ", Some("en-GB")),
            ("eng", Some("en")),
            ("fre-CA", Some("fr-CA")),
            ("iw", Some("he")),
            ("cmn", Some("zh")),
            ("no-NO", Some("nb-NO")),
            ("nor", Some("nb")),
            ("zh-CHS", Some("zh")),
            ("sr_RS.UTF-8@latin", Some("sr-Latn-RS")),
            ("de-DE-x-formal", Some("de-DE")),
            ("xx", Some("xx")),
        ] {
            let tag = given.parse::<Language>().ok().map(String::from);
            assert_eq!(tag.as_deref(), expected, "{given}");
        }
    }
}
