//! How long work reports on itself, and how it is cancelled.

use std::fmt;

/// Watches long work and can cancel it. It is called from any thread.
///
/// A closure `|stage, done, total|` is one that never cancels.
pub trait Progress: Sync {
    /// Receives a stage, the steps of it that are done, and its total, which is zero if unknown.
    fn report(&self, _stage: Stage, _done: usize, _total: usize) {}

    /// Receives something that was decided without being told, such as a file's encoding.
    fn notice(&self, _message: &str) {}

    /// Whether the work should stop. It then ends with an error, and leaves no partial result.
    fn is_cancelled(&self) -> bool {
        false
    }

    /// For the work to call: reports, then fails if it should stop.
    fn step(&self, stage: Stage, done: usize, total: usize) -> Result<(), Cancelled> {
        self.report(stage, done, total);
        self.proceed()
    }

    /// For the work to call: fails if it should stop.
    fn proceed(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() {
            return Err(Cancelled);
        }
        Ok(())
    }
}

impl<F: Fn(Stage, usize, usize) + Sync> Progress for F {
    fn report(&self, stage: Stage, done: usize, total: usize) {
        self(stage, done, total);
    }
}

/// The [`Progress`] that shows nothing and never cancels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Progress for Silent {}

/// The work stopped because its [`Progress`] asked it to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the work was cancelled")]
pub struct Cancelled;

/// A part of some long work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Fetching a pretrained model or a corpus, in bytes. It is skipped once they are cached.
    Downloading,
    /// Training a tagger and a dependency parser.
    TrainingParser,
    /// Tagging and parsing.
    Parsing,
    /// Training a word aligner or a translation table.
    Aligning,
    /// Estimating or querying n-gram language models.
    ModellingLanguage,
    /// Translating.
    Translating,
    /// Running a pretrained model over given translations.
    Reading,
    /// Counting the edits in the post-edits.
    CountingEdits,
    /// Cross-validating a grid of settings.
    SearchingGrid,
    /// Fitting a model.
    Fitting,
    /// Scoring, in segments.
    Scoring,
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Downloading => "Downloading",
            Self::TrainingParser => "Training a parser",
            Self::Parsing => "Parsing",
            Self::Aligning => "Aligning words",
            Self::ModellingLanguage => "Running language models",
            Self::Translating => "Translating",
            Self::Reading => "Running the pretrained model",
            Self::CountingEdits => "Counting edits",
            Self::SearchingGrid => "Searching the grid",
            Self::Fitting => "Fitting",
            Self::Scoring => "Scoring",
        })
    }
}
