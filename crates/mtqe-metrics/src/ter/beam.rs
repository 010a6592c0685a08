//! Edit distance within a beam, for segments of any length.

use std::ops::Range;

use super::table::Table;
use crate::intern::Id;

/// A row has this many columns before the diagonal, and one fewer after it.
const HALF_WIDTH: usize = 25;
/// The cost outside the beam. Two of them add up without overflow.
const UNREACHABLE: u32 = u32::MAX / 4;

/// Whether the beam holds every path that costs at most `distance`. Then a table without a beam
/// has the same cheapest paths, for this hypothesis and for each that a shift improves it to.
pub(super) fn holds_all_paths(hypothesis: usize, reference: usize, distance: u32) -> bool {
    // A path strays from the diagonal by at most the difference in length plus half of its other
    // edits. Rounding the diagonal down can add one.
    let stray = (distance as usize + hypothesis.abs_diff(reference)) / 2 + 1;
    reference < HALF_WIDTH || stray < HALF_WIDTH
}

pub(super) struct BeamTable<'a> {
    reference: &'a [Id],
    rows: Vec<Row>,
    /// The cost of reaching each cell from the start.
    forward: Vec<u32>,
    /// The cost from each cell to the end, so that trying a shift recomputes only its own rows.
    /// Empty until one is tried.
    backward: Vec<u32>,
    filled: Vec<Id>,
    scratch: [Vec<u32>; 2],
}

/// The columns that a row has, and where its cells start.
struct Row {
    columns: Range<usize>,
    offset: usize,
}

impl<'a> BeamTable<'a> {
    /// sacrebleu's beam.
    pub(super) fn around_diagonal(hypothesis_length: usize, reference: &'a [Id]) -> Self {
        let slope = reference.len() as f64 / hypothesis_length.max(1) as f64;
        // A steep diagonal needs wider rows, or they would not touch.
        let half_width = match slope / 2.0 {
            half if half > HALF_WIDTH as f64 => (half + HALF_WIDTH as f64).ceil() as usize,
            _ => HALF_WIDTH,
        };
        let columns = |index: usize| {
            let diagonal = (index as f64 * slope) as usize;
            let mut end = reference.len() + 1;
            if index != 0 && index != hypothesis_length {
                end = end.min(diagonal + half_width);
            }
            diagonal.saturating_sub(half_width)..end
        };
        Self::new((0..=hypothesis_length).map(columns), reference)
    }

    /// A beam that holds every path through the column that `path` gives for each row.
    pub(super) fn around_path(path: &[usize], reference: &'a [Id]) -> Self {
        let columns = |index: usize| {
            let above = index.checked_sub(1).map_or(0, |above| path[above]);
            let below = path.get(index + 1).copied().unwrap_or(reference.len());
            above.saturating_sub(HALF_WIDTH)..(below + HALF_WIDTH).min(reference.len() + 1)
        };
        Self::new((0..path.len()).map(columns), reference)
    }

    fn new(columns: impl Iterator<Item = Range<usize>>, reference: &'a [Id]) -> Self {
        let mut cells = 0;
        let row = |columns: Range<usize>| {
            let offset = cells;
            cells += columns.len();
            Row { columns, offset }
        };
        let rows = columns.map(row).collect();
        Self {
            reference,
            rows,
            // The first row never changes, and filling overwrites the others.
            forward: (0..cells as u32).collect(),
            backward: Vec::new(),
            filled: Vec::new(),
            scratch: Default::default(),
        }
    }

    fn fill_backward(&mut self) {
        self.backward.resize(self.forward.len(), 0);
        for (index, row) in self.rows.iter().enumerate().rev() {
            let (cells, later) = self.backward[row.offset..].split_at_mut(row.columns.len());
            let mut right = UNREACHABLE;
            for (cell, column) in cells.iter_mut().zip(row.columns.clone()).rev() {
                *cell = match self.rows.get(index + 1) {
                    None => (self.reference.len() - column) as u32,
                    Some(below) => {
                        let differs = self.reference.get(column) != Some(&self.filled[index]);
                        let paired = below.cost(later, column + 1) + u32::from(differs);
                        paired.min(below.cost(later, column).min(right) + 1)
                    }
                };
                right = *cell;
            }
        }
    }
}

impl Table for BeamTable<'_> {
    fn fill(&mut self, hypothesis: &[Id]) -> u32 {
        for (&token, [above, row]) in hypothesis.iter().zip(self.rows.array_windows()) {
            let (earlier, cells) = self.forward.split_at_mut(row.offset);
            row.compute(
                cells,
                above,
                &earlier[above.offset..],
                token,
                self.reference,
            );
        }
        hypothesis.clone_into(&mut self.filled);
        self.backward.clear();
        self.cost(hypothesis.len(), self.reference.len())
    }

    fn cost(&self, row: usize, column: usize) -> u32 {
        let row = &self.rows[row];
        row.cost(&self.forward[row.offset..], column)
    }

    fn distance_with(&mut self, hypothesis: &[Id], changed: Range<usize>) -> u32 {
        if self.backward.is_empty() {
            self.fill_backward();
        }
        let [done, cells] = &mut self.scratch;
        let (first, last) = (&self.rows[changed.start], &self.rows[changed.end]);
        self.forward[first.offset..][..first.columns.len()].clone_into(done);
        for index in changed {
            let (above, row) = (&self.rows[index], &self.rows[index + 1]);
            cells.resize(row.columns.len(), 0);
            row.compute(cells, above, done, hypothesis[index], self.reference);
            std::mem::swap(done, cells);
        }
        let through = done.iter().zip(&self.backward[last.offset..]);
        through.fold(UNREACHABLE, |best, (to, from)| best.min(to + from))
    }
}

impl Row {
    fn cost(&self, cells: &[u32], column: usize) -> u32 {
        if self.columns.contains(&column) {
            cells[column - self.columns.start]
        } else {
            UNREACHABLE
        }
    }

    /// Writes this row's `cells`, for the hypothesis's `token`, from the row above.
    fn compute(&self, cells: &mut [u32], above: &Self, done: &[u32], token: Id, reference: &[Id]) {
        let mut left = UNREACHABLE;
        for (cell, column) in cells.iter_mut().zip(self.columns.clone()) {
            let before = column.wrapping_sub(1);
            let paired =
                above.cost(done, before) + u32::from(reference.get(before) != Some(&token));
            *cell = paired.min(above.cost(done, column).min(left) + 1);
            left = *cell;
        }
    }
}
