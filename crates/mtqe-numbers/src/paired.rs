//! Judges the quantities that have the same value on both sides: their signs, units and forms.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use mtqe_core::Severity::{self, Error, Warning};

use crate::comparison::{Mismatch, MismatchKind};
use crate::lexicon::Meaning;
use crate::pairing::{Both, Text};
use crate::quantity::{Form, HalfDay, Quantity, Reading, Sign};
use crate::units::Units;

pub(crate) fn judge(texts: &Both<Text>, pairs: &[Both<usize>]) -> Vec<Mismatch> {
    let quantities = |pair: &Both<usize>| [0, 1].map(|side| &texts[side].quantities[pair[side]]);
    let all_units = LazyCell::new(|| texts.each_ref().map(|text| text.tokens.all_units()));
    let units_by_value = LazyCell::new(|| texts.each_ref().map(units_by_value));
    let moves = LazyCell::new(|| {
        pairs
            .iter()
            .filter_map(|pair| moved(quantities(pair)))
            .take(MAX_MOVES)
            .collect::<Vec<_>>()
    });
    let day_moves = LazyCell::new(|| {
        pairs
            .iter()
            .map(|pair| quantities(pair).map(|day| day.month))
            .collect::<HashSet<_>>()
    });
    let may_say_pm = LazyCell::new(|| texts.each_ref().map(may_say_pm));
    let is_bare_copy = is_bare_copy(texts);

    let fault = |both @ [source, mt]: Both<&Quantity>| -> Option<(MismatchKind, Severity)> {
        if source.form == Form::Hint || mt.form == Form::Hint {
            // An article is no rendering of "1 mg".
            let is_measure = source.form == Form::Digits
                && source.has_sure_unit
                && !source.units.meets(Units::TIME | Units::PERCENT);
            let is_lost = is_measure
                && source.units.meets(texts[1].tokens.locale.known_units)
                && !all_units[1].meets(source.units);
            return is_lost.then_some((MismatchKind::UnitLost, Error));
        }
        if source.sign != mt.sign && source.sign != Sign::Unsure && mt.sign != Sign::Unsure {
            return Some((MismatchKind::Sign, Error));
        }
        if is_other_half_day(both, |side| may_say_pm[side]) {
            return Some((MismatchKind::Changed, Error));
        }
        if source.month != mt.month
            && source.month.and(mt.month).is_some()
            && day_moves.contains(&[mt.month, source.month])
        {
            return Some((MismatchKind::Swapped, Error));
        }
        if let Some([from, to]) = moved(both) {
            // Equal values may have been paired crosswise.
            let is_elsewhere = |side: usize| {
                !both[side].units.is_some()
                    || both[side].readings.iter().any(|reading| {
                        units_by_value[1 - side]
                            .get(reading)
                            .is_some_and(|units| units.meets(both[side].units))
                    })
            };
            let is_alike = |one: Units, other: Units| one == other || one.meets(other);
            let is_named = |side: usize| {
                all_units[1 - side].meets(both[side].units)
                    || !texts[1 - side].tokens.locale.has_words
            };
            if !(is_elsewhere(0) && is_elsewhere(1)) {
                let is_sure = from.contradicts(to)
                    || both.iter().all(|quantity| quantity.form == Form::Digits);
                if is_sure
                    && moves.iter().any(|[other_from, other_to]| {
                        is_alike(*other_from, to) && is_alike(*other_to, from)
                    })
                {
                    return Some((MismatchKind::Swapped, Error));
                } else if from.contradicts(to) {
                    return Some((MismatchKind::UnitChanged, Error));
                } else if source.has_sure_unit
                    && source.form == Form::Digits
                    && !is_named(0)
                    && !from.meets(Units::YEARS)
                {
                    let is_plain = from.meets(texts[1].tokens.locale.known_units)
                        || !is_followed_by_word(&texts[1], mt);
                    return Some((
                        MismatchKind::UnitLost,
                        if is_plain { Error } else { Warning },
                    ));
                } else if mt.has_sure_unit && to.meets(Units::PERCENT) && !is_named(1) {
                    return Some((MismatchKind::UnitAdded, Error));
                }
            }
        }
        if source.per.contradicts(mt.per) {
            return Some((MismatchKind::UnitChanged, Error));
        }
        let is_copy = texts[0].slice(&source.whole) == texts[1].slice(&mt.whole);
        if is_bare_copy && is_foreign_alone(texts, both) {
            return Some((MismatchKind::Foreign, Error));
        }
        // A bare 2.5 may be a section or a version.
        let is_amount = mt.units.is_some() || mt.scale != 0 || mt.whole != mt.range;
        (is_copy && mt.is_foreign && !source.is_foreign && is_amount)
            .then_some((MismatchKind::Foreign, Warning))
    };
    let mismatch = |pair| {
        let (kind, severity) = fault(quantities(pair))?;
        Some(Mismatch::new(
            kind,
            severity,
            quantities(pair).map(|quantity| Some(quantity.wide.clone())),
        ))
    };
    pairs.iter().filter_map(mismatch).collect()
}

