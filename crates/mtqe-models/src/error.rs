use ndarray::ArrayView2;

/// The largest magnitude of a feature or target. Its square must fit an `f32` many times over.
pub(crate) const LARGEST_VALUE: f64 = 1e15;

/// Why a model could not be fitted or applied. Messages count rows and columns from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The feature matrix is too small to fit anything on.
    #[error(
        "the features have {rows} rows and {columns} columns; fitting needs at least {needed} rows and 1 column"
    )]
    TooSmall {
        /// The matrix's rows.
        rows: usize,
        /// The matrix's columns.
        columns: usize,
        /// The fewest rows that would do.
        needed: usize,
    },
    /// The targets or folds are not parallel to the features.
    #[error("the {what} have {found} rows but the features have {expected}")]
    Rows {
        /// What has the wrong length.
        what: &'static str,
        /// Its rows.
        found: usize,
        /// The features' rows.
        expected: usize,
    },
    /// A model was given other columns than it was fitted on.
    #[error("the features have {found} columns but the model was fitted on {expected}")]
    Columns {
        /// The columns given.
        found: usize,
        /// The columns at fitting.
        expected: usize,
    },
    /// A feature is NaN, infinite or absurdly large.
    #[error("the feature at row {}, column {} is {value:e}; it must be a number within ±{LARGEST_VALUE:e}", row + 1, column + 1)]
    Feature {
        /// The row's index, from 0.
        row: usize,
        /// The column's index, from 0.
        column: usize,
        /// The value.
        value: f64,
    },
    /// A target is NaN or out of its range.
    #[error("row {} of the {what} is {value}; it must be a number from {low} to {high}", row + 1)]
    Target {
        /// Which targets.
        what: &'static str,
        /// The row's index, from 0.
        row: usize,
        /// The value.
        value: f64,
        /// The lowest value allowed.
        low: f64,
        /// The highest value allowed.
        high: f64,
    },
    /// A setting is out of its range.
    #[error("{name} must be {rule}, but is {value}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// What it must be.
        rule: &'static str,
        /// What it is.
        value: f64,
    },
    /// A name is not that of a [`Solver`](crate::Solver).
    #[error("there is no solver {0:?}; choose smo or linfa-svm")]
    UnknownSolver(String),
    /// linfa-svm's kernel matrix would not fit its memory limit.
    #[error(
        "linfa-svm holds a matrix of all pairs of rows, so it takes at most {limit} rows, not {rows}; use the smo solver"
    )]
    TooManyRows {
        /// The rows given.
        rows: usize,
        /// The most that it takes.
        limit: usize,
    },
    /// The solver gave up.
    #[error(
        "the SVR did not converge in {steps} steps with C = {c}; standardise the features and targets, lower C or raise the tolerance"
    )]
    NotConverged {
        /// The steps taken.
        steps: usize,
        /// The penalty being tried.
        c: f64,
    },
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] mtqe_core::Cancelled),
    /// A statistic or the folds refused their input.
    #[error(transparent)]
    Eval(#[from] mtqe_eval::Error),
    /// linfa refused its input.
    #[error(transparent)]
    Linfa(#[from] linfa::Error),
    /// Another library that does part of the work refused its input.
    #[error("{library}: {message}")]
    Library {
        /// The library.
        library: &'static str,
        /// What it said.
        message: String,
    },
}

impl Error {
    pub(crate) fn library(library: &'static str, cause: impl ToString) -> Self {
        Self::Library {
            library,
            message: cause.to_string(),
        }
    }
}

/// Accepts features to fit on, with at least `needed` rows.
pub(crate) fn check_training(features: ArrayView2<f64>, needed: usize) -> Result<(), Error> {
    let (rows, columns) = features.dim();
    if rows < needed || columns == 0 {
        return Err(Error::TooSmall {
            rows,
            columns,
            needed,
        });
    }
    check_features(features, columns)
}

/// Accepts any number of rows for a model of `expected` columns.
pub(crate) fn check_features(features: ArrayView2<f64>, expected: usize) -> Result<(), Error> {
    if features.ncols() != expected {
        return Err(Error::Columns {
            found: features.ncols(),
            expected,
        });
    }
    let allowed = -LARGEST_VALUE..=LARGEST_VALUE;
    match features
        .indexed_iter()
        .find(|(_, value)| !allowed.contains(*value))
    {
        Some(((row, column), &value)) => Err(Error::Feature { row, column, value }),
        None => Ok(()),
    }
}

/// Accepts a target of any scale for each of `rows` rows.
pub(crate) fn check_targets(targets: &[f64], rows: usize) -> Result<(), Error> {
    check_targets_within("targets", targets, rows, (-LARGEST_VALUE, LARGEST_VALUE))
}

pub(crate) fn check_targets_within(
    what: &'static str,
    targets: &[f64],
    rows: usize,
    (low, high): (f64, f64),
) -> Result<(), Error> {
    check_rows(what, targets.len(), rows)?;
    match targets
        .iter()
        .position(|value| !(low..=high).contains(value))
    {
        Some(row) => Err(Error::Target {
            what,
            row,
            value: targets[row],
            low,
            high,
        }),
        None => Ok(()),
    }
}

pub(crate) fn check_rows(what: &'static str, found: usize, expected: usize) -> Result<(), Error> {
    if found != expected {
        return Err(Error::Rows {
            what,
            found,
            expected,
        });
    }
    Ok(())
}

pub(crate) fn check_positive(name: &'static str, value: f64) -> Result<(), Error> {
    if !(value > 0.0 && value.is_finite()) {
        return Err(Error::Setting {
            name,
            rule: "positive and finite",
            value,
        });
    }
    Ok(())
}

pub(crate) fn check_not_negative(name: &'static str, value: f64) -> Result<(), Error> {
    if !(value >= 0.0 && value.is_finite()) {
        return Err(Error::Setting {
            name,
            rule: "finite and not negative",
            value,
        });
    }
    Ok(())
}
