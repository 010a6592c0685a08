//! The bilingual files of CAT tools: XLIFF 1.x with its dialects, XLIFF 2.x and TMX.

mod encoding;
mod inline;
mod notes;
mod tmx;
mod xliff1;
mod xliff2;
mod xml;

use std::io::Write;

use self::encoding::Text;
use self::notes::Place;
use self::xml::{Element, Units};
use crate::language::{Declarations, Declared, declared_language};
use crate::row::Entry;
use crate::{Cell, Error, Input, Languages, Problem, Row, Score, Skip};

/// An XLIFF or TMX file, which can be written again with scores in it.
pub struct Document {
    text: Text,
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

#[derive(Default)]
struct Segment {
    row: Row,
    /// Tells the segments of a unit apart.
    name: Option<String>,
    /// The machine translation, where the file holds it beside the target.
    kept_mt: Option<String>,
    /// The target is MT that was confirmed with no tracked change.
    is_confirmed_mt: bool,
    post_edit: Option<String>,
}

/// A unit's segments and the place for their notes.
type Parsed = (Vec<Segment>, Place);

impl Document {
    /// Parses `input`, and refuses it if it declares other languages than those `expected`.
    pub fn read(input: Input, expected: Option<&Languages>) -> Result<Self, Error> {
        let name = input.name.clone();
        let text = Text::decode(input)?;
        let (mut segments, mut units) = (Vec::new(), Vec::new());
        let mut walker = Units::new(&text.content, &name);
        let mut memory = tmx::Memory::new(expected);
        let mut declarations = Declarations::new(expected);
        let mut file_starts = Vec::new();
        while let Some(unit) = walker.next()? {
            let ancestors = walker.ancestors();
            let file = ancestors.iter().find(|element| element.name == "file");
            if let Some(file) = file
                && file_starts
                    .last()
                    .is_none_or(|&(start, _)| start != file.span.start)
            {
                file_starts.push((file.span.start, segments.len()));
            }
            let parsed = match unit.name {
                "trans-unit" => vec![xliff1::read(&unit, ancestors)],
                "unit" => vec![xliff2::read(&unit, ancestors)],
                _ => memory
                    .read(&unit, ancestors)
                    .map_err(|problem| problem.at(&name, unit.line))?,
            };
            for (mut found, place) in parsed {
                if let Some(file) = file {
                    let (source, target) = declared_languages(&ancestors[0], file, &unit);
                    let [source, target] = [source, target].map(|tag| declared_language(tag?));
                    for segment in &mut found {
                        declarations.apply(
                            Declared { source, target },
                            file.line,
                            &mut segment.row,
                        );
                    }
                }
                units.push(Unit {
                    place,
                    segments: found.len(),
                });
                segments.extend(found);
            }
        }
        declarations.require_expected(&name)?;
        let is_tmx = walker.is_tmx();
        memory.finish().map_err(|problem| problem.at(&name, None))?;
        // A unit's id is unique only within its `file`.
        if file_starts.len() > 1 {
            for (index, segment) in segments.iter_mut().enumerate() {
                let file = file_starts.partition_point(|&(_, first)| first <= index);
                segment.row.id = Cell::Text(format!("{file}/{}", segment.row.id));
            }
        }
        Ok(Self {
            text,
            is_tmx,
            segments,
            units,
            notices: Vec::from_iter(declarations.notice(&name)),
        })
    }

    /// What the user should know of how it was read, such as that its languages were overridden.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// Whether it is TMX and not XLIFF.
    pub fn is_tmx(&self) -> bool {
        self.is_tmx
    }

    /// Every segment, the skipped ones included.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &Row> {
        self.segments.iter().map(|segment| &segment.row)
    }

    /// Writes the document in its own encoding, with a note for each row that has a score, in
    /// place of any that an earlier run wrote. Every other byte is kept.
    pub fn write(&self, mut output: impl Write, scores: &[Option<Score>]) -> Result<(), Problem> {
        if scores.len() != self.segments.len() {
            let (scores, rows) = (scores.len(), self.segments.len());
            return Err(Problem::Unwritable(format!(
                "{scores} scores were given for {rows} rows"
            )));
        }
        let mut scored = self.segments.iter().zip(scores);
        let mut edits = Vec::new();
        for unit in &self.units {
            let notes: Vec<_> = (&mut scored)
                .take(unit.segments)
                .filter(|(segment, _)| segment.row.skip.is_none())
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
        // With no change tracked anywhere, an unmarked target says nothing about editing.
        let tracks_changes = self
            .segments
            .iter()
            .any(|segment| segment.kept_mt.is_some());
        for segment in &mut self.segments {
            let row = &mut segment.row;
            let unedited = (tracks_changes && segment.is_confirmed_mt).then(|| row.mt.clone());
            match segment.kept_mt.take().or(unedited) {
                Some(mt) => segment.post_edit = Some(std::mem::replace(&mut row.mt, mt)),
                None => row.skip = row.skip.or(Some(Skip::NoMt)),
            }
        }
    }

    pub(crate) fn entry(&self, index: usize) -> Option<Entry> {
        self.segments.get(index).map(|segment| Entry {
            row: segment.row.clone(),
            post_edit: segment.post_edit.clone(),
            label: None,
        })
    }
}

impl Segment {
    /// `barred` is a lock or `translate="no"`. `is_new` is a state in which a copy of the source
    /// only stands in for a translation.
    fn new(
        id: String,
        line: u64,
        source: String,
        mt: String,
        barred: Option<Skip>,
        is_new: bool,
    ) -> Self {
        let skip = if source.is_empty() {
            Some(Skip::Empty)
        } else {
            barred.or((mt.is_empty() || is_new && mt == source).then_some(Skip::Untranslated))
        };
        let row = Row {
            id: Cell::Text(id),
            line,
            skip,
            source,
            mt,
            ..Row::default()
        };
        Self {
            row,
            ..Self::default()
        }
    }
}

fn declared_languages<'a>(
    root: &'a Element,
    file: &'a Element,
    unit: &'a Element,
) -> (Option<&'a str>, Option<&'a str>) {
    let side = |of_file, of_root, child| {
        let of_text = || unit.child(child)?.attribute("xml:lang");
        file.attribute(of_file)
            .or(root.attribute(of_root))
            .or_else(of_text)
    };
    (
        side("source-language", "srcLang", "source"),
        side("target-language", "trgLang", "target"),
    )
}

/// The nearest `translate` attribute decides.
fn is_translatable(unit: &Element, ancestors: &[Element]) -> bool {
    let mut outwards = std::iter::once(unit).chain(ancestors.iter().rev());
    outwards.find_map(|element| element.attribute("translate")) != Some("no")
}
