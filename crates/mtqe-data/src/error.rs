//! Why a file could not be had.

use std::fmt::Write;
use std::io;
use std::path::{Path, PathBuf};

use mtqe_core::{Cancelled, Fault};
use mtqe_http::{Error as HttpError, redact};

use crate::Resource;

/// Why [`Store::fetch`](crate::Store::fetch) or [`Hub::resolve`](crate::Hub::resolve) failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name is not in the manifest.
    #[error("no resource is named `{0}`; names look like `wmt/dev.src`")]
    UnknownResource(String),
    /// Some resources have no good copy anywhere.
    #[error("{}", describe_missing(files, folder))]
    Missing {
        /// All such files among those asked for.
        files: Vec<MissingFile>,
        /// Where to put them, each under its name.
        folder: PathBuf,
    },
    /// A repository, revision or file name cannot be one.
    #[error("`{name}` is not a valid {what} on the model hub; one looks like `{example}`")]
    InvalidName {
        /// Which of the three it is.
        what: &'static str,
        /// The name given.
        name: String,
        /// A valid name.
        example: &'static str,
    },
    /// A model's file is not cached, and the network may not be used.
    #[error(
        "{url} is not in the cache at {}, and offline mode is on; unset HF_HUB_OFFLINE to \
         download it, or copy that cache from a machine that has it",
        cache.display()
    )]
    Offline {
        /// The file's address.
        url: String,
        /// The hub's cache folder.
        cache: PathBuf,
    },
    /// A model's file could not be downloaded.
    #[error("cannot download {url}: {failure}; {}", hub_remedy(failure))]
    Hub {
        /// The file's address.
        url: String,
        /// What went wrong.
        failure: Failure,
    },
    /// A cached file of a model is damaged, and could not be replaced.
    #[error(
        "{} is damaged: {damage}. It cannot be downloaded again: {repair}; {}",
        path.display(),
        hub_remedy(repair)
    )]
    Damaged {
        /// The file.
        path: PathBuf,
        /// How it shows.
        damage: Box<Failure>,
        /// Why no good copy could be had.
        repair: Failure,
    },
    /// A string names no model.
    #[error(
        "`{0}` is neither a folder nor a pinned model; give a folder, `owner/name@commit` from \
         the Hugging Face hub, or one of t5-small, t5-base and flan-t5-small"
    )]
    UnknownModel(String),
    /// A model's folder lacks a file.
    #[error(
        "{} does not exist; a model's folder holds config.json, tokenizer.json and \
         model.safetensors (one file, not shards), as the transformers library saves them",
        .0.display()
    )]
    NotInFolder(PathBuf),
    /// A file in a model's folder cannot be read.
    #[error("{}: {failure}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        failure: Failure,
    },
    /// The caller's [`Progress`](crate::Progress) stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// What the error comes from.
    pub fn fault(&self) -> Fault {
        match self {
            Self::Missing { files, .. } => {
                let failure = files.iter().find_map(|file| file.download.as_ref());
                failure.map_or(Fault::Network, Failure::fault)
            }
            Self::Damaged {
                repair: Failure::Offline,
                ..
            } => Fault::Storage,
            Self::Hub { failure, .. }
            | Self::Damaged {
                repair: failure, ..
            } => failure.fault(),
            Self::Cancelled(_) => Fault::Cancelled,
            _ => Fault::Input,
        }
    }
}

/// A resource with no good copy, and what was tried.
#[derive(Debug)]
pub struct MissingFile {
    /// The resource.
    pub resource: Resource,
    /// Local copies that exist but cannot be used.
    pub rejected: Vec<(PathBuf, Failure)>,
    /// Why the download failed, or `None` if its host had already proved unreachable.
    pub download: Option<Failure>,
}

