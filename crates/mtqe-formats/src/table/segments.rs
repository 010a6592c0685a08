//! The rows of a table as segments.

use std::collections::HashSet;
use std::sync::Arc;

use mtqe_core::spreadsheet::unguard;
use mtqe_language::LanguagePair;

use super::content::are_classes;
use super::record::Record;
use super::records::Records;
use crate::columns::Layout;
use crate::history::{History, Origin, State};
use crate::language::{Declarations, Declared};
use crate::language_names::language_in;
use crate::names::has_usual_name;
use crate::row::Entry;
use crate::{Cell, Error, Input, Options, Problem, Role, Row, Skip};

/// How far below a row of languages the real header may be.
const TITLE_ROWS: usize = 5;

pub(crate) struct Segments {
    pub(crate) records: Records,
    layout: Layout,
    least_cells: usize,
    declarations: Declarations,
    /// The index and the name of each column without a role.
    other: Vec<(usize, Arc<str>)>,
    /// How much of the header `other` covers.
    named: usize,
    names: HashSet<String>,
    /// The rows so far, which number those that have no id.
    pub(super) count: u64,
}

impl Segments {
    pub(crate) fn open(
        input: Input,
        options: &Options,
        labelled: bool,
        notices: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let is_header = |row: &[String]| is_header(row, options);
        let records = Records::open(input, options.sheet.as_deref(), &is_header)?;
        Self::new(records, options, labelled, notices)
    }

    pub(super) fn new(
        mut records: Records,
        options: &Options,
        labelled: bool,
        notices: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let is_usual = |row: &[String]| has_usual_name(row, options.languages.as_ref());
        let is_numbered = options.columns.are_numbered();
        let candidates = records.header_candidates();
        let (first, first_line) = records.first_full_row();
        let rows = || candidates.iter().map(|(_, row)| row);
        let index = if is_numbered && !records.has_keys() {
            Some(first).filter(|_| options.header || is_usual(&candidates[first].1))
        } else {
            // A title such as `Languages;EN;DE` passes for a header, but has a better one under it.
            let has_names = |row: &Vec<String>| {
                Layout::find(row, options, false, &|_| true)
                    .is_ok_and(|layout| !layout.is_by_language)
            };
            let found = rows().position(|row| is_header(row, options));
            let best = found.map(|at| {
                at + rows()
                    .skip(at)
                    .take(TITLE_ROWS)
                    .position(has_names)
                    .unwrap_or(0)
            });
            // Failing a header, the error speaks of the row that looks most like one.
            let likely = || rows().position(|row| row.len() > 1 && is_usual(row));
            best.or_else(likely).or(Some(first))
        };
        records.take_header(index);
        let line = index.map_or(first_line, |index| candidates[index].0);
        // A first `"mt": "12"` must not make another key the MT of all the rows that follow.
        let is_string = |row: &Record, index| matches!(row.cells.get(index), Some(Cell::Text(_)));
        let holds_text = |index| {
            records.has_keys()
                && matches!(
                    records.header.get(index).map(String::as_str),
                    Some("src" | "mt")
                )
                || records.is_head_cut_short() && records.head().any(|row| is_string(row, index))
                || !are_classes(records.head().map(|row| row.text(index)))
        };
        let layout = Layout::find(&records.header, options, labelled, &holds_text)
            .map_err(|problem| problem.at(&records.name, line))?;

        let mut segments = Self {
            least_cells: records.least_cells(index.is_some()),
            declarations: Declarations::new(options.languages.as_ref()),
            records,
            layout,
            other: Vec::new(),
            named: 0,
            names: HashSet::new(),
            count: 0,
        };
        segments.name_new_columns();
        let mut facts = segments.describe_roles();
        facts.extend(
            segments
                .records
                .guessed_encoding
                .map(|name| format!("read as {name}")),
        );
        facts.extend(match index {
            None => Some("no header".to_owned()),
            Some(0) => None,
            Some(_) => Some(format!("header on line {line}")),
        });
        notices.push(format!("{}: {}", segments.records.name, facts.join(", ")));
        // So that the notice is there before any row is read.
        for record in segments.records.head() {
            let declared = segments.declared(record);
            (segments.declarations).apply(declared, record.line, &mut Row::default());
        }
        notices.extend(segments.declarations.notice(&segments.records.name));
        Ok(segments)
    }

    pub(crate) fn other_columns(&self) -> Vec<Arc<str>> {
        self.other.iter().map(|(_, name)| name.clone()).collect()
    }

    pub(crate) fn label_column(&self) -> Option<&str> {
        Some(&self.records.header[self.layout.label?])
    }