/// The most changes of unit among which a swap is looked for. Any further ones are reported as changes.
const MAX_MOVES: usize = 32;

/// The units of a pair, if they differ.
fn moved(both: Both<&Quantity>) -> Option<Both<Units>> {
    let [from, to] = both.map(|quantity| quantity.units);
    // An hour on the clock, or a year, is no length of time.
    let is_point = |quantity: &&Quantity| {
        quantity.is_time && !quantity.units.is_some()
            || quantity.whole != quantity.range
            || quantity.form == Form::Code
    };
    (from != to && !from.meets(to) && !both.iter().any(is_point)).then_some([from, to])
}

fn units_by_value(text: &Text) -> HashMap<Reading, Units> {
    let mut all = HashMap::<_, Units>::default();
    for quantity in &text.quantities {
        for reading in &quantity.readings {
            let units = all.entry(*reading).or_default();
            *units = *units | quantity.units;
        }
    }
    all
}

/// 7 am as 7 pm, or 3 pm as a plain 3:00.
fn is_other_half_day(both: Both<&Quantity>, may_say_pm: impl Fn(usize) -> bool) -> bool {
    let is_unmarked = |side: usize| {
        let (own, other) = (both[side], both[1 - side]);
        other.is_time && !own.readings.contains(&other.reading()) && !may_say_pm(side)
    };
    match both.map(|quantity| quantity.half_day) {
        [Some(HalfDay::Am), Some(HalfDay::Pm)] | [Some(HalfDay::Pm), Some(HalfDay::Am)] => {
            both.iter().all(|quantity| quantity.is_time)
        }
        [Some(HalfDay::Pm), None] => is_unmarked(1),
        [None, Some(HalfDay::Pm)] => both[0].is_time && is_unmarked(0),
        _ => false,
    }
}

fn may_say_pm(Text { tokens, .. }: &Text) -> bool {
    !tokens.locale.has_words || (0..tokens.list.len()).any(|index| tokens.means(index, Meaning::Pm))
}

fn is_followed_by_word(text: &Text, quantity: &Quantity) -> bool {
    text.tokens.text[quantity.wide.end..]
        .trim_start_matches([' ', '\u{a0}', '-', '\''])
        .starts_with(char::is_alphabetic)
}

/// Whether the translation is a copy of a source that has no word outside its quantities.
fn is_bare_copy([source, mt]: &Both<Text>) -> bool {
    let is_bare = || {
        let mut end = 0;
        let mut has_word = |start: usize, next: usize| {
            let gap = source.tokens.text.get(end..start).unwrap_or_default();
            end = next.max(end);
            gap.contains(char::is_alphabetic)
        };
        let length = source.tokens.text.len();
        !source
            .quantities
            .iter()
            .any(|quantity| has_word(quantity.wide.start, quantity.wide.end))
            && !has_word(length, length)
    };
    source.tokens.text.trim() == mt.tokens.text.trim() && is_bare()
}

fn is_foreign_alone(texts: &Both<Text>, [source, mt]: Both<&Quantity>) -> bool {
    let leads_with_currency = mt.units.meets(Units::MONEY)
        && mt.wide.start < mt.range.start
        && !texts[1].slice(&mt.wide).starts_with(char::is_alphabetic);
    let [from, to] = texts.each_ref().map(|text| text.tokens.locale);
    // What is foreign to the source too, as 2.5 between German and French, is a label.
    (mt.is_foreign && !source.is_foreign)
        || (source.is_ordinal && !mt.is_ordinal)
        || (leads_with_currency && to.puts_currency_last && !from.puts_currency_last)
}
