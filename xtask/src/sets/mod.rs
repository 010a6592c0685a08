//! Readers of the manifest's sets that have no post-edits.

pub mod critical;
pub mod demetr;
pub mod mqm;
pub mod ratings;
pub mod translations;
pub mod wmt22;

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;

use anyhow::{Context, Result};

use crate::workspace::Workspace;

/// The text files of a `.tar.gz`, by their paths.
pub struct Tarball {
    name: String,
    files: HashMap<String, String>,
}

impl Tarball {
    pub fn open(workspace: &Workspace, name: &str) -> Result<Self> {
        let file = File::open(workspace.file(name)?)?;
        let mut files = HashMap::new();
        for entry in tar::Archive::new(flate2::read::GzDecoder::new(file)).entries()? {
            let (mut entry, mut bytes) = (entry?, Vec::new());
            entry.read_to_end(&mut bytes)?;
            if let Ok(text) = String::from_utf8(bytes) {
                files.insert(entry.path()?.display().to_string(), text);
            }
        }
        let name = name.to_owned();
        Ok(Self { name, files })
    }

    /// The lines of the file whose name ends so.
    pub fn lines(&self, ending: &str) -> Result<Vec<String>> {
        let found = self.files.iter().find(|(path, _)| path.ends_with(ending));
        let (_, text) = found.with_context(|| format!("{} lacks its {ending}", self.name))?;
        Ok(text.lines().map(str::to_owned).collect())
    }
}

/// The first `N` cells of a tab-separated line with no quoting.
fn cells<const N: usize>(line: &str) -> Result<[&str; N]> {
    let cells: Vec<&str> = line.split('\t').collect();
    let first = cells.first_chunk().copied();
    first.with_context(|| format!("a line has fewer than {N} cells"))
}
