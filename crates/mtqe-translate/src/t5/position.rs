//! The bias that a head adds to a key for its distance from the query.

use mtqe_nn::Tensor;
use mtqe_nn::attention::Bias;

use super::config::Config;

pub(super) struct PositionBias {
    /// For each head, the bias of each offset from `-reach` to `reach`.
    heads: Vec<Vec<f32>>,
    reach: usize,
}

impl PositionBias {
    pub(super) fn new(table: Tensor, config: &Config, causal: bool) -> Self {
        let reach = config.relative_attention_max_distance;
        // The encoder gives half of its buckets to keys that follow the query.
        let count = if causal { table.rows } else { table.rows / 2 };
        let before = (0..=reach).rev().map(|gap| bucket(gap, count, reach));
        let after = (1..=reach).map(|gap| (count + bucket(gap, count, reach)) % table.rows);
        let rows: Vec<_> = (0..table.rows).map(|row| table.row(row)).collect();
        let buckets = before.chain(after);
        let of_head = |head: usize| buckets.clone().map(|bucket| rows[bucket][head]).collect();
        Self {
            heads: (0..table.columns).map(of_head).collect(),
            reach,
        }
    }

    /// The biases for a query at `position`.
    pub(super) fn seen_from(&self, position: usize) -> impl Bias {
        Query(self, position)
    }

    #[inline(always)]
    fn write(&self, head: usize, query: usize, biases: &mut [f32]) {
        let table = &self.heads[head];
        let (far_before, rest) = biases.split_at_mut(query.saturating_sub(self.reach));
        let near = &table[self.reach.saturating_sub(query)..];
        let (within, far_after) = rest.split_at_mut(near.len().min(rest.len()));
        far_before.fill(table[0]);
        within.copy_from_slice(&near[..within.len()]);
        far_after.fill(table[2 * self.reach]);
    }
}

struct Query<'a>(&'a PositionBias, usize);

impl Bias for Query<'_> {
    #[inline(always)]
    fn write(&self, head: usize, biases: &mut [f32]) {
        self.0.write(head, self.1, biases);
    }
}

/// Half of the buckets hold one distance each, and the rest widen logarithmically up to `reach`.
fn bucket(distance: usize, buckets: usize, reach: usize) -> usize {
    let exact = buckets / 2;
    if distance < exact {
        return distance;
    }
    let share = (distance as f32 / exact as f32).ln() / (reach as f32 / exact as f32).ln();
    let wide = (share * (buckets - exact) as f32) as usize;
    exact.saturating_add(wide).min(buckets - 1)
}
