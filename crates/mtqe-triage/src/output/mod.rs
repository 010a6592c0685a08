//! Where a scored job goes.

mod format;
mod inert;
pub(crate) mod plan;
mod protect;
mod review;
pub(crate) mod sink;
mod target;
mod terminal;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use self::format::Format;
pub use self::inert::printable;
pub use self::protect::{Content, protect};
pub use self::target::Target;

/// Where a scored job goes, and in which format.
pub struct Output<'a> {
    place: Place<'a>,
    format: Option<Format>,
    verbatim: bool,
}

enum Place<'a> {
    Path(PathBuf),
    Stream(&'a mut dyn Write),
    Terminal {
        stream: &'a mut dyn Write,
        colour: bool,
    },
}

impl<'a> Output<'a> {
    /// A file, whose extension gives the format, or a folder (ending in `/`) that gets one file for
    /// each input.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self::new(Place::Path(path.into()))
    }

    /// A stream for a program to read. A CAT file comes back as itself, and the rest as TSV.
    pub fn stream(stream: &'a mut dyn Write) -> Self {
        Self::new(Place::Stream(stream))
    }

    /// A terminal. It gets a table, and in any format no control character from the job's text.
    pub fn terminal(stream: &'a mut dyn Write, colour: bool) -> Self {
        Self::new(Place::Terminal { stream, colour })
    }

    /// Chooses the format.
    pub fn format(mut self, format: impl Into<Option<Format>>) -> Self {
        self.format = format.into();
        self
    }

    /// Writes TSV and CSV for a program and not for Excel: no apostrophe before text that looks
    /// like a formula, and no byte-order mark in a file.
    pub fn verbatim(mut self, verbatim: bool) -> Self {
        self.verbatim = verbatim;
        self
    }

    fn new(place: Place<'a>) -> Self {
        Self {
            place,
            format: None,
            verbatim: false,
        }
    }

    /// The folder that gets one file for each input, if that is what was named.
    pub(crate) fn folder(&self) -> Option<&Path> {
        self.as_path().filter(|path| target::names_folder(path))
    }

    fn as_path(&self) -> Option<&Path> {
        match &self.place {
            Place::Path(path) => Some(path),
            _ => None,
        }
    }

    fn is_terminal(&self) -> bool {
        matches!(self.place, Place::Terminal { .. })
    }
}
