//! Exact decimal values.

/// digits × 10^exponent, with no trailing zero in `digits`, so that equal values are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Value {
    digits: u64,
    exponent: i32,
}

impl Value {
    pub(crate) const HALF: Self = Self {
        digits: 5,
        exponent: -1,
    };

    pub(crate) fn new(mut digits: u64, mut exponent: i32) -> Self {
        if digits == 0 {
            exponent = 0;
        }
        while digits != 0 && digits.is_multiple_of(10) {
            digits /= 10;
            exponent += 1;
        }
        Self { digits, exponent }
    }

    /// The value of decimal digits, of which the last `decimals` follow the point. `None` if they are too many.
    pub(crate) fn of_digits(mut digits: impl Iterator<Item = u8>, decimals: usize) -> Option<Self> {
        let append = |sum: u64, digit| sum.checked_mul(10)?.checked_add(u64::from(digit));
        Some(Self::new(
            digits.try_fold(0, append)?,
            -i32::try_from(decimals).ok()?,
        ))
    }

    /// The quotient, if it has at most six decimals.
    pub(crate) fn of_fraction(numerator: u64, denominator: u64) -> Option<Self> {
        let millionths = numerator.checked_mul(1_000_000)?;
        (millionths.checked_rem(denominator)? == 0).then(|| Self::new(millionths / denominator, -6))
    }

    /// The value times 10^`power`.
    pub(crate) fn scaled(self, power: i32) -> Self {
        Self::new(self.digits, self.exponent.saturating_add(power))
    }

    pub(crate) fn plus(self, other: Self) -> Option<Self> {
        let exponent = self.exponent.min(other.exponent);
        let sum = (self.in_units_of(exponent)?).checked_add(other.in_units_of(exponent)?)?;
        Some(Self::new(sum, exponent))
    }

    pub(crate) fn integer(self) -> Option<u64> {
        self.in_units_of(0)
    }

    /// The power of ten of the last digit that is not zero.
    pub(crate) fn last_place(self) -> i32 {
        self.exponent
    }

    /// The digits without the zeros at their end.
    pub(crate) fn significand(self) -> u64 {
        self.digits
    }

    pub(crate) fn to_f64(self) -> f64 {
        self.digits as f64 * 10f64.powi(self.exponent)
    }

    fn in_units_of(self, exponent: i32) -> Option<u64> {
        let shift = u32::try_from(self.exponent.checked_sub(exponent)?).ok()?;
        self.digits.checked_mul(10u64.checked_pow(shift)?)
    }
}

impl From<u64> for Value {
    fn from(integer: u64) -> Self {
        Self::new(integer, 0)
    }
}
