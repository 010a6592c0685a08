//! Sequences of different lengths as one matrix with no padding.

use std::cmp::Reverse;
use std::ops::Range;

/// The first position of every sequence, longest first, then the second of every sequence that
/// has one, and so on, so that a step of a recurrence is one matrix product.
pub struct Packing {
    /// The rows of each position.
    pub positions: Vec<Range<usize>>,
    /// The sequence and the position in each row.
    pub rows: Vec<(usize, usize)>,
}

impl Packing {
    /// For sequences of these `lengths`.
    pub fn new(lengths: &[usize]) -> Self {
        let mut order: Vec<usize> = (0..lengths.len()).collect();
        order.sort_by_key(|&index| Reverse(lengths[index]));
        let longest = order.first().map_or(0, |&index| lengths[index]);
        let mut rows = Vec::new();
        let position = |position| {
            let start = rows.len();
            let reaching = order.iter().take_while(|&&index| lengths[index] > position);
            rows.extend(reaching.map(|&index| (index, position)));
            start..rows.len()
        };
        let positions = (0..longest).map(position).collect();
        Self { positions, rows }
    }
}
