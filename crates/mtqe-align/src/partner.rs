//! One word's choice in an alignment.

/// A word's best partner in the other sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Partner {
    /// Its position, or `None` if the word more likely has no partner.
    pub position: Option<usize>,
    /// The probability of this choice among those that the sentence offers.
    pub posterior: f32,
    /// The probability that the partner translates as the word, in any sentence; 0 without one.
    pub probability: f32,
}

impl Partner {
    pub(crate) fn null(posterior: f32) -> Self {
        Self {
            posterior,
            ..Self::default()
        }
    }

    pub(crate) fn consider(&mut self, position: usize, posterior: f32) {
        if posterior > self.posterior {
            (self.position, self.posterior) = (Some(position), posterior);
        }
    }
}
