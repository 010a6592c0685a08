//! The translations that have been paid for: a file that only grows, with a JSON line for each.

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use mtqe_core::Progress;
use xxhash_rust::xxh3::xxh3_128;

use super::OnlineError;
use crate::Error;

const POLL: Duration = Duration::from_millis(50);

pub(super) struct Journal {
    path: PathBuf,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    /// By the hash of the source, which the file so need not hold.
    translations: HashMap<u128, String>,
    bytes_read: u64,
}

/// The journal while no other thread or process has it, so that two do not pay for one text.
pub(super) struct Open<'a> {
    journal: &'a Journal,
    file: File,
}

impl Journal {
    pub(super) fn new(path: PathBuf) -> Self {
        let known = Mutex::default();
        Self { path, known }
    }

    pub(super) fn open(&self, progress: &dyn Progress) -> Result<Open<'_>, Error> {
        let mut options = OpenOptions::new();
        options.read(true).append(true).create(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = (self.path.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| options.open(&self.path))
            .map_err(|cause| self.error(cause))?;
        // Any other error is a file system without locks.
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            progress.proceed()?;
            thread::sleep(POLL);
        }
        self.catch_up(&file).map_err(|cause| self.error(cause))?;
        Ok(Open {
            journal: self,
            file,
        })
    }

    fn catch_up(&self, mut file: &File) -> io::Result<()> {
        let mut known = self.known();
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(known.bytes_read))?;
        known.bytes_read += file.read_to_end(&mut bytes)? as u64;
        // A line that a killed run left unfinished is no entry.
        let lines = bytes.split(|&byte| byte == b'\n');
        let entries = lines.filter_map(|line| serde_json::from_slice::<(u128, String)>(line).ok());
        known.translations.extend(entries);
        Ok(())
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn error(&self, cause: io::Error) -> OnlineError {
        let path = self.path.clone();
        OnlineError::Cache { path, cause }
    }
}

impl Open<'_> {
    pub(super) fn get(&self, text: &str) -> Option<String> {
        let known = self.journal.known();
        known.translations.get(&xxh3_128(text.as_bytes())).cloned()
    }

    pub(super) fn add(&self, texts: &[&str], translations: Vec<String>) -> Result<(), OnlineError> {
        let mut known = self.journal.known();
        let mut lines = String::new();
        for (text, translation) in texts.iter().zip(translations) {
            let hash = xxh3_128(text.as_bytes());
            // The break comes first, to end any unfinished line.
            lines += &format!("\n[{hash},{}]", serde_json::Value::from(&*translation));
            known.translations.insert(hash, translation);
        }
        ((&self.file).write_all(lines.as_bytes())).map_err(|cause| self.journal.error(cause))
    }
}
