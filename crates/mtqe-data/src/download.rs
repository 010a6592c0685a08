//! One verified file over HTTP, resumed across cuts and across runs.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use mtqe_core::{Cancelled, Progress, Stage};
use mtqe_http::{Client, Error as HttpError, Request};

use crate::Failure;
use crate::lock::Lock;

const PARTIAL_CONTENT: u16 = 206;
const RANGE_NOT_SATISFIABLE: u16 = 416;

/// A file to fetch.
pub(crate) struct Download<'a> {
    pub(crate) client: &'a Client,
    /// Every attempt starts here, since the signed address that it leads to expires.
    pub(crate) request: Request,
    pub(crate) bytes: Option<u64>,
    pub(crate) destination: PathBuf,
    pub(crate) meter: &'a Meter<'a>,
}

/// Reports several downloads as one stage.
pub(crate) struct Meter<'a> {
    pub(crate) progress: &'a dyn Progress,
    /// The bytes of the files before this one.
    pub(crate) done: u64,
    pub(crate) total: u64,
}

impl Download<'_> {
    /// Takes the lock at `path`, and shows meanwhile how far its holder has come.
    pub(crate) fn lock(&self, path: &Path) -> Result<Lock, Failure> {
        let draft = self.draft_path();
        let mut furthest = 0;
        Lock::acquire(path, || {
            furthest = furthest.max(fs::metadata(&draft).map_or(0, |draft| draft.len()));
            self.meter.step(furthest)
        })
    }

    /// Downloads to the destination, which changes only once `verify` has passed the bytes.
    /// Unless they are wrong, the bytes of a failed download stay for the next.
    pub(crate) fn save<T>(
        &self,
        _lock: &Lock,
        verify: impl Fn(&Path) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut draft = Draft::open(self.draft_path())?;
        let has_old_bytes = draft.length > 0;
        let attempt = |draft: &mut Draft| {
            self.complete(draft)?;
            let verdict = verify(&draft.path);
            if verdict.as_ref().is_err_and(Failure::is_mismatch) {
                draft.clear()?;
            }
            verdict
        };
        let mut outcome = attempt(&mut draft);
        // An earlier run's bytes may have been the damaged ones.
        if has_old_bytes && draft.length == 0 && outcome.as_ref().is_err_and(Failure::is_mismatch) {
            outcome = attempt(&mut draft);
        }
        match outcome {
            Ok(_) => (draft.publish(&self.destination))
                .map_err(Failure::unwritable(&self.destination))?,
            Err(_) => draft.remove_if_empty(),
        }
        outcome
    }

    /// The hub's Python client counts and prunes files with this ending, and never writes this one.
    fn draft_path(&self) -> PathBuf {
        self.destination.with_added_extension("mtqe.incomplete")
    }

    /// Tries again for as long as attempts get further.
    fn complete(&self, draft: &mut Draft) -> Result<(), Failure> {
        let mut retries = self.client.retries();
        let (start, mut furthest) = (draft.length, draft.length);
        self.meter.step(start)?;
        while self.bytes != Some(draft.length) {
            let Err(failure) = self.extend(draft) else {
                break;
            };
            if draft.length > furthest {
                furthest = draft.length;
                retries.reset();
            }
            match failure {
                // A line that drops in mid-transfer may come back. One that was never up will not.
                Failure::Http(HttpError::Unreachable(_)) if furthest == start => {
                    return Err(failure);
                }
                Failure::Http(error) => retries.pause(error, self.meter.progress)?,
                failure => return Err(failure),
            }
        }
        Ok(())
    }

    /// One request for the rest of the file.
    fn extend(&self, draft: &mut Draft) -> Result<(), Failure> {
        let (progress, offset) = (self.meter.progress, draft.length);
        let mut request = self.request.clone();
        if offset > 0 {
            request = request.with_header("Range", &format!("bytes={offset}-"));
        }
        let response = self.client.follow(&request, progress)?;
        let is_elsewhere = |range: &str| !range.starts_with(&format!("bytes {offset}-"));
        let is_partial = response.status() == PARTIAL_CONTENT;
        let is_misplaced = is_partial && response.header("content-range").is_some_and(is_elsewhere);
        if offset > 0 && (is_misplaced || response.status() == RANGE_NOT_SATISFIABLE) {
            draft.clear()?;
            return self.extend(draft);
        }
        let response = response.success()?;
        if !is_partial {
            // A log-in page in place of the file must not cost the bytes that we have.
            let length = response.header("content-length");
            if let (Some(expected), Some(Ok(found))) = (self.bytes, length.map(str::parse))
                && found != expected
            {
                return Err(Failure::WrongSize { expected, found });
            }
            draft.clear()?;
        }
        response.for_each_chunk(progress, |chunk| {
            let found = draft.length + chunk.len() as u64;
            // An endless answer must not fill the disk.
            if let Some(expected) = self.bytes.filter(|&expected| found > expected) {
                draft.clear()?;
                return Err(Failure::WrongSize { expected, found });
            }
            draft.append(chunk)?;
            Ok(self.meter.step(found)?)
        })?;
        if self.bytes.is_some_and(|bytes| draft.length < bytes) {
            return Err(HttpError::Cut("the answer ended early".to_owned()).into());
        }
        Ok(())
    }
}

impl Meter<'_> {
    /// Reports that the current file has `bytes`.
    fn step(&self, bytes: u64) -> Result<(), Cancelled> {
        let done = (self.done + bytes) as usize;
        (self.progress).step(Stage::Downloading, done, self.total as usize)
    }
}

/// The start of a file.
struct Draft {
    path: PathBuf,
    file: File,
    length: u64,
}

impl Draft {
    fn open(path: PathBuf) -> Result<Self, Failure> {
        let open = || {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            // Not in append mode: where locks do not hold, as on some network file systems, two
            // writers then put the same bytes in the same places.
            let mut options = File::options();
            let mut file = (options.create(true).truncate(false).write(true)).open(&path)?;
            Ok((file.seek(SeekFrom::End(0))?, file))
        };
        let (length, file) = open().map_err(Failure::unwritable(&path))?;
        Ok(Self { path, file, length })
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        self.length += bytes.len() as u64;
        (self.file.write_all(bytes)).map_err(Failure::unwritable(&self.path))
    }

    fn clear(&mut self) -> Result<(), Failure> {
        self.length = 0;
        let cleared = self.file.set_len(0).and_then(|()| self.file.rewind());
        cleared.map_err(Failure::unwritable(&self.path))
    }

    fn publish(self, destination: &Path) -> io::Result<()> {
        self.file.sync_all()?;
        drop(self.file);
        fs::rename(self.path, destination)
    }

    fn remove_if_empty(self) {
        drop(self.file);
        if self.length == 0 {
            // The failure that led here is the one to report.
            let _ = fs::remove_file(self.path);
        }
    }
}
