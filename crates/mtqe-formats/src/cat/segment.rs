//! A segment of a CAT file, and what reading one needs from the rest of the file.

use std::collections::HashMap;

use super::codes;
use super::inline::Inline;
use super::length::Limits;
use super::lock::Lock;
use super::native::Definitions;
use super::notes::Place;
use super::piece::{Piece, words};
use super::vendors::{Mark, Vendors};
use crate::history::{History, Origin, State};
use crate::language::Declared;
use crate::row::Entry;
use crate::xml::Element;
use crate::{Cell, Row, Score, Skip};

/// A unit's segments, the place for their notes, and their languages.
pub(super) struct Parsed {
    pub(super) segments: Vec<Segment>,
    pub(super) place: Place,
    /// The segments share one lock.
    pub(super) locks_whole: bool,
    pub(super) declared: Declared,
}

/// A segment, with its score unless it is skipped.
pub(super) type Scored<'a> = (&'a Segment, Option<&'a Score>);

#[derive(Default)]
pub(super) struct Segment {
    pub(super) entry: Entry,
    /// Tells the segments of a unit apart.
    pub(super) name: Option<String>,
    /// The machine translation, where the file holds it beside the target.
    pub(super) kept_mt: Option<String>,
    /// The target has tracked changes.
    pub(super) is_tracked: bool,
    pub(super) lock: Lock,
    /// Where its comment goes in Trados.
    pub(super) mark: Option<Mark>,
}

/// What a segment is made from.
pub(super) struct Found<'a> {
    pub(super) id: String,
    pub(super) line: u64,
    pub(super) source: &'a [Piece],
    pub(super) target: &'a [Piece],
    /// A lock, or `translate="no"`.
    pub(super) barred: Option<Skip>,
    pub(super) history: History,
    pub(super) limits: Option<&'a Limits>,
}

/// What a file's units refer to.
#[derive(Default)]
pub(super) struct Context<'a> {
    pub(super) definitions: Definitions,
    pub(super) locked: HashMap<String, String>,
    pub(super) profiles: Option<Element<'a>>,
    pub(super) vendors: Vendors,
}

impl Context<'_> {
    pub(super) fn inline(&self) -> Inline<'_> {
        Inline {
            definitions: &self.definitions,
            locked: &self.locked,
            has_text_tags: self.vendors.is_phrase(),
            before_changes: false,
        }
    }
}

impl Segment {
    pub(super) fn new(found: Found, inline: Inline) -> Self {
        let sides = [found.source, found.target];
        let [source_words, target_words] = sides.map(|side| words(side, inline.has_text_tags));
        // In this state, a copy of the source only stands in for a translation.
        let is_stand_in = found.history.state == State::New && target_words == source_words;
        let is_untranslated = target_words.is_empty() || is_stand_in;
        let skip = match source_words.is_empty() {
            true => Some(Skip::Empty),
            false => found
                .barred
                .or(is_untranslated.then_some(Skip::Untranslated)),
        };
        let [mut source, mut mt] = codes::write(found.source, found.target);
        if inline.has_text_tags {
            // Phrase marks where two segments were joined, in the source alone.
            let unjoin = |text: String| {
                text.split("{j}")
                    .map(str::trim)
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            [source, mt] = [source, mt].map(unjoin);
        }
        let row = Row {
            id: Cell::Text(found.id),
            line: found.line,
            skip,
            source,
            mt,
            max_length: found
                .limits
                .and_then(|limits| limits.left_for(&target_words)),
            is_approved: found.history.state == State::Approved && !is_untranslated,
            ..Row::default()
        };
        let entry = Entry {
            row,
            history: found.history,
            ..Entry::default()
        };
        Self {
            entry,
            ..Self::default()
        }
    }

    /// Keeps the MT: the one `offered`, or else the `target` before its tracked changes.
    pub(super) fn keep_mt(
        &mut self,
        source: &[Piece],
        offered: Option<&Element>,
        target: Option<&Element>,
        inline: Inline,
    ) {
        let write = |pieces: Vec<Piece>| {
            let [_, text] = codes::write(source, &pieces);
            Some(text).filter(|_| !words(&pieces, inline.has_text_tags).is_empty())
        };
        self.kept_mt = offered.and_then(|offered| write(inline.pieces(Some(offered))));
        if self.kept_mt.is_none() && self.entry.history.origin == Origin::Mt {
            let earlier = Inline {
                before_changes: true,
                ..inline
            };
            let before = write(earlier.pieces(target));
            self.is_tracked = before != write(inline.pieces(target));
            self.kept_mt = before.filter(|_| self.is_tracked);
        }
    }
}
