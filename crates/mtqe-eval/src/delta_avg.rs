use crate::correlation::sorted_by_value;
use crate::error::{Error, check_pair};
use crate::mean::mean;

/// DeltaAvg of the WMT12 quality estimation task, for labels where lower is better.
///
/// The rows are ranked best first, which is lowest prediction first, and cut into `n` quantiles
/// of `rows / n` rows, the last of which takes the remainder. `DeltaAvg[n]` compares the mean
/// label of all rows with the mean labels of the best 1, 2, ..., `n - 1` quantiles. The result is
/// its mean over `n` from 2 to `rows / 2`, so it needs four rows.
///
/// WMT12's labels were better when higher, so the sign is turned: a **positive** result says by
/// how many HTER points the top of the ranking beats the average row. For labels where higher is
/// better, negate both columns.
///
/// Tied predictions count as the mean over every order of the tied rows, so the order of the
/// rows does not matter, and a constant prediction scores 0.
pub fn delta_avg(predicted: &[f64], labels: &[f64]) -> Result<f64, Error> {
    check_pair("DeltaAvg", predicted, labels, 4)?;
    let rows = labels.len();
    let head_mean = head_means(predicted, labels);

    // Successive `n` with one quantile size share their heads, so the sum carries over. Each size
    // costs `rows / size` terms, which makes O(rows log rows) in all.
    let (mut size, mut heads, mut sum) = (0, 0, 0.0);
    let deltas = (2..rows / 2 + 1).map(|n| {
        if rows / n != size {
            (size, heads, sum) = (rows / n, 0, 0.0);
        }
        while heads < n - 1 {
            heads += 1;
            sum += head_mean[heads * size - 1];
        }
        head_mean[rows - 1] - sum / heads as f64
    });
    Ok(mean(deltas))
}

/// Element `i` is the mean label of the best `i + 1` rows.
fn head_means(predicted: &[f64], labels: &[f64]) -> Vec<f64> {
    let mut means = Vec::with_capacity(labels.len());
    let mut sum = 0.0;
    for tied in sorted_by_value(predicted, labels.iter()).chunk_by(|a, b| a.0 == b.0) {
        let label = mean(tied.iter().map(|&(_, &label)| label));
        for _ in tied {
            sum += label;
            means.push(sum / (means.len() + 1) as f64);
        }
    }
    means
}
