//! A pretrained model's files, and the identity of their content.

use std::path::PathBuf;

use mtqe_core::Progress;
use xxhash_rust::xxh3::Xxh3;

use crate::{Error, Hub, ModelSource};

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
    /// Finds the files `names` of a model, downloading those that the cache lacks.
    pub fn resolve(
        &self,
        source: &ModelSource,
        names: &[&str],
        progress: &dyn Progress,
    ) -> Result<ModelFiles, Error> {
        let (mut paths, mut commit, mut hash) = (Vec::new(), None::<String>, 0_u128);
        for file in names {
            progress.proceed()?;
            let path = match source {
                ModelSource::Hub { name, revision } => {
                    let revision = commit.as_ref().unwrap_or(revision);
                    let path = self.file(name, revision, file, progress)?;
                    let snapshot = path.ancestors().nth(file.split('/').count());
                    commit = snapshot.and_then(|folder| Some(folder.file_name()?.to_str()?.into()));
                    path
                }
                ModelSource::Folder(folder) => folder.join(file),
            };
            let mut hasher = Xxh3::with_seed(hash as u64);
            mtqe_store::read_chunks(&path, |chunk| {
                hasher.update(chunk);
                Ok(())
            })
            .map_err(Error::reading(&path))?;
            hash = hasher.digest128();
            paths.push(path);
        }
        Ok(ModelFiles {
            paths,
            identity: format!("{hash:032x}"),
            commit,
        })
    }
}
