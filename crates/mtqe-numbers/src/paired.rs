//! Judges the quantities that have the same value on both sides: their signs, units and forms.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use mtqe_core::Severity::{self, Error, Warning};

use crate::chars::digits;
use crate::comparison::{Mismatch, MismatchKind};
use crate::lexicon::Meaning;
use crate::pairing::{Both, Text};
use crate::quantity::{Form, HalfDay, Quantity, Reading, Sign};
use crate::units::Units;

/// The most changes of unit among which a swap is looked for. Any further ones are reported as changes.
const MAX_MOVES: usize = 32;

type Fault = (MismatchKind, Severity);

pub(crate) fn judge(texts: &Both<Text>, pairs: &[Both<usize>]) -> Vec<Mismatch> {
    let judge = Judge {
        texts,
        pairs,
        is_bare_copy: is_bare_copy(texts),
        overview: OnceCell::new(),
    };
    let mismatch = |both: Both<&Quantity>| {
        let (kind, severity) = judge.fault(both)?;
        Some(Mismatch::new(
            kind,
            severity,
            both.map(|quantity| Some(quantity.wide.clone())),
        ))
    };
    judge.all().filter_map(mismatch).collect()
}

struct Judge<'a> {
    texts: &'a Both<Text<'a>>,
    pairs: &'a [Both<usize>],
    is_bare_copy: bool,
    overview: OnceCell<Overview>,
}

/// What the rest of the segment says, which only a doubtful pair needs.
struct Overview {
    /// The units that each text names anywhere.
    named: Both<Units>,
    units_by_value: Both<HashMap<Reading, Units>>,
    moved_units: Vec<Both<Units>>,
    months_of_days: HashSet<Both<Option<u8>>>,
    may_say_pm: Both<bool>,
}

