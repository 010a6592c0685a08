//! A matrix with one row for each subword.

use std::ops::Range;

/// States in row-major order, one row for each subword.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows {
    width: usize,
    values: Vec<f32>,
}

impl Rows {
    /// Cuts `values` into rows of `width`.
    ///
    /// # Panics
    /// If `width` is zero or does not divide their number.
    pub fn new(values: Vec<f32>, width: usize) -> Self {
        assert_eq!(values.len() % width, 0, "the last row is incomplete");
        Self { width, values }
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    /// Whether there are no rows.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The row at `index`.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    /// The rows in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.values.chunks_exact(self.width)
    }

    /// All the rows, end to end.
    #[inline]
    pub fn as_slice(&self) -> &[f32] {
        &self.values
    }

    /// The numbers in a row.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The row at `index`, to write to.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.values[index * self.width..][..self.width]
    }

    /// The rows in order, to write to.
    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.values.chunks_exact_mut(self.width)
    }

    /// Changes the shape of a buffer whose contents are about to be overwritten.
    #[inline]
    pub fn reshape(&mut self, rows: usize, width: usize) {
        self.width = width;
        self.values.resize(rows * width, 0.0);
    }

    /// A copy of some rows.
    #[inline]
    pub fn slice(&self, rows: Range<usize>) -> Self {
        Self {
            width: self.width,
            values: self.values[rows.start * self.width..rows.end * self.width].to_vec(),
        }
    }
}

impl Default for Rows {
    fn default() -> Self {
        Self {
            width: 1,
            values: Vec::new(),
        }
    }
}
