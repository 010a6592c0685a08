//! A glossary with a column for each language, or for the source and the target.

use std::collections::HashMap;

use mtqe_core::Term;
use mtqe_language::Language;

use super::entry::{Status, terms, tidy};
use crate::language::keep_nearest;
use crate::names::{Name, SOURCE, TARGET, TERM_STATUS};
use crate::table::{Record, Records, truth};
use crate::{Cell, Error, Input, Languages, Problem};

/// Columns that hold yes or no, or else the forbidden terms themselves.
const FORBIDDEN: &[&str] = &[
    "forbidden",
    "isforbidden",
    "donotuse",
    "avoid",
    "deprecated",
];
/// memoQ's flags, among which `NonTerm` forbids.
const MEMOQ_FLAGS: &str = "terminfo";

pub(super) fn read(input: Input, languages: &Languages) -> Result<Vec<Term>, Error> {
    let is_header = |row: &[String]| Layout::find(row, languages).is_some();
    let mut records = Records::open(input, None, &is_header)?;
    let candidates = records.header_candidates();
    let header = candidates.iter().position(|(_, row)| is_header(row));
    let (first, _) = records.first_full_row();
    if header.is_none() && (records.has_keys() || is_other_header(&candidates[first].1, languages))
    {
        return Ok(Vec::new());
    }
    records.take_header(header);
    let layout = Layout::find(&records.header, languages);
    let mut rows = Vec::new();
    while let Some(row) = match layout {
        Some(_) => records.next()?,
        None => records.next_of_any_width()?,
    } {
        rows.push(row);
    }
    let layout = layout.unwrap_or_else(|| Layout::by_position(&rows));
    let mut found = Vec::new();
    for row in rows {
        found.extend(
            layout
                .terms(&row)
                .map_err(|problem| problem.at(&records.name, row.line))?,
        );
    }
    Ok(found)
}

/// Several columns of one language are synonyms.
struct Layout {
    sources: Vec<usize>,
    targets: Vec<usize>,
    /// Each column that says how to use a term, its name, and the one target that it is about.
    usages: Vec<(usize, String, Option<usize>)>,
}

impl Layout {
    fn find(header: &[String], languages: &Languages) -> Option<Self> {
        let name = |name: &String| {
            let mut name = Name::new(name, Some(languages));
            // `English term` is a language alone, and `Term` alone is the source.
            match name
                .stem
                .strip_suffix("terms")
                .or(name.stem.strip_suffix("term"))
            {
                Some("") if name.language.is_none() => name.stem = "source".into(),
                Some(stem) => name.stem = stem.into(),
                None => {}
            }
            name
        };
        let names: Vec<_> = header.iter().map(name).collect();
        let side = |stems: &[&str], language: &Language, taken: &[usize]| {
            let all = || (0..names.len()).filter(|at| taken.binary_search(at).is_err());
            let is_term = |at: &usize| names[*at].is_in(stems) || names[*at].is_language_alone();
            let mut found: Vec<_> = all().filter(is_term).collect();
            keep_nearest(&mut found, language, |&at| names[at].language);
            if found.is_empty() {
                found.extend(
                    all().filter(|&at| names[at].is_in(stems) && names[at].language.is_none()),
                );
            }
            Some(found).filter(|found| !found.is_empty())
        };
        let sources = side(SOURCE, languages.pair.source(), &[])?;
        let targets = side(TARGET, languages.pair.target(), &sources)?;

        let mut counts: HashMap<_, usize> = HashMap::new();
        for name in &names {
            *counts.entry((&name.stem, name.language)).or_default() += 1;
        }
        let (mut usages, mut last_term) = (Vec::new(), None);
        for (at, name) in names.iter().enumerate() {
            if name.is_language_alone() || name.is_in(SOURCE) || name.is_in(TARGET) {
                last_term = Some(at);
            }
            let is_usage =
                name.is_in(TERM_STATUS) || name.is_in(FORBIDDEN) || name.stem == MEMOQ_FLAGS;
            let target = languages.pair.target().code();
            if is_usage
                && name
                    .language
                    .is_none_or(|language| language.code() == target)
            {
                // A name that repeats is about the term to its left.
                let about = last_term.filter(|_| counts[&(&name.stem, name.language)] > 1);
                usages.push((at, name.stem.clone(), about));
            }
        }
        Some(Self {
            sources,
            targets,
            usages,
        })
    }

    /// With no header, a third column holds statuses if any cell of it is one, and else comments.
    fn by_position(rows: &[Record]) -> Self {
        let is_status = |cell: &Cell| !cell.is_blank() && Status::of(cell.as_str()).is_ok();
        let has_status = rows
            .iter()
            .any(|row| row.cells.get(2).is_some_and(is_status));
        Self {
            sources: vec![0],
            targets: vec![1],
            usages: Vec::from_iter(has_status.then(|| (2, "status".into(), None))),
        }
    }

    fn terms(&self, row: &Record) -> Result<Vec<Term>, Problem> {
        let cell = |at: usize| row.cells.get(at).map_or("", Cell::as_str);
        let synonyms = |at: usize| cell(at).split(['|', '\n']).map(tidy);
        let mut statuses: HashMap<Option<usize>, Status> = HashMap::new();
        let mut targets = Vec::new();
        let is_wanted =
            |about: &Option<usize>| about.is_none_or(|at| self.targets.binary_search(&at).is_ok());
        for (at, name, about) in self.usages.iter().filter(|(.., about)| is_wanted(about)) {
            let text = cell(*at).trim();
            let is_flag = FORBIDDEN.contains(&&**name);
            let status = match truth(text) {
                _ if name == MEMOQ_FLAGS && text.contains("NonTerm") => Status::Forbidden,
                _ if name == MEMOQ_FLAGS => continue,
                Some(true) if is_flag => Status::Forbidden,
                Some(false) if is_flag => continue,
                _ if is_flag && Status::of(text).is_err() => {
                    targets.extend(synonyms(*at).map(|term| (term, Status::Forbidden)));
                    continue;
                }
                _ => Status::of(text)?,
            };
            let known = statuses.entry(*about).or_default();
            *known = status.max(*known);
        }
        for &at in &self.targets {
            let status = statuses.get(&None).max(statuses.get(&Some(at)));
            targets.extend(synonyms(at).map(|term| (term, status.copied().unwrap_or_default())));
        }
        let sources = self.sources.iter().flat_map(|&at| synonyms(at));
        terms(
            &sources.filter(|term| !term.is_empty()).collect::<Vec<_>>(),
            &targets,
        )
    }
}

/// Whether a row is a header, though one that lacks the pair.
fn is_other_header(row: &[String], languages: &Languages) -> bool {
    let names: Vec<_> = row
        .iter()
        .map(|name| Name::new(name, Some(languages)))
        .collect();
    let is_term = |name: &&Name| {
        name.is_language_alone()
            || [&["term"], SOURCE, TARGET]
                .iter()
                .any(|stems| name.is_in(stems))
    };
    let found: Vec<_> = names
        .iter()
        .filter(is_term)
        .map(|name| name.language)
        .collect();
    let has_status = names.iter().any(|name| name.is_in(TERM_STATUS));
    found
        .iter()
        .any(|language| has_status || *language != found[0])
}
