//! The files that a job or a training set is read from.

mod earlier_outputs;
mod files;
mod labelled;
mod objects;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mtqe_core::Progress;
use mtqe_formats::{Input, Languages, Options, Reader, Row};
use mtqe_store::destination;

pub(crate) use self::files::Found;
pub use self::files::{check_stdin_once, is_standard_stream};
pub(crate) use self::labelled::Labelled;
use crate::Error;

/// A batch keeps every core busy, and is all of a line format that is held in memory.
const BATCH_ROWS: usize = 8192;
const BATCH_BYTES: usize = 4 << 20;

/// Files, and how to read them. The path `-` is standard input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inputs {
    /// Where the segments are.
    pub files: Files,
    /// The columns, sheet and labels, where they cannot be told. The languages come from the job.
    pub options: Options,
    /// The text's encoding, such as `windows-1252`, in place of detecting it.
    pub encoding: Option<String>,
}

/// The ways in which files hold segments.
#[derive(Clone, Debug)]
pub enum Files {
    /// Tables, CAT files and PO files, or folders of them.
    Paths(Vec<PathBuf>),
    /// Text files with one segment on each line. A job may also be two JSON message files, which
    /// are paired by key.
    Lines {
        /// The sources.
        source: PathBuf,
        /// The machine translations.
        mt: PathBuf,
        /// Their post-edits, for training and evaluation.
        post_edits: Option<PathBuf>,
        /// Their HTER labels, likewise.
        labels: Option<PathBuf>,
    },
    /// For training and evaluation: two CAT files, or two folders of them, paired by segment id.
    Edited {
        /// Before editing.
        before: PathBuf,
        /// After editing.
        after: PathBuf,
    },
    /// The content of a JSON Lines file that is not on disk.
    JsonLines(Arc<[u8]>),
}

impl Files {
    /// [`Lines`](Self::Lines) if there is a `source`, and otherwise [`Edited`](Self::Edited).
    pub fn parallel(
        source: Option<PathBuf>,
        mt: PathBuf,
        post_edits: Option<PathBuf>,
        labels: Option<PathBuf>,
    ) -> Result<Self, Error> {
        match (source, post_edits, labels) {
            (Some(source), post_edits, labels) => Ok(Self::Lines {
                source,
                mt,
                post_edits,
                labels,
            }),
            (None, Some(after), None) => Ok(Self::Edited { before: mt, after }),
            (None, ..) => Err(Error::usage("--mt needs --src, the file of sources")),
        }
    }
}

/// Something to score.
pub(crate) struct Source {
    /// A table or CAT file, or the translations of line-parallel files.
    pub(crate) file: Found,
    line_sources: Option<PathBuf>,
    /// Whoever writes it may be waiting for the output.
    pub(crate) is_live: bool,
}

