//! Counts and means, as feature values.

pub(crate) fn count(tokens: &[String], test: impl Fn(&str) -> bool) -> f64 {
    tokens.iter().filter(|token| test(token)).count() as f64
}

/// The mean of `values`, or 0 if there are none, so that an empty side has finite features.
pub(crate) fn mean(values: impl IntoIterator<Item = impl Into<f64>>) -> f64 {
    let add = |(sum, count): (f64, f64), value: f64| (sum + value, count + 1.0);
    let (sum, count) = values.into_iter().map(Into::into).fold((0.0, 0.0), add);
    sum / f64::max(count, 1.0)
}
