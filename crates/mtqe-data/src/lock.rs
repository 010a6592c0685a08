//! Lets one thread or process at a time download a file.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::thread;
use std::time::Duration;

use mtqe_core::Cancelled;

use crate::Failure;

/// The folder of lock files in a cache. The hub's Python client uses the same.
pub(crate) const LOCKS: &str = ".locks";
const POLL: Duration = Duration::from_millis(50);

/// The system releases it when it is dropped or its process dies, so none is ever stale.
pub(crate) struct Lock {
    _file: File,
}

impl Lock {
    /// Waits for the lock at `path`, and calls `waiting` now and then.
    pub(crate) fn acquire(
        path: &Path,
        mut waiting: impl FnMut() -> Result<(), Cancelled>,
    ) -> Result<Self, Failure> {
        let file = fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| File::create(path))
            // Another user's lock file, in a shared cache, can still be locked.
            .or_else(|error| File::open(path).map_err(|_| error))
            .map_err(Failure::unwritable(path))?;
        // Any other error is a file system without locks, where the checksum still guards the file.
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            waiting()?;
            thread::sleep(POLL);
        }
        Ok(Self { _file: file })
    }
}
