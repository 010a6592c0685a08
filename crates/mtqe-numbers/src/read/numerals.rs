//! Numbers made of several terms: "two hundred and five", "fünfundzwanzig", "3.5 million", 1億2000万.

use smallvec::{SmallVec, smallvec};

use super::figures;
use crate::chars::{Class, class};
use crate::lexicon::Meaning;
use crate::quantity::{Form, Quantity, Reading};
use crate::tokens::Tokens;
use crate::units::Units;
use crate::value::Value;

/// The most tokens in one number. It bounds the work on a long run of numerals.
const MAX_TOKENS: usize = 24;
/// A numeral with more letters than this after its stem is likely another word.
pub(super) const MAX_ENDING: usize = 4;

/// The terms to be added up, as 200, 20 and 5.
type Terms = SmallVec<[Value; 4]>;

/// Reads the number that starts with a word.
pub(super) fn in_words(tokens: &Tokens, first: usize) -> Option<Quantity> {
    let lone_scale = || {
        scale(tokens, first)
            .filter(|(_, is_weak)| !is_weak)
            .map(|(power, _)| (Value::new(1, power), true))
    };
    let (value, is_weak) = numeral(tokens, first).or_else(lone_scale)?;
    let mut quantity = Quantity::new(
        tokens.range(first),
        first..first + 1,
        Form::Hint,
        value.into(),
    );
    compose(
        tokens,
        &mut quantity,
        value,
        numeral(tokens, first).is_none(),
    );
    let last = quantity.tokens.end - 1;
    if last == first {
        for entry in tokens.entries(first) {
            if let Meaning::Numeral(other) = entry.meaning {
                quantity.may_be(other);
            }
        }
    }
    // Half is 50 percent.
    if value == Value::HALF && last == first && tokens.ending(first) <= 2 {
        quantity.may_be(50);
    }
    let is_sure =
        !is_weak || (last > first && tokens.text_of(first).starts_with(crate::chars::has_case));
    // "Third" and "two-way" need no numeral in a translation.
    let is_compound =
        tokens.text[quantity.range.end..].starts_with('-') && !tokens.units(last + 1).is_some();
    let is_derived = is_compound || tokens.entries(last).any(|entry| entry.is_ordinal);
    quantity.form = match tokens.ending(last) {
        0 if is_sure && !is_derived => Form::Word,
        ..=MAX_ENDING if is_sure => Form::Inflected,
        _ => Form::Hint,
    };
    Some(quantity)
}

/// Adds to a figure the scale words and further terms that follow it.
pub(super) fn with_scale(tokens: &Tokens, mut figure: Quantity) -> Quantity {
    let number = |reading: &Reading| match reading {
        Reading::Number(value) => Some(*value),
        _ => None,
    };
    if let Some(value) = figure.readings.iter().find_map(number) {
        let is_year = matches!(tokens.digits(figure.tokens.start), Some((4, 1900..2100)));
        let is_spaced = !tokens.gap(figure.tokens.end).is_empty();
        compose(tokens, &mut figure, value, false);
        // "In 2018 millions came."
        if is_year && is_spaced {
            figure.may_be(value);
        }
    }
    figure
}

