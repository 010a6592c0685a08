//! How to train.

/// The fewest rows that train a model. Rows count if they have text on both sides, and rows with
/// equal sources count once.
pub const MIN_ROWS: usize = 50;

/// How to train.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// Seeds the folds, the weights and the order of the rows.
    pub seed: u64,
    /// Whether the model keeps hashed n-gram and translation tables of its training rows.
    pub memory: bool,
    /// Whether the model also keeps the hashes of words and n-grams that are in fewer than three
    /// different rows. Whoever has such a model can confirm and rebuild phrases of its rows.
    pub keep_rare: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: 1,
            memory: true,
            keep_rare: false,
        }
    }
}
