//! Named resources from the cache, a mirror or the network, in that order.

use std::fmt;
use std::path::PathBuf;

use mtqe_core::{Cancelled, Progress};
use mtqe_http::{Address, Client, Request};

use crate::checksum::Expected;
use crate::download::{Download, Meter};
use crate::environment::path_variable;
use crate::lock::LOCKS;
use crate::{Error, Failure, MissingFile, Resource, cache_dir, resources};

/// Finds verified copies of the files in a manifest.
#[derive(Clone)]
pub struct Store {
    cache: PathBuf,
    mirror: Option<PathBuf>,
    manifest: &'static [Resource],
    client: Client,
}

impl Store {
    /// A store that downloads into `data` in [`cache_dir`], with the mirror that `MTQE_DATA` names.
    pub fn from_env() -> Self {
        Self {
            mirror: path_variable("MTQE_DATA"),
            ..Self::new(cache_dir().join("data"))
        }
    }

    /// A store that downloads into `cache`, with no mirror and the environment's proxies.
    pub fn new(cache: impl Into<PathBuf>) -> Self {
        Self {
            cache: cache.into(),
            mirror: None,
            manifest: resources(),
            client: Client::from_env(),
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

    /// Connects through `client`, which has the proxies and the number of retries.
    #[must_use]
    pub fn with_client(self, client: Client) -> Self {
        Self { client, ..self }
    }

    /// The path of a verified copy of each named file, in order. Only downloads report `progress`,
    /// as one stage.
    ///
    /// One [`Error::Missing`] lists every file that could not be had. A host that proves
    /// unreachable is not asked for the remaining files.
    pub fn fetch(&self, names: &[&str], progress: &dyn Progress) -> Result<Vec<PathBuf>, Error> {
        let wanted: Vec<_> = names
            .iter()
            .map(|name| self.resource(name))
            .collect::<Result<_, _>>()?;
        let copies: Vec<_> = (wanted.into_iter())
            .map(|resource| self.find(resource, progress))
            .collect::<Result<_, _>>()?;
        let absent = copies.iter().filter_map(|copy| copy.as_ref().err());
        let mut meter = Meter {
            progress,
            done: 0,
            total: absent.map(|missing| missing.resource.bytes).sum(),
        };
        let (mut paths, mut files, mut dead) = (Vec::new(), Vec::new(), Vec::new());
        for copy in copies {
            let mut missing = match copy {
                Ok(path) => {
                    paths.push(path);
                    continue;
                }
                Err(missing) => missing,
            };
            match self.download(missing.resource, &meter, &mut dead) {
                Ok(path) => paths.push(path),
                Err(Some(Failure::Cancelled(cancelled))) => return Err(cancelled.into()),
                Err(failure) => {
                    missing.download = failure;
                    files.push(missing);
                    continue;
                }
            }
            meter.done += missing.resource.bytes;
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

    /// A good local copy, or the bad ones.
    fn find(
        &self,
        resource: Resource,
        progress: &dyn Progress,
    ) -> Result<Result<PathBuf, MissingFile>, Cancelled> {
        let mut rejected = Vec::new();
        let folders = [&self.cache].into_iter().chain(&self.mirror);
        let paths = folders.map(|folder| folder.join(resource.name));
        for path in paths.filter(|path| path.exists()) {
            match expected(resource).verify(&path, progress) {
                Ok(()) => return Ok(Ok(path)),
                Err(Failure::Cancelled(cancelled)) => return Err(cancelled),
                Err(failure) => rejected.push((path, failure)),
            }
        }
        Ok(Err(MissingFile {
            resource,
            rejected,
            download: None,
        }))
    }

    /// Fails with `None` if the host is among the `dead`, which an outage adds it to.
    fn download(
        &self,
        resource: Resource,
        meter: &Meter,
        dead: &mut Vec<Address>,
    ) -> Result<PathBuf, Option<Failure>> {
        let address: Address = resource.url.parse().map_err(Failure::Http)?;
        if dead.iter().any(|host| host.has_origin_of(&address)) {
            return Err(None);
        }
        let download = Download {
            client: &self.client,
            request: Request::get(address.clone()),
            bytes: Some(resource.bytes),
            destination: self.cache.join(resource.name),
            meter,
        };
        let lock = download.lock(&self.cache.join(LOCKS).join(resource.name))?;
        let verify = |path: &_| expected(resource).verify(path, meter.progress);
        // The lock's last holder may have done the work.
        let outcome = verify(&download.destination).or_else(|_| download.save(&lock, verify));
        if outcome.as_ref().is_err_and(Failure::is_outage) {
            dead.push(address);
        }
        outcome?;
        Ok(download.destination)
    }
}

fn expected(resource: Resource) -> Expected<'static> {
    Expected {
        bytes: Some(resource.bytes),
        checksum: resource.sha256,
    }
}

/// Leaves out the manifest, which is long.
impl fmt::Debug for Store {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Store")
            .field("cache", &self.cache)
            .field("mirror", &self.mirror)
            .field("client", &self.client)
            .finish_non_exhaustive()
    }
}
