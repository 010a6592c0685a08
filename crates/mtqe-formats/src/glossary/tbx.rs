//! TBX 2 and 3, in either of its styles, and TBX-Min.

use mtqe_core::Term;
use mtqe_language::{Language, LanguagePair};

use super::entry::{Status, terms, tidy};
use crate::language::{declared_language, keep_nearest};
use crate::names::TERM_STATUS;
use crate::text::Text;
use crate::xml::{self, Element, Units, Vocabulary};
use crate::{Error, Input};

const VOCABULARY: Vocabulary = Vocabulary {
    formats: "TBX or CSV",
    roots: &["martif", "tbx", "TBX"],
    units: &["termEntry", "conceptEntry"],
    shared: &[],
};

pub(super) fn read(input: Input, pair: &LanguagePair) -> Result<Vec<Term>, Error> {
    let name = input.name.clone();
    let text = Text::decode(input, xml::encoding)?;
    let mut entries = Units::new(&text.content, &name, &VOCABULARY);
    let mut found = Vec::new();
    while let Some(entry) = entries.next()? {
        let sources: Vec<_> = sections(&entry, pair.source())
            .into_iter()
            .map(term)
            .collect();
        let mut targets = Vec::new();
        for section in sections(&entry, pair.target()) {
            let mut status = Status::default();
            for note in section.find_all(&is_status) {
                let stated =
                    Status::of(&note.text()).map_err(|problem| problem.at(&name, note.line));
                status = status.max(stated?);
            }
            targets.push((term(section), status));
        }
        found.extend(terms(&sources, &targets).map_err(|problem| problem.at(&name, entry.line))?);
    }
    Ok(found)
}

/// The elements that each hold one term of `language`.
fn sections<'a>(entry: &'a Element<'a>, language: &Language) -> Vec<&'a Element<'a>> {
    let mut sets = entry.find_all(&|found| matches!(found.name, "langSet" | "langSec"));
    keep_nearest(&mut sets, language, |set| {
        declared_language(set.attribute("xml:lang").or(set.attribute("lang"))?)
    });
    let is_section = |found: &Element| matches!(found.name, "tig" | "ntig" | "termSec");
    sets.iter()
        .flat_map(|set| set.find_all(&is_section))
        .collect()
}

fn term(section: &Element) -> String {
    let terms = section.find_all(&|found| found.name == "term");
    terms
        .first()
        .map(|term| tidy(&term.text()))
        .unwrap_or_default()
}

/// A data category is a `type`, or in TBX 3's other style an element's name.
fn is_status(element: &Element) -> bool {
    let category = element.attribute("type").unwrap_or(element.name);
    TERM_STATUS.contains(&&*category.to_lowercase().replace(' ', ""))
}
