//! Judges the quantities that have no counterpart of the same value.

use std::cell::LazyCell;
use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use mtqe_core::Severity::{Error, Warning};

use crate::chars::is_letter;
use crate::comparison::{Mismatch, MismatchKind};
use crate::pairing::{Both, Text};
use crate::quantity::{Form, Quantity, Reading, Sign};
use crate::units::Units;
use crate::value::Value;

/// How many measures on either side of its own place a measure is compared with, in search of its conversion.
const CONVERSION_REACH: usize = 16;

pub(crate) fn judge(texts: &mut Both<Text>, pairs: &[Both<usize>]) -> Vec<Mismatch> {
    let mut mismatches = Vec::new();
    if texts.iter().any(Text::is_open) {
        settle_conversions(texts, 0, &mut mismatches);
        settle_conversions(texts, 1, &mut mismatches);
        settle_copies(texts, &mut mismatches);
        settle_unknown_scales(texts);
        let [(source, mut source_excused), (mt, mut mt_excused)] =
            [0, 1].map(|side| split_off_repeats(&texts[side], &texts[1 - side]));
        for &[source, mt] in pairs {
            let (source, mt) = (&texts[0].quantities[source], &texts[1].quantities[mt]);
            source_excused.extend((mt.form == Form::Hint).then_some(source));
            mt_excused.extend((source.form == Form::Hint).then_some(mt));
        }
        report(
            texts,
            [source, mt],
            [source_excused, mt_excused],
            &mut mismatches,
        );
    }
    mismatches
}

/// 5 miles as 8 km, and "30 m (100 feet)" as "30 m".
fn settle_conversions(texts: &mut Both<Text>, side: usize, mismatches: &mut Vec<Mismatch>) {
    let measures = |text: &Text| {
        (0..text.quantities.len())
            .filter(|&index| text.quantities[index].units.is_some())
            .collect::<Vec<_>>()
    };
    let (own, other) = (measures(&texts[side]), measures(&texts[1 - side]));
    for (place, &index) in own.iter().enumerate() {
        let quantity = &texts[side].quantities[index];
        if texts[side].is_paired[index] || quantity.form == Form::Hint {
            continue;
        }
        let mut near = other
            .iter()
            .skip(place.saturating_sub(CONVERSION_REACH))
            .take(2 * CONVERSION_REACH);
        let right = near
            .clone()
            .filter(|&&at| converts(quantity, &texts[1 - side].quantities[at]));
        let Some(&at) = right.min_by_key(|&&at| texts[1 - side].is_paired[at]) else {
            continue;
        };
        // In "300 km (180 miles)" as "300 km (190 miles)", the miles were changed and not left out.
        let is_rival = |&rival: &usize| {
            !texts[1 - side].is_paired[rival]
                && texts[1 - side].quantities[rival].form == Form::Digits
                && texts[1 - side].quantities[rival]
                    .units
                    .meets(quantity.units)
        };
        if texts[1 - side].is_paired[at] && near.any(is_rival) {
            continue;
        }
        // A share or a length of time in another unit is only another wording.
        if !quantity.units.meets(Units::TIME | Units::PERCENT) && !texts[1 - side].is_paired[at] {
            let mut place = [quantity, &texts[1 - side].quantities[at]]
                .map(|quantity| Some(quantity.wide.clone()));
            place.rotate_left(side);
            mismatches.push(Mismatch::new(MismatchKind::Converted, Warning, place));
        }
        (texts[side].is_paired[index], texts[1 - side].is_paired[at]) = (true, true);
    }
}

fn converts(one: &Quantity, other: &Quantity) -> bool {
    fn amounts(quantity: &Quantity) -> impl Iterator<Item = f64> {
        let sign = if quantity.sign == Sign::Minus {
            -1.0
        } else {
            1.0
        };
        quantity
            .readings
            .iter()
            .filter_map(move |reading| match reading {
                Reading::Number(value) => Some(sign * value.to_f64()),
                _ => None,
            })
    }
    amounts(one).any(|amount| {
        amounts(other).any(|other_amount| one.units.converts(amount, other.units, other_amount))
    })
}

