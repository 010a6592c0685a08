//! A glossary's file, whose terms can differ from region to region.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mtqe_core::Term;
use mtqe_formats::{Input, read_terms};
use mtqe_language::LanguagePair;

use crate::Error;

#[derive(Clone)]
pub(crate) struct Glossary {
    pub(crate) path: PathBuf,
    /// Held, since each pair of locales reads it again and it may have come through a pipe.
    bytes: Arc<[u8]>,
}

impl Glossary {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        Ok(Self {
            path: path.to_owned(),
            bytes: std::fs::read(path).map_err(Error::at(path))?.into(),
        })
    }

    pub(crate) fn terms(&self, pair: LanguagePair) -> Result<Vec<Term>, Error> {
        let input = Input::new(
            self.path.display().to_string(),
            Cursor::new(self.bytes.clone()),
        )?;
        Ok(read_terms(input, &pair.into())?)
    }
}
