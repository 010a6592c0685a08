//! What stands around a number: its sign, its unit, an ordinal's ending, or the other end of a range.

use std::cmp::Ordering;

use super::numerals::MAX_ENDING;
use super::times;
use crate::chars::{Class, class, has_case, is_blank, is_dash, is_letter};
use crate::lexicon::Meaning;
use crate::quantity::{Form, HalfDay, Quantity, Sign};
use crate::tokens::Tokens;
use crate::units::Units;
use crate::value::Value;

/// How many bytes may part the start of a number from a word such as "below zero".
const MINUS_REACH: usize = 40;

/// Reads a number's surroundings into it, and returns the first token that is left.
pub(super) fn add(tokens: &Tokens, quantity: &mut Quantity, before: Option<&Quantity>) -> usize {
    let taken = before.map_or(0, |before| before.wide.end);
    let has_prefix = add_unit_before(tokens, quantity, taken);
    if quantity.form == Form::Digits {
        let mut letters = tokens.text[..quantity.wide.start].chars().rev().peekable();
        let is_name = match letters.next_if(|c| is_dash(*c) && *c != '–') {
            // COVID-19 and F-35, but not "mid-2018".
            Some(_) => letters
                .take_while(|c| has_case(*c))
                .take(12)
                .any(char::is_uppercase),
            None => letters.next().is_some_and(has_case),
        };
        if is_name
            && !has_prefix
            && taken + 1 < quantity.wide.start.max(2 * usize::from(before.is_none()))
        {
            quantity.form = Form::Code;
        }
    }
    if quantity.form != Form::Hint {
        add_sign(
            tokens,
            quantity,
            before
                .filter(|before| before.form == Form::Digits)
                .map(|_| taken),
        );
    }
    let ahead = tokens.text[..quantity.wide.start].trim_end();
    quantity.bound = match ahead.trim_end_matches('=').chars().next_back() {
        Some('<' | '＜') => Some((Ordering::Less, ahead.ends_with('='))),
        Some('>' | '＞') => Some((Ordering::Greater, ahead.ends_with('='))),
        Some('≤' | '≦' | '⩽') => Some((Ordering::Less, true)),
        Some('≥' | '≧' | '⩾') => Some((Ordering::Greater, true)),
        _ => None,
    };
    let next = quantity.tokens.end;
    // 8折 is 20% off, and 85折 15%.
    if let (true, Some(value)) = (
        tokens.goes_on_with(next, Meaning::Discount),
        quantity.value(),
    ) && let Some(paid @ ..100) = value.scaled(i32::from(value.to_f64() < 10.0)).integer()
    {
        quantity.may_be(100 - paid);
    }
    if quantity.is_in_digits()
        && tokens.means(next, Meaning::Ordinal)
        && matches!(tokens.gap(next), "" | "-" | ".")
        && matches!(tokens.units(next), Units::NONE | Units::DEGREES)
    {
        quantity.is_ordinal = true;
        quantity.extend_to(next, tokens.range(next).end);
    }
    add_unit_after(tokens, quantity)
}

fn add_unit_before(tokens: &Tokens, quantity: &mut Quantity, taken: usize) -> bool {
    let (first, before) = (quantity.tokens.start, quantity.tokens.start.wrapping_sub(1));
    let is_signed = matches!(tokens.gap(first), "−" | " -");
    if !(tokens.is_adjacent(first) || is_signed) || tokens.range(before).start < taken {
        return false;
    }
    let mut units = tokens
        .entries(before)
        .fold(Units::NONE, |all, entry| match entry.meaning {
            Meaning::UnitBefore(units) => all | units,
            _ => all,
        });
    if quantity.form == Form::Digits && may_lead(tokens, before) {
        units = units | tokens.units(before) & (Units::MONEY | Units::PERCENT);
    }
    if units.is_some() {
        (quantity.units, quantity.has_sure_unit) = (units, true);
        quantity.wide.start = tokens.range(before).start.min(quantity.wide.start);
    }
    units.is_some()
}

/// Whether a token is a sign or code that may stand before its amount: $, EUR, Rs., or the Turkish %.
fn may_lead(tokens: &Tokens, index: usize) -> bool {
    let (text, units) = (tokens.text_of(index), tokens.units(index));
    let is_word = text
        .chars()
        .filter(|c| c.is_alphabetic() && !c.is_uppercase())
        .count()
        > 2
        || text.starts_with(|c| class(c) == Class::Unspaced);
    !is_word
        && (units.meets(Units::MONEY)
            || (units.meets(Units::PERCENT) && tokens.gap(index + 1).is_empty()))
}

