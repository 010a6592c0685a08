//! A whole XLIFF or TMX file, read and written back.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use super::notes::{self, Place};
use super::piece::Piece;
use super::segment::{Context, Segment};
use super::tmx::Memory;
use super::{dialects, xliff1, xliff2};
use crate::history::{Origin, State};
use crate::language::Declarations;
use crate::row::Entry;
use crate::xml::{Text, Units, Vocabulary};
use crate::{Cell, Error, Input, Languages, Problem, Row, Score, Skip};

const VOCABULARY: Vocabulary = Vocabulary {
    formats: "XLIFF or TMX",
    roots: &["xliff", "tmx"],
    units: &["trans-unit", "unit", "tu"],
    shared: &["tag-defs", "profiles"],
};
const PHRASE_NAMESPACE: &str = "http://www.memsource.com/mxlf";
/// How the ids start of the units in which Trados keeps locked content.
const LOCKED_UNIT: &str = "lockTU_";

/// An XLIFF or TMX file, which can be written again with scores in it.
pub struct Document {
    text: Text,
    content: Content,
}

#[derive(Default)]
struct Content {
    is_tmx: bool,
    segments: Vec<Segment>,
    units: Vec<Unit>,
    notices: Vec<String>,
}

/// An element that takes notes, and how many of the document's segments it holds.
struct Unit {
    place: Place,
    segments: usize,
}

impl Document {
    /// Parses `input`. Segments in other languages than those `expected` are skipped, and a file
    /// that has only such is refused.
    pub fn read(input: Input, expected: Option<&Languages>) -> Result<Self, Error> {
        let name = input.name.clone();
        let text = Text::decode(input)?;
        let read = |takes_any_two| {
            let memory = Memory::new(expected, takes_any_two);
            Content::read(&text.content, &name, expected, memory)
        };
        let content = match read(false) {
            // No unit of a TMX file has the pair, so its tags are what is overridden.
            Err(Error {
                problem: Problem::Languages { .. },
                ..
            }) if expected.is_some_and(|expected| expected.overrides) => read(true),
            content => content,
        }?;
        Ok(Self { text, content })
    }

    /// What the user should know of how it was read, such as that its languages were overridden.
    pub fn notices(&self) -> &[String] {
        &self.content.notices
    }

    pub(crate) fn has_our_notes(&self) -> bool {
        let mut units = self.content.units.iter();
        units.any(|unit| unit.place.stale_notes() > 0)
    }

    /// Whether it is TMX and not XLIFF.
    pub fn is_tmx(&self) -> bool {
        self.content.is_tmx
    }

    /// Every segment, the skipped ones included.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &Row> {
        self.content
            .segments
            .iter()
            .map(|segment| &segment.entry.row)
    }

    /// Writes the document in its own encoding, with a note for each row that has a score, in
    /// place of any that an earlier run wrote. Every other byte is kept.
    pub fn write(&self, mut output: impl Write, scores: &[Option<Score>]) -> Result<(), Problem> {
        if scores.len() != self.content.segments.len() {
            let (scores, rows) = (scores.len(), self.content.segments.len());
            return Err(Problem::Unwritable(format!(
                "{scores} scores were given for {rows} rows"
            )));
        }
        let mut scored = self.content.segments.iter().zip(scores);
        let mut edits = Vec::new();
        for unit in &self.content.units {
            let notes: Vec<_> = (&mut scored)
                .take(unit.segments)
                .filter(|(segment, _)| segment.entry.row.skip.is_none())
                .filter_map(|(segment, score)| {
                    let name = segment.name.as_deref().filter(|_| unit.segments > 1);
                    Some(notes::describe(name, score.as_ref()?))
                })
                .collect();
            unit.place.edit(&notes, &mut edits);
        }
        let content = notes::apply(&self.text.content, edits);
        output.write_all(&self.text.encode(&content)?)?;
        Ok(output.flush()?)
    }

    /// Reads the targets as post-edits of the MT that the file kept.
    pub(crate) fn use_kept_mt(&mut self) {
        let segments = &mut self.content.segments;
        // With no change tracked anywhere, an unmarked target says nothing about editing.
        let tracks_changes = segments.iter().any(|segment| segment.is_tracked);
        for segment in segments {
            let Entry {
                row,
                history,
                post_edit,
                ..
            } = &mut segment.entry;
            // A copy of the source that nobody confirmed stands in for the editing to come.
            let is_stand_in = row.mt == row.source && history.state < State::Translated;
            let is_unedited = tracks_changes
                && !segment.is_tracked
                && history.origin == Origin::Mt
                && !history.is_typed;
            match segment
                .kept_mt
                .take()
                .or_else(|| is_unedited.then(|| row.mt.clone()))
            {
                Some(mt) if is_stand_in && mt != row.mt => row.mt = mt,
                Some(mt) => *post_edit = Some(std::mem::replace(&mut row.mt, mt)),
                None if history.origin == Origin::Memory => {}
                None => row.skip = row.skip.or(Some(Skip::NoMt)),
            }
        }
    }

    pub(crate) fn entry(&self, index: usize) -> Option<Entry> {
        let segment = self.content.segments.get(index)?;
        Some(segment.entry.clone())
    }
}

impl Content {
    fn read(
        text: &str,
        name: &str,
        expected: Option<&Languages>,
        mut memory: Memory,
    ) -> Result<Self, Error> {
        let mut content = Self::default();
        let mut context = Context {
            locked: locked_texts(text, name)?,
            ..Context::default()
        };
        let mut declarations = Declarations::new(expected);
        let mut walker = Units::new(text, name, &VOCABULARY);
        // Where the present `file` starts, its number, and its original's name.
        let (mut file_start, mut files, mut original) = (None, 0, None);
        let mut file_numbers = Vec::new();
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
                let mut values = ancestors[0].attributes.iter().chain(&file.attributes);
                context.is_phrase = values.any(|(_, value)| value.starts_with(PHRASE_NAMESPACE));
            }
            let line = file.unwrap_or(&unit).line;
            let parsed = match unit.name {
                "trans-unit" => vec![xliff1::read(&unit, ancestors, &context)],
                "unit" => vec![xliff2::read(&unit, ancestors, &context)],
                "tu" => memory.read(&unit, ancestors, context.inline()),
                "tag-defs" => {
                    context.definitions = dialects::tag_definitions(&unit);
                    continue;
                }
                _ => {
                    context.profiles = Some(unit);
                    continue;
                }
            };
            for unit in parsed {
                content.units.push(Unit {
                    place: unit.place,
                    segments: unit.segments.len(),
                });
                for mut segment in unit.segments {
                    let entry = &mut segment.entry;
                    declarations.apply(unit.declared, line, &mut entry.row);
                    entry.place = Some((original.clone(), entry.row.id.to_string()));
                    file_numbers.push(files);
                    content.segments.push(segment);
                }
            }
        }
        content.is_tmx = walker.root() == Some("tmx");
        memory
            .require_pair()
            .map_err(|problem| problem.at(name, None))?;
        declarations.require_expected(name)?;
        content.notices.extend(declarations.notice(name));
        // A unit's id is unique only within its `file`.
        if file_numbers.first() != file_numbers.last() {
            for (segment, file) in content.segments.iter_mut().zip(file_numbers) {
                let id = &mut segment.entry.row.id;
                *id = Cell::Text(format!("{file}/{id}"));
            }
        }
        Ok(content)
    }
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
