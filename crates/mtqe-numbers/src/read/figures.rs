//! Numbers in digits, with their separators, and fractions.

use std::ops::Range;

use crate::chars::digits;
use crate::lexicon::Meaning;
use crate::locale::Order;
use crate::quantity::{Form, Quantity, Reading};
use crate::tokens::{Kind, Tokens};
use crate::value::Value;

/// The most runs of digits in one figure. It bounds the work on a long list.
const MAX_RUNS: usize = 16;

/// Reads the figure that starts with a token of digits.
pub(super) fn read(tokens: &Tokens, first: usize) -> Quantity {
    let may_group = count(tokens, first) <= 3 && digits(tokens.text_of(first)).next() != Some(0);
    let mut end = first + 1;
    let is_room = |end| end - first < MAX_RUNS;
    while may_group
        && is_room(end)
        && separator(tokens, end) == Some(' ')
        && count(tokens, end) == 3
    {
        end += 1;
    }
    let is_spaced = end > first + 1;
    let limit = if is_spaced { end + 1 } else { usize::MAX };
    while end < limit && is_room(end) && matches!(separator(tokens, end), Some('.' | ',')) {
        end += 1;
    }
    let last = end - 1;
    if last == first {
        let start = tokens.range(first).start;
        // .5, but not the 5 after a sentence's full stop.
        let before_point = tokens.text[..start]
            .strip_suffix('.')
            .filter(|_| tokens.locale.format.decimal == '.');
        if before_point
            .is_some_and(|before| before.is_empty() || before.ends_with([' ', '(', '$', '-']))
        {
            let mut decimal = number(tokens, first..end, true);
            decimal.start_at(start - ".".len());
            return decimal;
        }
        return number(tokens, first..end, false);
    }
    if last == first + 1 && !is_spaced {
        return with_one_separator(tokens, first, may_group);
    }
    let (group, point) = (separator(tokens, first + 1), separator(tokens, last));
    let has_decimals = group != point;
    let groups = first + 1..if has_decimals { last } else { end };
    // India groups by two, but for the last three digits.
    let is_grouped_by = |size| {
        (groups.clone()).all(|run| {
            separator(tokens, run) == group
                && count(tokens, run) == if run + 1 == groups.end { 3 } else { size }
        })
    };
    if may_group
        && (is_grouped_by(3)
            || (is_grouped_by(2) && group == Some(',') && count(tokens, first) <= 2))
    {
        let mut quantity = number(tokens, first..end, has_decimals);
        let is_native = tokens.locale.writes(|format| {
            (group == Some(' ') || group == Some(format.group))
                && (!has_decimals || point == Some(format.decimal))
        });
        quantity.is_foreign = !is_native;
        if !has_decimals {
            quantity.parts = parts(tokens, first..end);
        }
        return quantity;
    }
    // A list of decimals, as 1.5,2.5, is read one at a time.
    if (first + 1..end).any(|run| separator(tokens, run) != group) {
        return match group == Some(tokens.locale.format.decimal) {
            true => with_one_separator(tokens, first, may_group),
            false => number(tokens, first..first + 1, false),
        };
    }
    let mut quantity = new(tokens, first..end, sequence(tokens, first..end));
    quantity.parts = parts(tokens, first..end);
    quantity
}

/// 1,500 is read as the locale reads it. 1,5 can only be a decimal, or two numbers.
fn with_one_separator(tokens: &Tokens, first: usize, may_group: bool) -> Quantity {
    let (runs, second) = (first..first + 2, first + 1);
    let (mark, format) = (separator(tokens, second), tokens.locale.format);
    let is_point = mark == Some(format.decimal) || tokens.gap(second) == "٫";
    // Even 0.125 looks like 125 where the dot groups digits.
    let looks_grouped = may_group || (mark == Some(format.group) && count(tokens, first) == 1);
    let is_grouped =
        tokens.gap(second) == "٬" || (!is_point && count(tokens, second) == 3 && looks_grouped);
    let mut quantity = number(tokens, runs.clone(), !is_grouped);
    quantity.is_foreign = !tokens.locale.writes(|format| {
        mark == Some(if is_grouped {
            format.group
        } else {
            format.decimal
        })
    });
    quantity.parts = parts(tokens, runs.clone());
    quantity.has_spoken_parts =
        (is_grouped || is_point) && count(tokens, second) != 2 && tokens.gap(second) != "，";
    if tokens.comes_after(first, Meaning::Label) && mark == Some('.') {
        // Version 1.10 is not 1.1, and section 3.125 is the same in every locale.
        quantity.readings[0] = sequence(tokens, runs.clone());
        quantity.is_foreign = false;
        if let (Some((_, major)), Some((_, 0))) = (tokens.digits(first), tokens.digits(second)) {
            quantity.may_be(major);
        }
    } else if count(tokens, second) != 3 || mark == Some('.') {
        quantity.may_be(sequence(tokens, runs));
    }
    if let (Some('.'), Some((..=2, left)), Some((places @ ..=2, right))) =
        (mark, tokens.digits(first), tokens.digits(second))
    {
        if left <= 24 && places == 2 && right < 60 {
            quantity.may_be(Reading::time(left as u8, right as u8, 0));
        }
        if !is_point {
            quantity.may_be(Reading::DayOfMonth {
                day: left as u8,
                month: right as u8,
            });
        }
    }
    quantity
}

