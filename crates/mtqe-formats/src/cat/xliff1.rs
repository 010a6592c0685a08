//! A `trans-unit` of XLIFF 1.x, as the standard, Trados, memoQ and Phrase write it.

use std::collections::{HashMap, HashSet};

use super::inline::Inline;
use super::length::Limits;
use super::piece::{Piece, words};
use super::segment::{Context, Found, Parsed, Segment};
use super::traces::Traces;
use super::translate::TranslateMarks;
use super::{dialects, strays};
use crate::Skip;
use crate::history::Origin;
use crate::language::{Declared, declared_language};
use crate::xml::Element;

pub(super) fn read(
    unit: &Element,
    ancestors: &[Element],
    context: &Context,
    traces: &mut Traces,
) -> Parsed {
    traces.search(unit);
    traces.search_marks(unit);
    let vendors = &context.vendors;
    let inline = context.inline();
    let words_of = |element| words(&inline.pieces(element), vendors.is_phrase());
    let target = unit.child("target");
    let is_locked = matches!(
        unit.vendor_attribute("locked"),
        Some("true" | "locked" | "1")
    );
    let of_unit = dialects::of_unit(unit);
    let limits =
        Limits::of_xliff1(unit, ancestors, vendors.is_phrase()).filled(|| words_of(target));
    let records = unit
        .children("seg-defs")
        .flat_map(|list| list.children("seg"));
    let records: HashMap<_, _> = records
        .map(|found| (found.attribute("id"), found))
        .collect();
    let offers = Offers::new(unit, inline);
    let translate_marks = TranslateMarks::new(unit, ancestors);

    let pairs = pairs(unit, inline);
    let segments = pairs.iter().map(|pair| {
        let mid = pair.name.as_deref();
        // Trados writes the id of a split segment as `1 a` here and as `1_x0020_a` in the `mid`.
        let trados = match mid {
            Some(mid) => records.get(&Some(&*mid.replace("_x0020_", " "))).copied(),
            None => records
                .values()
                .copied()
                .next()
                .filter(|_| records.len() == 1),
        };
        let [source_element, target_element] = pair.elements;
        let is_locked =
            is_locked || trados.is_some_and(|seg| seg.attribute("locked") == Some("true"));
        let is_barred = !source_element.is_some_and(|source| translate_marks.clone().read(source));
        let mut history = trados.map_or(of_unit, |seg| dialects::of_trados(seg, of_unit));
        let offered = (offers.mt.get(&mid)).or(offers.mt.get(&None).filter(|_| pairs.len() == 1));
        if history.origin == Origin::Unknown {
            let own = words(&pair.target, vendors.is_phrase());
            if offered.is_some_and(|&offered| words_of(Some(offered)) == own) {
                history.origin = Origin::Mt;
            } else if offers.from_memory.contains(&own) {
                history.origin = Origin::Memory;
            }
        }
        let id = unit.attribute("id").unwrap_or_default();
        let found = Found {
            id: mid.map_or_else(|| id.to_owned(), |mid| format!("{id}#{mid}")),
            line: source_element.unwrap_or(unit).line,
            source: &pair.source,
            target: &pair.target,
            barred: is_locked
                .then_some(Skip::Locked)
                .or(is_barred.then_some(Skip::NoTranslate)),
            history,
            limits: Some(&limits),
        };
        let mut segment = Segment::new(found, inline);
        segment.keep_mt(&pair.source, offered.copied(), target_element, inline);
        segment.name.clone_from(&pair.name);
        segment.lock = vendors.lock(unit, trados).unwrap_or_default();
        segment.mark = target_element.and_then(|target| vendors.mark(target));
        segment
    });
    let language = |of_file, side| {
        let of_text = || declared_language(unit.child(side)?.attribute("xml:lang")?);
        let tag = ancestors.iter().find_map(|file| file.attribute(of_file));
        tag.and_then(declared_language).or_else(of_text)
    };
    Parsed {
        segments: segments.collect(),
        place: vendors.place(unit),
        locks_whole: vendors.locks_units(),
        declared: Declared {
            source: language("source-language", "source"),
            target: language("target-language", "target"),
        },
    }
}

