//! The usual names of columns.

use mtqe_language::Language;

use crate::Languages;
use crate::language_names::{find_language, words};

// Usual names, in lower case with only their letters, and without a final `text` or the like.
pub(crate) const SOURCE: &[&str] = &["src", "source", "original", "quelle", "quell", "ausgangs"];
pub(crate) const MT: &[&str] = &[
    "mt",
    "machinetranslation",
    "rawmt",
    "mtraw",
    "mtsuggestion",
    "mttranslation",
    "nmt",
    "hyp",
    "hypothesis",
];
pub(crate) const POST_EDIT: &[&str] = &[
    "pe",
    "postedit",
    "postedits",
    "postedited",
    "postediting",
    "mtpe",
];
/// The MT, unless another column is; then the post-edit.
pub(crate) const TARGET: &[&str] = &["target", "tgt", "trg", "translation", "ziel", "übersetzung"];
pub(crate) const LABEL: &[&str] = &["hter", "ter", "label"];
pub(crate) const ID: &[&str] = &["id", "segmentid", "segid"];
/// The columns that give each row's source language, and its target language.
pub(crate) const LANGUAGE_COLUMNS: [&[&str]; 2] = [
    &["srclang", "sourcelang", "sourcelanguage", "sourcelocale"],
    &[
        "tgtlang",
        "trglang",
        "targetlang",
        "targetlanguage",
        "targetlocale",
    ],
];
/// The column that gives both, as `lp` does in WMT's data.
pub(crate) const PAIR: &[&str] = &["lp", "pair", "langpair", "languagepair"];
/// The columns of a CAT tool's export that give each row's state, and its origin.
pub(crate) const STATE: &[&str] = &["status", "state", "segmentstatus", "confirmationlevel"];
pub(crate) const ORIGIN: &[&str] = &["origin", "matchtype", "translationorigin", "transorigin"];
/// In a glossary, what says whether a term may be used.
pub(crate) const TERM_STATUS: &[&str] = &[
    "status",
    "termstatus",
    "usagestatus",
    "targetstatus",
    "administrativestatus",
    "normativeauthorization",
];
const FILLERS: [&str; 5] = ["text", "segment", "sentence", "output", "string"];

/// Whether a cell of `row` has a usual name, which makes the row a header.
pub(crate) fn has_usual_name(row: &[String], languages: Option<&Languages>) -> bool {
    let names: Vec<_> = row.iter().map(|name| Name::new(name, languages)).collect();
    let by_language = names.iter().filter(|name| name.is_language_alone());
    by_language.count() > 1 || names.iter().any(Name::is_usual)
}

/// Stands for the columns that are named by a language alone.
pub(crate) const BY_LANGUAGE: &[&str] = &[""];

/// A column's name taken apart: `Source text (en-US)` is `source` in English.
pub(crate) struct Name {
    pub(crate) stem: String,
    pub(crate) language: Option<Language>,
}

impl Name {
    pub(crate) fn new(name: &str, expected: Option<&Languages>) -> Self {
        let whole = Self::parse(name, expected);
        // Brackets hold an engine or a country, as in `MT (DeepL)` or `German (Austria)`. After
        // `Target` they may hold a language that is not known here, so they have to be understood.
        match name
            .split_once('(')
            .map(|(start, _)| Self::parse(start, expected))
        {
            Some(start)
                if !whole.is_usual()
                    && (MT.contains(&&*start.stem) || start.is_language_alone()) =>
            {
                Self {
                    stem: start.stem,
                    ..whole
                }
            }
            _ => whole,
        }
    }

    fn parse(name: &str, expected: Option<&Languages>) -> Self {
        let name = name.to_lowercase();
        let mut words = words(&name);
        let pair = expected.map(|expected| &expected.pair);
        let codes = pair.map(|pair| [pair.source().code(), pair.target().code()]);
        let found = find_language(&words, codes.as_ref().map_or(&[], |codes| codes));
        let language = found.map(|(language, place)| {
            words.drain(place);
            language
        });
        let stem = words.concat();
        let shorter = FILLERS.iter().find_map(|filler| stem.strip_suffix(filler));
        let stem = shorter.unwrap_or(&stem).to_owned();
        Self { stem, language }
    }

    fn is_usual(&self) -> bool {
        let usual = [SOURCE, MT, POST_EDIT, TARGET, LABEL, ID];
        usual.iter().any(|stems| self.is_in(stems))
    }

    pub(crate) fn is_in(&self, stems: &[&str]) -> bool {
        stems.contains(&&*self.stem)
    }

    pub(crate) fn is_language_alone(&self) -> bool {
        self.stem.is_empty() && self.language.is_some()
    }
}
