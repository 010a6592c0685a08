//! A server's answer. A thread of its own reads the socket, where a read cannot be interrupted, so
//! that the caller can be cancelled while the server is silent.

use std::fmt;
use std::io::{ErrorKind, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;

use mtqe_core::Progress;
use ureq::Body;
use ureq::http::{self, response::Parts};

use crate::Error;
use crate::retry::{POLL, asked_wait};

const CHUNK_BYTES: usize = 1 << 16;
/// Chunks that may be read ahead of the caller.
const BACKLOG: usize = 16;

/// An empty chunk ends the body.
type Chunk = Result<Vec<u8>, Error>;

/// A status, headers and a body that is still arriving. Dropping it ends the transfer.
pub struct Response {
    head: Parts,
    chunks: Receiver<Chunk>,
}

impl Response {
    /// The status code.
    pub fn status(&self) -> u16 {
        self.head.status.as_u16()
    }

    /// The first header of that name, if it is ASCII text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.headers.get(name)?.to_str().ok()
    }

    /// Fails unless the status is 2xx.
    pub fn success(self) -> Result<Self, Error> {
        self.error().map_or(Ok(self), Err)
    }

    /// What [`success`](Self::success) would fail with, for a caller that wants the body too.
    pub fn error(&self) -> Option<Error> {
        (!self.head.status.is_success()).then(|| Error::Status {
            status: self.status(),
            retry_after: asked_wait(self.status(), |name| self.header(name)),
        })
    }

    /// The whole body, if it has at most `limit` bytes.
    pub fn bytes(self, limit: usize, progress: &dyn Progress) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.for_each_chunk(progress, |chunk| {
            bytes.extend_from_slice(chunk);
            if bytes.len() > limit {
                return Err(Error::TooLarge(limit));
            }
            Ok(())
        })?;
        Ok(bytes)
    }

    /// Hands `take` the body as it arrives, and stops at its first error.
    pub fn for_each_chunk<E: From<Error>>(
        self,
        progress: &dyn Progress,
        mut take: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        while let chunk @ [_, ..] = &wait_for(&self.chunks, progress)?[..] {
            take(chunk)?;
        }
        Ok(())
    }

    pub(crate) fn receive(
        progress: &dyn Progress,
        exchange: impl FnOnce() -> Result<http::Response<Body>, Error> + Send + 'static,
    ) -> Result<Self, Error> {
        let (head_sender, head) = sync_channel(1);
        let (chunk_sender, chunks) = sync_channel(BACKLOG);
        // A failure to send means that the caller has gone.
        let work = move || match exchange().map(http::Response::into_parts) {
            Ok((parts, body)) => {
                if head_sender.send(Ok(parts)).is_ok() {
                    pass_on(body.into_reader(), &chunk_sender);
                }
            }
            Err(error) => drop(head_sender.send(Err(error))),
        };
        (thread::Builder::new().spawn(work))
            .map_err(|error| Error::Unreachable(error.to_string()))?;
        let head = wait_for(&head, progress)?;
        Ok(Self { head, chunks })
    }
}

fn pass_on(mut body: impl Read, chunks: &SyncSender<Chunk>) {
    let mut buffer = vec![0; CHUNK_BYTES];
    loop {
        let chunk = match body.read(&mut buffer) {
            Ok(count) => Ok(buffer[..count].to_vec()),
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(error) => Err(Error::Cut(error.to_string())),
        };
        let is_last = !chunk.as_ref().is_ok_and(|bytes| !bytes.is_empty());
        if chunks.send(chunk).is_err() || is_last {
            return;
        }
    }
}

fn wait_for<T>(receiver: &Receiver<Result<T, Error>>, progress: &dyn Progress) -> Result<T, Error> {
    loop {
        progress.proceed()?;
        match receiver.recv_timeout(POLL) {
            Ok(message) => return message,
            Err(RecvTimeoutError::Timeout) => {}
            Err(closed) => return Err(Error::Cut(closed.to_string())),
        }
    }
}

/// Leaves out the headers, where a redirect's signed address may be.
impl fmt::Debug for Response {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Response({})", self.head.status)
    }
}
