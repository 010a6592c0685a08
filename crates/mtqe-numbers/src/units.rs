//! Units and currencies, and conversions between units.

use std::iter::successors;
use std::ops::{BitAnd, BitOr};
use std::sync::LazyLock;

use Dimension::*;

/// The units that a word or sign may stand for: "pound" is a mass or a currency, and `$` any dollar or peso.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Units([u64; WORDS]);

/// The words of a set, which has a bit for each unit of the table.
const WORDS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dimension {
    Share,
    Mass,
    Length,
    Area,
    Volume,
    Time,
    Temperature,
    Data,
    Power,
    Energy,
    Voltage,
    Current,
    Charge,
    Frequency,
    Pressure,
    Force,
    Torque,
    Amount,
    Resistance,
    Capacitance,
    Dose,
    Radioactivity,
    /// Units that convert to no other.
    Other,
    Money,
}

/// Each unit's name in the word lists, and its size in the first unit of its dimension. Units of one size do not convert.
#[rustfmt::skip]
const TABLE: &[(Dimension, &[(&str, f64)])] = &[
    (Share, &[("percent", 1.0), ("tenth", 10.0), ("permille", 0.1), ("ppm", 1e-4)]),
    (Mass, &[("g", 1.0), ("ng", 1e-9), ("ug", 1e-6), ("mg", 1e-3), ("kg", 1e3), ("t", 1e6), ("oz", 28.35), ("lb", 453.6)]),
    (Length, &[("m", 1.0), ("nm", 1e-9), ("um", 1e-6), ("mm", 1e-3), ("cm", 1e-2), ("km", 1e3), ("inch", 0.0254), ("ft", 0.3048), ("yd", 0.9144), ("mile", 1609.3)]),
    (Area, &[("m2", 1.0), ("mm2", 1e-6), ("cm2", 1e-4), ("km2", 1e6), ("ha", 1e4), ("acre", 4046.9), ("ft2", 0.0929), ("mile2", 2.59e6)]),
    (Volume, &[("l", 1.0), ("ul", 1e-6), ("ml", 1e-3), ("cl", 1e-2), ("dl", 0.1), ("m3", 1e3), ("gal", 3.785), ("floz", 0.02957), ("tsp", 0.005), ("tbsp", 0.015)]),
    (Time, &[("s", 1.0), ("ns", 1e-9), ("us", 1e-6), ("ms", 1e-3), ("min", 60.0), ("h", 3600.0), ("day", 86_400.0), ("week", 604_800.0), ("month", 2_629_800.0), ("year", 31_557_600.0)]),
    (Temperature, &[("celsius", 1.0), ("fahrenheit", 5.0 / 9.0)]),
    (Data, &[("byte", 1.0), ("kB", 1e3), ("MB", 1e6), ("GB", 1e9), ("TB", 1e12), ("PB", 1e15), ("bit", 0.125), ("kbit", 125.0), ("Mbit", 1.25e5), ("Gbit", 1.25e8)]),
    (Power, &[("W", 1.0), ("mW", 1e-3), ("kW", 1e3), ("MW", 1e6), ("GW", 1e9), ("hp", 740.0)]),
    (Energy, &[("kJ", 1.0), ("J", 1e-3), ("MJ", 1e3), ("GWh", 3.6e9), ("kcal", 4.184), ("Wh", 3.6), ("kWh", 3.6e3), ("MWh", 3.6e6)]),
    (Voltage, &[("V", 1.0), ("mV", 1e-3), ("kV", 1e3)]),
    (Current, &[("A", 1.0), ("uA", 1e-6), ("mA", 1e-3), ("kA", 1e3)]),
    (Charge, &[("Ah", 1.0), ("mAh", 1e-3)]),
    (Frequency, &[("Hz", 1.0), ("kHz", 1e3), ("MHz", 1e6), ("GHz", 1e9)]),
    (Pressure, &[("Pa", 1.0), ("hPa", 100.0), ("kPa", 1e3), ("MPa", 1e6), ("bar", 1e5), ("atm", 101_325.0), ("psi", 6894.8), ("mmHg", 133.3)]),
    (Force, &[("N", 1.0), ("kN", 1e3)]),
    (Torque, &[("Nm", 1.0), ("Ncm", 0.01), ("kNm", 1e3), ("lbft", 1.356), ("lbin", 0.113)]),
    (Amount, &[("mol", 1.0), ("mmol", 1e-3), ("umol", 1e-6), ("nmol", 1e-9)]),
    (Resistance, &[("ohm", 1.0), ("mohm", 1e-3), ("kohm", 1e3), ("Mohm", 1e6)]),
    (Capacitance, &[("pF", 1.0), ("nF", 1e3), ("uF", 1e6), ("mF", 1e9)]),
    (Dose, &[("Sv", 1.0), ("mSv", 1e-3), ("uSv", 1e-6), ("Gy", 1.0), ("mGy", 1e-3)]),
    (Radioactivity, &[("Bq", 1.0), ("kBq", 1e3), ("MBq", 1e6)]),
    (Other, &[("IU", 1.0), ("mEq", 1.0), ("px", 1.0), ("pt", 1.0), ("dpi", 1.0), ("rpm", 1.0), ("dB", 1.0), ("lm", 1.0), ("lx", 1.0), ("times", 1.0)]),
    (Money, &[
        ("USD", 1.0), ("CAD", 1.0), ("AUD", 1.0), ("dollar", 1.0), ("peso", 1.0), ("EUR", 1.0), ("GBP", 1.0), ("JPY", 1.0),
        ("CNY", 1.0), ("KRW", 1.0), ("INR", 1.0), ("RUB", 1.0), ("UAH", 1.0), ("CHF", 1.0), ("SEK", 1.0), ("NOK", 1.0),
        ("DKK", 1.0), ("CZK", 1.0), ("PLN", 1.0), ("HUF", 1.0), ("RON", 1.0), ("BGN", 1.0), ("TRY", 1.0), ("BRL", 1.0),
        ("ILS", 1.0), ("THB", 1.0), ("VND", 1.0), ("IDR", 1.0), ("currency", 1.0), ("cent", 0.01),
    ]),
];

