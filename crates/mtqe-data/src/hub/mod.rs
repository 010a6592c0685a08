//! Files of models on the Hugging Face hub.

mod layout;
mod metadata;

use std::fmt;
use std::path::PathBuf;

use crate::checksum::{Expected, is_hex};
use crate::download::{Downloader, Source, origin};
use crate::environment::{path_variable, text_variable, xdg_cache_dir};
use crate::{Error, Failure, Progress};
use layout::RepoFolder;
use metadata::Metadata;

const PUBLIC_ENDPOINT: &str = "https://huggingface.co";

/// Fetches models' files into the cache that the hub's Python client also uses.
#[derive(Clone)]
pub struct Hub {
    cache: PathBuf,
    endpoint: String,
    token: Option<String>,
    offline: bool,
}

impl Hub {
    /// Configured by the hub's usual environment variables, which the crate's guide lists.
    pub fn from_env() -> Self {
        let home = path_variable("HF_HOME").unwrap_or_else(|| xdg_cache_dir().join("huggingface"));
        let cache = path_variable("HF_HUB_CACHE")
            .or_else(|| path_variable("HUGGINGFACE_HUB_CACHE"))
            .unwrap_or_else(|| home.join("hub"));
        let offline = text_variable("HF_HUB_OFFLINE").is_some_and(|value| {
            ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str())
        });
        let endpoint = text_variable("HF_ENDPOINT").unwrap_or_else(|| PUBLIC_ENDPOINT.to_owned());
        Self {
            token: text_variable("HF_TOKEN"),
            ..Self::new(cache)
                .with_endpoint(&endpoint)
                .with_offline(offline)
        }
    }

    /// The public hub, cached in `cache`, with no token.
    pub fn new(cache: impl Into<PathBuf>) -> Self {
        Self {
            cache: cache.into(),
            endpoint: PUBLIC_ENDPOINT.to_owned(),
            token: None,
            offline: false,
        }
    }

    /// Keeps the models in `folder`.
    #[must_use]
    pub fn with_cache(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            cache: folder.into(),
            ..self
        }
    }

    /// Uses another hub, such as a company's mirror.
    #[must_use]
    pub fn with_endpoint(self, url: &str) -> Self {
        Self {
            endpoint: url.trim_end_matches('/').to_owned(),
            ..self
        }
    }

    /// Sends an access token to the endpoint, and to no other host.
    #[must_use]
    pub fn with_token(self, token: &str) -> Self {
        Self {
            token: Some(token.to_owned()),
            ..self
        }
    }

    /// Forbids, or allows, any use of the network.
    #[must_use]
    pub fn with_offline(self, offline: bool) -> Self {
        Self { offline, ..self }
    }

    /// The local path of `filename` in the model `repo` at `revision`, downloaded if need be.
    ///
    /// A cached file of a full commit hash costs no network call. A branch or tag is looked up
    /// each time, and means its last known commit when the hub cannot be reached.
    pub fn file(
        &self,
        repo: &str,
        revision: &str,
        filename: &str,
        progress: &dyn Progress,
    ) -> Result<PathBuf, Error> {
        check_name("repository", repo, "google-t5/t5-small")?;
        check_name("revision", revision, "main")?;
        check_name("file name", filename, "config.json")?;
        let folder = RepoFolder::new(&self.cache, repo);
        let cached = folder.find(revision, filename);
        let url = format!(
            "{}/{repo}/resolve/{}/{filename}",
            self.endpoint,
            revision.replace('/', "%2F")
        );
        match cached {
            Some(path) if self.offline || is_commit(revision) => Ok(path),
            None if self.offline => Err(Error::Offline {
                url,
                cache: self.cache.clone(),
            }),
            cached => match (
                self.refresh(&folder, &url, revision, filename, progress),
                cached,
            ) {
                (Ok(path), _) => Ok(path),
                (Err(failure), Some(path)) if failure.is_outage() => Ok(path),
                (Err(Failure::Cancelled(cancelled)), _) => Err(cancelled.into()),
                (Err(failure), _) => Err(Error::Hub { url, failure }),
            },
        }
    }

    fn refresh(
        &self,
        folder: &RepoFolder,
        url: &str,
        revision: &str,
        filename: &str,
        progress: &dyn Progress,
    ) -> Result<PathBuf, Failure> {
        let downloader = Downloader::new();
        let metadata = Metadata::request(&downloader, self.source(url))?;
        if is_commit(revision) && !metadata.commit.eq_ignore_ascii_case(revision) {
            return Err(Failure::NotAHub(
                "it names another commit than the pinned one",
            ));
        }
        let snapshot = folder.snapshot(&metadata.commit, filename);
        if !snapshot.is_file() {
            let expected = Expected {
                bytes: metadata.bytes,
                checksum: &metadata.etag,
            };
            let blob = folder.blob(&metadata.etag);
            if expected.verify_file(&blob).is_err() {
                downloader.save(self.source(&metadata.location), expected, &blob, progress)?;
            }
            folder.link(&metadata.etag, &metadata.commit, filename)?;
        }
        if !is_commit(revision) {
            folder.set_ref(revision, &metadata.commit)?;
        }
        Ok(snapshot)
    }

    fn source<'a>(&'a self, url: &'a str) -> Source<'a> {
        let trusted = origin(url) == origin(&self.endpoint);
        Source {
            url,
            token: self.token.as_deref().filter(|_| trusted),
        }
    }
}

/// Leaves out the token.
impl fmt::Debug for Hub {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Hub")
            .field("cache", &self.cache)
            .field("endpoint", &self.endpoint)
            .field("offline", &self.offline)
            .finish_non_exhaustive()
    }
}

fn is_commit(revision: &str) -> bool {
    is_hex(revision, 40)
}

fn check_name(what: &'static str, name: &str, example: &'static str) -> Result<(), Error> {
    if name.split('/').all(is_plain_component) {
        return Ok(());
    }
    Err(Error::InvalidName {
        what,
        name: name.to_owned(),
        example,
    })
}

/// Names come from model files and servers. These can neither leave the cache nor alter an address.
fn is_plain_component(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.+=@".contains(&byte);
    !matches!(name, "" | "." | "..") && name.bytes().all(is_plain)
}