/// The same characters that each side reads as another value.
fn settle_copies([source, mt]: &mut Both<Text>, mismatches: &mut Vec<Mismatch>) {
    let written = |text: &Text, quantity: &Quantity| {
        let last = if quantity.whole == quantity.range {
            quantity
                .tokens
                .clone()
                .take_while(|&token| text.tokens.is_digits(token))
                .last()?
        } else {
            return Some(quantity.whole.clone());
        };
        Some(quantity.range.start..text.tokens.range(last).end)
            .filter(|_| last > quantity.tokens.start)
    };
    let mut copies = HashMap::<_, VecDeque<_>>::default();
    for (index, quantity) in mt
        .unpaired()
        .filter(|(_, quantity)| quantity.form == Form::Digits)
    {
        if let Some(range) = written(mt, quantity) {
            copies
                .entry((mt.slice(&range), quantity.scale))
                .or_default()
                .push_back(index);
        }
    }
    for (index, quantity) in source.quantities.iter().enumerate() {
        let range = written(source, quantity).filter(|_| !source.is_paired[index]);
        let Some(other) = range.and_then(|range| {
            copies
                .get_mut(&(source.slice(&range), quantity.scale))?
                .pop_front()
        }) else {
            continue;
        };
        (source.is_paired[index], mt.is_paired[other]) = (true, true);
        let place = [quantity, &mt.quantities[other]].map(|quantity| Some(quantity.wide.clone()));
        mismatches.push(Mismatch::new(MismatchKind::Misread, Error, place));
    }
}

/// Where we list no words, the word after 3 may make it three million.
fn settle_unknown_scales(texts: &mut Both<Text>) {
    for side in [0, 1]
        .into_iter()
        .filter(|&side| !texts[side].tokens.locale.has_words)
        .collect::<Vec<_>>()
    {
        let mut offered = HashMap::<_, Vec<_>>::default();
        for (index, quantity) in texts[1 - side].unpaired() {
            if let Some(value) = quantity.value() {
                offered
                    .entry(value.significand())
                    .or_default()
                    .push((index, value));
            }
        }
        for index in 0..texts[side].quantities.len() {
            let quantity = &texts[side].quantities[index];
            let Some(value) = quantity
                .value()
                .filter(|_| !texts[side].is_paired[index] && !quantity.units.is_some())
            else {
                continue;
            };
            let Some(same_digits) = offered.get_mut(&value.significand()) else {
                continue;
            };
            if let Some((other, _)) =
                same_digits.pop_if(|(_, other)| other.last_place() >= value.last_place() + 3)
            {
                (
                    texts[side].is_paired[index],
                    texts[1 - side].is_paired[other],
                ) = (true, true);
            }
        }
    }
}

/// The unpaired quantities, and apart from them those that only say again what the other side says once.
fn split_off_repeats<'a>(own: &'a Text, other: &Text) -> (Vec<&'a Quantity>, Vec<&'a Quantity>) {
    let mut said = HashMap::<Reading, (&Quantity, Units)>::default();
    for (quantity, _) in other
        .quantities
        .iter()
        .zip(&other.is_paired)
        .filter(|(_, is_paired)| **is_paired)
    {
        for reading in &quantity.readings {
            let (_, units) = said.entry(*reading).or_insert((quantity, Units::NONE));
            *units = *units | quantity.units;
        }
    }
    let is_repeat = |quantity: &Quantity| {
        quantity.readings.iter().any(|reading| {
            said.get(reading).is_some_and(|(other, units)| {
                quantity.may_share(*reading, other)
                    && (!quantity.has_sure_unit || quantity.units.meets(*units | Units::YEARS))
            })
        })
    };
    let unpaired = own.unpaired().map(|(_, quantity)| quantity);
    unpaired
        .filter(|quantity| quantity.form != Form::Hint)
        .partition(|quantity| !is_repeat(quantity))
}

