//! The places in an XLIFF or TMX file that take comments and locks, and the edits that fill them.

use std::ops::Range;

use quick_xml::escape::escape;
use xxhash_rust::xxh3::xxh3_64;

use super::document::HandOver;
use super::edit::Edit;
use super::notes::{self, Comment, Place};
use super::segment::{Scored, Segment};
use super::vendors::Definitions;
use crate::text::Text;
use crate::{Score, Skip, Verdict};

#[derive(Default)]
pub(super) struct Layout {
    pub(super) is_tmx: bool,
    /// Units can be left out with no harm to the others.
    pub(super) is_divisible: bool,
    pub(super) units: Vec<Unit>,
    pub(super) definitions: Option<Definitions>,
}

/// An element that takes comments.
pub(super) struct Unit {
    pub(super) place: Place,
    /// How many of the document's segments it holds.
    pub(super) segments: usize,
    /// Its segments share one lock.
    pub(super) locks_whole: bool,
    /// The `trans-unit`, `unit` or `tu`.
    pub(super) span: Range<usize>,
    /// The number of its `file`.
    pub(super) file: usize,
}

impl Layout {
    /// The edits that put the scores into `text`, and the number of segments that they lock.
    pub(super) fn edits(
        &self,
        text: &Text,
        scored: &[Scored],
        hand_over: HandOver,
    ) -> (Vec<Edit>, usize) {
        let mut rest = scored;
        let units = self.units.iter().map(|unit| {
            let (own, later) = rest.split_at(unit.segments);
            rest = later;
            (unit, own)
        });
        let mut units: Vec<_> = units.collect();
        let mut edits = Vec::new();
        if hand_over.only_work {
            units = keep_work(&units, &mut edits);
        }
        let seed = xxh3_64(text.content.as_bytes());
        let (mut definitions, mut count, mut locked) = (String::new(), 0, 0);
        for (unit, scored) in units {
            let records = lock(unit, scored, hand_over.lock, &mut edits);
            let mut comments = Vec::new();
            for (&(segment, score), record) in scored.iter().zip(records) {
                let Some(score) = score else { continue };
                let marked = segment.mark.as_ref().zip(self.definitions.as_ref());
                let is_one_of_several = marked.is_none() && unit.segments > 1;
                let name = segment.name.as_deref().filter(|_| is_one_of_several);
                (count, locked) = (count + 1, locked + usize::from(record.is_some()));
                let note = notes::describe(name, score) + &record.unwrap_or_default();
                let comment = Comment {
                    id: notes::uuid(seed, count),
                    text: escape_for(text, &note),
                };
                match marked {
                    Some((mark, list)) => {
                        edits.extend(mark.tags(&comment));
                        definitions += &list.define(&comment, score);
                    }
                    None => comments.push(comment),
                }
            }
            edits.extend(unit.place.fill(&comments));
        }
        let list = self.definitions.as_ref();
        edits.extend(list.and_then(|list| list.slot.fill(&definitions)));
        (edits, locked)
    }
}

type Filled<'a> = (&'a Unit, &'a [Scored<'a>]);

/// The units that have work in them. The `edits` remove the others.
fn keep_work<'a>(units: &[Filled<'a>], edits: &mut Vec<Edit>) -> Vec<Filled<'a>> {
    let mut kept = Vec::new();
    for file in units.chunk_by(|a, b| a.0.file == b.0.file) {
        let kept_before = kept.len();
        // The variants of a `tu` are units of one span.
        for parts in file.chunk_by(|a, b| a.0.span == b.0.span) {
            let mut scored = parts.iter().flat_map(|(_, scored)| *scored);
            match scored.any(|(segment, score)| segment.entry.row.is_work(*score)) {
                true => kept.extend(parts),
                false => edits.push((parts[0].0.span.clone(), String::new())),
            }
        }
        // XLIFF 2 allows an empty group, but no empty file.
        let Unit { place, span, .. } = file[0].0;
        if kept.len() == kept_before && matches!(place.style, notes::Style::Xliff2) {
            let group = format!(r#"<{}group id="{}"/>"#, place.prefix, notes::AUTHOR);
            edits.push((span.start..span.start, group));
        }
    }
    kept
}

/// Locks the segments of `unit` that are to be locked, and gives each one's record.
fn lock(
    unit: &Unit,
    scored: &[Scored],
    is_asked: bool,
    edits: &mut Vec<Edit>,
) -> Vec<Option<String>> {
    let close = |&(segment, score): &Scored| {
        let is_wanted = is_to_lock(segment, score?, is_asked);
        is_wanted.then(|| segment.lock.close(segment.entry.history.state))?
    };
    let locks: Vec<_> = scored.iter().map(close).collect();
    let stays_open = |((segment, _), lock): (&Scored, &Option<_>)| {
        lock.is_none()
            && !matches!(
                segment.entry.row.skip,
                Some(Skip::Empty | Skip::NoTranslate)
            )
    };
    if unit.locks_whole && scored.iter().zip(&locks).any(stays_open) {
        return vec![None; scored.len()];
    }
    let distinct = if unit.locks_whole { 1 } else { locks.len() };
    let changes = locks.iter().flatten().take(distinct);
    edits.extend(changes.flat_map(|(changes, _)| changes.clone()));
    locks.into_iter().map(|lock| Some(lock?.1)).collect()
}

/// A lock of an earlier run stays until the segment is held or is to be edited.
fn is_to_lock(segment: &Segment, score: &Score, is_asked: bool) -> bool {
    match score.verdict {
        _ if score.is_held() => false,
        Some(Verdict::Edit) => false,
        Some(Verdict::Ship) if is_asked => true,
        _ => segment.entry.had_our_lock,
    }
}

/// A legacy encoding's name may promise fewer characters than its encoder has, as ISO-8859-1 does.
fn escape_for(document: &Text, note: &str) -> String {
    let mut escaped = String::new();
    for character in escape(note).chars() {
        match character.is_ascii() || document.is_unicode() {
            true => escaped.push(character),
            false => escaped += &format!("&#{};", u32::from(character)),
        }
    }
    escaped
}
