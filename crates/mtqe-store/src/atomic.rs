//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use crate::draft::Draft;

const BUFFER_BYTES: usize = 1 << 16;

/// A buffered writer whose bytes reach their destination only on [`commit`](Self::commit).
///
/// Dropping it discards what was written. A device or pipe, such as `/dev/null`, cannot be
/// replaced and is written directly.
#[derive(Debug)]
pub struct AtomicFile {
    writer: BufWriter<File>,
    draft: Option<Draft>,
}

/// Replaces the file at `path` with `bytes`, or leaves it as it was.
pub fn write_atomic(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes.as_ref())?;
    file.commit()
}

/// The file that writing to `path` would reach: absolute, with links and `..` resolved. Unlike
/// [`fs::canonicalize`], it takes folders and files that do not exist yet.
pub fn destination(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        if component == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(component);
        if matches!(component, Component::Normal(_)) {
            // A link whose file is yet to be made leads to that file.
            let linked = || fs::read_link(&real).map(|target| real.with_file_name(target));
            real = (fs::canonicalize(&real).or_else(|_| linked())).unwrap_or(real);
        }
    }
    Ok(real)
}

impl AtomicFile {
    /// Starts a draft beside `path`, creating missing folders. A read-only file is refused.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        // Renaming over a symbolic link would replace the link and not its file.
        let destination = destination(path)?;
        // A pipe under `/dev/fd` is found by its given name alone.
        let existing = fs::metadata(path).or_else(|_| fs::metadata(&destination));
        let existing = existing.ok();
        let (file, draft) = match &existing {
            Some(found) if !found.is_file() => (File::create(path)?, None),
            // A rename needs no right to the file itself, so the system would allow it.
            Some(found) if found.permissions().readonly() => {
                let message = "the file is read-only; make it writable, or choose another name";
                return Err(io::Error::new(ErrorKind::PermissionDenied, message));
            }
            _ => {
                let (file, draft) = Draft::create(destination)?;
                if let Some(existing) = existing {
                    file.set_permissions(existing.permissions())?;
                }
                (file, Some(draft))
            }
        };
        let writer = BufWriter::with_capacity(BUFFER_BYTES, file);
        Ok(Self { writer, draft })
    }

    /// Whether the destination is a file, and not a device or a pipe.
    pub fn is_regular(&self) -> bool {
        self.draft.is_some()
    }

    /// Flushes the draft to disk and moves it to its destination.
    pub fn commit(self) -> io::Result<()> {
        let file = self.writer.into_inner()?;
        self.draft.map_or(Ok(()), |draft| draft.publish(file))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
