//! The value of one cell.

use std::fmt;

/// A cell that keeps its type from input to output.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    /// The row has no such cell or key.
    #[default]
    Absent,
    /// Text.
    Text(String),
    /// A number, a truth value, `null`, a list or an object, as valid JSON.
    Json(String),
}

impl Cell {
    /// The cell as text. `null` is empty.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Absent => "",
            Self::Json(json) if json == "null" => "",
            Self::Text(text) | Self::Json(text) => text,
        }
    }

    pub(crate) fn into_text(self) -> String {
        match self {
            Self::Text(text) => text,
            other => other.as_str().to_owned(),
        }
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.as_str().trim().is_empty()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}
