//! From paths to files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mtqe_core::Progress;
use mtqe_formats::Input;

use super::can_be_reread;
use crate::Error;

pub(super) const STDIN_NAME: &str = "standard input";
/// Its extension tells the reader the format.
const MEMORY_NAME: &str = "<segments>.jsonl";

/// A file that was named, or found in a folder that was.
pub(crate) struct Found {
    pub(crate) path: PathBuf,
    /// Its path below that folder, or its file name.
    pub(crate) relative: PathBuf,
    /// Its bytes, if it is not on disk. The path is then only a name.
    pub(crate) content: Option<Arc<[u8]>>,
}

impl Found {
    pub(super) fn named(path: &Path) -> Self {
        let name = if is_standard_stream(path) {
            "stdin".as_ref()
        } else {
            path.file_name().unwrap_or_default()
        };
        Self {
            path: path.to_owned(),
            relative: name.into(),
            content: None,
        }
    }

    pub(super) fn in_memory(json_lines: &Arc<[u8]>) -> Self {
        Self {
            content: Some(json_lines.clone()),
            ..Self::named(MEMORY_NAME.as_ref())
        }
    }

    /// A pipe can be read only once.
    pub(super) fn can_be_reread(&self) -> bool {
        self.content.is_some() || can_be_reread(&self.path)
    }

    pub(crate) fn name(&self) -> String {
        if is_standard_stream(&self.path) {
            STDIN_NAME.into()
        } else {
            self.path.display().to_string()
        }
    }
}

/// Whether `path` is `-`, which stands for standard input or standard output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The tables and CAT files below `folder`, in the order of their names.
pub(super) fn search(folder: &Path, progress: &dyn Progress) -> Result<Vec<Found>, Error> {
    let mut all = Vec::new();
    walk(folder, &mut all)?;
    all.sort();
    let (known, other): (Vec<_>, Vec<_>) =
        (all.into_iter()).partition(|file| Input::has_known_extension(file));
    if known.is_empty() {
        return Err(Error::EmptyFolder(folder.to_owned()));
    }
    if let Some(first) = other.first() {
        progress.notice(&format!(
            "{}: left out {} file(s) of other types, such as {}",
            folder.display(),
            other.len(),
            first.display()
        ));
    }
    let found = |path: PathBuf| Found {
        relative: path.strip_prefix(folder).unwrap_or(&path).to_owned(),
        path,
        content: None,
    };
    Ok(known.into_iter().map(found).collect())
}

fn walk(folder: &Path, files: &mut Vec<PathBuf>) -> Result<(), Error> {
    for entry in fs::read_dir(folder).map_err(Error::at(folder))? {
        let entry = entry.map_err(Error::at(folder))?;
        let (name, path) = (entry.file_name(), entry.path());
        // Excel keeps a `~$` file beside each open workbook.
        let is_hidden = |start| name.to_string_lossy().starts_with(start);
        if is_hidden(".") || is_hidden("~$") {
            continue;
        }
        // A link to a folder is not followed, since it could lead back here.
        if entry.file_type().map_err(Error::at(&path))?.is_dir() {
            walk(&path, files)?;
        } else {
            files.push(path);
        }
    }
    Ok(())
}

/// Refuses `paths` that name standard input more than once.
pub fn check_stdin_once<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<(), Error> {
    match paths
        .into_iter()
        .filter(|path| is_standard_stream(path))
        .count()
    {
        0 | 1 => Ok(()),
        _ => Err(Error::usage("only one input can be `-`")),
    }
}
