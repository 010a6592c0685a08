//! What the columns of a table hold.

use std::fmt;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The source text.
    Source,
    /// The machine translation.
    Mt,
    /// The translation after editing.
    PostEdit,
    /// The true HTER.
    Label,
    /// The segment's name.
    Id,
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Source => "source",
            Self::Mt => "MT",
            Self::PostEdit => "post-edit",
            Self::Label => "HTER",
            Self::Id => "id",
        })
    }
}
