//! Models of the public treebanks, trained on first use.

use std::path::Path;

use mtqe_core::Progress;
use mtqe_data::Store;
use mtqe_store::{Cache, Fingerprint};

use super::TextParser;
use crate::{Settings, TrainError, conllu};

/// Why a model could not be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FetchError {
    /// A treebank cannot be found, downloaded or verified.
    #[error(transparent)]
    Download(#[from] mtqe_data::Error),
    /// A treebank is not CoNLL-U.
    #[error(transparent)]
    Conllu(#[from] conllu::Error),
    /// Training failed, or was cancelled.
    #[error(transparent)]
    Train(#[from] TrainError),
    /// The cache cannot be written.
    #[error(transparent)]
    Cache(#[from] mtqe_store::Error),
}

impl TextParser {
    /// The model of the English Web Treebank. The first call downloads 14 MB and trains.
    pub fn english(progress: &dyn Progress) -> Result<Self, FetchError> {
        Self::public(&["ud/en_ewt-ud-train.conllu"], progress)
    }

    /// The model of German PUD and GSD dev, which are small. The first call downloads 3 MB and trains.
    pub fn german(progress: &dyn Progress) -> Result<Self, FetchError> {
        Self::public(
            &["ud/de_pud-ud-test.conllu", "ud/de_gsd-ud-dev.conllu"],
            progress,
        )
    }

    /// The model of some `treebanks` in the manifest of `store`, trained unless it is in the folder
    /// `cache`.
    pub fn fetch(
        treebanks: &[&str],
        store: &Store,
        cache: &Path,
        progress: &dyn Progress,
    ) -> Result<Self, FetchError> {
        let files = store.fetch(treebanks, progress)?;
        let contents: Vec<_> = files
            .iter()
            .map(Fingerprint::of_file)
            .collect::<Result<_, _>>()?;
        let (name, settings) = (env!("CARGO_PKG_NAME"), Settings::default());
        let cache = Cache::new(cache, [(name, env!("CARGO_PKG_VERSION"))]);
        cache.get_or_compute(
            &cache.key("parsers", name).with(&(contents, &settings)),
            || {
                let sentences: Vec<_> = files
                    .iter()
                    .map(conllu::read_file)
                    .collect::<Result<_, _>>()?;
                Ok(Self::train(&sentences.concat(), &settings, progress)?)
            },
        )
    }

    fn public(treebanks: &[&str], progress: &dyn Progress) -> Result<Self, FetchError> {
        Self::fetch(
            treebanks,
            &Store::from_env(),
            &mtqe_data::cache_dir(),
            progress,
        )
    }
}
