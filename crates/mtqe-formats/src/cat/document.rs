//! A whole XLIFF, TMX or PO file, read and written back.

use std::io::Write;

use super::bilingual;
use super::edit::{self, Edit};
use super::layout::Layout;
use super::po::{self, Catalog};
use super::segment::{Scored, Segment};
use crate::history::{Origin, State};
use crate::row::Entry;
use crate::text::Text;
use crate::{Error, Input, Languages, Problem, Row, Score, Skip, xml};

/// An XLIFF, TMX or gettext PO file, which can be written again with scores in it.
///
/// It is read as it was before any earlier run: without our comments, flags and locks.
pub struct Document {
    text: Text,
    content: Content,
}

/// What is done to a [`Document`] for its editor, beside the comments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HandOver {
    /// Confirm and lock the segments that ship. One that a reviewer has rejected stays open, and so
    /// does one that shares its lock with a segment that does not ship.
    pub lock: bool,
    /// Leave out the units that hold no [work](Row::is_work).
    pub only_work: bool,
}

pub(super) struct Content {
    pub(super) segments: Vec<Segment>,
    pub(super) body: Body,
    pub(super) notices: Vec<String>,
    pub(super) has_our_notes: bool,
    /// The edits that take out what an earlier run wrote.
    pub(super) undo: Vec<Edit>,
}

pub(super) enum Body {
    Xml(Layout),
    Po(Catalog),
}

impl Document {
    /// Parses `input`. Segments in other languages than those `expected` are skipped, and a file
    /// that has only such is refused.
    pub fn read(input: Input, expected: Option<&Languages>) -> Result<Self, Error> {
        let (name, is_po) = (input.name.clone(), input.is_po());
        let mut text = Text::decode(input, if is_po { po::encoding } else { xml::encoding })?;
        let parse = if is_po { po::read } else { bilingual::read };
        let mut content = parse(&text.content, &name, expected)?;
        if !content.undo.is_empty() {
            text.content = edit::apply(&text.content, content.undo);
            let mut clean = parse(&text.content, &name, expected)?;
            for (segment, marked) in clean.segments.iter_mut().zip(content.segments) {
                segment.entry.row.line = marked.entry.row.line;
                segment.entry.had_our_lock = marked.entry.had_our_lock;
            }
            clean.has_our_notes = content.has_our_notes;
            content = clean;
        }
        Ok(Self { text, content })
    }

    /// What the user should know of how it was read, such as that its languages were overridden.
    pub fn notices(&self) -> &[String] {
        &self.content.notices
    }

    pub(crate) fn has_our_notes(&self) -> bool {
        self.content.has_our_notes
    }

    /// Whether it is TMX.
    pub fn is_tmx(&self) -> bool {
        matches!(&self.content.body, Body::Xml(layout) if layout.is_tmx)
    }

    /// Whether it is gettext PO.
    pub fn is_po(&self) -> bool {
        matches!(self.content.body, Body::Po(_))
    }

    /// Every segment, the skipped ones included.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &Row> {
        self.content
            .segments
            .iter()
            .map(|segment| &segment.entry.row)
    }

    /// Writes the document in its own encoding, with a comment for each row that has a score, in
    /// place of any that an earlier run wrote. In PO, what is held or is to be edited becomes
    /// `fuzzy`. A lock of an earlier run comes off such a segment, and off one with no score. Every
    /// other byte is kept.
    pub fn write(&self, output: impl Write, scores: &[Option<Score>]) -> Result<(), Problem> {
        self.hand_over(output, scores, HandOver::default())
            .map(drop)
    }

    /// Refuses a `hand_over` that this document does not allow. Call it before scoring, so that no
    /// work is lost.
    pub fn check(&self, hand_over: HandOver) -> Result<(), Problem> {
        let remedy = match &self.content.body {
            _ if hand_over.lock && (self.is_tmx() || self.is_po()) => {
                "only XLIFF has locks; write this file without them"
            }
            Body::Xml(layout) if hand_over.only_work && !layout.is_divisible => {
                "the tool that made this file needs all its units back; lock the segments that \
                 ship instead, or write the work as a table"
            }
            _ => return Ok(()),
        };
        Err(Problem::Unwritable(remedy.into()))
    }

    /// As [`write`](Self::write), with the changes of `hand_over`. It returns how many segments
    /// have a lock of ours.
    pub fn hand_over(
        &self,
        mut output: impl Write,
        scores: &[Option<Score>],
        hand_over: HandOver,
    ) -> Result<usize, Problem> {
        self.check(hand_over)?;
        let segments = &self.content.segments;
        if scores.len() != segments.len() {
            let (scores, rows) = (scores.len(), segments.len());
            return Err(Problem::Unwritable(format!(
                "{scores} scores were given for {rows} rows"
            )));
        }
        let scored = segments.iter().zip(scores).map(|(segment, score)| {
            let is_scored = segment.entry.row.skip.is_none();
            (segment, score.as_ref().filter(|_| is_scored))
        });
        let scored: Vec<Scored> = scored.collect();
        let (edits, locked) = match &self.content.body {
            Body::Xml(layout) => layout.edits(&self.text, &scored, hand_over),
            Body::Po(catalog) => (catalog.edits(&self.text, &scored, hand_over.only_work), 0),
        };
        let content = edit::apply(&self.text.content, edits);
        output.write_all(&self.text.encode(&content)?)?;
        output.flush()?;
        Ok(locked)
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
