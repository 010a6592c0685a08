//! Times of day: 15:30, 3.30 pm, 15 h 30, 午後3時半.

use super::figures;
use crate::lexicon::Meaning;
use crate::quantity::{Form, HalfDay, Quantity, Reading};
use crate::tokens::Tokens;
use crate::units::Units;
use crate::value::Value;

/// How many characters may part an hour from a word such as "evening".
const HALF_DAY_REACH: usize = 24;

/// Reads an hour with its minutes.
pub(super) fn read(tokens: &Tokens, first: usize) -> Option<Quantity> {
    if let Some((4, time @ ..2400)) = tokens.digits(first)
        && time % 100 < 60
        && tokens.goes_on_with(first + 1, Meaning::Clock)
    {
        // 1530 GMT, or 1530 h of work.
        let mut figure = figures::read(tokens, first);
        figure.may_be(Reading::time((time / 100) as u8, (time % 100) as u8, 0));
        return Some(figure);
    }
    let (..=2, hour @ ..=24) = tokens.digits(first)? else {
        return None;
    };
    let sixtieths = |index| {
        tokens
            .digits(index)
            .filter(|&(count, value)| count == 2 && value < 60)
            .map(|(_, value)| value)
    };
    let after_colon = |index| sixtieths(index).filter(|_| matches!(tokens.gap(index), ":" | "："));
    let is_marked = || {
        tokens.comes_after(first, Meaning::ClockBefore)
            || tokens.goes_on_with(first + 2, Meaning::Clock)
            || marker(tokens, first + 2).is_some()
    };
    let (minute, second, end) = if let Some(minute) = after_colon(first + 1) {
        let second = after_colon(first + 2);
        (minute, second, first + 2 + usize::from(second.is_some()))
    } else if tokens.gap(first + 1) == "." && is_marked() && !tokens.units(first + 2).is_some() {
        (sixtieths(first + 1)?, None, first + 2)
    } else if tokens.goes_on_with(first + 1, Meaning::Clock)
        && tokens.is_adjacent(first + 2)
        && !tokens.follows_dash(first + 2)
    {
        let is_minutes =
            tokens.is_adjacent(first + 3) && tokens.units(first + 3).meets(Units::MINUTES);
        let is_other = !is_minutes
            && tokens.is_adjacent(first + 3)
            && (tokens.units(first + 3).is_some()
                || super::dates::month(tokens, first + 3).is_some());
        match tokens.digits(first + 2) {
            Some((count @ ..=2, minute @ ..60))
                if (count == 2 || is_minutes)
                    && !is_other
                    && figures::read(tokens, first + 2).tokens.len() == 1 =>
            {
                (minute, None, first + 3 + usize::from(is_minutes))
            }
            _ if tokens.means(first + 2, Meaning::Numeral(Value::HALF)) => (30, None, first + 3),
            _ => return None,
        }
    } else {
        return None;
    };
    let mut time = figures::new(
        tokens,
        first..end,
        Reading::time(hour as u8, minute as u8, second.unwrap_or(0) as u8),
    );
    time.parts = [hour, minute]
        .into_iter()
        .chain(second)
        .map(Value::from)
        .collect();
    time.is_time = true;
    Some(time)
}

