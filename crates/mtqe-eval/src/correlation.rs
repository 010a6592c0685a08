use crate::error::{Error, check_pair};
use crate::mean::mean;

/// Pearson's linear correlation. It needs two rows, and both columns must vary.
pub fn pearson(predicted: &[f64], labels: &[f64]) -> Result<f64, Error> {
    check_pair("a correlation", predicted, labels, 2)?;
    let xs = centred("predictions", predicted)?;
    let ys = centred("labels", labels)?;
    let (mut xy, mut xx, mut yy) = (0.0, 0.0, 0.0);
    for (x, y) in xs.zip(ys) {
        xy += x * y;
        xx += x * x;
        yy += y * y;
    }
    Ok((xy / (xx * yy).sqrt()).clamp(-1.0, 1.0))
}

/// Spearman's rank correlation. Tied values share the mean of their ranks.
pub fn spearman(predicted: &[f64], labels: &[f64]) -> Result<f64, Error> {
    check_pair("a correlation", predicted, labels, 2)?;
    pearson(&ranks(predicted), &ranks(labels))
}

/// Deviations from the mean, in units of the largest value so that no square overflows.
fn centred(what: &'static str, values: &[f64]) -> Result<impl Iterator<Item = f64>, Error> {
    // The mean of equal values can differ from them by rounding, so compare the values.
    if values.iter().all(|&value| value == values[0]) {
        return Err(Error::Constant { what });
    }
    let unit = values
        .iter()
        .fold(0.0, |largest, value| value.abs().max(largest));
    let scaled = values.iter().map(move |value| value / unit);
    let centre = mean(scaled.clone());
    Ok(scaled.map(move |value| value - centre))
}

fn ranks(values: &[f64]) -> Vec<f64> {
    let mut ranks = vec![0.0; values.len()];
    let mut below = 0;
    for tied in sorted_by_value(values, 0..).chunk_by(|a, b| a.0 == b.0) {
        let rank = below as f64 + (tied.len() + 1) as f64 / 2.0;
        tied.iter().for_each(|&(_, row)| ranks[row] = rank);
        below += tied.len();
    }
    ranks
}

/// Pairs each value with its item, lowest value first.
pub(crate) fn sorted_by_value<T>(values: &[f64], items: impl Iterator<Item = T>) -> Vec<(f64, T)> {
    let mut pairs: Vec<_> = values.iter().copied().zip(items).collect();
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    pairs
}