/// What went wrong with one copy of a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The request failed at every attempt.
    #[error(transparent)]
    Http(HttpError),
    /// The network may not be used.
    #[error("offline mode is on")]
    Offline,
    /// The answer lacks what a model hub sends.
    #[error("the answer is not a model hub's ({0})")]
    NotAHub(&'static str),
    /// The copy is too short or too long.
    #[error("it has {found} bytes where {expected} are expected")]
    WrongSize {
        /// The right size.
        expected: u64,
        /// The bytes read.
        found: u64,
    },
    /// The copy has other content.
    #[error("its checksum is {found} where {expected} is expected")]
    WrongChecksum {
        /// The right checksum.
        expected: String,
        /// The copy's checksum.
        found: String,
    },
    /// A local copy cannot be read.
    #[error("it cannot be read ({0})")]
    Unreadable(#[from] io::Error),
    /// The cache cannot be written.
    #[error("{} cannot be written ({cause})", path.display())]
    Unwritable {
        /// The file being written.
        path: PathBuf,
        /// The operating system's reason.
        cause: io::Error,
    },
    /// The caller's [`Progress`](crate::Progress) stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Failure {
    fn fault(&self) -> Fault {
        match self {
            Self::Http(error) => error.fault(),
            Self::Offline => Fault::Input,
            Self::Unreadable(_) | Self::Unwritable { .. } => Fault::Storage,
            Self::Cancelled(_) => Fault::Cancelled,
            _ => Fault::Network,
        }
    }

    /// Whether other files on the same host would fail too.
    pub(crate) fn is_outage(&self) -> bool {
        matches!(self, Self::Offline) || matches!(self, Self::Http(error) if error.is_passing())
    }

    /// Whether the bytes were read, and are the wrong ones.
    pub(crate) fn is_mismatch(&self) -> bool {
        matches!(self, Self::WrongSize { .. } | Self::WrongChecksum { .. })
    }

    pub(crate) fn unwritable(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Unwritable {
            path: path.to_owned(),
            cause,
        }
    }
}

impl From<HttpError> for Failure {
    fn from(error: HttpError) -> Self {
        match error {
            HttpError::Cancelled(cancelled) => Self::Cancelled(cancelled),
            error => Self::Http(error),
        }
    }
}

fn describe_missing(files: &[MissingFile], folder: &Path) -> String {
    let mut text = match files.len() {
        1 => "1 data file is missing and could not be downloaded:\n".to_owned(),
        count => format!("{count} data files are missing and could not be downloaded:\n"),
    };
    // Writing to a string cannot fail.
    for file in files {
        let _ = writeln!(
            text,
            "  {}  {}",
            file.resource.name,
            redact(file.resource.url)
        );
        for (path, failure) in &file.rejected {
            let _ = writeln!(text, "      {} was rejected: {failure}", path.display());
        }
        if let Some(failure) = &file.download {
            let _ = writeln!(text, "      the download failed: {failure}");
        }
    }
    text + &format!(
        "Check the network and HTTPS_PROXY, or put the files under these names in {} (MTQE_CACHE \
         moves it) or in a folder that MTQE_DATA names.",
        folder.display()
    )
}

fn hub_remedy(failure: &Failure) -> &'static str {
    match failure {
        Failure::Offline => {
            "unset HF_HUB_OFFLINE for one run, or copy the file from another machine"
        }
        Failure::Http(HttpError::Status {
            status: 401 | 403, ..
        }) => {
            "check the model's name, and if the model is private or gated, run `hf auth login` or \
             set HF_TOKEN"
        }
        Failure::Http(HttpError::Header(_)) => "check HF_TOKEN, or run `hf auth login` again",
        Failure::Http(HttpError::Address(_)) => "check HF_ENDPOINT",
        Failure::Http(HttpError::Proxy { .. }) => "or unset it",
        Failure::Http(HttpError::Status { status: 404, .. }) => {
            "check the model's name, the revision and the file's name"
        }
        Failure::NotAHub(_) => "check HF_ENDPOINT and HTTPS_PROXY",
        Failure::Unwritable { .. } => "free some space, or set HF_HOME to a writable folder",
        _ => {
            "check the network and HTTPS_PROXY and try again, which resumes the download, or copy \
             the model from another machine's Hugging Face cache"
        }
    }
}
