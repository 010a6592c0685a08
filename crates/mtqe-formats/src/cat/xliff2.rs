//! A `unit` of XLIFF 2.x.

use std::collections::{HashMap, HashSet};

use super::edit::Slot;
use super::inline::{Cut, Inline};
use super::length::Limits;
use super::lock::Lock;
use super::native::{Definitions, Native};
use super::notes::{Place, Style};
use super::piece::{Piece, words};
use super::segment::{Context, Found, Parsed, Segment};
use super::strays;
use super::traces::Traces;
use super::translate::TranslateMarks;
use crate::Skip;
use crate::history::{History, Origin, State};
use crate::language::{Declared, declared_language};
use crate::xml::Element;

pub(super) fn read(
    unit: &Element,
    ancestors: &[Element],
    context: &Context,
    traces: &mut Traces,
) -> Parsed {
    traces.search(unit);
    let definitions = original_data(unit);
    let inline = Inline {
        definitions: &definitions,
        ..context.inline()
    };
    let words_of = |element| words(&inline.pieces(element), false);
    let matches = Matches::new(unit, inline);
    let [mut sources, mut targets] = ["source", "target"].map(|side| cut(unit, side, inline));
    let limits = Limits::of_xliff2(unit, ancestors, context.profiles.as_ref()).filled(|| {
        let segments = targets.segments.iter().map(Some).chain([None]);
        let parts = targets.gaps.iter().zip(segments);
        words(
            parts.flat_map(|(gap, segment)| gap.iter().chain(segment.into_iter().flatten())),
            false,
        )
    });
    strays::adopt(&mut sources, &mut targets);
    let barred = barred(unit, ancestors);

    let segments = sources.marks.iter().enumerate().map(|(index, &part)| {
        let (source, target) = (&sources.segments[index], &targets.segments[index]);
        let name = part
            .attribute("id")
            .map_or_else(|| (index + 1).to_string(), str::to_owned);
        let id = unit.attribute("id").unwrap_or_default();
        let sub_state = part.attribute("subState").unwrap_or_default();
        let is_locked = sub_state.ends_with(":locked");

        // A match counts if it refers to the segment, or to a mark around all of one side.
        let own = [source, target].map(|side| words(side, false));
        let mut spans = part.find_all(&|found| found.name == "mrk");
        spans.retain(|mark| !matches.mt.is_empty() && own.contains(&words_of(Some(mark))));
        spans.push(part);
        let offered = spans
            .iter()
            .find_map(|span| matches.mt.get(span.attribute("id")?))
            .copied();
        let (_, detail) = sub_state.split_once(':').unwrap_or_default();
        let origin = match Origin::of(detail) {
            Origin::Unknown if offered.is_some() && words_of(offered) == own[1] => Origin::Mt,
            Origin::Unknown if matches.from_memory.contains(&own[1]) => Origin::Memory,
            origin => origin,
        };
        let state = match State::of(detail) {
            State::Rejected => State::Rejected,
            _ => State::of(part.attribute("state").unwrap_or("initial")),
        };
        let found = Found {
            id: match sources.marks.len() {
                1 => id.to_owned(),
                _ => format!("{id}#{name}"),
            },
            line: part.line,
            source,
            target,
            barred: is_locked
                .then_some(Skip::Locked)
                .or(barred[index].then_some(Skip::NoTranslate)),
            history: History {
                state,
                origin,
                is_typed: false,
            },
            limits: Some(&limits),
        };
        let mut segment = Segment::new(found, inline);
        segment.keep_mt(source, offered, part.child("target"), inline);
        segment.name = Some(name);
        // The standard can bar only a whole unit.
        let lock =
            Lock::default()
                .confirm(part, "state", "final")
                .set(part, "subState", "mtqe:locked");
        segment.lock = match sources.marks.len() {
            1 => lock.set(unit, "translate", "no"),
            _ => lock,
        };
        segment
    });
    let language = |of_root, side| {
        let of_text = || unit.child("segment")?.child(side)?.attribute("xml:lang");
        declared_language(ancestors[0].attribute(of_root).or_else(of_text)?)
    };
    Parsed {
        segments: segments.collect(),
        place: place(unit),
        locks_whole: false,
        declared: Declared {
            source: language("srcLang", "source"),
            target: language("trgLang", "target"),
        },
    }
}

/// One `side` of a unit, with its `ignorable`s as the gaps.
fn cut<'a>(unit: &'a Element<'a>, side: &str, inline: Inline) -> Cut<'a> {
    let (mut marks, mut segments, mut gaps) = (Vec::new(), Vec::new(), Vec::new());
    let mut gap: Vec<Piece> = Vec::new();
    for part in unit.elements() {
        match part.name {
            "ignorable" => gap.extend(inline.pieces(part.child(side).or(part.child("source")))),
            "segment" => {
                gaps.push(std::mem::take(&mut gap));
                segments.push(inline.pieces(part.child(side)));
                marks.push(part);
            }
            _ => {}
        }
    }
    gaps.push(gap);
    Cut {
        marks,
        segments,
        gaps,
    }
}

/// For each `segment`, whether none of its source is to be translated.
fn barred(unit: &Element, ancestors: &[Element]) -> Vec<bool> {
    let mut marks = TranslateMarks::new(unit, ancestors);
    // A span can start or end in an `ignorable`, too.
    let read = unit.elements().filter_map(|part| {
        let is_barred = !part
            .child("source")
            .is_some_and(|source| marks.read(source));
        (part.name == "segment").then_some(is_barred)
    });
    read.collect()
}

fn original_data(unit: &Element) -> Definitions {
    let data = unit
        .children("originalData")
        .flat_map(|list| list.children("data"));
    let define = |data: &Element| {
        let ends = [Native::inside(data), Native::default()];
        Some((data.attribute("id")?.to_owned(), ends))
    };
    data.filter_map(define).collect()
}

/// A unit's `mtc:matches`.
struct Matches<'a> {
    /// The target of the first machine translation for each id that one refers to.
    mt: HashMap<&'a str, &'a Element<'a>>,
    /// The words of each match from a memory.
    from_memory: HashSet<String>,
}

impl<'a> Matches<'a> {
    fn new(unit: &'a Element<'a>, inline: Inline) -> Self {
        let (mut mt, mut from_memory) = (HashMap::new(), HashSet::new());
        for found in unit
            .children("matches")
            .flat_map(|list| list.children("match"))
        {
            let Some(target) = found.children("target").next() else {
                continue;
            };
            let id = found
                .attribute("ref")
                .and_then(|to| to.rsplit(['#', '/', '=']).next());
            match (found.attribute("type").unwrap_or("tm"), id) {
                ("mt", Some(id)) => _ = mt.entry(id).or_insert(target),
                ("mt" | "other", _) => {}
                _ => _ = from_memory.insert(words(&inline.pieces(Some(target)), false)),
            }
        }
        Self { mt, from_memory }
    }
}

/// The schema's order is modules, one `notes`, `originalData`, then the segments.
fn place(unit: &Element) -> Place {
    let new = || {
        let mut children = unit.elements();
        let first =
            children.find(|child| matches!(child.name, "originalData" | "segment" | "ignorable"));
        Slot::at(first.unwrap_or(unit).span.start).within(&format!("{}notes", unit.prefix), "")
    };
    let slot = unit.child("notes").map_or_else(new, Slot::inside);
    Place::new(Style::Xliff2, unit, slot)
}
