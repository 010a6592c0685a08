//! The progress of one stage whose steps run on several threads.

use std::sync::{Mutex, PoisonError};

use crate::{Cancelled, Progress, Stage};

/// Counts the steps of one stage, from any thread.
///
/// As a [`Progress`] for inner work, it passes on cancellation and hides that work's reports.
pub struct Steps<'a> {
    progress: &'a dyn Progress,
    stage: Stage,
    total: usize,
    /// Locked while it is reported, so that reports come in order.
    done: Mutex<usize>,
}

impl<'a> Steps<'a> {
    /// Reports that none of `total` steps is done.
    pub fn start(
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

    /// Counts one step, and fails if the work should stop.
    pub fn advance(&self) -> Result<(), Cancelled> {
        self.advance_by(1)
    }

    /// Counts several.
    pub fn advance_by(&self, steps: usize) -> Result<(), Cancelled> {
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
