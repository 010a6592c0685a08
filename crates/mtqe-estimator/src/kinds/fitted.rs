//! What training gives.

use mtqe_core::HeldOut;

use crate::info::Pretrained;

/// A model, and what training found out about it.
pub(crate) struct Fitted<M> {
    pub(crate) model: M,
    pub(crate) pretrained: Vec<Pretrained>,
    pub(crate) rows: usize,
    pub(crate) held_out: Vec<HeldOut>,
}

impl<M> Fitted<M> {
    pub(super) fn map<N>(self, wrap: impl FnOnce(M) -> N) -> Fitted<N> {
        Fitted {
            model: wrap(self.model),
            pretrained: self.pretrained,
            rows: self.rows,
            held_out: self.held_out,
        }
    }
}
