//! Telling whether bytes are the expected ones.

use std::io;
use std::path::Path;

use ring::digest::{Context, SHA1_FOR_LEGACY_USE_ONLY, SHA256};

use crate::Failure;

/// The SHA-256 of a file of any size, in lower-case hexadecimal.
pub fn sha256(path: impl AsRef<Path>) -> io::Result<String> {
    let mut digest = Context::new(&SHA256);
    mtqe_store::read_chunks(path, |chunk| {
        digest.update(chunk);
        io::Result::Ok(())
    })?;
    Ok(hexadecimal(digest))
}

/// What is known of a file before it arrives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Expected<'a> {
    pub(crate) bytes: Option<u64>,
    /// In hexadecimal: a SHA-256 (64 digits) or a Git object name (40). Anything else is opaque.
    pub(crate) checksum: &'a str,
}

impl<'a> Expected<'a> {
    pub(crate) fn verifier(self) -> Verifier<'a> {
        let digest = match self.bytes {
            _ if is_hex(self.checksum, 64) => Some(Context::new(&SHA256)),
            Some(bytes) if is_hex(self.checksum, 40) => {
                let mut digest = Context::new(&SHA1_FOR_LEGACY_USE_ONLY);
                digest.update(format!("blob {bytes}\0").as_bytes());
                Some(digest)
            }
            _ => None,
        };
        Verifier {
            expected: self,
            digest,
            seen: 0,
        }
    }

    pub(crate) fn verify_file(self, path: &Path) -> Result<(), Failure> {
        let mut verifier = self.verifier();
        mtqe_store::read_chunks(path, |chunk| {
            verifier.update(chunk);
            Ok(())
        })
        .map_err(Failure::Unreadable)?;
        verifier.finish()
    }
}

pub(crate) fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Hashes and counts a file's bytes as they pass.
pub(crate) struct Verifier<'a> {
    expected: Expected<'a>,
    digest: Option<Context>,
    pub(crate) seen: u64,
}

impl Verifier<'_> {
    pub(crate) fn update(&mut self, bytes: &[u8]) {
        self.seen += bytes.len() as u64;
        if let Some(digest) = &mut self.digest {
            digest.update(bytes);
        }
    }

    pub(crate) fn finish(self) -> Result<(), Failure> {
        if let Some(expected) = self.expected.bytes.filter(|&bytes| bytes != self.seen) {
            return Err(Failure::WrongSize {
                expected,
                found: self.seen,
            });
        }
        let Some(digest) = self.digest else {
            return Ok(());
        };
        let found = hexadecimal(digest);
        if found.eq_ignore_ascii_case(self.expected.checksum) {
            return Ok(());
        }
        let expected = self.expected.checksum.to_owned();
        Err(Failure::WrongChecksum { expected, found })
    }
}

fn hexadecimal(digest: Context) -> String {
    let digest = digest.finish();
    let digits = digest.as_ref().iter().map(|byte| format!("{byte:02x}"));
    digits.collect()
}
