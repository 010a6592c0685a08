//! The formats that a scored job is written in.

use std::path::Path;

/// How a scored job is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Aligned columns, for a person to read.
    Table,
    /// Tab-separated.
    Tsv,
    /// Comma-separated.
    Csv,
    /// JSON Lines, with word scores.
    Jsonl,
    /// An Excel workbook.
    Xlsx,
    /// A self-contained review page.
    Html,
    /// The XLIFF, TMX or PO input itself, with a comment for each score.
    Document,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 7] = [
        Self::Table,
        Self::Tsv,
        Self::Csv,
        Self::Jsonl,
        Self::Xlsx,
        Self::Html,
        Self::Document,
    ];

    /// Its name, and then the other extensions that ask for it.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Table => &["table"],
            Self::Tsv => &["tsv", "tab"],
            Self::Csv => &["csv"],
            Self::Jsonl => &["jsonl", "ndjson"],
            Self::Xlsx => &["xlsx"],
            Self::Html => &["html", "htm"],
            Self::Document => &[
                "document", "xliff", "xlf", "sdlxliff", "mqxliff", "mxliff", "tmx", "po", "xml",
            ],
        }
    }

    /// The format that has this among its [`names`](Self::names), in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
        (Self::ALL.into_iter()).find(|format| format.names().iter().any(is_it))
    }

    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        Self::named(path.extension()?.to_str()?)
    }
}
