//! Counts the steps of training, which several threads take.

use std::sync::{Mutex, PoisonError};

use mtqe_core::{Cancelled, Progress, Stage};

pub(crate) struct Steps<'a> {
    progress: &'a dyn Progress,
    done: Mutex<usize>,
    total: usize,
}

impl<'a> Steps<'a> {
    pub(crate) fn new(progress: &'a dyn Progress, total: usize) -> Self {
        Self {
            progress,
            done: Mutex::new(0),
            total,
        }
    }

    /// Reports under the lock, so that the counts arrive in order.
    pub(crate) fn finish_one(&self) -> Result<(), Cancelled> {
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        *done += 1;
        self.progress.step(Stage::TrainingParser, *done, self.total)
    }

    /// Fails if training should stop.
    pub(crate) fn proceed(&self) -> Result<(), Cancelled> {
        self.progress.proceed()
    }
}
