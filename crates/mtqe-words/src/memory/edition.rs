//! The two designs of the memory that model files hold.

/// Which evidence a memory gives. Training makes only the second, which adds to the first what it
/// takes to do without rare hashes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Edition {
    /// It aligns whole words, and its contexts are n-grams.
    First,
    /// It aligns an infrequent word by its prefix and compares spellings. It also has coarser
    /// contexts and contexts with gaps, which more rows share.
    Second,
}
