//! Notes on files that have been hashed, so that a start need not hash gigabytes.
//!
//! A file is compared with its publisher's checksum once, and the note holds its XXH3 hash, which
//! is several times faster to compute. Later starts compute only that, and so notice even damage
//! that left no trace in the file's dates. A very large file's XXH3 hash is itself noted, under
//! the file's [`Stamp`].

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use mtqe_core::Progress;
use mtqe_store::Fingerprint;
use serde::Serialize;
use xxhash_rust::xxh3::Xxh3;

use crate::Failure;
use crate::checksum::{Expected, feed};

/// Below this a checksum costs less than its note.
const NOTED_BYTES: u64 = 1 << 20;
/// Loading reads all of a smaller file anyway. Most of a larger one is a table that is only mapped.
const STAMPED_BYTES: u64 = 1 << 30;
/// The coarsest clock of a file system, FAT's. A second write within one tick leaves the same stamp.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// This process's notes, by path, which serve too where the folder cannot be written.
static RECENT: Mutex<BTreeMap<PathBuf, String>> = Mutex::new(BTreeMap::new());

/// A folder of notes. Losing one costs time and nothing else.
pub(crate) struct Ledger<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) progress: &'a dyn Progress,
}

/// What the file system says of a file, which any write or replacement changes.
#[derive(PartialEq, Serialize)]
struct Stamp {
    bytes: u64,
    /// On Unix the inode's change time, which unlike the modification time cannot be set back.
    changed: SystemTime,
    /// The device and the inode, on Unix.
    place: (u64, u64),
}

impl Ledger<'_> {
    /// A file's 128-bit XXH3 hash from `seed`, if it is as expected.
    pub(crate) fn verify(
        &self,
        path: &Path,
        seed: u64,
        expected: Expected,
    ) -> Result<u128, Failure> {
        loop {
            let stamp = Stamp::of(path)?;
            let hash = self.hash(path, seed)?;
            let key = ("verified", seed, hash, expected.checksum);
            if self.read(&key).is_some() {
                return Ok(hash);
            }
            expected.verify(path, self.progress)?;
            // Otherwise another process has mended the file between the two readings.
            if Stamp::of(path)? == stamp {
                self.write(&key, "", stamp.bytes >= NOTED_BYTES);
                return Ok(hash);
            }
        }
    }

    /// A file's 128-bit XXH3 hash from `seed`.
    pub(crate) fn hash(&self, path: &Path, seed: u64) -> Result<u128, Failure> {
        self.hash_stamping_from(STAMPED_BYTES, path, seed)
    }

    fn hash_stamping_from(&self, bytes: u64, path: &Path, seed: u64) -> Result<u128, Failure> {
        let stamp = Stamp::of(path)?;
        let is_settled = stamp.changed.elapsed().is_ok_and(|age| age > CLOCK_TICK);
        let name = std::path::absolute(path)?;
        let key = ("hash", name.as_os_str().as_encoded_bytes(), &stamp, seed);
        if let Some(Ok(hash)) = self.read(&key).map(|note| note.parse()) {
            return Ok(hash);
        }
        let mut hasher = Xxh3::with_seed(seed);
        feed(path, self.progress, |chunk| hasher.update(chunk))?;
        let hash = hasher.digest128();
        if is_settled {
            self.write(&key, &hash.to_string(), stamp.bytes >= bytes);
        }
        Ok(hash)
    }

    /// The note under `key`, unless it is missing or damaged.
    pub(crate) fn read(&self, key: &impl Serialize) -> Option<String> {
        let path = self.path(key);
        let recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        recent.get(&path).cloned().or_else(|| {
            let text = fs::read_to_string(&path).ok()?;
            let (note, _) = text.rsplit_once(' ')?;
            (text == sealed(note)).then(|| note.to_owned())
        })
    }

    /// Keeps `note` for this process, and for later ones if it `is_lasting`.
    pub(crate) fn write(&self, key: &impl Serialize, note: &str, is_lasting: bool) {
        let path = self.path(key);
        if is_lasting {
            // On a read-only disk each process makes its own notes.
            let _ = mtqe_store::write_atomic(&path, sealed(note));
        }
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        recent.insert(path, note.to_owned());
    }

    fn path(&self, key: &impl Serialize) -> PathBuf {
        self.folder.join(Fingerprint::of(key).to_string())
    }
}

fn sealed(note: &str) -> String {
    format!("{note} {}", Fingerprint::of(note))
}

impl Stamp {
    fn of(path: &Path) -> Result<Self, Failure> {
        let metadata = fs::metadata(path)?;
        #[cfg(unix)]
        let (changed, place) = {
            use std::os::unix::fs::MetadataExt;
            let since = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
            (
                SystemTime::UNIX_EPOCH + since,
                (metadata.dev(), metadata.ino()),
            )
        };
        #[cfg(not(unix))]
        let (changed, place) = (metadata.modified()?.max(SystemTime::UNIX_EPOCH), (0, 0));
        Ok(Self {
            bytes: metadata.len(),
            changed,
            place,
        })
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    /// Counts the chunks that are read, since each is followed by this question.
    #[derive(Default)]
    struct Reads(AtomicUsize);

    impl Progress for Reads {
        fn is_cancelled(&self) -> bool {
            self.0.fetch_add(1, Ordering::Relaxed);
            false
        }
    }

    /// What `work` returns in a process that has only the folder's notes, and the chunks it reads.
    fn afresh<T>(folder: &Path, work: impl FnOnce(&Ledger) -> T) -> (T, usize) {
        (RECENT.lock().unwrap()).retain(|path, _| !path.starts_with(folder));
        let progress = &Reads::default();
        let result = work(&Ledger { folder, progress });
        (result, progress.0.load(Ordering::Relaxed))
    }

    #[test]
    fn a_later_start_reads_a_file_once_and_not_twice() {
        let root = tempfile::tempdir().unwrap();
        let (path, notes) = (root.path().join("file"), root.path().join("notes"));
        fs::write(&path, vec![7; NOTED_BYTES as usize]).unwrap();
        let checksum = &crate::sha256(&path).unwrap();
        let expected = Expected {
            bytes: None,
            checksum,
        };
        let verify = || afresh(&notes, |ledger| ledger.verify(&path, 0, expected).ok());
        let (hash, reads) = verify();
        assert!(hash.is_some());
        assert_eq!(verify(), (hash, reads / 2));
        fs::write(&path, vec![8; NOTED_BYTES as usize]).unwrap();
        assert_eq!(verify().0, None);
    }

    #[test]
    fn a_very_large_file_is_read_again_only_when_its_stamp_changes() {
        let root = tempfile::tempdir().unwrap();
        let (path, notes) = (root.path().join("file"), root.path().join("notes"));
        let hash = || {
            afresh(&notes, |ledger| {
                ledger.hash_stamping_from(0, &path, 0).unwrap()
            })
        };
        fs::write(&path, "good").unwrap();
        std::thread::sleep(CLOCK_TICK + Duration::from_millis(10));
        let (good, _) = hash();
        assert_eq!(hash(), (good, 0));

        let note = fs::read_dir(&notes)
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path();
        fs::write(&note, &fs::read(&note).unwrap()[1..]).unwrap();
        assert_eq!(hash(), (good, 1));

        let modified = fs::metadata(&path).unwrap().modified().unwrap();
        fs::write(&path, "evil").unwrap();
        let file = fs::File::options().write(true).open(&path).unwrap();
        file.set_modified(modified).unwrap();
        assert_ne!(hash().0, good);
    }
}
