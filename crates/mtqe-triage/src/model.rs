//! The model that a job is scored with.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use mtqe_estimator::Estimator;
use mtqe_store::Stored;

use crate::meaning::Judge;
use crate::{Content, Error, Target};

/// An estimator, and where it came from. It displays as `the fast en-fr model my.mtqe`.
#[derive(Debug)]
pub struct Model {
    estimator: Estimator,
    origin: Origin,
    /// The folder that has LaBSE, if the hub's cache is not to be used.
    encoder: Option<PathBuf>,
    pub(crate) judge: Judge,
}

#[derive(Debug)]
enum Origin {
    #[cfg(feature = "built-in")]
    BuiltIn,
    File(PathBuf),
    Given,
}

impl Model {
    /// The model that ships with `mtqe-estimator`, for any pair that LaBSE covers.
    #[cfg(feature = "built-in")]
    pub fn built_in() -> Result<Self, Error> {
        Ok(Self {
            origin: Origin::BuiltIn,
            ..Estimator::built_in()?.into()
        })
    }

    /// A model from `mtqe train`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self {
            origin: Origin::File(path.as_ref().to_owned()),
            ..Estimator::load(&path)?.into()
        })
    }

    /// The user's model if they name one, and otherwise the built-in one.
    #[cfg(feature = "built-in")]
    pub fn choose(path: Option<&Path>) -> Result<Self, Error> {
        path.map_or_else(Self::built_in, Self::load)
    }

    /// Takes LaBSE from `folder`, for the model and for the `meaning` check.
    pub fn with_encoder(self, folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self {
            estimator: self.estimator.with_encoder(&folder),
            encoder: Some(folder),
            judge: Judge::default(),
            ..self
        }
    }

    /// Writes the model to `path`, which may hold an earlier model and nothing else.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let target = Target::for_model(path, Content::Estimator, [])?;
        write(&self.estimator, target, path)
    }

    /// The estimator itself.
    pub fn estimator(&self) -> &Estimator {
        &self.estimator
    }

    /// `other`, with the encoder where this model has it.
    pub(crate) fn relocated(&self, other: Estimator) -> Estimator {
        self.encoder
            .iter()
            .fold(other, |other, folder| other.with_encoder(folder))
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            _ => None,
        }
    }
}

pub(crate) fn write(model: &Estimator, mut target: Target, path: &Path) -> Result<(), Error> {
    let bytes = model.to_bytes().map_err(mtqe_estimator::Error::from)?;
    (target.write_all(&bytes).and_then(|()| target.commit())).map_err(Error::at(path))
}

impl From<Estimator> for Model {
    fn from(estimator: Estimator) -> Self {
        Self {
            estimator,
            origin: Origin::Given,
            encoder: None,
            judge: Judge::default(),
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let info = self.estimator.info();
        let model = match info.is_multilingual {
            true => format!("multilingual {} model", info.kind),
            false => format!("{} {} model", info.kind, info.pair),
        };
        match &self.origin {
            #[cfg(feature = "built-in")]
            Origin::BuiltIn => write!(formatter, "the built-in {model}"),
            Origin::File(path) => write!(formatter, "the {model} {}", path.display()),
            Origin::Given => write!(formatter, "a {model}"),
        }
    }
}
