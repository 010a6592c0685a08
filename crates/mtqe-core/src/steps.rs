//! The progress of one stage whose steps run on several threads.

use std::sync::{Mutex, PoisonError};

use mtqe_core::{Cancelled, Progress, Stage};

/// As a [`Progress`] for inner work, it passes on cancellation and hides that work's reports.
pub(crate) struct Steps<'a> {
    progress: &'a dyn Progress,
    stage: Stage,
    total: usize,
    /// Locked while it is reported, so that reports come in order.
    done: Mutex<usize>,
}

impl<'a> Steps<'a> {
    pub(crate) fn start(
        stage: Stage,
        total: usize,
        progress: &'a dyn Progress,
    ) -> Result<Self, Cancelled> {
        progress.step(stage, 0, total)?;
        Ok(Self {
            progress,
            stage,
            total,
            done: Mutex::new(0),
        })
    }

    pub(crate) fn advance(&self) -> Result<(), Cancelled> {
        self.advance_by(1)
    }

    pub(crate) fn advance_by(&self, steps: usize) -> Result<(), Cancelled> {
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        *done += steps;
        self.progress.step(self.stage, *done, self.total)
    }
}

impl Progress for Steps<'_> {
    fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled()
    }
}