/// What is left on both sides was changed, and what is left on one was lost or added.
///
/// A repeat, or a number that only a hint accounts for, is `excused`: it is reported only if it seems changed.
fn report<'a>(
    texts: &Both<Text>,
    mut left: Both<Vec<&'a Quantity>>,
    mut excused: Both<Vec<&'a Quantity>>,
    mismatches: &mut Vec<Mismatch>,
) {
    type Test = fn(&Quantity) -> bool;
    fn is_word(quantity: &Quantity) -> bool {
        matches!(quantity.form, Form::Word | Form::Inflected) && !quantity.is_month()
    }
    let is_number: Test = |quantity| !quantity.is_month();
    let is_figure: Test = |quantity| quantity.form == Form::Digits && !quantity.is_month();
    let is_code: Test = |quantity| quantity.form == Form::Code;
    let is_roman: Test = |quantity| quantity.form == Form::Roman;
    let is_measure: Test = |quantity| is_word(quantity) && quantity.has_sure_unit;
    // The "an" of "an hour" contradicts only another measure.
    let is_count: Test =
        |quantity| is_word(quantity) && (quantity.form == Form::Word || !quantity.has_sure_unit);

    let mut change =
        |sources: &mut Vec<&Quantity>, mts: &mut Vec<&Quantity>, [in_source, in_mt]: Both<Test>| {
            let count = sources
                .iter()
                .filter(|quantity| in_source(quantity))
                .count();
            let changed: Vec<_> = mts
                .extract_if(.., |quantity| in_mt(quantity))
                .take(count)
                .collect();
            for (mt, source) in changed
                .into_iter()
                .zip(sources.extract_if(.., |quantity| in_source(quantity)))
            {
                let place = [source, mt].map(|quantity| Some(quantity.wide.clone()));
                mismatches.push(Mismatch::new(MismatchKind::Changed, Error, place));
            }
        };
    let ([source, mt], [source_excused, mt_excused]) = (&mut left, &mut excused);
    for test in [
        Quantity::is_month,
        is_figure,
        is_code,
        is_roman,
        is_measure,
        is_count,
    ] {
        change(source, mt, [test; 2]);
    }
    change(source, mt, [is_figure, is_number]);
    change(source, mt, [is_number, is_figure]);
    for test in [is_figure, is_count] {
        change(source, mt_excused, [test, is_figure]);
        change(source_excused, mt, [is_figure, test]);
    }
    change(source_excused, mt_excused, [is_figure; 2]);

    // A name or a title may keep its number word: Four Corners.
    let mt_words = LazyCell::new(|| {
        texts[1]
            .tokens
            .text
            .split(|c| !is_letter(c))
            .collect::<HashSet<_>>()
    });
    left[0].retain(|quantity| {
        quantity.form != Form::Word || !mt_words.contains(texts[0].slice(&quantity.range))
    });
    for (side, kind) in [MismatchKind::Lost, MismatchKind::Added]
        .into_iter()
        .enumerate()
    {
        for quantity in left[side]
            .iter()
            .filter(|quantity| is_required(quantity, side, texts))
        {
            let place = [0, 1].map(|at| (at == side).then(|| quantity.wide.clone()));
            mismatches.push(Mismatch::new(kind, Error, place));
        }
    }
}

/// Whether it is an error that only this side has a quantity.
fn is_required(quantity: &Quantity, side: usize, texts: &Both<Text>) -> bool {
    let (own, other) = (texts[side].tokens.locale, texts[1 - side].tokens.locale);
    if quantity.is_month() {
        return quantity.form == Form::Digits && other.has_months && other.has_words;
    }
    // A number that people would spell out may be there, in words that we do not know.
    let may_be_spelled = quantity
        .value()
        .is_some_and(|value| value.to_f64() <= 100.0 || value.significand() < 10);
    if !other.has_words && (may_be_spelled || quantity.form != Form::Digits) {
        return false;
    }
    match (quantity.form, quantity.integer()) {
        (Form::Digits, Some(1)) if own.counts_in_digits => {
            quantity.has_sure_unit && !quantity.units.meets(Units::TIME)
        }
        (Form::Digits, _) => true,
        (Form::Word, None) => side == 0 && quantity.value() == Some(Value::HALF),
        (Form::Word, Some(2)) if other.has_dual => false,
        // "One" is too often a pronoun, or needs no word. Where no spaces bound a word, a numeral may be a part of any.
        (Form::Word, Some(2..)) if side == 0 => {
            quantity.has_sure_unit || texts[side].slice(&quantity.range).starts_with(is_letter)
        }
        _ => false,
    }
}
