//! The terms of a glossary, from a table or a TBX file.

mod entry;
mod table;
mod tbx;

use std::collections::HashSet;

use mtqe_core::Term;

use crate::{Error, Input, Kind, Languages, Problem};

/// Reads the terms for `languages` from CSV, TSV, xlsx or TBX, in order and without repeats.
///
/// A status that is not known is an error, and so is a glossary with no term for the pair.
pub fn read_terms(input: Input, languages: &Languages) -> Result<Vec<Term>, Error> {
    let name = input.name.clone();
    let mut terms = match input.kind() {
        Kind::Document => tbx::read(input, &languages.pair)?,
        _ => table::read(input, languages)?,
    };
    let mut seen = HashSet::new();
    terms.retain(|term| seen.insert(term.clone()));
    if terms.is_empty() {
        let remedy = format!(
            "the glossary has no term for {languages}; check its languages, or call its columns \
             `source` and `target`"
        );
        return Err(Problem::Glossary(remedy).at(&name, None));
    }
    Ok(terms)
}