impl Inputs {
    /// One table, CAT file or folder.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Files::Paths(vec![path.into()]).into()
    }

    /// What there is to score. The folder `output` is where the results will go.
    pub(crate) fn sources(
        &self,
        options: &Options,
        output: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<Vec<Source>, Error> {
        let (files, line_sources) = match &self.files {
            Files::Paths(paths) => (self.expand(paths, options, output, progress)?, None),
            Files::Lines { source, mt, .. } => (vec![Found::named(mt)], Some(source)),
            Files::JsonLines(content) => (vec![Found::in_memory(content)], None),
            Files::Edited { .. } => {
                let message = "files from before and after editing are not a job; score one side";
                return Err(Error::usage(message));
            }
        };
        let source = |file| Source {
            file,
            line_sources: line_sources.cloned(),
            is_live: false,
        };
        let sources: Vec<_> = files.into_iter().map(source).collect();
        check_stdin_once(sources.iter().flat_map(Source::paths))?;
        Ok(sources)
    }

    pub(crate) fn read(&self, source: &Source, options: &Options) -> Result<Reader, Error> {
        let is_live = source.is_live && source.line_sources.is_none();
        let input = self.open_found(&source.file, is_live)?;
        let sources = source.line_sources.as_deref().map(|path| self.open(path));
        Ok(match sources.transpose()? {
            Some(sources) if sources.is_messages() || input.is_messages() => {
                Reader::messages(sources, input, options)?
            }
            Some(sources) => Reader::parallel(sources, input)?,
            None => Reader::new(input, options)?,
        })
    }

    pub(crate) fn options_for(&self, languages: Option<Languages>) -> Options {
        Options {
            languages,
            ..self.options.clone()
        }
    }

    /// Replaces each folder with the tables and CAT files below it, in the order of their names.
    fn expand(
        &self,
        paths: &[PathBuf],
        options: &Options,
        output: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<Vec<Found>, Error> {
        let mut all = Vec::new();
        for path in paths {
            if path.is_dir() {
                let found = files::search(path, progress)?;
                let [real, output] = [Some(&**path), output].map(|path| destination(path?).ok());
                let subfolder = output.filter(|output| {
                    real.is_some_and(|real| *output != real && output.starts_with(real))
                });
                let read = |file: &Found| Reader::new(self.open(&file.path).ok()?, options).ok();
                all.extend(earlier_outputs::leave_out(
                    found,
                    subfolder.as_deref(),
                    read,
                    progress,
                ));
            } else {
                all.push(Found::named(path));
            }
        }
        Ok(all)
    }

    fn open_found(&self, file: &Found, is_live: bool) -> Result<Input, Error> {
        match &file.content {
            Some(content) => Ok(Input::new(file.name(), io::Cursor::new(content.clone()))?),
            None => open_as(&file.path, self.encoding.as_deref(), is_live),
        }
    }

    fn open(&self, path: &Path) -> Result<Input, Error> {
        open(path, self.encoding.as_deref())
    }
}

impl From<Files> for Inputs {
    fn from(files: Files) -> Self {
        Self {
            files,
            options: Options::default(),
            encoding: None,
        }
    }
}

impl Source {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        let sources = self.line_sources.as_deref().into_iter();
        sources.chain([&*self.file.path])
    }

    pub(crate) fn can_be_reread(&self) -> bool {
        self.file.can_be_reread() && self.line_sources.as_deref().is_none_or(can_be_reread)
    }
}

/// Opens a file, or standard input for `-`, in the `encoding` if one is stated.
pub fn open(path: &Path, encoding: Option<&str>) -> Result<Input, Error> {
    open_as(path, encoding, false)
}

fn open_as(path: &Path, encoding: Option<&str>, is_live: bool) -> Result<Input, Error> {
    let input = if !is_standard_stream(path) {
        Input::open(path)?
    } else if io::IsTerminal::is_terminal(&io::stdin()) {
        let message = "`-` reads standard input, but nothing is piped into it";
        return Err(Error::usage(message));
    } else if is_live {
        Input::live(files::STDIN_NAME, io::stdin())?
    } else {
        Input::new(files::STDIN_NAME, io::stdin())?
    };
    Ok(match encoding {
        Some(encoding) => input.with_encoding(encoding)?,
        None => input,
    })
}

fn can_be_reread(path: &Path) -> bool {
    !is_standard_stream(path) && path.is_file()
}

/// The next rows, unless there are none. Of a live pipe, those that have arrived.
pub(crate) fn next_batch(reader: &mut Reader) -> Result<Option<Vec<Row>>, Error> {
    let (mut rows, mut bytes) = (Vec::new(), 0);
    while rows.len() < BATCH_ROWS
        && bytes < BATCH_BYTES
        && (rows.is_empty() || !reader.would_wait())
        && let Some(row) = reader.next().transpose()?
    {
        let other = (row.other.iter()).map(|other| size_of_val(other) + other.1.as_str().len());
        bytes += row.source.len() + row.mt.len() + other.sum::<usize>();
        rows.push(row);
    }
    Ok(Some(rows).filter(|rows| !rows.is_empty()))
}