fn compose(tokens: &Tokens, quantity: &mut Quantity, first: Value, mut is_after_scale: bool) {
    let start = quantity.tokens.clone();
    let mut terms: Terms = smallvec![first];
    let mut is_after_digits = quantity.form == Form::Digits;
    let mut spelled_digits = Vec::new();
    while quantity.tokens.len() < MAX_TOKENS && tokens.is_adjacent(quantity.tokens.end) {
        let next = quantity.tokens.end;
        let skip = |meaning| {
            next + usize::from(tokens.means(next, meaning) && tokens.is_adjacent(next + 1))
        };
        let (at_scale, at_term, last) = (
            if scale(tokens, next).is_some() {
                next
            } else {
                skip(Meaning::Of)
            },
            skip(Meaning::And),
            terms[terms.len() - 1],
        );
        let end = if let Some((power, is_weak)) = scale(tokens, at_scale) {
            // "5m" may be metres, and "£5m" may not.
            let is_money = |index: usize| tokens.units(index).meets(Units::MONEY);
            let is_priced = (is_money(start.start.wrapping_sub(1))
                && tokens.is_adjacent(start.start))
                || (is_money(at_scale + 1) && tokens.is_adjacent(at_scale + 1));
            if is_weak && !is_priced {
                if quantity.tokens == start {
                    quantity.may_be(first.scaled(power));
                    quantity.has_letter = tokens.gap(at_scale).is_empty() && is_after_digits;
                    break;
                } else if !is_after_scale {
                    break;
                }
            }
            // The French "cents" after digits are coins.
            let is_apart = power < 3
                && is_after_digits
                && (last.to_f64() >= 100.0 || tokens.units(at_scale).is_some());
            if is_apart || multiply(&mut terms, power, is_after_scale).is_none() {
                break;
            }
            quantity.scale = if is_after_scale {
                quantity.scale + power
            } else {
                power
            };
            (is_after_scale, is_after_digits) = (true, false);
            at_scale
        } else if let Some((value, is_weak)) = numeral(tokens, at_term) {
            let is_han = tokens.gap(at_term).is_empty()
                && tokens
                    .text_of(at_term)
                    .starts_with(|c| class(c) == Class::Unspaced);
            let is_digit = |value: Value| matches!(value.integer(), Some(..10));
            let is_tens = matches!(value.integer(), Some(10..100)) && value.last_place() == 1;
            // "100 million a year", and Vietnamese "mười năm", ten years.
            let is_other_word = is_weak
                && !is_han
                && (is_after_scale && quantity.scale > 1 || tokens.units(at_term).is_some());
            let is_after_article = numeral(tokens, next - 1).is_none_or(|(_, is_weak)| is_weak);
            let is_units_first = is_digit(last)
                && is_tens
                && (tokens.gap(at_term).is_empty() || !(is_weak || is_after_article));
            if value == Value::HALF && (at_term > next || tokens.gap(next).is_empty()) {
                terms.push(value.scaled(if is_after_scale { quantity.scale } else { 0 }));
            } else if is_after_digits || is_other_word || value == Value::HALF {
                break;
            } else if is_han
                && !is_after_scale
                && is_digit(value)
                && terms.len() == 1
                && (is_digit(last) || !spelled_digits.is_empty())
            {
                // 二〇一八 is 2018, and 三四 "three or four".
                let Some(longer) = last.scaled(1).plus(value) else {
                    break;
                };
                spelled_digits.extend(
                    spelled_digits
                        .is_empty()
                        .then_some(last)
                        .into_iter()
                        .chain([value]),
                );
                terms[0] = longer;
            } else if fits_under(value, last) || is_units_first {
                terms.push(value);
            } else {
                break;
            }
            is_after_scale = false;
            at_term
        } else if is_after_scale && tokens.is_digits(next) && !tokens.follows_dash(next) {
            let figure = figures::read(tokens, next);
            // Across a space, only what fills the next places belongs: "16 bin 500", not "5 million 3 years ago".
            let is_near = |value: Value| {
                tokens.gap(next).is_empty()
                    || value.to_f64() * 1e3 >= 10f64.powi(quantity.scale)
                    || scale(tokens, figure.tokens.end)
                        .is_some_and(|(power, _)| power < quantity.scale)
            };
            let Some(value) = figure.value().filter(|value| {
                fits_under(*value, Value::new(1, quantity.scale)) && is_near(*value)
            }) else {
                break;
            };
            terms.push(value);
            (is_after_scale, is_after_digits) = (false, true);
            figure.tokens.end - 1
        } else {
            break;
        };
        quantity.extend_to(end, tokens.range(end).end);
    }
    if let Some(total) = sum(&terms).filter(|_| quantity.tokens != start) {
        quantity.readings = smallvec![total.into()];
        quantity.has_spoken_parts = false;
        quantity.parts = if terms.len() > 1 {
            terms.to_vec()
        } else {
            spelled_digits
        };
    }
}

/// Applies a scale word to the terms under it: 1億 2000 and 万 are 1億 and 2000万.
fn multiply(terms: &mut Terms, power: i32, is_after_scale: bool) -> Option<()> {
    let scale = Value::new(1, power);
    let under = terms
        .iter()
        .rev()
        .take_while(|term| fits_under(**term, scale))
        .count();
    let kept = terms.len() - under.max(usize::from(!is_after_scale));
    let product = if kept == terms.len() {
        scale
    } else {
        sum(&terms[kept..])?.scaled(power)
    };
    if terms[..kept]
        .last()
        .is_some_and(|last| !fits_under(product, *last))
    {
        return None;
    }
    terms.truncate(kept);
    terms.push(product);
    Some(())
}

/// Whether a term takes only places in which the one before has zeros.
fn fits_under(term: Value, before: Value) -> bool {
    before.last_place() > 0 && term.to_f64() < 10f64.powi(before.last_place())
}

fn sum(terms: &[Value]) -> Option<Value> {
    terms[1..]
        .iter()
        .try_fold(terms[0], |sum, term| sum.plus(*term))
}

/// A token's value as a numeral, and whether it has other meanings.
fn numeral(tokens: &Tokens, index: usize) -> Option<(Value, bool)> {
    tokens.entries(index).find_map(|entry| match entry.meaning {
        Meaning::Numeral(value) => Some((value, entry.is_weak)),
        _ => None,
    })
}

/// A token's power of ten as a scale word, and whether it has other meanings.
fn scale(tokens: &Tokens, index: usize) -> Option<(i32, bool)> {
    tokens.entries(index).find_map(|entry| match entry.meaning {
        Meaning::Scale(power) => Some((power, entry.is_weak)),
        _ => None,
    })
}
