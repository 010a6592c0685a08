//! Rows of feature values under named columns.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, s};
use serde::{Deserialize, Serialize};

use crate::Column;

/// One row for each segment and one named column for each feature. Every value is finite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    columns: Vec<Column>,
    values: Array2<f64>,
}

/// Values that do not make a matrix.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// A row is not as long as the header.
    #[error("row {} has {found} values for {expected} columns", row + 1)]
    Width {
        /// The row, from 0.
        row: usize,
        /// Its length.
        found: usize,
        /// The number of columns.
        expected: usize,
    },
    /// Two matrices are not row-parallel.
    #[error("cannot join {0} rows of features with {1}; each segment needs one row in both")]
    Height(usize, usize),
    /// A value is NaN or infinite.
    #[error("row {}: `{column}` is not a finite number", row + 1)]
    NotFinite {
        /// The row, from 0.
        row: usize,
        /// The column's name.
        column: String,
    },
    /// Two columns share a name.
    #[error("two columns are called `{0}`; rename one")]
    Duplicate(String),
}

impl Matrix {
    /// A matrix of `rows`, each in the order of `columns`.
    pub fn new(columns: Vec<Column>, rows: &[Vec<f64>]) -> Result<Self, Error> {
        let expected = columns.len();
        for (row, values) in rows.iter().enumerate() {
            let found = values.len();
            if found != expected {
                return Err(Error::Width {
                    row,
                    found,
                    expected,
                });
            }
            if let Some(at) = values.iter().position(|value| !value.is_finite()) {
                let column = columns[at].name.clone();
                return Err(Error::NotFinite { row, column });
            }
        }
        let values = Array2::from_shape_fn((rows.len(), expected), |(row, at)| rows[row][at]);
        Self::empty(rows.len()).join(&Self { columns, values })
    }

    /// `rows` rows and no columns yet.
    pub fn empty(rows: usize) -> Self {
        Self {
            columns: Vec::new(),
            values: Array2::zeros((rows, 0)),
        }
    }

    /// These columns, and then those of `other`.
    pub fn join(&self, other: &Self) -> Result<Self, Error> {
        let (rows, width) = self.values.dim();
        if rows != other.values.nrows() {
            return Err(Error::Height(rows, other.values.nrows()));
        }
        let columns = [&self.columns[..], &other.columns].concat();
        let mut names = std::collections::HashSet::new();
        if let Some(again) = columns.iter().find(|column| !names.insert(&column.name)) {
            return Err(Error::Duplicate(again.name.clone()));
        }
        let mut values = Array2::zeros((rows, columns.len()));
        values.slice_mut(s![.., ..width]).assign(&self.values);
        values.slice_mut(s![.., width..]).assign(&other.values);
        Ok(Self { columns, values })
    }

    /// The columns that pass `keep`, in their order here.
    #[must_use]
    pub fn filter_columns(&self, keep: impl Fn(&Column) -> bool) -> Self {
        let kept: Vec<usize> = (0..self.columns.len())
            .filter(|&at| keep(&self.columns[at]))
            .collect();
        let shape = (self.values.nrows(), kept.len());
        Self {
            columns: kept.iter().map(|&at| self.columns[at].clone()).collect(),
            values: Array2::from_shape_fn(shape, |(row, at)| self.values[[row, kept[at]]]),
        }
    }

    /// The values of the given rows.
    ///
    /// # Panics
    /// If a row does not exist.
    pub fn rows(&self, rows: &[usize]) -> Array2<f64> {
        self.values.select(Axis(0), rows)
    }

    /// The values under `name`.
    pub fn column(&self, name: &str) -> Option<ArrayView1<'_, f64>> {
        let at = self.columns.iter().position(|column| column.name == name)?;
        Some(self.values.column(at))
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// All the values.
    pub fn values(&self) -> ArrayView2<'_, f64> {
        self.values.view()
    }
}
