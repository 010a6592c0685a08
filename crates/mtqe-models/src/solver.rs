//! The choice of solver.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// linfa-svm's matrix of `f64` takes 3.2 GB at this many rows.
const LINFA_ROW_LIMIT: usize = 20_000;

/// Which implementation fits the SVRs. Both solve the same problem and give the same [`Svr`](crate::Svr) type.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Solver {
    /// `smo`: this crate's solver.
    #[default]
    Smo,
    /// `linfa-svm`: far slower, and limited to 20,000 rows. A grid search compares its settings
    /// on 1,500 rows of each split, then fits the winner on all of them.
    LinfaSvm,
}

impl fmt::Display for Solver {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Smo => "smo",
            Self::LinfaSvm => "linfa-svm",
        })
    }
}

impl FromStr for Solver {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = [Self::Smo, Self::LinfaSvm]
            .into_iter()
            .find(|solver| solver.to_string() == name);
        known.ok_or_else(|| Error::UnknownSolver(name.into()))
    }
}

impl Solver {
    /// Refuses at once a problem that would run out of memory later.
    pub(crate) fn check_rows(self, rows: usize) -> Result<(), Error> {
        if self == Self::LinfaSvm && rows > LINFA_ROW_LIMIT {
            return Err(Error::TooManyRows {
                rows,
                limit: LINFA_ROW_LIMIT,
            });
        }
        Ok(())
    }
}
