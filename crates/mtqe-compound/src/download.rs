//! The splitter of the public German text, trained on first use.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use mtqe_data::{Progress, Store};
use mtqe_store::{Cache, Fingerprint};

use crate::{Settings, Splitter};

/// Besides the German side of `text/`.
const MORE_TEXT: [&str; 3] = [
    "ntrex/deu.txt",
    "wmt19/train.pe",
    "mlqe-pe/en-de-train.tar.gz",
];

/// Why a splitter could not be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FetchError {
    /// A text cannot be found, downloaded or verified.
    #[error(transparent)]
    Download(#[from] mtqe_data::Error),
    /// A text cannot be read.
    #[error("cannot read {} as UTF-8 text: {cause}", path.display())]
    Text {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
    /// The cache cannot be written.
    #[error(transparent)]
    Cache(#[from] mtqe_store::Error),
}

impl Splitter {
    /// The splitter of some news, Tatoeba, Wikipedia and software manuals. The first call downloads
    /// 8 MB, of which the WMT news is for research use only.
    pub fn german(progress: &dyn Progress) -> Result<Self, FetchError> {
        Self::fetch_german(&Store::from_env(), &mtqe_data::cache_dir(), progress)
    }

    /// The same with the text from `store`, trained unless it is in the folder `cache`.
    pub fn fetch_german(
        store: &Store,
        cache: &Path,
        progress: &dyn Progress,
    ) -> Result<Self, FetchError> {
        let names = mtqe_data::resources().iter().map(|resource| resource.name);
        let general = names.filter(|name| name.starts_with("text/") && name.ends_with(".deu"));
        let files = store.fetch(&Vec::from_iter(general.chain(MORE_TEXT)), progress)?;
        let contents: Vec<_> = files
            .iter()
            .map(Fingerprint::of_file)
            .collect::<Result<_, _>>()?;
        let (name, settings) = (env!("CARGO_PKG_NAME"), Settings::default());
        let cache = Cache::new(cache, [(name, env!("CARGO_PKG_VERSION"))]);
        cache.get_or_compute(
            &cache.key("splitters", name).with(&(contents, &settings)),
            || {
                let read = |path: PathBuf| {
                    read_text(&path).map_err(|cause| FetchError::Text { path, cause })
                };
                let texts: Vec<String> = files.into_iter().map(read).collect::<Result<_, _>>()?;
                let lines = texts.iter().flat_map(|text| text.lines());
                Ok(Self::train(lines.flat_map(mtqe_text::tokenize), &settings))
            },
        )
    }
}

/// A text file, or the post-edits in an archive of MLQE-PE.
fn read_text(path: &Path) -> io::Result<String> {
    if path.extension().is_none_or(|extension| extension != "gz") {
        return fs::read_to_string(path);
    }
    for entry in tar::Archive::new(flate2::read::GzDecoder::new(File::open(path)?)).entries()? {
        let entry = entry?;
        if entry.path()?.ends_with("train.pe") {
            return io::read_to_string(entry);
        }
    }
    Err(io::Error::other("the archive has no train.pe"))
}
