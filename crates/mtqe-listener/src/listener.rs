//! A bound address, and the loop that accepts its connections.

use std::future::pending;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::Router;
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::{Builder, Runtime};
use tokio::task::{JoinSet, LocalSet};
use tokio_util::sync::CancellationToken;

use crate::Bodies;
use crate::connection::{self, Terms};
use crate::signals::Signals;

const MAX_CONNECTIONS: usize = 2048;
/// The standard library's 128 makes a burst of clients wait a second for their second try.
const BACKLOG: u32 = 1024;
const TIMEOUT: Duration = Duration::from_secs(20);
/// hyper adds the timeout to the present, which must not overflow.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);
/// Being out of file descriptors passes.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// An address to serve HTTP at.
#[derive(Debug)]
pub struct Listener {
    /// [`serve`](Self::serve) takes it.
    bound: Mutex<Option<Bound>>,
    address: SocketAddr,
    terms: Terms,
    stop: CancellationToken,
}

#[derive(Debug)]
struct Bound {
    socket: TcpListener,
    signals: Option<Signals>,
    runtime: Runtime,
}

impl Listener {
    /// Listens at the first of the addresses that is free. Port 0 picks a free port.
    pub fn bind(address: impl ToSocketAddrs) -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let none = Err(io::Error::new(
            ErrorKind::InvalidInput,
            "it names no address",
        ));
        let entered = runtime.enter();
        let socket = (address.to_socket_addrs()?).fold(none, |earlier, address| {
            earlier.or_else(|_| listen(address))
        })?;
        drop(entered);
        Ok(Self {
            address: socket.local_addr()?,
            bound: Mutex::new(Some(Bound {
                socket,
                signals: None,
                runtime,
            })),
            terms: Terms {
                timeout: TIMEOUT,
                keeps_alive: true,
            },
            stop: CancellationToken::new(),
        })
    }

    /// How long a client has to send a head, to send a body, and to read an answer.
    #[must_use]
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.terms.timeout = timeout.min(LONGEST_TIMEOUT);
        self
    }

    /// Closes each connection after one answer. A client that closes its own half is then still
    /// answered, where otherwise its request is dropped.
    #[must_use]
    pub fn without_keep_alive(mut self) -> Self {
        self.terms.keeps_alive = false;
        self
    }

    /// Lets Ctrl-C and SIGTERM [`stop`](Self::stop) it, and a second signal cut the open requests.
    /// They no longer end the process, so the program should have no other handler for them.
    pub fn stop_on_signals(&self) -> io::Result<()> {
        if let Some(bound) = &mut *self.bound() {
            let _entered = bound.runtime.enter();
            bound.signals = Some(Signals::catch()?);
        }
        Ok(())
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// What the router's handlers read and send bodies with.
    pub fn bodies(&self) -> Bodies {
        Bodies::new(self.terms.timeout)
    }

    /// Answers requests on this thread until it is stopped, and then drops `router`. It serves once.
    pub fn serve(&self, router: Router) {
        let Some(Bound {
            socket,
            signals,
            runtime,
        }) = self.bound().take()
        else {
            return;
        };
        LocalSet::new().block_on(&runtime, async {
            tokio::select! {
                () = self.accept(socket, router) => {}
                () = self.heed(signals) => {}
            }
        });
    }

    /// Makes [`serve`](Self::serve) refuse new connections, and return once the requests under way
    /// are answered.
    pub fn stop(&self) {
        self.stop.cancel();
    }

    /// Whether it has been told to stop.
    pub fn is_stopped(&self) -> bool {
        self.stop.is_cancelled()
    }

    fn bound(&self) -> MutexGuard<'_, Option<Bound>> {
        self.bound.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn accept(&self, socket: TcpListener, router: Router) {
        let mut open = JoinSet::new();
        loop {
            tokio::select! {
                biased;
                () = self.stop.cancelled() => break,
                Some(_) = open.join_next() => {}
                accepted = socket.accept(), if open.len() < MAX_CONNECTIONS => match accepted {
                    Ok((stream, _)) => {
                        let (router, stop) = (router.clone(), self.stop.clone());
                        open.spawn_local(connection::serve(stream, router, self.terms, stop));
                    }
                    Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
                },
            }
        }
        drop(socket);
        while open.join_next().await.is_some() {}
    }

    /// Stops at the first signal, and returns at the second.
    async fn heed(&self, signals: Option<Signals>) {
        let Some(mut signals) = signals else {
            return pending().await;
        };
        signals.next().await;
        self.stop();
        signals.next().await;
    }
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = match address {
        SocketAddr::V4(_) => TcpSocket::new_v4()?,
        SocketAddr::V6(_) => TcpSocket::new_v6()?,
    };
    // So that a restart can have the port at once. On Windows it would let two servers share it.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}
