//! Judges the quantities that have no counterpart of the same value.

use std::collections::VecDeque;

use foldhash::HashMap;
use mtqe_core::Severity::{self, Error, Warning};

use crate::chars::is_letter;
use crate::comparison::{Mismatch, MismatchKind};
use crate::pairing::{Both, Text};
use crate::quantity::{Form, Quantity, Reading, Sign};
use crate::units::Units;

/// How many measures on either side of its own place a measure is compared with, in search of its conversion.
const CONVERSION_REACH: usize = 16;

pub(crate) fn judge(texts: &mut Both<Text>) -> Vec<Mismatch> {
    let mut mismatches = Vec::new();
    if texts.iter().any(Text::is_open) {
        settle_conversions(texts, 0, &mut mismatches);
        settle_conversions(texts, 1, &mut mismatches);
        settle_copies(texts, &mut mismatches);
        settle_unknown_scales(texts);
        let left = [0, 1].map(|side| without_repeats(&texts[side], &texts[1 - side]));
        report(texts, left, &mut mismatches);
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
        let near = other
            .iter()
            .skip(place.saturating_sub(CONVERSION_REACH))
            .take(2 * CONVERSION_REACH);
        let right = near.filter(|&&at| converts(quantity, &texts[1 - side].quantities[at]));
        let Some(&at) = right.min_by_key(|&&at| texts[1 - side].is_paired[at]) else {
            continue;
        };
        // A length of time in another unit is only another wording.
        if !quantity.units.meets(Units::TIME) && !texts[1 - side].is_paired[at] {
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

/// The unpaired quantities, less those that only say again what the other side says once.
fn without_repeats<'a>(own: &'a Text, other: &Text) -> Vec<&'a Quantity> {
    let mut said = HashMap::<Reading, Units>::default();
    for (quantity, is_paired) in other.quantities.iter().zip(&other.is_paired) {
        for reading in quantity.readings.iter().filter(|_| *is_paired) {
            let units = said.entry(*reading).or_default();
            *units = *units | quantity.units;
        }
    }
    let is_repeat = |quantity: &Quantity| {
        let has_unit =
            |units: &Units| !quantity.has_sure_unit || quantity.units.meets(*units | Units::YEARS);
        let mut values = quantity.readings.iter().filter(|reading| {
            !matches!(reading, Reading::Sequence(_)) || **reading == quantity.reading()
        });
        values.any(|reading| said.get(reading).is_some_and(has_unit))
    };
    own.unpaired()
        .map(|(_, quantity)| quantity)
        .filter(|quantity| quantity.form != Form::Hint && !is_repeat(quantity))
        .collect()
}

/// What is left on both sides was changed, and what is left on one was lost or added.
fn report(texts: &Both<Text>, mut left: Both<Vec<&Quantity>>, mismatches: &mut Vec<Mismatch>) {
    let is_word = |quantity: &Quantity| {
        matches!(quantity.form, Form::Word | Form::Inflected) && !quantity.is_month()
    };
    let is_measure = |quantity: &Quantity| is_word(quantity) && quantity.has_sure_unit;
    // The "an" of "an hour" contradicts only another measure.
    let is_count = |quantity: &Quantity| {
        is_word(quantity) && (quantity.form == Form::Word || quantity.integer() != Some(1))
    };
    let is_figure = |quantity: &Quantity| quantity.form == Form::Digits && !quantity.is_month();
    let is_code = |quantity: &Quantity| quantity.form == Form::Code;
    let is_roman = |quantity: &Quantity| quantity.form == Form::Roman;
    let likes: [Both<&dyn Fn(&Quantity) -> bool>; 8] = [
        [&Quantity::is_month, &Quantity::is_month],
        [&is_figure, &is_figure],
        [&is_code, &is_code],
        [&is_roman, &is_roman],
        [&is_figure, &|quantity| !quantity.is_month()],
        [&|quantity| !quantity.is_month(), &is_figure],
        [&is_measure, &is_measure],
        [&is_count, &is_count],
    ];
    for like in likes {
        let count = [0, 1].map(|side| {
            left[side]
                .iter()
                .filter(|quantity| like[side](quantity))
                .count()
        });
        let [sources, mts] = [0, 1].map(|side| {
            left[side]
                .extract_if(.., |quantity| like[side](quantity))
                .take(count[1 - side])
                .collect::<Vec<_>>()
        });
        for (source, mt) in sources.into_iter().zip(mts) {
            mismatches.push(Mismatch::new(
                MismatchKind::Changed,
                Error,
                [source, mt].map(|quantity| Some(quantity.wide.clone())),
            ));
        }
    }
    for (side, kind) in [MismatchKind::Lost, MismatchKind::Added]
        .into_iter()
        .enumerate()
    {
        for quantity in &left[side] {
            if let Some(severity) = severity_alone(quantity, side, texts) {
                let place = [0, 1].map(|at| (at == side).then(|| quantity.wide.clone()));
                mismatches.push(Mismatch::new(kind, severity, place));
            }
        }
    }
}

/// How much it matters that only one side has a quantity.
fn severity_alone(quantity: &Quantity, side: usize, texts: &Both<Text>) -> Option<Severity> {
    let (own, other) = (texts[side].tokens.locale, texts[1 - side].tokens.locale);
    if quantity.is_month() {
        return (quantity.form == Form::Digits && other.has_months && other.has_words)
            .then_some(Error);
    }
    // A number that people would spell out may be there, in words that we do not know.
    let may_be_spelled = quantity
        .value()
        .is_some_and(|value| value.to_f64() <= 100.0 || value.significand() < 10);
    if !other.has_words && may_be_spelled {
        return None;
    }
    match quantity.form {
        Form::Digits
            if own.counts_in_digits
                && quantity.integer() == Some(1)
                && (!quantity.units.is_some() || quantity.units.meets(Units::TIME)) =>
        {
            None
        }
        Form::Digits => Some(Error),
        Form::Word if other.has_dual && quantity.integer() == Some(2) => None,
        // "One" is too often a pronoun, or needs no word.
        Form::Word
            if side == 0
                && other.has_words
                && quantity.integer().is_some_and(|value| value > 1) =>
        {
            // Where no spaces bound a word, a numeral may be a part of any.
            let is_bounded = texts[side].slice(&quantity.range).starts_with(is_letter);
            (is_bounded || quantity.has_sure_unit).then_some(Error)
        }
        _ => None,
    }
}
