//! Results of slow stages, kept under a key of everything that they depend on.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::Error;
use crate::container::{decode, seal, unseal, write_file};

const KIND: &str = "cached result";
const VERSION: u32 = 1;

/// A folder of stage results. The default cache has no folder and always computes.
#[derive(Clone, Debug, Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    code_versions: BTreeMap<String, String>,
}

impl Cache {
    /// A cache in `folder`. `code_versions` pairs each unit of code that [`key`](Self::key) may
    /// name, such as a crate, with a string that changes whenever that code does.
    pub fn new<'a>(
        folder: impl Into<PathBuf>,
        code_versions: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        Self {
            folder: Some(folder.into()),
            code_versions: code_versions
                .into_iter()
                .map(|(unit, version)| (unit.to_owned(), version.to_owned()))
                .collect(),
        }
    }

    /// Starts the key of a `stage` that the unit `code` computes. A unit with no version of its
    /// own depends on every version, so a misspelt name costs time and never a stale result.
    pub fn key(&self, stage: &'static str, code: &str) -> Key {
        let fingerprint = match self.code_versions.get(code) {
            Some(version) => Fingerprint::of(&(stage, version)),
            None => Fingerprint::of(&(stage, &self.code_versions)),
        };
        Key { stage, fingerprint }
    }

    /// Returns the result stored under `key`, or computes and stores it. A damaged entry is
    /// computed again.
    pub fn get_or_compute<T, E>(
        &self,
        key: &Key,
        compute: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E>
    where
        T: Serialize + DeserializeOwned,
        E: From<Error>,
    {
        let Some(folder) = &self.folder else {
            return compute();
        };
        let path = folder.join(key.stage).join(key.fingerprint.to_string());
        let stored = std::fs::read(&path)
            .ok()
            .and_then(|bytes| decode(unseal(&bytes, KIND, VERSION).ok()?.1).ok());
        if let Some(value) = stored {
            return Ok(value);
        }
        let value = compute()?;
        write_file(&path, &seal(KIND, VERSION, &value).map_err(Error::from)?)?;
        Ok(value)
    }
}

/// A stage, its code version, and the inputs and settings added so far.
///
/// A key can be an input of a later key, which then changes whenever this one does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Key {
    stage: &'static str,
    fingerprint: Fingerprint,
}

impl Key {
    /// Adds an input or a setting. Its serialised order must be repeatable, which a `HashMap`'s
    /// is not.
    #[must_use]
    pub fn with(self, input: &(impl Serialize + ?Sized)) -> Self {
        Self {
            fingerprint: Fingerprint::of(&(self.fingerprint, input)),
            ..self
        }
    }
}

/// A 128-bit hash of a value's serialised form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint(u128);

impl Fingerprint {
    /// Hashes `value`.
    ///
    /// # Panics
    /// If the type's `Serialize` implementation fails, which a derived one does not.
    pub fn of(value: &(impl Serialize + ?Sized)) -> Self {
        let bytes = postcard::to_stdvec(value).expect("a cache key serialises");
        Self(xxh3_128(&bytes))
    }

    /// Hashes the content of a file of any size.
    pub fn of_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut hasher = Xxh3::new();
        let hash = |chunk: &[u8]| {
            hasher.update(chunk);
            Ok(())
        };
        crate::read_chunks(&path, hash).map_err(|error: Error| error.in_file(path.as_ref()))?;
        Ok(Self(hasher.digest128()))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}