fn add_unit_after(tokens: &Tokens, quantity: &mut Quantity) -> usize {
    let unit_at = |start: usize| {
        let fillers = (start..start + 2).take_while(|&index| {
            tokens.goes_on_with(index, Meaning::Of) && !tokens.units(index).is_some()
        });
        let index = start + fillers.count();
        // A quotation mark stands for inches only right after digits.
        let is_quote = matches!(tokens.text_of(index), "\"" | "“" | "”")
            && !(tokens.gap(index).is_empty() && tokens.is_digits(index - 1));
        (tokens.is_adjacent(index) && tokens.units(index).is_some() && !is_quote).then_some(index)
    };
    // In "2018 $5" the sign is the next number's.
    let leads_next = |index: usize| {
        let is_nearer = tokens.gap(index + 1).len()
            < tokens.gap(index).len()
                + usize::from(!tokens.locale.puts_currency_last && !tokens.gap(index).is_empty());
        tokens.is_digits(index + 1)
            && tokens.is_adjacent(index + 1)
            && may_lead(tokens, index)
            && is_nearer
    };
    let mut next = quantity.tokens.end;
    if let Some(index) = unit_at(next)
        .filter(|&index| !leads_next(index) && !quantity.units.contradicts(tokens.units(index)))
    {
        let units = tokens.units(index);
        quantity.units = if quantity.units.is_some() {
            quantity.units & units
        } else {
            units
        };
        quantity.has_sure_unit |= tokens.entries(index).all(|entry| !entry.is_weak)
            && !quantity.is_time
            && !quantity.is_ordinal
            && tokens.ending(next - 1) <= MAX_ENDING;
        quantity.wide.end = tokens.range(index).end;
        // "An hour" counts, as "an" alone does not.
        if quantity.form == Form::Hint && quantity.has_sure_unit && quantity.integer() == Some(1) {
            quantity.form = Form::Inflected;
        }
        // An article takes no word away from what follows: "a second".
        next = if quantity.form == Form::Hint {
            next
        } else {
            index + 1
        };
        // "Two years and a half", 1年半.
        let half = index + 1 + usize::from(tokens.goes_on_with(index + 1, Meaning::And));
        if let Some(more) = quantity
            .value()
            .and_then(|value| value.plus(Value::HALF))
            .filter(|_| tokens.goes_on_with(half, Meaning::Numeral(Value::HALF)))
        {
            quantity.may_be(more);
        }
    }
    if quantity.units.is_some() {
        quantity.has_spoken_parts |= !quantity.is_time
            && quantity.scale == 0
            && quantity.integer().is_none()
            && quantity.value().is_some();
        if let Some(first) = denominator(tokens, next) {
            let second = denominator(tokens, first + 1);
            quantity.per = tokens.units(first);
            quantity.second_per = second.map_or(Units::NONE, |index| tokens.units(index));
            quantity.per_end = tokens.range(second.unwrap_or(first)).end;
        }
    }
    next
}

/// The token of the unit after a slash or "per", if one of these comes next.
fn denominator(tokens: &Tokens, next: usize) -> Option<usize> {
    let index = if tokens.gap(next).trim() == "/" {
        next
    } else if tokens.goes_on_with(next, Meaning::Per) && tokens.is_adjacent(next + 1) {
        next + 1
    } else {
        return None;
    };
    tokens.units(index).is_some().then_some(index)
}

