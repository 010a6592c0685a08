//! Telling whether a file has the checksum that its publisher gives.

use std::path::Path;
use std::{fs, io};

use mtqe_core::{Progress, Silent};
use ring::digest::{Context, SHA1_FOR_LEGACY_USE_ONLY as SHA1, SHA256};

use crate::Failure;

const SHA256_DIGITS: usize = 64;
pub(crate) const SHA1_DIGITS: usize = 40;

/// What is known of a file before it arrives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Expected<'a> {
    pub(crate) bytes: Option<u64>,
    /// In hexadecimal: a SHA-256 or a SHA-1. Anything else is opaque, and not checked.
    pub(crate) checksum: &'a str,
}

/// The SHA-256 of a file of any size, in lower-case hexadecimal.
pub fn sha256(path: impl AsRef<Path>) -> io::Result<String> {
    digest(path.as_ref(), Context::new(&SHA256), &Silent).map_err(|failure| match failure {
        Failure::Unreadable(error) => error,
        other => io::Error::other(other),
    })
}

impl Expected<'_> {
    pub(crate) fn verify(self, path: &Path, progress: &dyn Progress) -> Result<(), Failure> {
        let length = fs::metadata(path)?.len();
        if let Some(expected) = self.bytes.filter(|&bytes| bytes != length) {
            return Err(Failure::WrongSize {
                expected,
                found: length,
            });
        }
        let is_right = |found: &str| found.eq_ignore_ascii_case(self.checksum);
        let found = if is_hex(self.checksum, SHA256_DIGITS) {
            digest(path, Context::new(&SHA256), progress)?
        } else if is_hex(self.checksum, SHA1_DIGITS) {
            // The hub gives a small file's Git object name, and a mirror may give its plain SHA-1.
            let mut object = Context::new(&SHA1);
            object.update(format!("blob {length}\0").as_bytes());
            let found = digest(path, object, progress)?;
            if !is_right(&found) && is_right(&digest(path, Context::new(&SHA1), progress)?) {
                return Ok(());
            }
            found
        } else {
            return Ok(());
        };
        if is_right(&found) {
            return Ok(());
        }
        let expected = self.checksum.to_owned();
        Err(Failure::WrongChecksum { expected, found })
    }
}

/// Whether an ETag is a hash that a file can be checked against.
pub(crate) fn is_checksum(etag: &str) -> bool {
    is_hex(etag, SHA256_DIGITS) || is_hex(etag, SHA1_DIGITS)
}

pub(crate) fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Hands `update` a file's bytes, unless the work is cancelled.
pub(crate) fn feed(
    path: &Path,
    progress: &dyn Progress,
    mut update: impl FnMut(&[u8]),
) -> Result<(), Failure> {
    mtqe_store::read_chunks(path, |chunk| {
        update(chunk);
        Ok(progress.proceed()?)
    })
}

fn digest(path: &Path, mut context: Context, progress: &dyn Progress) -> Result<String, Failure> {
    feed(path, progress, |chunk| context.update(chunk))?;
    let digest = context.finish();
    let digits = digest.as_ref().iter().map(|byte| format!("{byte:02x}"));
    Ok(digits.collect())
}
