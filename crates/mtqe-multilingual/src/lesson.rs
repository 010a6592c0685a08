//! What the network learns from.

use mtqe_core::{Harm, Segment};
use mtqe_metrics::{Edit, Ter};
use serde::Serialize;

/// Lessons that one team labelled.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Set {
    /// For messages.
    pub name: String,
    /// Its rows.
    pub lessons: Vec<Lesson>,
    /// Where its labels come from.
    pub origin: Origin,
}

/// Where a set's labels come from, which says how much of their level is learnt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Origin {
    /// People. The set gets offsets for that team's habits, which scoring drops.
    #[default]
    People,
    /// [`damage::lessons`](crate::damage::lessons). An epoch takes half of them.
    Damage {
        /// The logarithm of how many times the odds of an error exceed those of a real job.
        excess_odds: f32,
    },
}

/// A segment of tokens, and whatever is known about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Lesson {
    /// The tokens.
    pub tokens: Segment<Vec<String>>,
    /// For each side, nothing or the tags of every token.
    pub tags: Segment<Vec<Tags>>,
    /// The HTER, from 0 to 1.
    pub hter: Option<f32>,
    /// A rating in standard deviations, where higher is better.
    pub rating: Option<f32>,
    /// How surely it has an error of meaning, from 0 to 1.
    pub risk: Option<f32>,
}

/// What is known about a token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tags {
    /// The chance that an editor changes it, or its translation.
    pub edited: Option<f32>,
    /// Whether it is part of an error of meaning.
    pub is_wrong: Option<bool>,
    /// The kind of that error.
    pub harm: Option<Harm>,
}

impl Lesson {
    /// A lesson that knows nothing yet.
    pub fn new<T: AsRef<str>>(source: &[T], mt: &[T]) -> Self {
        let owned = |tokens: &&[T]| tokens.iter().map(|token| token.as_ref().into()).collect();
        Self {
            tokens: Segment::new(source, mt).map(owned),
            ..Self::default()
        }
    }

    /// Tags the tokens of the translation that `post_edit` does not keep in their place.
    pub fn tag_edits(&mut self, post_edit: &[&str]) {
        let in_place = Ter {
            shifts: false,
            ..Ter::default()
        };
        let edits = in_place.align(&self.tokens.mt, post_edit).tokens;
        let edited = edits.iter().map(|token| token.edit != Edit::Kept);
        self.tags.mt = edited.map(Tags::edited).collect();
    }
}

impl Tags {
    /// Knows only whether the token was edited.
    pub fn edited(is_edited: bool) -> Self {
        Self {
            edited: Some(is_edited.into()),
            ..Self::default()
        }
    }
}
