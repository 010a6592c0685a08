//! From adjusted counts to probabilities and back-off weights.

use super::count::Counted;
use crate::model::{LOG_ZERO, Ngram};
use crate::vocabulary::START;

/// What KenLM falls back to when the counts are too few to estimate from.
const FALLBACK: Discounts = Discounts([0.0, 0.5, 1.0, 1.5]);

/// With `a` the adjusted counts after a context `h`, `r` its withheld continuations, and `h'` that
/// context less its first word:
///
/// ```text
/// p(w | h) = (a(w) - D(a(w))) / (Σa + r) + b(h) p(w | h')        b(h) = (ΣD(a) + r) / (Σa + r)
/// ```
///
/// Unigrams are mixed with the uniform distribution, which is all that `<unk>` gets.
pub(super) fn interpolate(counts: Vec<Vec<Counted>>) -> Vec<Vec<Ngram>> {
    let predicted_words = counts[0].len() - 1;
    let mut shorter_probs = vec![1.0 / predicted_words as f32];
    let mut withheld_after = vec![0u32];
    let mut orders: Vec<Vec<Ngram>> = Vec::new();
    for counted in counts {
        let discounts = Discounts::estimate(&counted);
        let mut probs = Vec::with_capacity(counted.len());
        for group in counted.chunk_by(|left, right| left.context == right.context) {
            let withheld = f64::from(withheld_after[group[0].context as usize]);
            let listed: f64 = group.iter().map(|ngram| f64::from(ngram.count)).sum();
            let discounted: f64 = group.iter().map(|ngram| discounts.of(ngram)).sum();
            let total = listed + withheld;
            let backoff = (discounted + withheld) / total;
            if let Some(contexts) = orders.last_mut() {
                contexts[group[0].context as usize].backoff = (backoff as f32).log10();
            }
            probs.extend(group.iter().map(|ngram| {
                let own = (f64::from(ngram.count) - discounts.of(ngram)) / total;
                (own + backoff * f64::from(shorter_probs[ngram.suffix as usize])) as f32
            }));
        }
        withheld_after = counted.iter().map(|ngram| ngram.withheld).collect();
        let listed = |(Counted { context, word, .. }, prob): (Counted, &f32)| Ngram {
            context,
            word,
            log10_prob: prob.log10().min(0.0),
            backoff: 0.0,
        };
        orders.push(counted.into_iter().zip(&probs).map(listed).collect());
        shorter_probs = probs;
    }
    orders[0][START as usize].log10_prob = LOG_ZERO;
    orders
}

/// What is taken from a count of 0, 1, 2, and 3 or more.
#[derive(Clone, Copy)]
struct Discounts([f64; 4]);

impl Discounts {
    /// `D(k) = k - (k + 1) Y n(k + 1) / n(k)` with `Y = n(1) / (n(1) + 2 n(2))`, where `n(k)`
    /// n-grams have count `k`.
    fn estimate(ngrams: &[Counted]) -> Self {
        let mut with_count = [0u32; 6];
        for ngram in ngrams {
            with_count[ngram.count.min(5) as usize] += 1;
        }
        let n = with_count.map(f64::from);
        let y = n[1] / (n[1] + 2.0 * n[2]);
        let mut discounts = [0.0; 4];
        for k in 1..=3 {
            discounts[k] = k as f64 - (k + 1) as f64 * y * n[k + 1] / n[k];
            // Zero would leave nothing for unseen words. A missing count gives NaN or -∞.
            if discounts[k].is_nan() || discounts[k] <= 0.0 {
                return FALLBACK;
            }
        }
        Self(discounts)
    }

    fn of(&self, ngram: &Counted) -> f64 {
        self.0[ngram.count.min(3) as usize]
    }
}