/// `taken` is where the number before it ends, since a dash from there makes a range.
fn add_sign(tokens: &Tokens, quantity: &mut Quantity, taken: Option<usize>) {
    let text = tokens.text;
    // The sign of -$5 is before the currency, and that of $-5 after it.
    let is_sign = |c| is_dash(c) || c == '±';
    let start = if text[..quantity.range.start].ends_with(is_sign) {
        quantity.range.start
    } else {
        quantity.wide.start
    };
    let ahead = text[..start].trim_end_matches(['\u{200e}', '\u{200f}', '\u{61c}']);
    let first = quantity.tokens.start - usize::from(quantity.wide.start < quantity.range.start);
    let is_minus = |index: usize| tokens.means(index, Meaning::Minus);
    if ahead.trim_end().ends_with('±') || ahead.trim_end().ends_with("+/-") {
        quantity.sign = Sign::PlusMinus;
    } else if let Some(rest) = ahead
        .strip_suffix(is_dash)
        .filter(|_| quantity.form == Form::Digits)
    {
        let between = taken.and_then(|taken| rest.get(taken..));
        let is_range = between.is_some_and(|between| {
            between.chars().all(is_blank)
                || between.chars().nth(2).is_none()
                    && between.starts_with(|c| class(c) == Class::Unspaced)
        });
        let is_inside = start > quantity.wide.start;
        let last = rest.chars().next_back();
        let is_exponent =
            rest.ends_with(['e', 'E']) && between.is_some_and(|between| between.len() == 1);
        let is_hyphen = !is_inside
            && !is_exponent
            && last.is_some_and(|c| {
                is_letter(c) || c.is_numeric() || is_dash(c) || matches!(c, '.' | ')' | '%')
            });
        // Hebrew hyphenates its prefixes to numbers, at times with a space before the hyphen.
        let is_prefixed = tokens.locale.has_proclitics
            && rest
                .trim_end()
                .rsplit(' ')
                .next()
                .is_some_and(|word| (1..=4).contains(&word.len()));
        quantity.sign = match &ahead[rest.len()..] {
            _ if is_hyphen || (is_range && between == Some("")) => Sign::None,
            "−" => Sign::Minus,
            _ if is_range || is_prefixed => Sign::Unsure,
            "-" | "－" | "‑" => Sign::Minus,
            "–" if !rest.is_empty() || tokens.units(quantity.tokens.end).is_some() => Sign::Minus,
            _ => Sign::Unsure,
        };
        if quantity.sign == Sign::Minus {
            quantity.wide.start = quantity.wide.start.min(rest.len());
            if start == quantity.range.start {
                quantity.start_at(rest.len());
            }
        }
    } else if tokens.comes_after(first, Meaning::Minus) {
        let is_sure = tokens.entries(first - 1).all(|entry| !entry.is_weak)
            && taken.is_none_or(|taken| taken + 1 < tokens.range(first - 1).start);
        quantity.sign = if is_sure { Sign::Minus } else { Sign::Unsure };
    } else if ahead.trim_end().ends_with(is_dash) || ahead.ends_with(['(', '▲', '△']) {
        // Accounts put a loss in brackets, or after a triangle in Japan.
        quantity.sign = Sign::Unsure;
    }
    // "5 degrees below zero", "a fall of 5%".
    let mut around = first.saturating_sub(3)..quantity.tokens.end + 3;
    if quantity.sign == Sign::None
        && around.any(|index| {
            is_minus(index)
                && tokens.range(index).start.abs_diff(start) <= MINUS_REACH
                && !tokens.is_digits(index + 1)
        })
    {
        quantity.sign = Sign::Unsure;
    }
}

/// In "2 to 3 million euros" or "3-5 pm", the first number shares what follows the second.
pub(super) fn share_within_ranges(tokens: &Tokens, all: &mut [Quantity]) {
    let mut later: Option<usize> = None;
    for at in (0..all.len()).rev() {
        if let Some(to) = later {
            let (earlier, rest) = all.split_at_mut(to);
            share(tokens, &mut earlier[at], &mut rest[0]);
        }
        // The word for "to" may be an article too, as in Spanish.
        if all[at].form != Form::Hint || !tokens.means(all[at].tokens.start, Meaning::To) {
            later = Some(at);
        }
    }
}

/// Makes "6 foot 3" a height that can be converted as a whole.
pub(super) fn join_feet_and_inches(tokens: &Tokens, all: &mut [Quantity]) {
    for at in 1..all.len() {
        let [feet, inches] = &mut all[at - 1..=at] else {
            continue;
        };
        if feet.units == Units::FEET
            && matches!(inches.units, Units::NONE | Units::INCHES)
            && inches.form == Form::Digits
            && tokens
                .text
                .get(feet.wide.end..inches.range.start)
                .is_some_and(|gap| gap.len() <= 2)
            && let (Some(whole @ ..10), Some(part @ ..12)) = (feet.integer(), inches.integer())
        {
            feet.may_be(Value::new((12 * whole + part) * 1000 / 12, -3));
            inches.form = Form::Code;
        }
    }
}

fn share(tokens: &Tokens, from: &mut Quantity, to: &mut Quantity) {
    let Some(gap) = tokens.text.get(from.wide.end..to.wide.start) else {
        return;
    };
    let gap = gap.trim_matches(|c| is_blank(c) || c == '-');
    let is_word = |index| {
        tokens.text_of(index) == gap
            && (tokens.means(index, Meaning::To) || tokens.means(index, Meaning::And))
    };
    let is_dash = gap
        .chars()
        .all(|c| is_dash(c) || matches!(c, '~' | '～' | '〜' | 'x' | '×'))
        && tokens.text[from.wide.end..to.wide.start].contains(|c| !is_blank(c));
    if !is_dash && !(from.tokens.end..to.tokens.start).any(is_word) {
        return;
    }
    from.other_end = Some((to.reading(), Ordering::Greater));
    to.other_end = Some((from.reading(), Ordering::Less));
    if let Some(value) = from.value().filter(|_| from.scale == 0) {
        from.may_be(value.scaled(to.scale));
    }
    if let (Some(hour @ 1..12), Some(HalfDay::Pm)) = (times::hour_of(from.reading()), to.half_day) {
        times::add_hour(from, hour + 12);
    }
    if !from.units.is_some() {
        from.units = to.units;
    } else if !to.units.is_some() && from.wide.start < from.range.start && from.sign != Sign::Minus
    {
        to.units = from.units;
    }
}
