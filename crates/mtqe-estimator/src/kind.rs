//! The designs of estimator.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The design of an estimator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The reproduced WMT16 system, for English to German. It gives no word scores.
    Paper,
    /// A word-level model for any language pair that downloads nothing.
    Fast,
    /// For any pair that LaBSE covers: the built-in model, adapted, with a word-level model on
    /// pretrained readers where there are enough rows.
    Neural,
}

/// The name is not that of a [`Kind`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a kind of model; use `fast`, `neural` or `paper`")]
pub struct UnknownKind(String);

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Paper, Self::Fast, Self::Neural];

    /// The name that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Paper => "paper",
            Self::Fast => "fast",
            Self::Neural => "neural",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Kind {
    type Err = UnknownKind;

    fn from_str(name: &str) -> Result<Self, UnknownKind> {
        Self::ALL
            .into_iter()
            .find(|kind| kind.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| UnknownKind(name.to_owned()))
    }
}
