//! A segment as it is read.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use mtqe_core::{MaxLength, Side, TooLong, Verdict};
use mtqe_language::{Language, LanguagePair};

use crate::Score;
use crate::cell::Cell;
use crate::history::{History, State};
use crate::table::is_error;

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
    /// The one language that the file declares, where that leaves it with no `pair`.
    pub lone_language: Option<(Side, Language)>,
    /// The bytes of the source that hold a count which the translation rightly leaves out, as a
    /// plural form does that stands for one number.
    pub omitted_count: Option<Range<usize>>,
    /// The most that the file lets the translation take up.
    pub max_length: Option<MaxLength>,
    /// Whether a person signed the translation off.
    pub is_approved: bool,
    /// The row's other cells, with the names of their columns.
    pub other: Vec<(Arc<str>, Cell)>,
}

impl Row {
    /// The row that a table gives for these two cells. It is marked as skipped if its source is
    /// blank, or if either is a spreadsheet's error.
    pub fn new(source: impl Into<String>, mt: impl Into<String>) -> Self {
        let mut entry = Entry::default();
        (entry.row.source, entry.row.mt) = (source.into(), mt.into());
        entry.mark_skipped(true);
        entry.row
    }

    /// The words of the source, without its tags, inline codes and placeholders.
    ///
    /// A word is what stands between spaces or em dashes and has a letter or a digit, so `don't`,
    /// `e-mail` and `1,200` are one each. Each Chinese or Japanese character counts as a word, as
    /// in CAT tools, and so do every six characters of Thai, Lao, Khmer or Burmese.
    pub fn source_words(&self) -> usize {
        crate::word_count::count(&self.source)
    }

    /// The source, with a word of as many characters in place of any `omitted_count`.
    pub fn source_to_check(&self) -> Cow<'_, str> {
        let mut source = Cow::from(&self.source);
        if let Some(range) = self.omitted_count.clone()
            && let Some(count) = self.source.get(range.clone())
        {
            let word = "x".repeat(count.chars().count());
            source.to_mut().replace_range(range, &word);
        }
        source
    }

    /// Whether it needs a translator: it has no translation, or its `score` holds it or says `edit`.
    pub fn is_work(&self, score: Option<&Score>) -> bool {
        matches!(self.skip, Some(Skip::Untranslated | Skip::CellError))
            || score.is_some_and(|score| score.is_held() || score.verdict == Some(Verdict::Edit))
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
    /// An earlier run locked it, so no editor has seen it.
    pub(crate) had_our_lock: bool,
    /// In a CAT file, the document that it is from, and its id there.
    pub(crate) place: Option<(Option<Arc<str>>, String)>,
}

impl Entry {
    /// Marks it if it has nothing to score, and refuses it if it has too much.
    pub(crate) fn screen(&mut self, has_cells: bool) -> Result<(), TooLong> {
        self.mark_skipped(has_cells);
        let texts = [&self.row.source, &self.row.mt].into_iter();
        (texts.chain(&self.post_edit))
            .filter(|_| self.row.skip.is_none())
            .try_for_each(|text| TooLong::check(text))
    }

    fn mark_skipped(&mut self, has_cells: bool) {
        let row = &mut self.row;
        let truth = self.post_edit.iter().chain(&self.label);
        let mut texts = [&row.source, &row.mt].into_iter().chain(truth);
        if has_cells && texts.any(|text| is_error(text)) {
            row.skip.get_or_insert(Skip::CellError);
        }
        if row.source.trim().is_empty() {
            row.skip.get_or_insert(Skip::Empty);
        }
    }
}

/// Why a segment is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Skip {
    /// The CAT tool has locked it.
    Locked,
    /// It is under `translate="no"`.
    NoTranslate,
    /// A CAT or message file has no translation for it yet.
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
    /// Why a program's message is not scored. Its file keeps a blank for a missing translation.
    pub(crate) fn of_message(source: &str, mt: &str) -> Option<Self> {
        match [source, mt].map(|text| text.trim().is_empty()) {
            [true, _] => Some(Self::Empty),
            [_, true] => Some(Self::Untranslated),
            _ => None,
        }
    }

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

impl serde::Serialize for Skipped {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(reason, count)| (reason.name(), count)))
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |(reason, count): (&Skip, _)| format!("{count} {}", reason.name());
        formatter.write_str(&self.0.iter().map(count).collect::<Vec<_>>().join(", "))
    }
}