impl<'a> Judge<'a> {
    fn all(&self) -> impl Iterator<Item = Both<&'a Quantity>> {
        self.pairs
            .iter()
            .map(|pair| [0, 1].map(|side| &self.texts[side].quantities[pair[side]]))
    }

    fn overview(&self) -> &Overview {
        let texts = self.texts.each_ref();
        self.overview.get_or_init(|| Overview {
            named: texts.map(|text| text.tokens.all_units()),
            units_by_value: texts.map(units_by_value),
            moved_units: self.all().filter_map(moved).take(MAX_MOVES).collect(),
            months_of_days: self.all().map(|both| both.map(|day| day.month)).collect(),
            may_say_pm: texts.map(may_say_pm),
        })
    }

    fn fault(&self, both @ [source, mt]: Both<&Quantity>) -> Option<Fault> {
        if source.form == Form::Hint || mt.form == Form::Hint {
            // An article is no rendering of "1 mg".
            let is_lost = !source.units.meets(Units::TIME | Units::PERCENT)
                && self.has_lone_unit(both, 0)
                && self.lists(1, source.units);
            return is_lost.then_some((MismatchKind::UnitLost, Error));
        }
        let value = self.fault_of_value(both).map(|kind| (kind, Error));
        value
            .or_else(|| self.fault_of_unit(both))
            .or_else(|| self.fault_of_form(both))
    }

    fn fault_of_value(&self, both @ [source, mt]: Both<&Quantity>) -> Option<MismatchKind> {
        let is_unsure = source.sign == Sign::Unsure || mt.sign == Sign::Unsure;
        if (source.sign != mt.sign && !is_unsure) || differ(source.bound, mt.bound) {
            return Some(MismatchKind::Sign);
        }
        let is_letter_lost = source.has_letter
            && !mt.has_letter
            && !mt.units.is_some()
            && source.reading() == mt.reading()
            && !self.texts[1].tokens.text[mt.range.end..].starts_with(char::is_alphabetic);
        if is_letter_lost
            || self.is_other_label(both)
            || is_other_half_day(both, |side| self.overview().may_say_pm[side])
        {
            return Some(MismatchKind::Changed);
        }
        // A score may be turned round, and a range of amounts may not.
        let is_reversed =
            source
                .other_end
                .zip(mt.other_end)
                .is_some_and(|((end, place), (mt_end, mt_place))| {
                    end == mt_end && end != source.reading() && place != mt_place
                });
        let is_day_moved = differ(source.month, mt.month)
            && self
                .overview()
                .months_of_days
                .contains(&[mt.month, source.month]);
        (is_day_moved || (is_reversed && source.units.meets(mt.units)))
            .then_some(MismatchKind::Swapped)
    }

    /// Zeros matter in what only looks like a number: 0042 is not 42, nor Python 3.10 Python 3.1.
    fn is_other_label(&self, both: Both<&Quantity>) -> bool {
        let written = [0, 1].map(|side| self.texts[side].slice(&both[side].range));
        let is_bare = |one: &&Quantity| {
            one.form == Form::Digits
                && !one.units.is_some()
                && one.scale == 0
                && !one.is_time
                && !one.is_ordinal
                && one.whole == one.range
        };
        let is_padded = |side: usize| {
            both[side].tokens.len() == 1
                && written[side].len() > 2
                && written[side].starts_with('0')
        };
        let is_version = || {
            both.iter().any(|one| one.is_foreign)
                && both.iter().all(|one| one.integer().is_none())
                && written
                    .iter()
                    .all(|text| text.contains('.') && !text.contains(','))
        };
        both.iter().all(is_bare)
            && both[0].reading() == both[1].reading()
            && (is_padded(0) || is_padded(1) || is_version())
            && !digits(written[0]).eq(digits(written[1]))
    }

    fn fault_of_unit(&self, both @ [source, mt]: Both<&Quantity>) -> Option<Fault> {
        if source.per.contradicts(mt.per) {
            return Some((MismatchKind::UnitChanged, Error));
        }
        let [from, to] = moved(both)?;
        let overview = self.overview();
        // Equal values may have been paired crosswise.
        let is_elsewhere = |side: usize| {
            let has_unit = |reading| {
                overview.units_by_value[1 - side]
                    .get(reading)
                    .is_some_and(|units| units.meets(both[side].units))
            };
            !both[side].units.is_some() || both[side].readings.iter().any(has_unit)
        };
        let is_alike = |one: Units, other: Units| one == other || one.meets(other);
        let is_reverse = |[other_from, other_to]: &Both<Units>| {
            is_alike(*other_from, to) && is_alike(*other_to, from)
        };
        let is_sure =
            from.contradicts(to) || both.iter().all(|quantity| quantity.form == Form::Digits);
        if is_elsewhere(0) && is_elsewhere(1) {
            None
        } else if is_sure && overview.moved_units.iter().any(is_reverse) {
            Some((MismatchKind::Swapped, Error))
        } else if from.contradicts(to) {
            Some((MismatchKind::UnitChanged, Error))
        } else if self.has_lone_unit(both, 0) && !from.meets(Units::YEARS) {
            // The word after it may be the unit, in a spelling that we do not list.
            let is_plain = self.lists(1, from) || !is_followed_by_word(&self.texts[1], mt);
            Some((
                MismatchKind::UnitLost,
                if is_plain { Error } else { Warning },
            ))
        } else {
            let is_added =
                self.has_lone_unit(both, 1) && !to.meets(Units::TIME) && self.lists(0, to);
            is_added.then_some((MismatchKind::UnitAdded, Error))
        }
    }

    /// Whether one side's figure has a unit that the other text names nowhere.
    fn has_lone_unit(&self, both: Both<&Quantity>, side: usize) -> bool {
        let quantity = both[side];
        // A title keeps its words: 60 Minutes.
        let is_kept = self.texts[1 - side].tokens.text[both[1 - side].range.start..]
            .starts_with(self.texts[side].slice(&quantity.wide));
        !is_kept
            && quantity.has_sure_unit
            && quantity.form == Form::Digits
            && self.texts[1 - side].tokens.locale.has_words
            && !self.overview().named[1 - side].meets(quantity.units)
    }

    /// Whether we list a side's own word for a unit.
    fn lists(&self, side: usize, units: Units) -> bool {
        let locale = self.texts[side].tokens.locale;
        locale.has_words && locale.known_units.meets(units)
    }

    fn fault_of_form(&self, both @ [source, mt]: Both<&Quantity>) -> Option<Fault> {
        if self.is_bare_copy && is_foreign_alone(self.texts, both) {
            return Some((MismatchKind::Foreign, Error));
        }
        let is_copy = self.texts[0].slice(&source.whole) == self.texts[1].slice(&mt.whole);
        // A bare 2.5 may be a section or a version.
        let is_amount = mt.units.is_some() || mt.scale != 0 || mt.whole != mt.range;
        (is_copy && mt.is_foreign && !source.is_foreign && is_amount)
            .then_some((MismatchKind::Foreign, Warning))
    }
}

/// Whether both are known, and are not the same.
fn differ<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one != other)
}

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
