//! From a model's source to its verified files and the identity of their content.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use mtqe_core::Progress;

use super::Hub;
use super::repository::Repository;
use crate::ledger::Ledger;
use crate::{Error, Failure, ModelSource};

/// The local files of a pretrained model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ModelFiles {
    /// The files, in the order in which they were asked for.
    pub paths: Vec<PathBuf>,
    /// A hash of their content, in 32 hexadecimal digits. It is the same for a hub's files and a
    /// folder's, and in every version of this crate, so it can be stored.
    pub identity: String,
    /// The commit that the revision meant, or `None` for a folder.
    pub commit: Option<String>,
}

impl Hub {
    /// Finds the files `names` of a model. Those of the hub all come from one commit, and any that
    /// the cache lacks or holds damaged is downloaded.
    ///
    /// Only downloads report `progress`, as one stage whose first report has the total.
    pub fn resolve(
        &self,
        source: &ModelSource,
        names: &[&str],
        progress: &dyn Progress,
    ) -> Result<ModelFiles, Error> {
        progress.proceed()?;
        let ledger = Ledger {
            folder: &self.notes,
            progress,
        };
        match source {
            ModelSource::Folder(folder) => ModelFiles::collect(names, |name, seed| {
                let path = folder.join(name);
                let hash = ledger.hash(&path, seed);
                Ok((hash.map_err(|failure| in_folder(&path, failure))?, path))
            }),
            ModelSource::Hub { name, revision } => {
                let mut repository = Repository::open(self, ledger, [name, revision], names)?;
                let files = ModelFiles::collect(names, |name, seed| repository.obtain(name, seed))?;
                Ok(ModelFiles {
                    commit: Some(repository.close()),
                    ..files
                })
            }
        }
    }

    /// The local path of `filename` in the model `repo` at `revision`: [`resolve`](Self::resolve)
    /// for one file.
    pub fn file(
        &self,
        repo: &str,
        revision: &str,
        filename: &str,
        progress: &dyn Progress,
    ) -> Result<PathBuf, Error> {
        let source = ModelSource::hub((repo, revision));
        Ok(self
            .resolve(&source, &[filename], progress)?
            .paths
            .remove(0))
    }
}

impl ModelFiles {
    /// `obtain` gives a file's hash from a seed, and its path. Each seed is the low half of the hash
    /// before, so the last hash covers all the files. Model files store it: it must never change.
    fn collect(
        names: &[&str],
        mut obtain: impl FnMut(&str, u64) -> Result<(u128, PathBuf), Error>,
    ) -> Result<Self, Error> {
        let (mut hash, mut paths) = (0, Vec::new());
        for name in names {
            let path;
            (hash, path) = obtain(name, hash as u64)?;
            paths.push(path);
        }
        Ok(Self {
            paths,
            identity: format!("{hash:032x}"),
            commit: None,
        })
    }
}

fn in_folder(path: &Path, failure: Failure) -> Error {
    let path = path.to_owned();
    match failure {
        Failure::Cancelled(cancelled) => cancelled.into(),
        Failure::Unreadable(cause) if cause.kind() == ErrorKind::NotFound => {
            Error::NotInFolder(path)
        }
        failure => Error::Read { path, failure },
    }
}
