//! Shares numbered jobs among the threads of rayon's current pool.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use mtqe_core::{Cancelled, Progress};
use rayon::prelude::*;

/// Runs one `worker` a thread on a queue of `jobs`, and sorts what they return by its index.
///
/// A worker lives as long as there is work, so it can keep its buffers and its batch.
pub fn run<T: Send>(
    jobs: usize,
    progress: &dyn Progress,
    worker: impl Fn(&Queue) -> Result<Vec<(usize, T)>, Cancelled> + Sync,
) -> Result<Vec<T>, Cancelled> {
    let queue = Queue {
        next: AtomicUsize::new(0),
        len: jobs,
        progress,
    };
    let shares: Vec<_> = (0..jobs.min(rayon::current_num_threads()))
        .into_par_iter()
        .with_max_len(1)
        .map(|_| worker(&queue))
        .collect::<Result<_, _>>()?;
    let mut results: Vec<_> = shares.into_iter().flatten().collect();
    results.sort_unstable_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

/// Hands out the numbers of the jobs, each once.
pub struct Queue<'a> {
    next: AtomicUsize,
    len: usize,
    progress: &'a dyn Progress,
}

impl Queue<'_> {
    /// Claims up to `count` jobs, unless the work is cancelled.
    pub fn take(&self, count: usize) -> Result<Range<usize>, Cancelled> {
        self.proceed()?;
        let start = self.next.fetch_add(count, Ordering::Relaxed);
        Ok(start.min(self.len)..(start + count).min(self.len))
    }

    /// Fails if the work is cancelled, for a worker whose jobs are long.
    pub fn proceed(&self) -> Result<(), Cancelled> {
        self.progress.proceed()
    }
}

/// Returns a function that counts so many more units as done, from any thread, and hands `report`
/// the sum. The reports never go backwards.
pub fn counter(report: impl Fn(usize) + Sync) -> impl Fn(usize) + Sync {
    let done = Mutex::new(0);
    move |more| {
        if let Ok(mut done) = done.lock() {
            *done += more;
            report(*done);
        }
    }
}