struct Pair<'a> {
    /// Its `mid`, or its number if the marks have none.
    name: Option<String>,
    elements: [Option<&'a Element<'a>>; 2],
    source: Vec<Piece>,
    target: Vec<Piece>,
}

/// The unit's marked segments, paired by `mid` or else by position. If neither tells which belong
/// together, the unit is one segment.
fn pairs<'a>(unit: &'a Element<'a>, inline: Inline) -> Vec<Pair<'a>> {
    let [segmented, target] = ["seg-source", "target"].map(|name| unit.child(name));
    let [mut sources, mut targets] = [segmented, target].map(|side| inline.cut(side));
    let [of_sources, of_targets] = [&sources.marks, &targets.marks].map(|marks| places(marks));
    let by_mid = of_targets.filter(|mids| {
        let known = of_sources.as_ref();
        known.is_some_and(|known| mids.keys().all(|mid| known.contains_key(mid)))
    });
    let is_translated = !words(targets.gaps.iter().flatten(), inline.has_text_tags).is_empty();
    let can_pair = match targets.marks.len() {
        0 => !is_translated,
        marks => by_mid.is_some() || marks == sources.marks.len(),
    };
    if sources.marks.is_empty() || !can_pair {
        // Trados leaves `source` as it was when an editor changes the source's segments.
        let source = segmented
            .filter(|_| !sources.marks.is_empty())
            .or(unit.child("source"));
        return vec![Pair {
            name: None,
            elements: [source, target],
            source: inline.pieces(source),
            target: inline.pieces(target),
        }];
    }
    strays::adopt(&mut sources, &mut targets);
    let pair = |(index, (&mark, source)): (usize, (&&'a Element<'a>, _))| {
        let mid = mark.attribute("mid").filter(|_| of_sources.is_some());
        let at = match (&by_mid, mid) {
            (Some(places), Some(mid)) => places.get(mid).copied(),
            _ => Some(index).filter(|&index| index < targets.marks.len()),
        };
        Pair {
            name: Some(mid.map_or_else(|| (index + 1).to_string(), str::to_owned)),
            elements: [Some(mark), at.map(|at| targets.marks[at])],
            source,
            target: at
                .map(|at| std::mem::take(&mut targets.segments[at]))
                .unwrap_or_default(),
        }
    };
    sources
        .marks
        .iter()
        .zip(sources.segments)
        .enumerate()
        .map(pair)
        .collect()
}

/// The place of each mark by its `mid`, if each has one of its own.
fn places<'a>(marks: &[&'a Element]) -> Option<HashMap<&'a str, usize>> {
    let mids = marks.iter().map(|mark| mark.attribute("mid"));
    let places: HashMap<_, _> = mids.flatten().zip(0..).collect();
    (places.len() == marks.len()).then_some(places)
}

/// The translations that a unit offers beside its target.
struct Offers<'a> {
    /// The first machine translation for each `mid`, or for the whole unit.
    mt: HashMap<Option<&'a str>, &'a Element<'a>>,
    /// The words of each match from a memory.
    from_memory: HashSet<String>,
}

impl<'a> Offers<'a> {
    fn new(unit: &'a Element<'a>, inline: Inline) -> Self {
        let (mut mt, mut from_memory) = (HashMap::new(), HashSet::new());
        for offer in unit.elements() {
            let target = offer.children("target").next();
            let Some(target) = target.filter(|target| !target.nodes.is_empty()) else {
                continue;
            };
            match dialects::of_offer(offer) {
                Origin::Mt => _ = mt.entry(offer.attribute("mid")).or_insert(target),
                Origin::Memory => {
                    from_memory.insert(words(&inline.pieces(Some(target)), inline.has_text_tags));
                }
                _ => {}
            }
        }
        Self { mt, from_memory }
    }
}
