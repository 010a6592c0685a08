//! Named resources from the cache, a mirror or the network, in that order.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::checksum::Expected;
use crate::download::{Downloader, Source, origin};
use crate::environment::path_variable;
use crate::{Error, MissingFile, Progress, Resource, cache_dir, resources};

/// Finds verified copies of the files in a manifest.
#[derive(Clone, Debug)]
pub struct Store {
    cache: PathBuf,
    mirror: Option<PathBuf>,
    manifest: &'static [Resource],
}

impl Store {
    /// A store that downloads into `data` in [`cache_dir`], with the mirror that `MTQE_DATA` names.
    pub fn from_env() -> Self {
        Self {
            mirror: path_variable("MTQE_DATA"),
            ..Self::new(cache_dir().join("data"))
        }
    }

    /// A store that downloads into `cache`, with no mirror.
    pub fn new(cache: impl Into<PathBuf>) -> Self {
        Self {
            cache: cache.into(),
            mirror: None,
            manifest: resources(),
        }
    }

    /// Downloads into `folder`.
    #[must_use]
    pub fn with_cache(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            cache: folder.into(),
            ..self
        }
    }

    /// Looks in `folder` before downloading. It need not exist, and is never written.
    #[must_use]
    pub fn with_mirror(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            mirror: Some(folder.into()),
            ..self
        }
    }

    /// Serves the files of `manifest` in place of the project's [`resources`].
    #[must_use]
    pub fn with_manifest(self, manifest: &'static [Resource]) -> Self {
        Self { manifest, ..self }
    }

    /// The path of a verified copy of each named file, in order. Only downloads report `progress`.
    ///
    /// One [`Error::Missing`] lists every file that could not be had. A host that proves
    /// unreachable is not asked for the remaining files.
    pub fn fetch(&self, names: &[&str], progress: &dyn Progress) -> Result<Vec<PathBuf>, Error> {
        let wanted: Vec<_> = names
            .iter()
            .map(|name| self.resource(name))
            .collect::<Result<_, _>>()?;
        let downloader = Downloader::new();
        let mut unreachable = HashSet::new();
        let (mut paths, mut files) = (Vec::new(), Vec::new());
        for resource in wanted {
            match self.obtain(resource, &downloader, &mut unreachable, progress) {
                Ok(path) => paths.push(path),
                Err(missing) => files.push(*missing),
            }
            progress.proceed()?;
        }
        if files.is_empty() {
            return Ok(paths);
        }
        Err(Error::Missing {
            files,
            folder: self.cache.clone(),
        })
    }

    fn resource(&self, name: &str) -> Result<Resource, Error> {
        let found = self.manifest.iter().find(|resource| resource.name == name);
        found
            .copied()
            .ok_or_else(|| Error::UnknownResource(name.to_owned()))
    }

    fn obtain(
        &self,
        resource: Resource,
        downloader: &Downloader,
        unreachable: &mut HashSet<&'static str>,
        progress: &dyn Progress,
    ) -> Result<PathBuf, Box<MissingFile>> {
        let expected = Expected {
            bytes: Some(resource.bytes),
            checksum: resource.sha256,
        };
        let mut missing = MissingFile {
            resource,
            rejected: Vec::new(),
            download: None,
        };
        let folders = [&self.cache].into_iter().chain(&self.mirror);
        for path in folders
            .map(|folder| folder.join(resource.name))
            .filter(|path| path.exists())
        {
            match expected.verify_file(&path) {
                Ok(()) => return Ok(path),
                Err(failure) => missing.rejected.push((path, failure)),
            }
        }
        if !unreachable.contains(origin(resource.url)) {
            let path = self.cache.join(resource.name);
            let source = Source {
                url: resource.url,
                token: None,
            };
            let Err(failure) = downloader.save(source, expected, &path, progress) else {
                return Ok(path);
            };
            if failure.is_outage() {
                unreachable.insert(origin(resource.url));
            }
            missing.download = Some(failure);
        }
        Err(missing.into())
    }
}