/// Names in the word lists for several units.
const FAMILIES: &[(&str, &[&str])] = &[
    ("dollars", &["USD", "CAD", "AUD", "dollar"]),
    ("crowns", &["SEK", "NOK", "DKK", "CZK"]),
    ("degrees", &["celsius", "fahrenheit"]),
    ("pounds", &["GBP", "lb"]),
];

const FLOAT_TOLERANCE: f64 = 1e-9;
const FAHRENHEIT_AT_FREEZING: f64 = 32.0;
/// How far off a size of data may be. It lets 1,024 MB be 1 GB.
const BINARY_TOLERANCE: f64 = 0.025;
/// How far off a conversion may be where the factor is not round. It lets 30 yards be 25 metres, and two weeks 15 days.
const ROUNDED_TOLERANCE: f64 = 0.1;

/// How far off a temperature may be, if that is more than a degree. It lets 350 °F be 180 °C.
const OVEN_TOLERANCE: f64 = 0.03;
const SECONDS_IN_DAY: f64 = 86_400.0;

impl Units {
    pub(crate) const NONE: Self = Self([0; WORDS]);
    pub(crate) const PERCENT: Self = Self::of(Share);
    pub(crate) const MONEY: Self = Self::of(Money);
    pub(crate) const TIME: Self = Self::of(Time);
    pub(crate) const DEGREES: Self = Self::of(Temperature);
    pub(crate) const MINUTES: Self = Self::one("min").unwrap();
    pub(crate) const YEARS: Self = Self::one("year").unwrap();
    pub(crate) const FEET: Self = Self::one("ft").unwrap();
    pub(crate) const INCHES: Self = Self::one("inch").unwrap();

    pub(crate) fn named(name: &str) -> Option<Self> {
        if let Some((_, members)) = FAMILIES.iter().find(|family| family.0 == name) {
            return members
                .iter()
                .try_fold(Self::NONE, |all, one| Some(all | Self::named(one)?));
        }
        Self::one(name)
    }

    pub(crate) fn is_some(self) -> bool {
        self != Self::NONE
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        (self & other).is_some()
    }

