//! Why a job could not be done.

use std::io;
use std::path::{Path, PathBuf};

use mtqe_core::{Cancelled, Fault, TooLong};
use mtqe_formats::Problem;

/// A job's error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Settings that do not go together, whatever the files hold.
    #[error("{0}")]
    Usage(String),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] mtqe_formats::Error),
    /// The model could not be loaded, run, trained or saved.
    #[error(transparent)]
    Model(#[from] mtqe_estimator::Error),
    /// A segment that came from no file is over the limit.
    #[error("segment {}: {cause}", index + 1)]
    TooLong {
        /// Its place among those given, from 0.
        index: usize,
        /// Its length.
        cause: TooLong,
    },
    /// A JSON object is not a segment that can be scored.
    #[error("segment {}: {cause}", index + 1)]
    Segment {
        /// Its place among those given, from 0.
        index: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// A file declares a language that the built-in model does not know.
    #[error("{file}: {cause}")]
    NotCovered {
        /// The file.
        file: String,
        /// Which language.
        cause: mtqe_estimator::Error,
    },
    /// Some files of a job were not scored, each for its reason.
    #[error(
        "left out {} file{} of another language pair:{}",
        .0.len(),
        if .0.len() == 1 { "" } else { "s" },
        .0.iter().map(|error| format!("\n{error}")).collect::<String>()
    )]
    LeftOut(Vec<Error>),
    /// The model of the `meaning` check could not be had.
    #[error(
        "{0}\nA verdict runs the `meaning` check, which needs LaBSE. To judge without it, and ship errors that only it finds, add --skip-check meaning"
    )]
    Meaning(mtqe_estimator::Error),
    /// A folder has nothing to read.
    #[error(
        "{}: no TSV, CSV, JSON Lines, xlsx, XLIFF, TMX or PO file is in this folder; name files with other extensions one by one",
        .0.display()
    )]
    EmptyFolder(PathBuf),
    /// A file from before or after editing has no twin.
    #[error("{}: {} has no file of this name; add it, or remove this one", file.display(), folder.display())]
    NoTwin {
        /// The file.
        file: PathBuf,
        /// The folder that lacks its twin.
        folder: PathBuf,
    },
    /// Writing would destroy a file that is not an earlier result.
    #[error("{}: the output would overwrite {what}; choose another name with -o", path.display())]
    WouldOverwrite {
        /// The output.
        path: PathBuf,
        /// What is there now.
        what: &'static str,
    },
    /// Two inputs have the same name, and so would their outputs.
    #[error("two inputs would both be written to {}; score them one at a time", .0.display())]
    SameOutput(PathBuf),
    /// The engines of a comparison have too few sources in common.
    #[error(
        "the engines share {shared} of {all} segments ({languages}); give translations of one job, with --pair if the languages are wrong"
    )]
    OtherJobs {
        /// The segments that all of them have.
        shared: usize,
        /// The segments that any has.
        all: usize,
        /// The pair of each.
        languages: String,
    },
    /// Nobody seems to have edited the training rows.
    #[error(
        "every post-edit is the same as its MT, so a model would pass everything; give the text from before and after editing"
    )]
    Unedited,
    /// The rows do not give the figures, as when there are none.
    #[error(transparent)]
    Statistics(#[from] mtqe_eval::Error),
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// What the error comes from.
    pub fn fault(&self) -> Fault {
        match self {
            Self::File(error) => error.fault(),
            Self::Model(error) | Self::Meaning(error) => error.fault(),
            Self::Cancelled(_) => Fault::Cancelled,
            _ => Fault::Input,
        }
    }

    pub(crate) fn meaning(error: mtqe_estimator::Error) -> Self {
        match error.fault() {
            Fault::Cancelled => Cancelled.into(),
            _ => Self::Meaning(error),
        }
    }

    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::Usage(message.into())
    }

    pub(crate) fn in_file(name: &str, problem: impl Into<Problem>) -> Self {
        Self::File(mtqe_formats::Error {
            file: name.to_owned(),
            line: None,
            problem: problem.into(),
        })
    }

    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::in_file(&path.display().to_string(), error)
    }

    /// Whether a file declares other languages than those that can be scored.
    pub(crate) fn is_other_pair(&self) -> bool {
        matches!(self, Self::File(error) if matches!(error.problem, Problem::Languages { .. }))
            || matches!(self, Self::NotCovered { .. })
    }
}
