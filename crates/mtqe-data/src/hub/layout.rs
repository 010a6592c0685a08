//! A model's folder in the hub's cache: `blobs/ETAG`, `snapshots/COMMIT/FILE` and `refs/BRANCH`.

use std::fs;
use std::io;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
use std::path::{Path, PathBuf};

use super::names::is_commit;
use crate::Failure;
use crate::lock::LOCKS;

const BLOBS: &str = "blobs";

pub(super) struct RepoFolder {
    root: PathBuf,
    locks: PathBuf,
}

impl RepoFolder {
    pub(super) fn new(cache: &Path, repo: &str) -> Self {
        let name = format!("models--{}", repo.replace('/', "--"));
        Self {
            root: cache.join(&name),
            locks: cache.join(LOCKS).join(name),
        }
    }

    pub(super) fn blob(&self, etag: &str) -> PathBuf {
        self.root.join(BLOBS).join(etag)
    }

    pub(super) fn snapshot(&self, commit: &str, filename: &str) -> PathBuf {
        self.root.join("snapshots").join(commit).join(filename)
    }

    pub(super) fn lock(&self, etag: &str) -> PathBuf {
        self.locks.join(format!("{etag}.lock"))
    }

    /// The name of the blob that a snapshot's file links to. The blob may be a link in turn.
    pub(super) fn linked_etag(&self, commit: &str, filename: &str) -> Option<String> {
        let target = fs::read_link(self.snapshot(commit, filename)).ok()?;
        let name = target.file_name()?.to_str()?;
        target.parent()?.ends_with(BLOBS).then(|| name.to_owned())
    }

    /// Shows a blob in a snapshot, in place of whatever is there. The link is relative, so that the
    /// cache can be moved.
    pub(super) fn link(&self, etag: &str, commit: &str, filename: &str) -> Result<(), Failure> {
        let snapshot = self.snapshot(commit, filename);
        if snapshot.is_file() && self.linked_etag(commit, filename).as_deref() == Some(etag) {
            return Ok(());
        }
        let to_repo: PathBuf = filename.split('/').map(|_| "..").chain([".."]).collect();
        let link = || -> io::Result<()> {
            fs::create_dir_all(snapshot.parent().unwrap_or(&self.root))?;
            if snapshot.symlink_metadata().is_ok() {
                fs::remove_file(&snapshot)?;
            }
            // Where locks do not hold, another process may have made the link just now.
            if symlink(to_repo.join(BLOBS).join(etag), &snapshot).is_ok() || snapshot.is_file() {
                return Ok(());
            }
            // Windows and some file systems allow no links.
            fs::rename(self.blob(etag), &snapshot)
        };
        link().map_err(Failure::unwritable(&snapshot))
    }

    /// The commit that a branch or tag meant when it was last looked up.
    pub(super) fn last_commit(&self, revision: &str) -> Option<String> {
        let text = fs::read_to_string(self.reference(revision)).ok()?;
        Some(text.trim().to_lowercase()).filter(|commit| is_commit(commit))
    }

    pub(super) fn set_ref(&self, revision: &str, commit: &str) -> io::Result<()> {
        if self.last_commit(revision).as_deref() == Some(commit) {
            return Ok(());
        }
        mtqe_store::write_atomic(self.reference(revision), commit)
    }

    fn reference(&self, revision: &str) -> PathBuf {
        self.root.join("refs").join(revision)
    }
}
