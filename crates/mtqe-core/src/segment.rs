//! What is scored, and what is learnt from.

use serde::{Deserialize, Serialize};

/// The most characters that a source, a translation or a post-edit may have.
pub const MAX_SEGMENT_CHARS: usize = 20_000;

/// A source and its machine translation. It holds no post-edit or label, so that none can reach a
/// feature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Segment<T> {
    /// The text that was translated.
    pub source: T,
    /// The machine translation.
    pub mt: T,
}

/// One side of a [`Segment`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Side {
    /// The source.
    #[serde(rename = "src")]
    Source,
    /// The machine translation.
    #[serde(rename = "mt")]
    Mt,
}

/// A segment and the truth about it. Training needs a post-edit, a label or both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Example<T> {
    /// The source and its machine translation.
    pub segment: Segment<T>,
    /// The translation as an editor corrected it.
    pub post_edit: Option<T>,
    /// The true HTER, from 0 to 100. Without one it is computed from the post-edit.
    pub hter: Option<f64>,
}

/// A text has more than [`MAX_SEGMENT_CHARS`] characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the text has {chars} characters, and the limit is {MAX_SEGMENT_CHARS}; split it into paragraphs or sentences"
)]
pub struct TooLong {
    /// The characters that it has.
    pub chars: usize,
}

impl<T> Segment<T> {
    /// The segment of a source and its translation.
    pub fn new(source: T, mt: T) -> Self {
        Self { source, mt }
    }

    /// Converts both sides, the source first.
    pub fn map<'a, U>(&'a self, mut convert: impl FnMut(&'a T) -> U) -> Segment<U> {
        Segment::new(convert(&self.source), convert(&self.mt))
    }

    /// One of the sides.
    pub fn side(&self, side: Side) -> &T {
        match side {
            Side::Source => &self.source,
            Side::Mt => &self.mt,
        }
    }
}

impl Side {
    /// Both sides, the source first.
    pub const BOTH: [Self; 2] = [Self::Source, Self::Mt];
}

impl<T: AsRef<str>> Example<T> {
    /// Whether the post-edit is the MT itself, and no label says otherwise.
    pub fn is_unedited(&self) -> bool {
        let is_same = |post_edit: &T| post_edit.as_ref().trim() == self.segment.mt.as_ref().trim();
        self.post_edit.as_ref().is_some_and(is_same) && self.hter.is_none_or(|hter| hter == 0.0)
    }
}

impl TooLong {
    /// Refuses a text that is over the limit.
    pub fn check(text: &str) -> Result<(), Self> {
        // Bytes are never fewer than characters, and cost nothing to count.
        if text.len() <= MAX_SEGMENT_CHARS {
            return Ok(());
        }
        match text.chars().count() {
            chars if chars > MAX_SEGMENT_CHARS => Err(Self { chars }),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_counts_characters() {
        assert_eq!(TooLong::check(&"ü".repeat(MAX_SEGMENT_CHARS)), Ok(()));
        let chars = MAX_SEGMENT_CHARS + 1;
        assert_eq!(TooLong::check(&"ü".repeat(chars)), Err(TooLong { chars }));
    }
}
