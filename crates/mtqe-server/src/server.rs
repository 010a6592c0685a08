//! A server, from binding to its last answer.

use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use mtqe_listener::Listener;
use mtqe_triage::{Progress, Stage, Triage};

use crate::catalogue::Catalogue;
use crate::guard::Guard;
use crate::lane::{LARGE, SMALL};
use crate::metrics::Metrics;
use crate::routes::{Shared, router};
use crate::{Error, batch, openapi};

/// Scores segments over HTTP, with models that it loads once.
#[derive(Debug)]
pub struct Server {
    listener: Listener,
    guard: Guard,
}

impl Server {
    /// The usual address, which only this machine can reach.
    pub const DEFAULT_ADDRESS: &str = "127.0.0.1:8791";

    /// Listens at `address`, where port 0 picks a free one. With a `token`, clients must send it.
    /// Any address but loopback needs one.
    pub fn bind(address: &str, token: Option<&str>) -> Result<Self, Error> {
        let failed = |cause| Error::Listen {
            address: address.into(),
            cause,
        };
        let addresses: Vec<_> = address.to_socket_addrs().map_err(failed)?.collect();
        Ok(Self {
            guard: Guard::new(&addresses, token)?,
            listener: Listener::bind(&addresses[..]).map_err(failed)?,
        })
    }

    /// Lets Ctrl-C and SIGTERM [`stop`](Self::stop) it, in place of ending the process.
    pub fn stop_on_signals(&self) -> io::Result<()> {
        self.listener.stop_on_signals()
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.listener.address()
    }

    /// Loads the named `models`, calls `ready`, and scores requests until it is stopped. While it
    /// loads, it reports to `progress` and answers 503.
    pub fn serve(
        &self,
        models: &[(String, Triage)],
        progress: &dyn Progress,
        ready: impl FnOnce(),
    ) -> Result<(), Error> {
        let catalogue = Catalogue::new(models)?;
        let (metrics, is_ready) = (Arc::new(Metrics::new()), Arc::new(AtomicBool::new(false)));
        let (small, small_worker) = SMALL.open(&metrics)?;
        let (large, large_worker) = LARGE.open(&metrics)?;
        let router = router(Shared {
            description: openapi::describe(&catalogue, self.guard.has_token()),
            guard: self.guard.clone(),
            bodies: self.listener.bodies(),
            catalogue,
            small,
            large,
            metrics: metrics.clone(),
            is_ready: is_ready.clone(),
        });
        thread::scope(|scope| {
            // The workers end when this drops the router, which holds their queues.
            scope.spawn(|| self.listener.serve(router));
            for worker in [small_worker, large_worker] {
                scope.spawn(|| worker.run(|jobs| batch::answer(jobs, models, &metrics)));
            }
            let loading = Loading(&self.listener, progress);
            let mut all = models.iter().map(|(_, triage)| triage.clone());
            match all.try_for_each(|triage| triage.progress(&loading).preload()) {
                _ if self.listener.is_stopped() => {}
                Ok(()) => {
                    is_ready.store(true, Ordering::Release);
                    ready();
                }
                Err(error) => {
                    self.stop();
                    return Err(error.into());
                }
            }
            Ok(())
        })
    }

    /// Makes [`serve`](Self::serve) refuse new connections, and return once the requests under way
    /// are answered.
    pub fn stop(&self) {
        self.listener.stop();
    }
}

/// Lets a stop cancel a download.
struct Loading<'a>(&'a Listener, &'a dyn Progress);

impl Progress for Loading<'_> {
    fn report(&self, stage: Stage, done: usize, total: usize) {
        self.1.report(stage, done, total);
    }

    fn notice(&self, message: &str) {
        self.1.notice(message);
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_stopped() || self.1.is_cancelled()
    }
}
