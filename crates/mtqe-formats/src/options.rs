//! What a caller can say about a file.

use crate::language::Languages;

/// How to read a file. The defaults suit a file whose columns have usual names.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The languages to read. Without them, each row has those that its file declares.
    pub languages: Option<Languages>,
    /// Columns that do not have usual names.
    pub columns: Columns,
    /// The first row is a header, though the columns are numbered and no name in it is usual.
    pub header: bool,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// The scale of the labels, in place of telling it from their values.
    pub scale: Option<Scale>,
    /// What a blank post-edit means in a table or a text file. Without an answer, a file that has
    /// one is refused with [`Problem::BlankPostEdits`](crate::Problem::BlankPostEdits).
    pub blank_post_edit: Option<BlankPostEdit>,
}

/// Columns chosen by name, in any letter case, or by number from 1. The rest are found by their
/// usual names.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    /// The source text.
    pub source: Option<String>,
    /// The machine translation.
    pub mt: Option<String>,
    /// The post-edit.
    pub post_edit: Option<String>,
    /// The true HTER.
    pub label: Option<String>,
    /// The segment's name.
    pub id: Option<String>,
}

impl Columns {
    /// Whether a table can be read with no header.
    pub(crate) fn are_numbered(&self) -> bool {
        let is_number = |asked: &Option<String>| asked.as_deref().and_then(number).is_some();
        is_number(&self.source) && is_number(&self.mt)
    }
}

/// What a label of 100% editing is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Labels run from 0 to 1.
    One,
    /// Labels run from 0 to 100.
    Hundred,
}

impl Scale {
    pub(crate) fn top(self) -> f64 {
        match self {
            Self::One => 1.0,
            Self::Hundred => 100.0,
        }
    }
}

/// What a blank post-edit means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlankPostEdit {
    /// The editor accepted the MT as it is.
    Accepted,
    /// No editor saw the row, so it is skipped and counted.
    Skip,
}

pub(crate) fn number(asked: &str) -> Option<usize> {
    asked.trim().parse().ok()
}