    pub(crate) fn next(&mut self, notices: &mut Vec<String>) -> Result<Option<Entry>, Error> {
        let Some(mut record) = self.records.next()? else {
            self.declarations.require_expected(&self.records.name)?;
            return Ok(None);
        };
        if record.cells.len() < self.least_cells {
            return Err(self.records.wrong_width(&record));
        }
        self.check_texts(&record)?;
        let declared = self.declared(&record);
        let [state, origin] = self
            .layout
            .history
            .map(|index| index.map_or("", |index| record.text(index)));
        let history = History {
            state: State::of(state),
            origin: Origin::of(origin),
            is_typed: false,
        };
        // A formula's 0 is a label like any other.
        let has_failed = self.roles().any(|(role, index)| {
            record.failed.contains(&index) && !(role == Role::Label && record.text(index) == "0")
        });
        self.name_new_columns();
        self.count += 1;
        let is_guarded =
            self.layout.is_scored && !self.records.has_keys() && !self.records.is_sheet();
        let mut take = |index: usize| match record.cells.get_mut(index).map(std::mem::take) {
            Some(Cell::Text(text)) if is_guarded => Cell::Text(unguard(&text).to_owned()),
            cell => cell.unwrap_or_default(),
        };
        let layout = &self.layout;
        let id = layout.id.map(&mut take);
        let mut row = Row {
            id: id.unwrap_or_else(|| Cell::Json(self.count.to_string())),
            line: record.line,
            source: take(layout.source).into_text(),
            mt: take(layout.mt).into_text(),
            other: self
                .other
                .iter()
                .map(|(index, name)| (name.clone(), take(*index)))
                .collect(),
            ..Row::default()
        };
        if layout.is_scored {
            row.skip = earlier_skip(&row);
        }
        row.skip = row.skip.or(has_failed.then_some(Skip::CellError));
        self.declarations.apply(declared, row.line, &mut row);
        let notice = self.declarations.notice(&self.records.name);
        notices.extend(notice.filter(|notice| !notices.contains(notice)));
        Ok(Some(Entry {
            row,
            post_edit: layout.post_edit.map(|index| take(index).into_text()),
            label: layout.label.map(|index| take(index).into_text()),
            history,
            ..Entry::default()
        }))
    }

    /// A row without its source or MT cell is more likely broken than empty.
    fn check_texts(&self, record: &Record) -> Result<(), Error> {
        let records = &self.records;
        for (role, index) in [
            (Role::Source, self.layout.source),
            (Role::Mt, self.layout.mt),
        ] {
            let problem = match record.cells.get(index).unwrap_or(&Cell::Absent) {
                Cell::Absent if records.has_keys() => {
                    let cells = records.header.iter().zip(&record.cells);
                    let present = cells.filter(|(_, cell)| **cell != Cell::Absent);
                    Problem::MissingColumn {
                        role,
                        asked: Some(records.header[index].clone()),
                        found: present.map(|(name, _)| name.clone()).collect(),
                    }
                }
                Cell::Absent if !records.is_sheet() => return Err(records.wrong_width(record)),
                Cell::Json(json) if json.starts_with(['[', '{']) => Problem::Unsupported(format!(
                    "the {role} is a list or an object; make it a string"
                )),
                _ => continue,
            };
            return Err(problem.at(&records.name, record.line));
        }
        Ok(())
    }

    /// The languages in the row's own cells, or else in the header.
    fn declared(&self, record: &Record) -> Declared {
        let columns = self.layout.languages;
        let [source, target] = columns.map(|index| language_in(record.text(index?)));
        let pair = (self.layout.pair).and_then(|index| record.text(index).trim().parse().ok());
        let [of_source, of_target] = [LanguagePair::source, LanguagePair::target]
            .map(|side| pair.as_ref().map(side).copied());
        Declared {
            source: source.or(of_source).or(self.layout.declared.source),
            target: target.or(of_target).or(self.layout.declared.target),
        }
    }

    /// Gives each column without a role a name of its own.
    fn name_new_columns(&mut self) {
        for index in self.named..self.records.header.len() {
            let mut name = self.records.header[index].clone();
            // A `word_count` in another place than ours is the user's.
            let before = self.records.header[..index].last().map(String::as_str);
            let is_our_count = name == "word_count" && matches!(before, Some("findings" | "risk"));
            let is_stale =
                self.layout.is_scored && (name.eq_ignore_ascii_case("findings") || is_our_count);
            if !self.names.insert(name.clone()) {
                name = format!("{name} (column {})", index + 1);
            }
            let has_role = self.roles().any(|(_, taken)| taken == index);
            if !(is_stale || has_role || self.layout.id == Some(index)) {
                self.other.push((index, name.into()));
            }
        }
        self.named = self.records.header.len();
    }

    fn roles(&self) -> impl Iterator<Item = (Role, usize)> {
        let roles = [
            (Role::Source, Some(self.layout.source)),
            (Role::Mt, Some(self.layout.mt)),
            (Role::PostEdit, self.layout.post_edit),
            (Role::Label, self.layout.label),
        ];
        roles
            .into_iter()
            .filter_map(|(role, index)| Some((role, index?)))
    }

    fn describe_roles(&self) -> Vec<String> {
        let describe =
            |(role, index): (Role, usize)| format!("{role} in `{}`", self.records.header[index]);
        self.roles().map(describe).collect()
    }
}

fn is_header(row: &[String], options: &Options) -> bool {
    match Layout::find(row, options, false, &|_| true) {
        _ if options.columns.are_numbered() => has_usual_name(row, options.languages.as_ref()),
        Err(Problem::MissingColumn { .. }) => false,
        _ => true,
    }
}

/// Why a row of a table that we wrote was skipped in its own file, if that still holds.
fn earlier_skip(row: &Row) -> Option<Skip> {
    let (_, status) = row
        .other
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case("status"))?;
    let is_untranslated = row.mt.trim().is_empty() || row.mt == row.source;
    let has_gap = [&row.source, &row.mt]
        .iter()
        .any(|text| ["", "0"].contains(&text.trim()));
    let reasons = [
        (Skip::Locked, true),
        (Skip::NoTranslate, true),
        (Skip::OtherPair, true),
        (Skip::Untranslated, is_untranslated),
        (Skip::CellError, has_gap),
    ];
    let found = reasons
        .into_iter()
        .find(|&(reason, holds)| holds && reason.name() == status.as_str());
    found.map(|(reason, _)| reason)
}
