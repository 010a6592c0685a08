//! The segments of a whole XLIFF or TMX file.

use std::collections::HashMap;
use std::sync::Arc;

use super::document::{Body, Content};
use super::edit::fingerprint;
use super::layout::{Layout, Unit};
use super::lock::Records;
use super::piece::Piece;
use super::segment::Context;
use super::tmx::Memory;
use super::traces::Traces;
use super::vendors::{Definitions, Vendors};
use super::{dialects, xliff1, xliff2};
use crate::language::Declarations;
use crate::xml::{Units, Vocabulary};
use crate::{Cell, Error, Languages, Problem};

const VOCABULARY: Vocabulary = Vocabulary {
    formats: "XLIFF or TMX",
    roots: &["xliff", "tmx"],
    units: &["trans-unit", "unit", "tu"],
    shared: &["tag-defs", "profiles", "doc-info"],
};
/// How the ids start of the units in which Trados keeps locked content.
const LOCKED_UNIT: &str = "lockTU_";
/// Signs of a skeleton that expects every unit, or of units that refer to others.
const TIES: [&str; 6] = ["<skl", ":skl", "<skeleton", ":skeleton", "xid=", "subFlows"];

pub(super) fn read(text: &str, name: &str, expected: Option<&Languages>) -> Result<Content, Error> {
    let read =
        |takes_any_two| read_with(text, name, expected, Memory::new(expected, takes_any_two));
    match read(false) {
        // No unit of a TMX file has the pair, so its tags are what is overridden.
        Err(Error {
            problem: Problem::Languages { .. },
            ..
        }) if expected.is_some_and(|expected| expected.overrides) => read(true),
        content => content,
    }
}

fn read_with(
    text: &str,
    name: &str,
    expected: Option<&Languages>,
    mut memory: Memory,
) -> Result<Content, Error> {
    let (mut segments, mut layout, mut traces) = (Vec::new(), Layout::default(), Traces::default());
    let mut context = Context {
        locked: locked_texts(text, name)?,
        ..Context::default()
    };
    let mut declarations = Declarations::new(expected);
    let mut walker = Units::new(text, name, &VOCABULARY);
    // Where the present `file` starts, its number, and its original's name.
    let (mut file_start, mut files, mut original) = (None, 0, None);
    let (mut file_numbers, mut has_vendor) = (Vec::new(), false);
    while let Some(unit) = walker.next()? {
        let ancestors = walker.ancestors();
        let file = ancestors.iter().find(|element| element.name == "file");
        if let Some(file) = file.filter(|file| file_start != Some(file.span.start)) {
            (file_start, files) = (Some(file.span.start), files + 1);
            original = file
                .attribute("original")
                .or(file.attribute("id"))
                .map(Arc::from);
            (context.definitions, context.profiles) = Default::default();
            context.vendors = Vendors::new(&ancestors[0], file);
            has_vendor |= context.vendors.is_any();
            (layout.definitions).get_or_insert_with(|| Definitions::before(file));
        }
        let line = file.unwrap_or(&unit).line;
        let parsed = match unit.name {
            "trans-unit" => vec![xliff1::read(&unit, ancestors, &context, &mut traces)],
            "unit" => vec![xliff2::read(&unit, ancestors, &context, &mut traces)],
            "tu" => memory.read(&unit, ancestors, context.inline(), &mut traces),
            "doc-info" => {
                traces.remove(&unit);
                layout.definitions = Some(Definitions::inside(&unit));
                continue;
            }
            "tag-defs" => {
                context.definitions = dialects::tag_definitions(&unit);
                continue;
            }
            _ => {
                context.profiles = Some(unit);
                continue;
            }
        };
        for parsed in parsed {
            layout.units.push(Unit {
                place: parsed.place,
                segments: parsed.segments.len(),
                locks_whole: parsed.locks_whole,
                span: unit.span.clone(),
                file: files,
            });
            for mut segment in parsed.segments {
                let row = &mut segment.entry.row;
                declarations.apply(parsed.declared, line, row);
                let texts = [&files.to_string(), row.id.as_str(), &row.source, &row.mt];
                segment.lock.fingerprint = fingerprint(&texts);
                segment.entry.place = Some((original.clone(), row.id.to_string()));
                file_numbers.push(files);
                segments.push(segment);
            }
        }
    }
    layout.is_tmx = walker.root() == Some("tmx");
    layout.is_divisible =
        layout.is_tmx || !(has_vendor || TIES.iter().any(|sign| text.contains(sign)));
    memory
        .require_pair()
        .map_err(|problem| problem.at(name, None))?;
    declarations.require_expected(name)?;

    let (records, mut undo) = (Records::new(&traces.comments), Vec::new());
    for (segment, file) in segments.iter_mut().zip(&file_numbers) {
        // A unit's id is unique only within its `file`.
        if file_numbers.first() != file_numbers.last() {
            let id = &mut segment.entry.row.id;
            *id = Cell::Text(format!("{file}/{id}"));
        }
        let opening = segment.lock.open(&records);
        segment.entry.had_our_lock = opening.is_some();
        undo.extend(opening.into_iter().flatten());
    }
    let has_our_notes = !traces.comments.is_empty();
    undo.extend(traces.into_edits());
    Ok(Content {
        segments,
        body: Body::Xml(layout),
        notices: Vec::from_iter(declarations.notice(name)),
        has_our_notes,
        undo,
    })
}

/// The text of Trados's locked content, by the id of its unit, which may come after its uses.
fn locked_texts(text: &str, name: &str) -> Result<HashMap<String, String>, Error> {
    let mut texts = HashMap::new();
    if !text.contains(LOCKED_UNIT) {
        return Ok(texts);
    }
    let context = Context::default();
    let mut walker = Units::new(text, name, &VOCABULARY);
    while let Some(unit) = walker.next()? {
        if let Some(id) = unit
            .attribute("id")
            .filter(|id| id.starts_with(LOCKED_UNIT))
        {
            let pieces = context.inline().pieces(unit.child("source"));
            texts.insert(
                id.to_owned(),
                pieces.iter().filter_map(Piece::text).collect(),
            );
        }
    }
    Ok(texts)
}
