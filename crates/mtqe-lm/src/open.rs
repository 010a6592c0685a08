//! A model from whatever a user names.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use mtqe_store::Stored;

use crate::arpa::peek;
use crate::{Error, LanguageModel, NgramModel};

/// Opens the model at `location`: the `http://` or `https://` address of a server, which needs the
/// `client` feature, or a file that [`NgramModel::open`] reads.
pub fn open(location: &str) -> Result<Box<dyn LanguageModel>, Error> {
    if !location.contains("://") {
        return Ok(Box::new(NgramModel::open(location)?));
    }
    #[cfg(feature = "client")]
    return Ok(Box::new(crate::Client::new(location)?));
    #[cfg(not(feature = "client"))]
    Err(Error::Address(
        "this build has no HTTP client; enable the `client` feature of mtqe-lm".to_owned(),
    ))
}

impl NgramModel {
    /// Reads an ARPA file, gzipped or not, or a file written by [`Stored::save`]. The content
    /// decides which, not the name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let read = || Self::read_any(File::open(&path)?);
        read().map_err(|cause| Error::File {
            path: path.as_ref().to_owned(),
            cause: cause.into(),
        })
    }

    fn read_any(reader: impl Read) -> Result<Self, Error> {
        let (start, reader) = peek(reader)?;
        if start.starts_with(b"\x89MTQE") {
            return Ok(Self::read_from(reader)?);
        }
        Self::read_arpa(reader)
    }
}
