//! The model that a job is scored with.

use std::fmt;
use std::path::{Path, PathBuf};

use mtqe_estimator::Estimator;

use crate::Error;

/// An estimator, and where it came from. It displays as `the built-in neural en-de model`.
#[derive(Debug)]
pub struct Model {
    estimator: Estimator,
    origin: Origin,
}

#[derive(Debug)]
enum Origin {
    #[cfg(feature = "built-in")]
    BuiltIn,
    File(PathBuf),
    Given,
}

impl Model {
    /// The English-German model that ships with `mtqe-estimator`.
    #[cfg(feature = "built-in")]
    pub fn built_in() -> Result<Self, Error> {
        Ok(Self {
            estimator: Estimator::built_in()?,
            origin: Origin::BuiltIn,
        })
    }

    /// A model from `mtqe train`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self {
            estimator: Estimator::load(&path)?,
            origin: Origin::File(path.as_ref().to_owned()),
        })
    }

    /// The user's model if they name one, and otherwise the built-in one.
    #[cfg(feature = "built-in")]
    pub fn choose(path: Option<&Path>) -> Result<Self, Error> {
        path.map_or_else(Self::built_in, Self::load)
    }

    /// The estimator itself.
    pub fn estimator(&self) -> &Estimator {
        &self.estimator
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            _ => None,
        }
    }
}

impl From<Estimator> for Model {
    fn from(estimator: Estimator) -> Self {
        Self {
            estimator,
            origin: Origin::Given,
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let info = self.estimator.info();
        let model = format_args!("{} {} model", info.kind, info.pair);
        match &self.origin {
            #[cfg(feature = "built-in")]
            Origin::BuiltIn => write!(formatter, "the built-in {model}"),
            Origin::File(path) => write!(formatter, "the {model} {}", path.display()),
            Origin::Given => write!(formatter, "a {model}"),
        }
    }
}
