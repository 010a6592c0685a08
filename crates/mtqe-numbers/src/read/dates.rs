//! Dates, as a day, a month and a year that are each compared on their own.

use smallvec::smallvec;

use super::figures;
use crate::chars::{has_case, is_blank};
use crate::lexicon::Meaning;
use crate::locale::Order;
use crate::quantity::{Form, Quantity, Reading};
use crate::tokens::Tokens;

/// Reads 31/12/2024, 2024-12-31 or 31. 12. 2024, in the order of the text.
pub(super) fn in_digits(tokens: &Tokens, first: usize) -> Option<[Quantity; 3]> {
    let fields = [
        tokens.digits(first)?,
        tokens.digits(first + 1)?,
        tokens.digits(first + 2)?,
    ];
    let gap = tokens.gap(first + 1);
    let is_longer = |index: usize| {
        tokens.gap(index) == gap
            && gap != ". "
            && tokens.is_digits(index)
            && tokens.is_digits(index.wrapping_sub(1))
    };
    if !matches!(gap, "/" | "." | "-" | ". " | ".\u{a0}" | "／")
        || tokens.gap(first + 2) != gap
        || is_longer(first)
        || is_longer(first + 3)
    {
        return None;
    }
    let (locale, mark) = (tokens.locale, gap.chars().next()?);
    // Nobody writes the month first with dots.
    let usual = if mark == '.' {
        Order::Day
    } else {
        locale.format.order
    };
    let orders: &[Order] = match (fields.map(|(count, _)| count), usual) {
        ([4, ..=2, ..=2], _) => &[Order::Year],
        ([2, ..=2, ..=2], Order::Year) if mark == '/' => &[Order::Year, Order::Day, Order::Month],
        // With a short year, 1.2.10 is a version and 13-21-30 a score.
        ([..=2, ..=2, 4], Order::Month) => &[Order::Month, Order::Day],
        ([..=2, ..=2, 2], Order::Month) if mark == '/' => &[Order::Month, Order::Day],
        ([..=2, ..=2, 4], _) => &[Order::Day, Order::Month],
        ([..=2, ..=2, 2], _) if mark == '/' => &[Order::Day, Order::Month],
        ([2, 2, 2], _) if gap == "." => &[Order::Day],
        _ => return None,
    };
    let places = |order| match order {
        Order::Day => [0, 1, 2],
        Order::Month => [1, 0, 2],
        Order::Year => [2, 1, 0],
    };
    let is_real = |order: &&Order| {
        let [day, month, year] = places(**order).map(|place| fields[place]);
        (1..=31).contains(&day.1)
            && (1..=12).contains(&month.1)
            && (year.0 == 2 || (1000..3000).contains(&year.1))
    };
    let order = *orders.iter().find(is_real)?;
    let [day, month, year] = places(order);
    let is_iso = order == Order::Year && mark == '-';
    let is_native = is_iso
        || locale.writes(|format| {
            format.order == order && (format.date_separator == mark || mark == '.')
        });
    let whole = tokens.range(first).start..tokens.range(first + 2).end;
    let mut date = [0, 1, 2].map(|place| {
        let mut field = figures::new(
            tokens,
            first + place..first + place + 1,
            fields[place].1.into(),
        );
        (field.whole, field.wide, field.is_foreign) = (whole.clone(), whole.clone(), !is_native);
        field
    });
    date[month].readings[0] = Reading::Month(fields[month].1 as u8);
    date[day].month = Some(fields[month].1 as u8);
    if fields[year].0 == 2 {
        add_centuries(&mut date[year], fields[year].1);
    }
    add_other_years(tokens, &mut date[year], None);
    Some(date)
}

/// Reads a month's name.
pub(super) fn month(tokens: &Tokens, index: usize) -> Option<Quantity> {
    let (month, is_weak) = tokens
        .entries(index)
        .find_map(|entry| match entry.meaning {
            Meaning::Month(month) => Some((month, entry.is_weak)),
            _ => None,
        })?;
    // French "sept" is a month only in a date.
    let is_other = tokens.entries(index).any(|entry| entry.meaning.is_number());
    let is_dated = || {
        tokens.is_digits(index.wrapping_sub(1)) && is_date_gap(tokens.gap(index))
            || tokens.is_digits(index + 1) && is_date_gap(tokens.gap(index + 1))
    };
    if is_weak && is_other && !is_dated() {
        return None;
    }
    let is_verb =
        tokens.locale.capitalises_months && tokens.text_of(index).starts_with(char::is_lowercase);
    let form = match (is_verb, is_weak) {
        (false, false) => Form::Word,
        (false, true) if is_dated() => Form::Inflected,
        _ => Form::Hint,
    };
    Some(Quantity::new(
        tokens.range(index),
        index..index + 1,
        form,
        Reading::Month(month),
    ))
}