/// Reads 3/4, ¾, 2 3/4 or 2¾.
pub(super) fn fraction(tokens: &Tokens, first: usize) -> Option<Quantity> {
    let simple = |index: usize| match tokens.kind(index)? {
        Kind::Fraction(above, below) => Some((*above, *below, index + 1)),
        _ => {
            let ((..=2, above), (..=2, below)) = (tokens.digits(index)?, tokens.digits(index + 1)?)
            else {
                return None;
            };
            let is_slash =
                |index| matches!(tokens.gap(index), "/" | "⁄" | "／") && tokens.is_digits(index);
            let is_alone = !is_slash(index)
                && !is_slash(index + 2)
                && !matches!(separator(tokens, index + 2), Some('.' | ','));
            (is_slash(index + 1) && is_alone).then_some((above, below, index + 2))
        }
    };
    let mixed = || {
        let start = first + 1 + usize::from(tokens.goes_on_with(first + 1, Meaning::And));
        let ((..=3, whole), (above, below, end)) = (tokens.digits(first)?, simple(start)?) else {
            return None;
        };
        (tokens.is_adjacent(start) && above < below).then_some((Some(whole), (above, below, end)))
    };
    let (whole, (above, below, end)) = simple(first).map(|simple| (None, simple)).or_else(mixed)?;
    let numerator = whole.unwrap_or(0) * below + above;
    let mut quantity = new(tokens, first..end, Reading::Fraction(numerator, below));
    quantity.parts = whole
        .into_iter()
        .chain([above, below])
        .map(Value::from)
        .collect();
    if let Some(value) = Value::of_fraction(numerator, below).filter(|_| above < below) {
        quantity.may_be(value);
    }
    let (day, month) = if tokens.locale.format.order == Order::Day {
        (above, below)
    } else {
        (below, above)
    };
    if whole.is_none() {
        quantity.may_be(Reading::DayOfMonth {
            day: day as u8,
            month: month as u8,
        });
    }
    // 24/7 is an idiom for "always".
    if (numerator, below) == (24, 7) {
        quantity.form = Form::Hint;
        quantity.may_be(24);
        quantity.may_be(7);
    }
    Some(quantity)
}

/// What stands between a token of digits and the digits before it: a dot, a comma, or a space for all that only group.
pub(super) fn separator(tokens: &Tokens, index: usize) -> Option<char> {
    if !tokens.is_digits(index) {
        return None;
    }
    match tokens.gap(index) {
        "." | "．" | "٫" => Some('.'),
        "," | "٬" => Some(','),
        "，" | "،" if count(tokens, index) == 3 => Some(','),
        " " | "\u{a0}" | "\u{202f}" | "\u{2009}" | "\u{2007}" | "'" | "’" => Some(' '),
        _ => None,
    }
}

fn count(tokens: &Tokens, index: usize) -> usize {
    match tokens.kind(index) {
        Some(Kind::Digits { count, .. }) => *count,
        _ => 0,
    }
}

fn number(tokens: &Tokens, runs: Range<usize>, has_decimals: bool) -> Quantity {
    let decimals = if has_decimals {
        count(tokens, runs.end - 1)
    } else {
        0
    };
    let all = || runs.clone().flat_map(|run| digits(tokens.text_of(run)));
    let too_long = || Reading::sequence(all().chain(decimals.to_le_bytes()));
    let reading = Value::of_digits(all(), decimals).map_or_else(too_long, Reading::Number);
    new(tokens, runs, reading)
}

fn sequence(tokens: &Tokens, runs: Range<usize>) -> Reading {
    Reading::sequence(runs.flat_map(|run| digits(tokens.text_of(run)).chain([b'.'])))
}

fn parts(tokens: &Tokens, runs: Range<usize>) -> Vec<Value> {
    runs.map(|run| Some(tokens.digits(run)?.1.into()))
        .collect::<Option<_>>()
        .unwrap_or_default()
}

pub(super) fn new(tokens: &Tokens, runs: Range<usize>, reading: Reading) -> Quantity {
    let range = tokens.range(runs.start).start..tokens.range(runs.end - 1).end;
    Quantity::new(range, runs, Form::Digits, reading)
}
