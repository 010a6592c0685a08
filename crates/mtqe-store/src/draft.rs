//! Where a file's bytes wait until they are whole.
//!
//! On Linux a draft has no name, so the system removes it however the process ends. Other systems,
//! and file systems without `O_TMPFILE`, get a hidden file.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

/// The drafts that have names.
static NAMED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

#[derive(Debug)]
pub(crate) struct Draft {
    destination: PathBuf,
    name: Option<TempPath>,
}

/// Removes the drafts of all unfinished [`AtomicFile`](crate::AtomicFile)s. A program calls it
/// before it ends on a signal, which runs no destructor.
pub fn discard_drafts() {
    for path in named().drain(..) {
        // It is gone already if its writer has just finished.
        let _ = fs::remove_file(path);
    }
}

impl Draft {
    pub(crate) fn create(destination: PathBuf) -> io::Result<(File, Self)> {
        let mut draft = Self {
            destination,
            name: None,
        };
        fs::create_dir_all(draft.folder())?;
        // Opened here so that the draft gets the usual permissions and not a temporary file's.
        let file = unnamed::open(draft.folder())
            .or_else(|_| draft.give_name(|name| File::create_new(name)))?;
        Ok((file, draft))
    }

    pub(crate) fn publish(mut self, file: File) -> io::Result<()> {
        file.sync_all()?;
        if self.name.is_none() {
            // A link cannot replace a file, so that takes a name for the instant before a rename.
            if unnamed::link(&file, &self.destination).is_ok() {
                return Ok(());
            }
            self.give_name(|name| unnamed::link(&file, name))?;
        }
        drop(file);
        let name = self.take_name();
        name.map_or(Ok(()), |name| Ok(name.persist(&self.destination)?))
    }

    fn folder(&self) -> &Path {
        self.destination.parent().unwrap_or(&self.destination)
    }

    fn give_name<T>(&mut self, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<T> {
        let mut named = named();
        let (made, name) = (tempfile::Builder::new().prefix(".mtqe-").suffix(".part"))
            .make_in(self.folder(), make)?
            .into_parts();
        named.push(name.to_path_buf());
        self.name = Some(name);
        Ok(made)
    }

    fn take_name(&mut self) -> Option<TempPath> {
        let name = self.name.take()?;
        named().retain(|path| **path != *name);
        Some(name)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        self.take_name();
    }
}

fn named() -> MutexGuard<'static, Vec<PathBuf>> {
    NAMED.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, fs, io};

    pub(super) fn open(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?.into();
        // Without `/proc` it could never be linked.
        fs::metadata(handle(&file))?;
        Ok(file)
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        let flags = AtFlags::SYMLINK_FOLLOW;
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, name, flags)?)
    }

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub(super) fn open(_folder: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_named_draft_is_published_dropped_or_discarded() {
        let folder = tempfile::tempdir().unwrap();
        let count = || fs::read_dir(&folder).unwrap().count();
        let start = || {
            let destination = folder.path().join("out");
            let mut draft = Draft {
                destination,
                name: None,
            };
            let file = draft.give_name(|name| File::create_new(name)).unwrap();
            assert_eq!(count(), 1);
            (file, draft)
        };
        drop(start());
        assert_eq!(count(), 0);

        let _interrupted = start();
        discard_drafts();
        assert_eq!(count(), 0);

        let (file, draft) = start();
        draft.publish(file).unwrap();
        discard_drafts();
        assert!(count() == 1 && folder.path().join("out").exists());
    }
}
