use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::channel;
use std::thread;
use std::time::Duration;

use mtqe_nn::{Cancelled, Progress, Shared, Silent, workers};
use rayon::prelude::*;

/// Cancels once it has been asked this many times.
struct Patience(AtomicUsize);

impl Progress for Patience {
    fn is_cancelled(&self) -> bool {
        let less = |left: usize| left.checked_sub(1);
        (self
            .0
            .fetch_update(Ordering::SeqCst, Ordering::SeqCst, less))
        .is_err()
    }
}

fn load(shared: &Shared<u8, u8>, key: u8, value: u8) -> Arc<u8> {
    (shared.get_or_load(key, &Silent, || Ok::<_, Cancelled>(value))).unwrap()
}

#[test]
fn a_model_is_shared_by_key_for_as_long_as_it_is_held() {
    let shared = Shared::new();
    let held = load(&shared, 0, 1);
    assert_eq!([*load(&shared, 0, 2), *load(&shared, 1, 3)], [1, 3]);
    drop(held);
    assert_eq!(*load(&shared, 0, 4), 4);
}

#[test]
fn a_load_that_fails_or_panics_poisons_nothing() {
    let shared = Shared::new();
    assert!(shared.get_or_load(0, &Silent, || Err(Cancelled)).is_err());
    let panicking = || shared.get_or_load::<Cancelled>(0, &Silent, || panic!("on purpose"));
    assert!(catch_unwind(AssertUnwindSafe(panicking)).is_err());
    assert_eq!(*load(&shared, 0, 1), 1);
}

#[test]
fn a_caller_that_waits_for_anothers_load_can_be_cancelled() {
    let shared = Shared::new();
    let outer = shared.get_or_load(0, &Silent, || {
        let waiter = shared.get_or_load(0, &Patience(3.into()), || Ok(1));
        assert_eq!(waiter, Err(Cancelled));
        Ok::<_, Cancelled>(2)
    });
    assert_eq!(*outer.unwrap(), 2);
}

/// While the load waits for its own parallel work, the pool has callers' jobs left to steal.
#[test]
fn rayon_workers_load_once_and_do_not_deadlock() {
    for threads in [1, 2, 8] {
        let (sender, receiver) = channel();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.spawn(move || {
            let (shared, loads) = (Shared::new(), AtomicUsize::new(0));
            let load = || {
                (0..16).into_par_iter().for_each(|_| {
                    rayon::yield_now();
                    thread::sleep(Duration::from_millis(1));
                });
                Ok::<_, Cancelled>(loads.fetch_add(1, Ordering::SeqCst))
            };
            let jobs = (0..64).into_par_iter().with_max_len(1);
            let models: Vec<_> = jobs
                .map(|_| shared.get_or_load((), &Silent, load))
                .collect();
            sender.send((models.len(), loads.into_inner())).unwrap();
        });
        // The limit only turns a deadlock into a failure.
        assert_eq!(receiver.recv_timeout(Duration::from_secs(120)), Ok((64, 1)));
    }
}

#[test]
fn workers_return_every_result_in_order_or_are_cancelled() {
    let double = |jobs, progress: &dyn Progress| {
        workers::run(jobs, progress, |queue| {
            let mut results = Vec::new();
            while let Some(job) = queue.take(1)?.next() {
                results.push((job, 2 * job));
            }
            Ok(results)
        })
    };
    assert_eq!(double(0, &Silent), Ok(vec![]));
    assert_eq!(double(500, &Silent), Ok((0..1000).step_by(2).collect()));
    assert_eq!(double(500, &Patience(100.into())), Err(Cancelled));
}
