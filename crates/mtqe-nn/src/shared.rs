//! One copy of each frozen model, however many threads ask for it.

use std::panic::resume_unwind;
use std::sync::{Arc, Mutex, PoisonError, TryLockError, Weak};
use std::thread;
use std::time::Duration;

use mtqe_core::{Cancelled, Progress};

/// How often a caller that waits for another's load looks whether it is cancelled.
const POLL: Duration = Duration::from_millis(2);

/// The loaded models of one type, by key, for a `static`. A model is freed with its last user.
#[derive(Debug)]
pub struct Shared<K, T>(Mutex<Vec<(InProcess<K>, Slot<T>)>>);

/// A child of `fork` inherits a locked slot without the thread that would free it.
type InProcess<K> = (u32, K);

/// It is locked while its model loads.
type Slot<T> = Arc<Mutex<Weak<T>>>;

impl<K: PartialEq, T: Send> Shared<K, T> {
    /// Holds no model.
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// The model of `key`, from `load` unless it is in use already.
    ///
    /// Concurrent callers wait for one load. If that fails, the next of them tries its own. It may
    /// be called from rayon's workers, and `load` may use rayon.
    pub fn get_or_load<E: From<Cancelled> + Send>(
        &self,
        key: K,
        progress: &dyn Progress,
        load: impl FnOnce() -> Result<T, E> + Send,
    ) -> Result<Arc<T>, E> {
        let slot = self.slot(key);
        let mut held = loop {
            progress.proceed()?;
            match slot.try_lock() {
                Ok(held) => break held,
                // A load that panicked has left the slot empty.
                Err(TryLockError::Poisoned(poisoned)) => break poisoned.into_inner(),
                Err(TryLockError::WouldBlock) => thread::sleep(POLL),
            }
        };
        if let Some(model) = held.upgrade() {
            return Ok(model);
        }
        let model = Arc::new(on_own_pool(load)?);
        *held = Arc::downgrade(&model);
        Ok(model)
    }

    fn slot(&self, key: K) -> Slot<T> {
        let key = (std::process::id(), key);
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, slot)) = slots.iter().find(|(known, _)| *known == key) {
            return Arc::clone(slot);
        }
        let slot = Slot::default();
        slots.push((key, Arc::clone(&slot)));
        slot
    }
}

impl<K: PartialEq, T: Send> Default for Shared<K, T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Runs `work` on a new pool as large as the current one, whose workers may all be waiting for it.
///
/// A worker that waited in rayon would steal other jobs meanwhile, and one of those could wait for
/// the slot that this very worker holds. Joining a plain thread steals nothing.
fn on_own_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    let pool = pool.build().expect("the system can start threads");
    let outcome = thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}
