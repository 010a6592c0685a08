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

use mtqe_formats::HandOver;

pub use self::format::Format;
pub use self::inert::printable;
pub use self::protect::{Content, protect};
pub use self::target::Target;
use crate::Error;

/// Where a scored job goes, and in which format.
pub struct Output<'a> {
    place: Place<'a>,
    format: Option<Format>,
    verbatim: bool,
    hand_over: HandOver,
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

    /// A stream for a program to read. A CAT or PO file comes back as itself, and the rest as TSV.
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

    /// Confirms and locks the segments that ship, in the XLIFF file that is written. It needs a
    /// threshold.
    pub fn lock(mut self, lock: bool) -> Self {
        self.hand_over.lock = lock;
        self
    }

    /// Writes only the segments to edit and the untranslated ones. It needs a threshold. The
    /// summary still counts the whole job.
    pub fn only_work(mut self, only_work: bool) -> Self {
        self.hand_over.only_work = only_work;
        self
    }

    pub(crate) fn check(&self, threshold: Option<f64>) -> Result<(), Error> {
        if threshold.is_none() && self.hand_over != HandOver::default() {
            return Err(Error::usage(
                "only a threshold tells what ships and what is to edit; add --threshold N",
            ));
        }
        Ok(())
    }

    fn new(place: Place<'a>) -> Self {
        Self {
            place,
            format: None,
            verbatim: false,
            hand_over: HandOver::default(),
        }
    }

    /// The folder that gets one file for each input, if that is what was named.
    pub(crate) fn folder(&self) -> Option<&Path> {
        self.as_path().filter(|path| target::names_folder(path))
    }

    pub(crate) fn as_path(&self) -> Option<&Path> {
        match &self.place {
            Place::Path(path) => Some(path),
            _ => None,
        }
    }

    fn is_terminal(&self) -> bool {
        matches!(self.place, Place::Terminal { .. })
    }
}
