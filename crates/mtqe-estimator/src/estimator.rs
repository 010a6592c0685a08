//! A trained estimator of any kind, and its file.

use std::fmt;
use std::path::Path;

use mtqe_core::Progress;
use mtqe_language::LanguagePair;
use mtqe_store::Stored;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::info::Info;
use crate::intervals::Intervals;
use crate::kinds::{Model, check_pair};
use crate::settings::Downloads;
use crate::version1;

/// A trained quality estimator of any kind. One can serve any number of threads at once.
///
/// [`Stored`] also writes it to any writer and reads it from any reader.
#[derive(Serialize, Deserialize)]
pub struct Estimator {
    pub(crate) info: Info,
    pub(crate) intervals: Intervals,
    pub(crate) model: Model,
    #[serde(skip)]
    pub(crate) downloads: Downloads,
}

impl Estimator {
    /// Reads a model. It touches neither the network nor the pretrained models.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Stored::load(path)?)
    }

    /// Writes the model to one file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(Stored::save(self, path)?)
    }

    /// How the model was trained and how good it is.
    pub fn info(&self) -> &Info {
        &self.info
    }

    /// Takes pretrained models from `hub`, and not from the one that the environment describes.
    #[cfg(any(feature = "neural", feature = "paper"))]
    pub fn with_hub(mut self, hub: mtqe_data::Hub) -> Self {
        self.downloads.hub = Some(hub);
        self
    }

    /// Takes LaBSE from `folder`, and not from where it was in training. The files must be the same.
    pub fn with_encoder(mut self, folder: &Path) -> Self {
        self.downloads.take_encoder_from(folder);
        self
    }

    /// Refuses a pair that it cannot score.
    pub fn check_pair(&self, pair: LanguagePair) -> Result<(), Error> {
        match self.info.pair {
            _ if self.info.is_multilingual => check_pair(self.info.kind, pair),
            model if model.bare() == pair.bare() => Ok(()),
            model => Err(Error::OtherPair { model, job: pair }),
        }
    }

    /// Fetches and loads the pretrained models of [`Info::pair`] now, which the first scoring does
    /// otherwise. Each is loaded once for all the estimators and threads that use it.
    pub fn preload(&self, progress: &dyn Progress) -> Result<(), Error> {
        self.scorer().progress(progress).preload()
    }
}

impl Stored for Estimator {
    const KIND: &'static str = "estimator";
    const VERSION: u32 = 2;

    fn validate(&self) -> Result<(), String> {
        self.info.held_out.validate()?;
        self.intervals.validate()?;
        self.model.validate(&self.info)
    }

    fn migrate(version: u32, body: &[u8]) -> Result<Self, String> {
        if version != 1 {
            return Err(format!("no release wrote format version {version}"));
        }
        let (info, intervals, model) = version1::read(body)?;
        Ok(Self {
            info,
            intervals,
            model,
            downloads: Downloads::default(),
        })
    }
}

impl fmt::Debug for Estimator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("Estimator")
            .field(&self.info)
            .finish()
    }
}
