//! Why a parser could not be trained.

/// What is wrong with a treebank or with the settings, or that training was cancelled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// There is nothing to learn from.
    #[error("the treebank has no sentence of two or more words; give a CoNLL-U file with trees")]
    Empty,
    /// A sentence is not a tagged, labelled tree.
    #[error("sentence {number} of the treebank (\"{opening}\") {fault}; mend or remove it")]
    Sentence {
        /// Its place in the treebank, from 1.
        number: usize,
        /// Its first words.
        opening: String,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// A column has too many different values.
    #[error(
        "the treebank has {found} different {column} values and the limit is {limit}; \
         check that its columns are in CoNLL-U's order"
    )]
    TooManyValues {
        /// `UPOS` or `DEPREL`.
        column: &'static str,
        /// The different values in it.
        found: usize,
        /// The most allowed.
        limit: usize,
    },
    /// A setting is out of range.
    #[error("the setting `{name}` is {found}; choose a value from {min} to {max}")]
    Setting {
        /// The field of [`Settings`](crate::Settings).
        name: &'static str,
        /// Its value.
        found: usize,
        /// The least allowed.
        min: usize,
        /// The most allowed.
        max: usize,
    },
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] mtqe_core::Cancelled),
}
