//! Translations that another system has already made.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_128;

use crate::{Error, Progress, Stage, Translator};

/// A translator that answers with the lines of a file: line *n* translates sentence *n*.
///
/// It must be asked for all the sentences in one call. Lines are trimmed, and blank lines after
/// the last sentence's are ignored.
#[derive(Clone, Debug)]
pub struct TranslationFile {
    name: String,
    lines: Vec<String>,
}

impl TranslationFile {
    /// Reads the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = File::open(path).map_err(Error::reading(path))?;
        Self::read(file, &path.display().to_string())
    }

    /// Reads UTF-8, or UTF-16 with a byte order mark. Errors call the input `name`.
    pub fn read(mut reader: impl Read, name: &str) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        reader
            .read_to_end(&mut bytes)
            .map_err(Error::reading(Path::new(name)))?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let lines: Vec<String> = text.lines().map(|line| line.trim().to_owned()).collect();
        let is_bad = |c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER);
        let name = name.to_owned();
        match lines.iter().position(|line| line.contains(is_bad)) {
            Some(index) => Err(Error::Encoding {
                name,
                line: index + 1,
            }),
            None => Ok(Self { name, lines }),
        }
    }
}

impl Translator for TranslationFile {
    fn translate(&self, sentences: &[&str], progress: &dyn Progress) -> Result<Vec<String>, Error> {
        let rest = self.lines.get(sentences.len()..);
        if !rest.is_some_and(|rest| rest.iter().all(String::is_empty)) {
            return Err(Error::RowCount {
                name: self.name.clone(),
                lines: self.lines.len(),
                sentences: sentences.len(),
            });
        }
        progress.step(Stage::Translating, sentences.len(), sentences.len())?;
        Ok(self.lines[..sentences.len()].to_vec())
    }

    fn identity(&self) -> String {
        let hash = xxh3_128(self.lines.join("\n").as_bytes());
        format!("{} lines {hash:032x}", self.lines.len())
    }
}
