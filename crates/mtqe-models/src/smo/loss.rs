//! The bounds on a coefficient, and what they allow.

/// The box and the tube of the dual problem.
#[derive(Clone, Copy)]
pub(super) struct Loss {
    pub(super) c: f64,
    pub(super) epsilon: f64,
}

impl Loss {
    /// What turns a residual into a rise: minus infinity if the coefficient can go no higher.
    pub(super) fn rise_offset(self, coefficient: f64) -> f64 {
        let offset = if coefficient < 0.0 {
            self.epsilon
        } else {
            -self.epsilon
        };
        if coefficient >= self.c {
            f64::NEG_INFINITY
        } else {
            offset
        }
    }

    pub(super) fn fall_offset(self, coefficient: f64) -> f64 {
        -self.rise_offset(-coefficient)
    }

    /// How high a coefficient can go before its rise changes: to zero, or to the bound.
    pub(super) fn ceiling(self, coefficient: f64) -> f64 {
        if coefficient < 0.0 { 0.0 } else { self.c }
    }

    pub(super) fn is_free(self, coefficient: f64) -> bool {
        coefficient != 0.0 && coefficient.abs() < self.c
    }
}