/// Adds the readings of a decade, of a year cut short, and of a year of another calendar.
pub(super) fn add_other_years(tokens: &Tokens, quantity: &mut Quantity, before: Option<&Quantity>) {
    let Some(year @ ..10_000) = quantity.integer() else {
        return;
    };
    let (first, next) = (quantity.tokens.start, quantity.tokens.end);
    let is_decade = tokens.means(next, Meaning::Decade)
        && (tokens.is_adjacent(next) || matches!(tokens.gap(next), "'" | "’" | "." | ". "));
    if (is_decade || tokens.comes_after(first, Meaning::DecadeBefore)) && year.is_multiple_of(10) {
        quantity.units = Default::default();
        quantity.has_sure_unit = false;
        match year {
            ..100 => add_centuries(quantity, year),
            // The 1800s are the 19th century.
            1000.. if year.is_multiple_of(100) => quantity.may_be(year / 100 + 1),
            1000.. => quantity.may_be(year % 100),
            _ => {}
        }
    }
    if matches!(tokens.digits(first), Some((2, _))) {
        let start = before
            .filter(|before| before.tokens.end == first)
            .and_then(Quantity::integer);
        match start {
            Some(start @ 1000..3000) if tokens.follows_dash(first) || tokens.gap(first) == "/" => {
                quantity.may_be(start / 100 * 100 + year)
            }
            // The class of '19, the SS19 collection.
            _ if quantity.form == Form::Code || tokens.gap(first).ends_with(['\'', '’']) => {
                add_centuries(quantity, year)
            }
            _ => {}
        }
    }
    for entry in tokens
        .entries(first.wrapping_sub(1))
        .filter(|_| tokens.is_adjacent(first))
    {
        if let Meaning::Era(offset) = entry.meaning {
            quantity.may_be(year + offset);
        }
    }
    if matches!(tokens.digits(first), Some((4, _))) {
        let others = tokens
            .locale
            .year_offsets
            .iter()
            .filter_map(|offset| year.checked_add_signed(*offset));
        others
            .filter(|year| (1000..2200).contains(year))
            .for_each(|year| quantity.may_be(year));
    }
}

fn add_centuries(quantity: &mut Quantity, year: u64) {
    quantity.may_be(1900 + year);
    quantity.may_be(2000 + year);
}

/// Chinese names a decade with its century, 20世纪80年代, which others leave out.
pub(super) fn join_centuries(tokens: &Tokens, all: &mut [Quantity]) {
    for at in 2..all.len() {
        let [century, word, decade] = &mut all[at - 2..=at] else {
            continue;
        };
        if let (Some(ordinal @ 10..=22), Some(100), Some(year @ ..100)) =
            (century.integer(), word.integer(), decade.integer())
            && tokens.goes_on_with(decade.tokens.end, Meaning::Decade)
        {
            century.form = Form::Hint;
            decade.readings = smallvec![year.into(), (100 * (ordinal - 1) + year).into()];
        }
    }
}

/// Finds the numbered months, as 3月, and makes one range of each month with its day and year.
pub(super) fn join(tokens: &Tokens, all: &mut [Quantity]) {
    for quantity in all.iter_mut() {
        let Some(month @ 1..=12) = quantity.integer() else {
            continue;
        };
        let (first, next) = (quantity.tokens.start, quantity.tokens.end);
        if tokens.goes_on_with(next, Meaning::MonthAfter) {
            quantity.extend_to(next, tokens.range(next).end);
        } else if tokens.comes_after(first, Meaning::MonthBefore) && !quantity.units.is_some() {
            quantity.start_at(tokens.range(first - 1).start);
        } else {
            continue;
        }
        quantity.readings = smallvec![Reading::Month(month as u8)];
        (quantity.units, quantity.has_sure_unit) = Default::default();
    }
    for at in 0..all.len() {
        let Reading::Month(month) = all[at].reading() else {
            continue;
        };
        if all[at].form == Form::Hint || all[at].whole != all[at].range {
            continue;
        }
        let is_field = |index: usize, values: std::ops::Range<u64>| {
            all.get(index).is_some_and(|field| {
                field.form == Form::Digits
                    && !field.is_time
                    && field.whole == field.range
                    && field.integer().is_some_and(|value| values.contains(&value))
            })
        };
        let touches = |left: usize| {
            let gap = tokens
                .text
                .get(all[left].wide.end..all[left + 1].wide.start);
            gap.is_some_and(|gap| {
                is_date_gap(gap)
                    || (all[left].tokens.end..all[left + 1].tokens.start).any(|index| {
                        tokens.means(index, Meaning::Of) && gap.trim() == tokens.text_of(index)
                    })
            })
        };
        let (is_day, is_year) = (
            |index| is_field(index, 1..32),
            |index| is_field(index, 1000..3000),
        );
        let before = at.wrapping_sub(1);
        let day = (is_day(before) && touches(before))
            .then_some(before)
            .or_else(|| (is_day(at + 1) && touches(at)).then_some(at + 1));
        let (mut first, mut last) = (at.min(day.unwrap_or(at)), at.max(day.unwrap_or(at)));
        if is_year(last + 1) && touches(last) {
            last += 1;
        } else if is_year(first.wrapping_sub(1)) && touches(first - 1) {
            first -= 1;
        }
        if first == last {
            continue;
        }
        let whole = all[first].wide.start..all[last].wide.end;
        for field in &mut all[first..=last] {
            (field.whole, field.wide) = (whole.clone(), whole.clone());
            (field.units, field.has_sure_unit) = Default::default();
        }
        if all[at].form == Form::Word && tokens.text[all[at].range.clone()].starts_with(has_case) {
            all[at].form = Form::Digits;
        }
        if let Some(day) = day {
            all[day].month = Some(month);
        }
    }
}

fn is_date_gap(gap: &str) -> bool {
    gap.len() <= 4
        && gap
            .chars()
            .all(|c| is_blank(c) || matches!(c, '.' | ',' | '-' | '/'))
}
