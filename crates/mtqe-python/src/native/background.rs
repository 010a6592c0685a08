//! Runs long work without the GIL, while the caller's thread shows progress and heeds Ctrl-C.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use mtqe_triage::{Error, Progress, Stage};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::error::raise;
use super::keywords::Keywords;

const TICK: Duration = Duration::from_millis(50);

/// How a call's work is run.
pub(super) struct Background {
    pool: Arc<ThreadPool>,
    /// An `mtqe._progress.Watcher`.
    watcher: Py<PyAny>,
}

impl Background {
    pub(super) fn new(keywords: &Keywords) -> PyResult<Self> {
        Ok(Self {
            pool: pool(keywords.take("threads")?)?,
            watcher: keywords.require("watcher")?,
        })
    }

    /// An exception from a signal handler or the watcher cancels `work`, and is raised once that
    /// has cleaned up.
    pub(super) fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&dyn Progress) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let relay = &Relay::default();
        let (sender, receiver) = mpsc::channel();
        let outcome = py.detach(move || {
            self.pool.in_place_scope(move |scope| {
                scope.spawn(move |_| drop(sender.send(work(relay))));
                loop {
                    match receiver.recv_timeout(TICK) {
                        Ok(result) => return Ok(Some(result)),
                        // The work panicked, and the scope passes that on.
                        Err(RecvTimeoutError::Disconnected) => return Ok(None),
                        Err(RecvTimeoutError::Timeout) => Python::attach(|py| self.show(py, relay))
                            .inspect_err(|_| relay.is_cancelled.store(true, Ordering::Relaxed))?,
                    }
                }
            })
        });
        let result = outcome.and_then(|result| self.show(py, relay).map(|()| result))?;
        result.expect("the scope has panicked").map_err(raise)
    }

    fn show(&self, py: Python, relay: &Relay) -> PyResult<()> {
        py.check_signals()?;
        let News { notices, step } = std::mem::take(&mut *lock(&relay.news));
        for notice in notices {
            self.watcher.call_method1(py, "notice", (notice,))?;
        }
        if let Some((stage, done, total)) = step {
            (self.watcher).call_method1(py, "report", (stage.to_string(), done, total))?;
        }
        Ok(())
    }
}

/// Holds what the workers report, so that they never wait for the GIL.
#[derive(Default)]
struct Relay {
    news: Mutex<News>,
    is_cancelled: AtomicBool,
}

#[derive(Default)]
struct News {
    notices: Vec<String>,
    step: Option<(Stage, usize, usize)>,
}

impl Progress for Relay {
    fn report(&self, stage: Stage, done: usize, total: usize) {
        lock(&self.news).step = Some((stage, done, total));
    }

    fn notice(&self, message: &str) {
        lock(&self.news).notices.push(message.to_owned());
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// The pool of this process. Rayon's global one would hang a child of `fork`, which inherits the
/// pool and none of its threads.
fn pool(threads: Option<NonZeroUsize>) -> PyResult<Arc<ThreadPool>> {
    type Kept = (u32, Option<NonZeroUsize>, Arc<ThreadPool>);
    static LAST: Mutex<Option<Kept>> = Mutex::new(None);
    let (mut last, process) = (lock(&LAST), std::process::id());
    // Dropping a parent's pool would signal threads that are not here.
    std::mem::forget(last.take_if(|(owner, ..)| *owner != process));
    if let Some((.., pool)) = last.as_ref().filter(|(_, size, _)| *size == threads) {
        return Ok(pool.clone());
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get));
    let pool = pool.thread_name(|index| format!("mtqe-{index}")).build();
    let pool = Arc::new(pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?);
    *last = Some((process, threads, pool.clone()));
    Ok(pool)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
