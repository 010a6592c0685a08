//! A quantity as read from one text.

use std::cmp::Ordering;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::units::Units;
use crate::value::Value;

#[derive(Clone, Debug)]
pub(crate) struct Quantity {
    /// The bytes of the number, with its sign and scale word.
    pub(crate) range: Range<usize>,
    /// The bytes of the date that it is a part of, or else `range`.
    pub(crate) whole: Range<usize>,
    /// `whole` with the unit.
    pub(crate) wide: Range<usize>,
    pub(crate) tokens: Range<usize>,
    pub(crate) form: Form,
    /// What it may mean, the likeliest first. Never empty.
    pub(crate) readings: SmallVec<[Reading; 3]>,
    /// The numbers that it may be instead, all together: 10:16 is a time, or a score of 10 and 16.
    pub(crate) parts: Vec<Value>,
    /// The parts count only if they are spelled out, as in "two point five".
    pub(crate) has_spoken_parts: bool,
    /// The power of ten of its scale word.
    pub(crate) scale: i32,
    /// A letter is joined to it that may be a scale, as in 10k.
    pub(crate) has_letter: bool,
    pub(crate) sign: Sign,
    /// Whether it follows a < or a >, and whether that allows the value itself, as ≤ does.
    pub(crate) bound: Option<(Ordering, bool)>,
    /// The other end of its range, and whether that comes before or after it.
    pub(crate) other_end: Option<(Reading, Ordering)>,
    pub(crate) units: Units,
    /// The unit is beside it, and is no other word.
    pub(crate) has_sure_unit: bool,
    /// The unit after "per" or a slash.
    pub(crate) per: Units,
    /// The "day" of mg/kg/day.
    pub(crate) second_per: Units,
    /// The byte at which its denominators end, if it has any.
    pub(crate) per_end: usize,
    /// The month that it is a day of.
    pub(crate) month: Option<u8>,
    pub(crate) is_time: bool,
    pub(crate) half_day: Option<HalfDay>,
    /// The locale does not write it so.
    pub(crate) is_foreign: bool,
    /// It has an ending such as "nd".
    pub(crate) is_ordinal: bool,
}

/// How a quantity is written, which says how sure we are that it is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    /// In digits, or the month of a date. The other side must have it.
    Digits,
    /// Digits in a name, as in COVID-19. The other side may lack it, and must not have another.
    Code,
    /// A number word, in a form that is listed.
    Word,
    /// A number word with an ending, or a month with no day or year.
    Inflected,
    Roman,
    /// Perhaps no number at all. It can only account for one on the other side.
    Hint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Reading {
    /// Also a full hour, a day or a year.
    Number(Value),
    Month(u8),
    Time {
        hour: u8,
        minute: u8,
        second: u8,
    },
    Fraction(u64, u64),
    DayOfMonth {
        day: u8,
        month: u8,
    },
    /// The hash of digits that have no value, such as a version's.
    Sequence(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sign {
    None,
    Minus,
    PlusMinus,
    /// A dash or a word that may be a minus.
    Unsure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HalfDay {
    Am,
    Pm,
    /// As "at night".
    Either,
}

impl Quantity {
    pub(crate) fn new(
        range: Range<usize>,
        tokens: Range<usize>,
        form: Form,
        reading: Reading,
    ) -> Self {
        Self {
            whole: range.clone(),
            wide: range.clone(),
            range,
            tokens,
            form,
            readings: smallvec![reading],
            parts: Vec::new(),
            has_spoken_parts: false,
            scale: 0,
            has_letter: false,
            sign: Sign::None,
            bound: None,
            other_end: None,
            units: Units::NONE,
            has_sure_unit: false,
            per: Units::NONE,
            second_per: Units::NONE,
            per_end: 0,
            month: None,
            is_time: false,
            half_day: None,
            is_foreign: false,
            is_ordinal: false,
        }
    }

    pub(crate) fn reading(&self) -> Reading {
        self.readings[0]
    }

    pub(crate) fn value(&self) -> Option<Value> {
        match self.reading() {
            Reading::Number(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn integer(&self) -> Option<u64> {
        self.value()?.integer()
    }

    pub(crate) fn is_month(&self) -> bool {
        matches!(self.reading(), Reading::Month(_))
    }

    pub(crate) fn is_in_digits(&self) -> bool {
        self.form <= Form::Code
    }

    /// Whether a reading that both have makes them the same. Two unlikely readings do not: the 1880s and the
    /// 1980s are both "the 80s", and 1.500 has the same digits whatever its dot means.
    pub(crate) fn may_share(&self, reading: Reading, other: &Self) -> bool {
        let is_likely =
            |one: &Self| one.reading() == reading || one.form != Form::Digits || one.is_time;
        !matches!(reading, Reading::Number(_) | Reading::Sequence(_))
            || is_likely(self)
            || is_likely(other)
    }

    pub(crate) fn may_be(&mut self, reading: impl Into<Reading>) {
        let reading = reading.into();
        if !self.readings.contains(&reading) {
            self.readings.push(reading);
        }
    }

    /// Makes it end with a later token.
    pub(crate) fn extend_to(&mut self, token: usize, end: usize) {
        self.tokens.end = token + 1;
        (self.range.end, self.whole.end, self.wide.end) = (end, end, end);
    }

    pub(crate) fn start_at(&mut self, start: usize) {
        (self.range.start, self.whole.start) = (start, start);
        self.wide.start = self.wide.start.min(start);
    }
}

impl Reading {
    pub(crate) fn time(hour: u8, minute: u8, second: u8) -> Self {
        match (minute, second) {
            (0, 0) => u64::from(hour).into(),
            _ => Self::Time {
                hour,
                minute,
                second,
            },
        }
    }

    pub(crate) fn sequence(symbols: impl Iterator<Item = u8>) -> Self {
        let mut hasher = DefaultHasher::new();
        symbols.for_each(|symbol| hasher.write_u8(symbol));
        Self::Sequence(hasher.finish())
    }
}

impl From<u64> for Reading {
    fn from(integer: u64) -> Self {
        Self::Number(integer.into())
    }
}

impl From<Value> for Reading {
    fn from(value: Value) -> Self {
        Self::Number(value)
    }
}