/// Gives a number that may be an hour its readings on the other clock.
pub(super) fn add_half_day(tokens: &Tokens, quantity: &mut Quantity) {
    let Some(hour) = quantity
        .readings
        .iter()
        .find_map(|reading| hour_of(*reading))
    else {
        return;
    };
    let (first, mut next) = (quantity.tokens.start, quantity.tokens.end);
    // The German "halb vier" is half past three.
    for (meaning, past) in [
        (Meaning::HalfPast, hour),
        (Meaning::HalfTo, hour.saturating_sub(1)),
    ] {
        if tokens.comes_after(first, meaning) {
            quantity.may_be(Reading::time(past, 30, 0));
            quantity.may_be(Reading::time(past + 12, 30, 0));
        }
    }
    let has_clock = tokens.goes_on_with(next, Meaning::Clock);
    quantity.is_time |= has_clock || tokens.comes_after(first, Meaning::ClockBefore);
    if has_clock && !tokens.units(next).is_some() {
        quantity.extend_to(next, tokens.range(next).end);
        next += 1;
    }
    let before = first.wrapping_sub(1);
    let (after, ahead) = (
        marker(tokens, next),
        sure_half(tokens, before).filter(|_| tokens.is_adjacent(first) && quantity.is_time),
    );
    if quantity.form != Form::Hint && after.is_some() {
        quantity.is_foreign |= !tokens.locale.writes_am_pm && tokens.text_of(next).is_ascii();
        quantity.is_time = true;
        quantity.extend_to(next, tokens.range(next).end);
    } else if ahead.is_some() {
        quantity.start_at(tokens.range(before).start);
    }
    let half = after.or(ahead).or_else(|| nearby_half(tokens, quantity));
    let is_padded = tokens.text_of(first).starts_with('0');
    let other_hours: &[u8] = match (hour, half) {
        (1..12, Some(HalfDay::Pm | HalfDay::Either)) => &[hour + 12],
        // An hour with no mark is either, where the clock has twelve.
        (1..12, None) if quantity.is_time && tokens.locale.writes_am_pm && !is_padded => {
            &[hour + 12]
        }
        (1..12, None) if !tokens.locale.has_words && !is_padded && quantity.is_time => &[hour + 12],
        (12, Some(HalfDay::Am | HalfDay::Either)) => &[0, 24],
        (24, _) if quantity.is_time => &[0],
        _ => &[],
    };
    for &other in other_hours {
        add_hour(quantity, other);
    }
    quantity.half_day = half.filter(|_| (1..=12).contains(&hour));
    // Only a marker beside it makes 3 into 15 for sure.
    if quantity.is_time
        && after.or(ahead).is_some()
        && !other_hours.is_empty()
        && quantity.readings.len() > 1
    {
        quantity.readings.swap(0, 1);
    }
}

/// Adds the reading with the same minutes at another hour.
pub(super) fn add_hour(quantity: &mut Quantity, hour: u8) {
    let at_hour = |reading: &Reading| match *reading {
        Reading::Time { minute, second, .. } => Some(Reading::time(hour, minute, second)),
        _ => None,
    };
    quantity.may_be(
        quantity
            .readings
            .iter()
            .find_map(at_hour)
            .unwrap_or(Reading::time(hour, 0, 0)),
    );
}

pub(super) fn hour_of(reading: Reading) -> Option<u8> {
    match reading {
        Reading::Time { hour, .. } => Some(hour),
        Reading::Number(value) => value
            .integer()
            .filter(|hour| *hour <= 24)
            .map(|hour| hour as u8),
        _ => None,
    }
}

/// An "am" or "pm" that goes on from the token before.
fn marker(tokens: &Tokens, index: usize) -> Option<HalfDay> {
    sure_half(tokens, index).filter(|_| tokens.is_adjacent(index))
}

fn sure_half(tokens: &Tokens, index: usize) -> Option<HalfDay> {
    half(tokens, index).filter(|_| {
        tokens
            .entries(index)
            .any(|entry| !entry.is_weak && matches!(entry.meaning, Meaning::Am | Meaning::Pm))
    })
}

fn half(tokens: &Tokens, index: usize) -> Option<HalfDay> {
    match (
        tokens.means(index, Meaning::Am),
        tokens.means(index, Meaning::Pm),
    ) {
        (true, true) => Some(HalfDay::Either),
        (true, false) => Some(HalfDay::Am),
        (false, true) => Some(HalfDay::Pm),
        (false, false) => None,
    }
}

/// What the words around say of the time of day.
fn nearby_half(tokens: &Tokens, quantity: &Quantity) -> Option<HalfDay> {
    if quantity.form == Form::Hint && !quantity.is_time {
        return None;
    }
    let is_near = |start: usize, end: usize| {
        tokens.text[start..end]
            .chars()
            .nth(HALF_DAY_REACH)
            .is_none()
    };
    let after = (quantity.tokens.end..tokens.list.len())
        .take_while(|&index| is_near(quantity.range.end, tokens.range(index).start));
    let before = (0..quantity.tokens.start).rev().take_while(|&index| {
        is_near(
            tokens.range(index).end.min(quantity.range.start),
            quantity.range.start,
        )
    });
    let halves = after.chain(before).filter_map(|index| half(tokens, index));
    halves.reduce(|one, other| if one == other { one } else { HalfDay::Either })
}
