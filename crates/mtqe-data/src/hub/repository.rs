//! One commit of a model on the hub, and its files in the cache.

use std::collections::HashMap;
use std::path::PathBuf;

use mtqe_http::{Error as HttpError, Request, redact};

use super::Hub;
use super::layout::RepoFolder;
use super::metadata::Metadata;
use super::names::{check_name, is_commit};
use crate::checksum::{Expected, is_checksum};
use crate::download::{Download, Meter};
use crate::ledger::Ledger;
use crate::source::pinned_checksum;
use crate::{Error, Failure};

pub(super) struct Repository<'a> {
    hub: &'a Hub,
    ledger: Ledger<'a>,
    meter: Meter<'a>,
    folder: RepoFolder,
    name: &'a str,
    revision: &'a str,
    /// The revision as given, until `open` has looked it up.
    commit: String,
    /// What the hub has said of the files that the cache lacks.
    missing: HashMap<&'a str, Metadata>,
}

impl<'a> Repository<'a> {
    /// Settles the commit, and asks for the sizes of those `files` that must be downloaded.
    pub(super) fn open(
        hub: &'a Hub,
        ledger: Ledger<'a>,
        [name, revision]: [&'a str; 2],
        files: &[&'a str],
    ) -> Result<Self, Error> {
        check_name("repository", name, "google-t5/t5-small")?;
        check_name("revision", revision, "main")?;
        (files.iter()).try_for_each(|file| check_name("file name", file, "config.json"))?;
        let mut this = Self {
            hub,
            meter: Meter {
                progress: ledger.progress,
                done: 0,
                total: 0,
            },
            ledger,
            folder: RepoFolder::new(&hub.cache, name),
            name,
            revision,
            commit: revision.to_owned(),
            missing: HashMap::new(),
        };
        let mut answer = None;
        if let (false, [first, ..]) = (is_commit(revision), files) {
            answer = this.look_up_revision(first, files)?;
        }
        this.commit.make_ascii_lowercase();
        for &file in files {
            // The look-up's answer is about the first file.
            let answer = answer.take();
            if !this.folder.snapshot(&this.commit, file).is_file() {
                let metadata = answer.map_or_else(|| this.ask(file, true), Ok);
                let metadata = metadata.map_err(|failure| this.error(file, failure))?;
                this.meter.total += metadata.bytes.unwrap_or(0);
                this.missing.insert(file, metadata);
            }
        }
        if this.meter.total > 0 {
            let (size, cache) = (size(this.meter.total), hub.cache.display());
            let notice =
                format!("Downloading {name} ({size}) into {cache}; later runs use that copy.");
            this.ledger.progress.notice(&notice);
        }
        Ok(this)
    }

    /// A file's hash from `seed` and its path, once it is in the cache and intact.
    pub(super) fn obtain(&mut self, file: &str, seed: u64) -> Result<(u128, PathBuf), Error> {
        let path = self.folder.snapshot(&self.commit, file);
        if let Some(metadata) = self.missing.remove(file) {
            let hash = self.install(file, &metadata, seed);
            return Ok((hash.map_err(|failure| self.error(file, failure))?, path));
        }
        let checksum = &self.known_checksum(file);
        let expected = Expected {
            bytes: None,
            checksum,
        };
        let damage = match self.ledger.verify(&path, seed, expected) {
            Ok(hash) => return Ok((hash, path)),
            Err(Failure::Cancelled(cancelled)) => return Err(cancelled.into()),
            Err(damage) => Box::new(damage),
        };
        let repair = self.ask(file, true).and_then(|metadata| {
            self.meter.total += metadata.bytes.unwrap_or(0);
            self.install(file, &metadata, seed)
        });
        match repair {
            Ok(hash) => Ok((hash, path)),
            Err(Failure::Cancelled(cancelled)) => Err(cancelled.into()),
            Err(repair) => Err(Error::Damaged {
                path,
                damage,
                repair,
            }),
        }
    }

    /// The commit. It is from now on what a branch or tag means when the hub cannot be reached.
    pub(super) fn close(self) -> String {
        if !is_commit(self.revision) && is_commit(&self.commit) {
            // The files are all there, so a read-only cache is no reason to fail.
            let _ = self.folder.set_ref(self.revision, &self.commit);
        }
        self.commit
    }

    /// Finds the commit of a branch or tag, and returns what the hub said of `first`, if it did.
    fn look_up_revision(&mut self, first: &str, files: &[&str]) -> Result<Option<Metadata>, Error> {
        let has = |commit: &str, file| self.folder.snapshot(commit, file).is_file();
        let last = self.folder.last_commit(self.revision);
        let lacking = (files.iter().copied())
            .find(|file| !last.as_deref().is_some_and(|commit| has(commit, file)));
        let last = last.filter(|_| lacking.is_none());
        match (self.ask(first, last.is_none()), last) {
            (Ok(metadata), _) => {
                self.commit.clone_from(&metadata.commit);
                Ok(Some(metadata))
            }
            (Err(failure), Some(last)) if failure.is_outage() => {
                self.commit = last;
                Ok(None)
            }
            (Err(failure), _) => Err(self.error(lacking.unwrap_or(first), failure)),
        }
    }

    /// The checksum that a cached file should have, or an empty text if there is no telling.
    fn known_checksum(&self, file: &str) -> String {
        let linked = self.folder.linked_etag(&self.commit, file);
        let key = self.note_key(file);
        // Without links, as on Windows or in a copied cache, no name holds the checksum.
        let known = linked.or_else(|| self.ledger.read(&key));
        let pinned = pinned_checksum((self.name, &self.commit), file);
        match (known, pinned) {
            (Some(etag), _) if is_checksum(&etag) => etag,
            (_, Some(checksum)) => checksum.to_owned(),
            (Some(opaque), None) => opaque,
            (None, None) => self.ask(file, false).map_or(String::new(), |metadata| {
                self.ledger.write(&key, &metadata.etag, true);
                metadata.etag
            }),
        }
    }

    /// Puts an intact `file` in the snapshot, and returns its hash from `seed`.
    fn install(&mut self, file: &str, metadata: &Metadata, seed: u64) -> Result<u128, Failure> {
        let Metadata { etag, bytes, .. } = metadata;
        let pinned = pinned_checksum((self.name, &self.commit), file);
        let expected = Expected {
            bytes: *bytes,
            checksum: pinned.filter(|_| !is_checksum(etag)).unwrap_or(etag),
        };
        let verify = |path: &_| self.ledger.verify(path, seed, expected);
        let download = Download {
            client: &self.hub.client,
            request: self.request(Request::get, file, metadata.takes_token)?,
            bytes: *bytes,
            destination: self.folder.blob(etag),
            meter: &self.meter,
        };
        let lock = download.lock(&self.folder.lock(etag))?;
        // The lock's last holder may have done the work, or another commit may share the blob.
        let hash = verify(&self.folder.snapshot(&self.commit, file)).or_else(|_| {
            let hash = verify(&download.destination).or_else(|_| download.save(&lock, verify))?;
            self.folder.link(etag, &self.commit, file).map(|()| hash)
        })?;
        if self.folder.linked_etag(&self.commit, file).is_none() {
            self.ledger.write(&self.note_key(file), etag, true);
        }
        self.meter.done += bytes.unwrap_or(0);
        Ok(hash)
    }

    /// Asks the hub about `file`. Unless the answer `is_needed`, it asks once.
    fn ask(&self, file: &str, is_needed: bool) -> Result<Metadata, Failure> {
        if self.hub.offline {
            return Err(Failure::Offline);
        }
        let mut client = self.hub.client.clone();
        if !is_needed {
            client = client.with_retries(0);
        }
        let ask = |takes_token| {
            let request = self.request(Request::head, file, takes_token)?;
            let metadata = Metadata::request(&client, &request, self.ledger.progress)?;
            Ok(Metadata {
                takes_token,
                ..metadata
            })
        };
        let metadata = ask(true).or_else(|failure| match failure {
            // A saved token can expire, and a public model needs none.
            Failure::Http(HttpError::Status { status: 401, .. }) if self.hub.token.is_some() => {
                ask(false).map_err(|_: Failure| failure)
            }
            failure => Err(failure),
        })?;
        if is_commit(&self.commit) && !metadata.commit.eq_ignore_ascii_case(&self.commit) {
            return Err(Failure::NotAHub(
                "it names another commit than the pinned one",
            ));
        }
        Ok(metadata)
    }

    fn request(
        &self,
        method: fn(mtqe_http::Address) -> Request,
        file: &str,
        takes_token: bool,
    ) -> Result<Request, HttpError> {
        let endpoint: mtqe_http::Address = self.hub.endpoint.parse()?;
        let request = method(endpoint.with_path(&self.url_path(file)));
        Ok(match self.hub.token.as_ref().filter(|_| takes_token) {
            Some(token) => request.with_authorization(&format!("Bearer {token}")),
            None => request,
        })
    }

    fn url_path(&self, file: &str) -> String {
        let revision = self.commit.replace('/', "%2F");
        format!("/{}/resolve/{revision}/{file}", self.name)
    }

    fn note_key(&self, file: &str) -> (&'static str, String) {
        ("etag", self.url_path(file))
    }

    fn error(&self, file: &str, failure: Failure) -> Error {
        let url = redact(&self.hub.endpoint) + &self.url_path(file);
        match failure {
            Failure::Cancelled(cancelled) => cancelled.into(),
            Failure::Offline => Error::Offline {
                url,
                cache: self.hub.cache.clone(),
            },
            failure => Error::Hub { url, failure },
        }
    }
}

fn size(bytes: u64) -> String {
    match bytes as f64 / 1e6 {
        megabytes @ ..1000.0 => format!("{:.0} MB", megabytes.ceil()),
        megabytes => format!("{:.1} GB", megabytes / 1e3),
    }
}
