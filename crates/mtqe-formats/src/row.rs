//! A segment as it is read.

use std::fmt;
use std::sync::Arc;

use mtqe_core::MaxLength;
use mtqe_language::LanguagePair;

use crate::cell::Cell;
use crate::history::{History, State};

/// One row of a table, one line of parallel files, or one segment of a CAT file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// The file's own id for the segment, or else its number from 1.
    pub id: Cell,
    /// The line that it starts on, counted from 1.
    pub line: u64,
    /// Why the segment is not to be scored.
    pub skip: Option<Skip>,
    /// The source. In a CAT file, it has its inline codes, as XLIFF 1.2 writes them.
    pub source: String,
    /// The translation, likewise.
    pub mt: String,
    /// The languages that the file declares for it, unless they were overridden.
    pub pair: Option<LanguagePair>,
    /// The most that the file lets the translation take up.
    pub max_length: Option<MaxLength>,
    /// Whether a person signed the translation off.
    pub is_approved: bool,
    /// The row's other cells, with the names of their columns.
    pub other: Vec<(Arc<str>, Cell)>,
}

impl Row {
    /// The words of the source, without its tags, inline codes and placeholders.
    ///
    /// A word is what stands between spaces or em dashes and has a letter or a digit, so `don't`,
    /// `e-mail` and `1,200` are one each. Each Chinese or Japanese character counts as a word, as
    /// in CAT tools, and so do every six characters of Thai, Lao, Khmer or Burmese.
    pub fn source_words(&self) -> usize {
        crate::word_count::count(&self.source)
    }
}

/// A row, with what only training and evaluation may see.
#[derive(Clone, Default)]
pub(crate) struct Entry {
    pub(crate) row: Row,
    pub(crate) post_edit: Option<String>,
    pub(crate) label: Option<String>,
    pub(crate) history: History,
    /// Its state in the file from before editing, if there is one.
    pub(crate) state_before: Option<State>,
    /// In a CAT file, the document that it is from, and its id there.
    pub(crate) place: Option<(Option<Arc<str>>, String)>,
}

/// Why a segment is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Skip {
    /// The CAT tool has locked it.
    Locked,
    /// It is under `translate="no"`.
    NoTranslate,
    /// A CAT file has no translation for it yet.
    Untranslated,
    /// Its source has no text.
    Empty,
    /// A spreadsheet left an error, or a formula with no result, in place of a text.
    CellError,
    /// The file has other languages too, and this is in them.
    OtherPair,
    /// In training: the translation came from a translation memory.
    MemoryMatch,
    /// In training: a person wrote or approved the translation before the job.
    NotMt,
    /// In training: the CAT file did not keep the MT.
    NoMt,
    /// In training: no editor reached it, or it has neither a post-edit nor a label.
    NoPostEdit,
    /// In training: the post-edited file has another source under this id.
    SourceChanged,
}

impl Skip {
    /// The name in an output's `status` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Locked => "locked",
            Self::NoTranslate => "no-translate",
            Self::Untranslated => "untranslated",
            Self::Empty => "empty",
            Self::CellError => "cell-error",
            Self::OtherPair => "other-pair",
            Self::MemoryMatch => "tm-match",
            Self::NotMt => "not-mt",
            Self::NoMt => "mt-not-kept",
            Self::NoPostEdit => "not-post-edited",
            Self::SourceChanged => "source-changed",
        }
    }
}

/// How many segments were left out, by reason. It displays as `2 locked, 1 empty`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Skipped(std::collections::BTreeMap<Skip, usize>);

impl Skipped {
    /// Counts one more.
    pub fn add(&mut self, reason: Skip) {
        *self.0.entry(reason).or_default() += 1;
    }

    /// The count over all reasons.
    pub fn total(&self) -> usize {
        self.0.values().sum()
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |(reason, count): (&Skip, _)| format!("{count} {}", reason.name());
        formatter.write_str(&self.0.iter().map(count).collect::<Vec<_>>().join(", "))
    }
}