    /// Whether both are known, and cannot be the same.
    pub(crate) fn contradicts(self, other: Self) -> bool {
        self.is_some() && other.is_some() && !self.meets(other)
    }

    /// Whether `value` of these units may be `other_value` of another unit, but for rounding.
    pub(crate) fn converts(self, value: f64, other: Self, other_value: f64) -> bool {
        let is_right = |(dimension, size): (Dimension, f64),
                        (other_dimension, other_size): (Dimension, f64)| {
            let factor = size / other_size;
            if dimension != other_dimension || size == other_size {
                return false;
            }
            if dimension == Temperature {
                let (celsius, fahrenheit) = if factor > 1.0 {
                    (value, other_value)
                } else {
                    (other_value, value)
                };
                let is_near = |degrees: f64| {
                    (degrees * 5.0 / 9.0 - celsius).abs()
                        <= (OVEN_TOLERANCE * celsius.abs()).max(1.0)
                };
                // A difference of temperatures converts without the offset.
                return is_near(fahrenheit - FAHRENHEIT_AT_FREEZING) || is_near(fahrenheit);
            }
            let is_metric = (factor.log10() - factor.log10().round()).abs() < FLOAT_TOLERANCE;
            let tolerance = match dimension {
                Data => BINARY_TOLERANCE,
                _ if is_metric => FLOAT_TOLERANCE,
                // Only a length of time in days or weeks is commonly rounded to another unit.
                Time if !(SECONDS_IN_DAY..=7.0 * SECONDS_IN_DAY)
                    .contains(&size.min(other_size)) =>
                {
                    FLOAT_TOLERANCE
                }
                _ => ROUNDED_TOLERANCE,
            };
            let is_rounded = |exact: f64, given: f64| {
                tolerance == ROUNDED_TOLERANCE && dimension != Time && exact.round() == given
            };
            (value * factor / other_value - 1.0).abs() <= tolerance
                || is_rounded(value * factor, other_value)
                || is_rounded(other_value / factor, value)
        };
        self.sizes()
            .any(|one| other.sizes().any(|two| is_right(one, two)))
    }

    fn sizes(self) -> impl Iterator<Item = (Dimension, f64)> {
        static SIZES: LazyLock<Vec<(Dimension, f64)>> = LazyLock::new(|| {
            let rows = TABLE.iter();
            rows.flat_map(|(dimension, units)| units.iter().map(|(_, size)| (*dimension, *size)))
                .collect()
        });
        (0..WORDS).flat_map(move |word| {
            let without_lowest = |bits: &u64| Some(bits & bits.checked_sub(1)?);
            let sets = successors(Some(self.0[word]), without_lowest).take_while(|bits| *bits != 0);
            sets.map(move |bits| SIZES[64 * word + bits.trailing_zeros() as usize])
        })
    }

    const fn one(name: &str) -> Option<Self> {
        let (mut row, mut bit) = (0, 0);
        while row < TABLE.len() {
            let mut units = TABLE[row].1;
            while let [(unit, _), rest @ ..] = units {
                if is_same(unit.as_bytes(), name.as_bytes()) {
                    return Some(Self::NONE.with(bit));
                }
                (units, bit) = (rest, bit + 1);
            }
            row += 1;
        }
        None
    }

    const fn of(dimension: Dimension) -> Self {
        let (mut row, mut first) = (0, 0);
        while TABLE[row].0 as u8 != dimension as u8 {
            first += TABLE[row].1.len();
            row += 1;
        }
        let (mut units, mut bit) = (Self::NONE, first);
        while bit < first + TABLE[row].1.len() {
            (units, bit) = (units.with(bit), bit + 1);
        }
        units
    }

    const fn with(mut self, bit: usize) -> Self {
        self.0[bit / 64] |= 1 << (bit % 64);
        self
    }
}

/// `==`, which a constant cannot call.
const fn is_same(one: &[u8], other: &[u8]) -> bool {
    match (one, other) {
        ([first, rest @ ..], [other_first, other_rest @ ..]) => {
            *first == *other_first && is_same(rest, other_rest)
        }
        _ => one.is_empty() && other.is_empty(),
    }
}

impl BitOr for Units {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for Units {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}
