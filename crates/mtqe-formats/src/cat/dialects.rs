//! What XLIFF 1.x, Trados, memoQ and Phrase record of a translation's state and origin.

use super::native::{Definitions, Native};
use crate::history::{History, Origin, State};
use crate::xml::Element;

/// The lowest score, in percent, at which the tools insert a match from a memory.
const LEAST_MATCH: f64 = 50.0;

/// The history of all the segments of a `unit`. A vendor's record comes before the standard's.
pub(super) fn of_unit(unit: &Element) -> History {
    let of_target = |name| unit.child("target")?.attribute(name);
    let memoq = unit.vendor_attribute("status");
    // Phrase gives the workflow step at which a segment was confirmed. The second is a review.
    let phrase = unit.vendor_attribute("confirmed").map(|step| match step {
        "0" | "false" => State::Draft,
        step if step.parse().is_ok_and(|step: u32| step > 1) => State::Approved,
        _ => State::Confirmed,
    });
    let state = (memoq.and_then(|status| State::of(status).known()))
        .or(phrase)
        .or(of_target("state").map(State::of))
        .unwrap_or_default();
    let state = match unit.attribute("approved") {
        Some("yes") if state != State::Rejected => State::Approved,
        Some("no") => state.min(State::Confirmed),
        _ => state,
    };

    let inserted = unit.children("insertedmatch").last();
    let inserted = inserted.and_then(|found| match found.attribute("matchtype")? {
        "1" => Some(Origin::Mt),
        _ => Some(Origin::Memory),
    });
    let named = |name: Option<&str>| Origin::of(name?).known();
    let of_status = named(memoq);
    let origin = (of_status.filter(|&origin| origin == Origin::Mt))
        .or(inserted)
        .or(named(unit.vendor_attribute("trans-origin")))
        .or(named(of_target("state-qualifier")))
        .or(matched(unit.vendor_attribute("percent")))
        .or(of_status);
    History {
        state,
        origin: origin.unwrap_or_default(),
        is_typed: memoq == Some("PartiallyEdited"),
    }
}

/// The history in a Trados `seg`. Its earlier origins nest inside it.
pub(super) fn of_trados(definition: &Element, of_unit: History) -> History {
    let mut origins = std::iter::successors(Some(definition), |later| {
        later.children("prev-origin").next()
    });
    let is_typed = |record: &Element| record.attribute("origin") == Some("interactive");
    let first = origins.find(|record| !is_typed(record));
    let origin = first.and_then(|record| {
        let named = Origin::of(record.attribute("origin").unwrap_or_default());
        named.known().or(matched(record.attribute("percent")))
    });
    let origin = origin.unwrap_or(of_unit.origin);
    let state = match definition.attribute("conf").map(State::of) {
        // Unlike the standard's, it is set by confirming.
        Some(State::Translated) => State::Confirmed,
        // Copying the source makes a draft.
        Some(State::Draft) if definition.attribute("origin") == Some("source") => State::New,
        Some(state) => state,
        None if origin == Origin::Mt => of_unit.state.known().unwrap_or(State::Draft),
        None => of_unit.state.known().unwrap_or(State::New),
    };
    History {
        state,
        origin,
        is_typed: is_typed(definition),
    }
}

/// Where an `alt-trans` or memoQ's `insertedmatch` came from.
pub(super) fn of_offer(offer: &Element) -> Origin {
    let of_target = offer.children("target").next();
    let names = [
        offer.attribute("origin"),
        offer.attribute("extype"),
        of_target.and_then(|target| target.attribute("state-qualifier")),
    ];
    let is_named = |origin| {
        names
            .iter()
            .flatten()
            .any(|name| Origin::of(name) == origin)
    };
    let quality = offer.attribute("match-quality");
    match offer.name {
        "insertedmatch" if offer.attribute("matchtype") == Some("1") => Origin::Mt,
        "alt-trans" if is_named(Origin::Mt) => Origin::Mt,
        "alt-trans" if is_named(Origin::Memory) => Origin::Memory,
        "alt-trans" if names[0].is_none() => matched(quality).unwrap_or_default(),
        _ => Origin::Unknown,
    }
}

/// Trados's `tag-defs`, which hold the native code of every `g` and `x` in a file.
pub(super) fn tag_definitions(list: &Element) -> Definitions {
    let define = |tag: &Element| {
        let native = |names: [&str; 2]| {
            let code = tag.elements().find(|code| names.contains(&code.name));
            code.map(|code| Native::inside(code).described(code.attribute("name"), None))
        };
        let ends = [["ph", "bpt"], ["ept", "ph"]].map(|names| native(names).unwrap_or_default());
        Some((tag.attribute("id")?.to_owned(), ends))
    };
    list.children("tag").filter_map(define).collect()
}

/// Only a match from a memory has a percentage.
fn matched(percent: Option<&str>) -> Option<Origin> {
    let percent: f64 = percent?.trim_end_matches('%').parse().ok()?;
    (percent >= LEAST_MATCH).then_some(Origin::Memory)
}
