//! The versioned, checksummed file that every model saves in. The README gives the layout.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use serde::{Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_128;

use crate::{Error, Problem, write_atomic};

/// The high byte and the line ending expose a transfer in text mode, as in PNG.
const MAGIC: &[u8; 8] = b"\x89MTQE\r\n\x1a";
const CHECKSUM_BYTES: usize = 16;

/// A model that saves to one file and loads from it.
pub trait Stored: Serialize + DeserializeOwned {
    /// Names the type in the file, so that one model is never read as another.
    const KIND: &'static str;
    /// The format version. Raise it when the serialised shape of a released type changes, and
    /// read the earlier shapes in [`migrate`](Self::migrate).
    const VERSION: u32;

    /// Checks what deserialising cannot, such as that indices are in range, so that no loaded
    /// model panics later.
    fn validate(&self) -> Result<(), String> {
        Ok(())
    }

    /// Reads the postcard `body` of an earlier format `version`.
    fn migrate(version: u32, _body: &[u8]) -> Result<Self, String> {
        Err(format!("no release wrote format version {version}"))
    }

    /// Writes the model to `path` atomically.
    fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        write_file(path.as_ref(), &self.to_bytes()?)
    }

    /// Reads a model from `path`.
    fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let read = || Self::read_from(File::open(&path)?);
        read().map_err(|error| error.in_file(path.as_ref()))
    }

    /// Writes the model's file to `writer`.
    fn write_to(&self, mut writer: impl Write) -> Result<(), Error> {
        Ok(writer.write_all(&self.to_bytes()?)?)
    }

    /// Reads a model from all of `reader`.
    fn read_from(mut reader: impl Read) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        // A corpus given by mistake is refused without being read.
        (&mut reader)
            .take(MAGIC.len() as u64)
            .read_to_end(&mut bytes)?;
        if bytes == MAGIC {
            reader.read_to_end(&mut bytes)?;
        }
        Self::from_bytes(&bytes)
    }

    /// The bytes of the model's file.
    fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        Ok(seal(Self::KIND, Self::VERSION, self)?)
    }

    /// Reads a model from the bytes of its file.
    fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (version, body) = unseal(bytes, Self::KIND, Self::VERSION)?;
        let model = if version == Self::VERSION {
            decode(body)?
        } else {
            Self::migrate(version, body).map_err(Problem::Corrupt)?
        };
        Self::validate(&model).map_err(Problem::Corrupt)?;
        Ok(model)
    }
}

/// The [`Stored::KIND`] that the file at `path` declares, if it is a model file. Only its start is
/// read.
pub fn kind_of_file(path: impl AsRef<Path>) -> Option<String> {
    const START_BYTES: u64 = 256;
    let mut start = Vec::new();
    let file = File::open(path).ok()?;
    file.take(START_BYTES).read_to_end(&mut start).ok()?;
    let after_header = start
        .strip_prefix(MAGIC)?
        .get(size_of::<u32>() + size_of::<u64>()..);
    let kind = after_header.and_then(|bytes| postcard::take_from_bytes(bytes).ok());
    Some(kind.map(|(kind, _)| kind).unwrap_or_default())
}

pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_atomic(path, bytes).map_err(|error| Error::from(error).in_file(path))
}

pub(crate) fn seal(kind: &str, version: u32, value: &impl Serialize) -> Result<Vec<u8>, Problem> {
    let mut bytes = MAGIC.to_vec();
    bytes.extend(version.to_le_bytes());
    let length_at = bytes.len();
    bytes.extend(0u64.to_le_bytes());
    let mut bytes = postcard::to_extend(&(kind, value), bytes)
        .map_err(|error| Problem::Unserialisable(error.to_string()))?;
    let length = (bytes.len() + CHECKSUM_BYTES) as u64;
    bytes[length_at..length_at + 8].copy_from_slice(&length.to_le_bytes());
    bytes.extend(xxh3_128(&bytes).to_le_bytes());
    Ok(bytes)
}

/// Verifies the container and returns its format version and body.
pub(crate) fn unseal<'a>(
    bytes: &'a [u8],
    expected: &'static str,
    supported: u32,
) -> Result<(u32, &'a [u8]), Problem> {
    let cut = || Problem::Cut { found: bytes.len() };
    let Some(rest) = bytes.strip_prefix(MAGIC) else {
        return Err(if MAGIC.starts_with(bytes) {
            cut()
        } else {
            Problem::Foreign
        });
    };
    let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
    let (length, rest) = rest.split_first_chunk().ok_or_else(cut)?;
    let (content, checksum) = rest.split_last_chunk::<CHECKSUM_BYTES>().ok_or_else(cut)?;
    if u64::from_le_bytes(*length) > bytes.len() as u64 {
        return Err(cut());
    }
    if xxh3_128(&bytes[..bytes.len() - CHECKSUM_BYTES]).to_le_bytes() != *checksum {
        return Err(Problem::Corrupt("its checksum does not match".into()));
    }
    let (kind, body): (&str, _) = postcard::take_from_bytes(content).map_err(corrupt)?;
    if kind != expected {
        let found = kind.to_owned();
        return Err(Problem::WrongKind { found, expected });
    }
    match u32::from_le_bytes(*version) {
        found if found > supported => Err(Problem::Newer { found, supported }),
        version => Ok((version, body)),
    }
}

pub(crate) fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, Problem> {
    match postcard::take_from_bytes(body).map_err(corrupt)? {
        (value, []) => Ok(value),
        _ => Err(Problem::Corrupt("bytes follow the model".into())),
    }
}

fn corrupt(error: postcard::Error) -> Problem {
    Problem::Corrupt(error.to_string())
}
