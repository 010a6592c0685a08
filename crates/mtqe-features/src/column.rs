//! What the columns are called and what they mean.

use serde::{Deserialize, Serialize};

/// One feature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    /// The group's name, a dot and the feature's own name, as in `syntax.mt_depth`.
    pub name: String,
    /// The group that it belongs to.
    pub group: Group,
    /// What it measures, in a few words.
    pub meaning: String,
    /// The other groups whose columns it is computed from.
    pub derived_from: Vec<Group>,
}

impl Column {
    /// The column `GROUP.NAME`.
    pub fn new(group: Group, name: &str, meaning: &str) -> Self {
        Self {
            name: format!("{}.{name}", group.name()),
            group,
            meaning: meaning.to_owned(),
            derived_from: Vec::new(),
        }
    }
}

/// A set of features: one for each subsection of the paper's section 3.2, and the user's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Group {
    /// See [`Baseline`](crate::Baseline).
    Baseline,
    /// See [`Syntax`](crate::Syntax).
    Syntax,
    /// See [`WebLm`](crate::WebLm).
    WebLm,
    /// See [`PseudoRefs`](crate::PseudoRefs).
    PseudoRefs,
    /// See [`Miscellaneous`](crate::Miscellaneous).
    Misc,
    /// See [`Matrix::with_combinations`](crate::Matrix::with_combinations).
    Combinations,
    /// Columns that the user computed.
    Extra,
}

impl Group {
    /// The paper's groups, in its order.
    pub const PAPER: [Self; 6] = [
        Self::Baseline,
        Self::Syntax,
        Self::WebLm,
        Self::PseudoRefs,
        Self::Misc,
        Self::Combinations,
    ];

    /// The prefix of its columns' names.
    pub fn name(self) -> &'static str {
        match self {
            Self::Baseline => "baseline",
            Self::Syntax => "syntax",
            Self::WebLm => "web-lm",
            Self::PseudoRefs => "pseudo-refs",
            Self::Misc => "misc",
            Self::Combinations => "combinations",
            Self::Extra => "extra",
        }
    }

    pub(crate) fn describe<F>(self, features: &[Feature<F>]) -> Vec<Column> {
        let column = |(name, meaning, _): &Feature<F>| Column::new(self, name, meaning);
        features.iter().map(column).collect()
    }

    /// Like `describe`, for features that are measured on several subjects in turn.
    pub(crate) fn describe_for<F>(
        self,
        (prefix, subject): (&str, &str),
        features: &[Feature<F>],
    ) -> Vec<Column> {
        let column = |(name, meaning, _): &Feature<F>| {
            Column::new(
                self,
                &format!("{prefix}_{name}"),
                &format!("{subject}: {meaning}"),
            )
        };
        features.iter().map(column).collect()
    }
}

/// A name, a meaning and the function that measures it, side by side so that they cannot drift.
pub(crate) type Feature<F> = (&'static str, &'static str, F);
