//! What a job asks of its translations, and the answer for each.

/// The most that a translation may take up, as its file states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MaxLength {
    /// In characters (Unicode scalar values).
    Chars(usize),
    /// In bytes of UTF-8.
    Bytes(usize),
}

/// An entry of a glossary. Synonyms are several terms with one source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Term {
    /// The term in the source language. It is empty if `target` is forbidden everywhere.
    pub source: String,
    /// The term in the target language.
    pub target: String,
    /// Whether `target` must not be used. Otherwise it is required.
    pub is_forbidden: bool,
}

/// What is to be done with a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// Its score is at most the threshold, and no finding is an error.
    Ship,
    /// It needs an editor.
    Edit,
    /// Its score is over the threshold, but a person signed it off and no finding is an error.
    Approved,
}

impl Verdict {
    /// `ship`, `edit` or `approved`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ship => "ship",
            Self::Edit => "edit",
            Self::Approved => "approved",
        }
    }
}
