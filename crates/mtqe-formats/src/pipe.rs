//! A pipe that can say whether its next line has arrived. A thread reads it ahead, since no portable
//! call tells whether a read would wait.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

/// A whole batch of rows can gather while the one before is scored.
const AHEAD_BYTES: usize = 4 << 20;
/// How long the first line waits for others, which help to tell the keys and the languages.
const OPENING: Duration = Duration::from_millis(250);

/// The bytes of a pipe, in order.
pub(crate) struct Pipe(Arc<Arrivals>);

/// What the thread has read so far.
#[derive(Default)]
pub(crate) struct Arrivals {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    unread: VecDeque<u8>,
    /// The number of the last line that is whole and not blank.
    last_line: u64,
    /// Either end has closed it.
    is_closed: bool,
    error: Option<io::Error>,
}

impl Pipe {
    pub(crate) fn new(reader: impl Read + Send + 'static) -> io::Result<Self> {
        let pipe = Self(Arc::default());
        let arrivals = pipe.arrivals();
        thread::Builder::new().spawn(move || {
            let error = arrivals.fill(reader).err();
            arrivals.change(|state| (state.is_closed, state.error) = (true, error));
        })?;
        Ok(pipe)
    }

    pub(crate) fn arrivals(&self) -> Arc<Arrivals> {
        self.0.clone()
    }

    /// Takes the whole lines among the first `bytes`, or those that come soon after the first.
    pub(crate) fn opening(&mut self, bytes: usize) -> Vec<u8> {
        let is_short = |state: &State| !state.is_closed && state.unread.len() < bytes;
        let state = (self.0).wait_while(|state| is_short(state) && state.last_line == 0);
        drop((self.0.changed).wait_timeout_while(state, OPENING, |state| is_short(state)));
        self.0.change(|state| {
            let last = state
                .unread
                .iter()
                .take(bytes)
                .rposition(|&byte| byte == b'\n');
            state
                .unread
                .drain(..last.map_or(0, |last| last + 1))
                .collect()
        })
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        drop((self.0).wait_while(|state| !state.is_closed && state.unread.is_empty()));
        self.0.change(|state| match state.unread.read(buffer)? {
            0 => state.error.take().map_or(Ok(0), Err),
            read => Ok(read),
        })
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        self.0.change(|state| state.is_closed = true);
    }
}

impl Arrivals {
    /// Whether a reader that has taken `lines` lines would have to wait for one with text.
    pub(crate) fn would_wait(&self, lines: u64) -> bool {
        let state = self.lock();
        !state.is_closed && state.last_line <= lines
    }

    fn fill(&self, mut reader: impl Read) -> io::Result<()> {
        let mut buffer = vec![0; 1 << 16];
        let (mut lines, mut last_line, mut has_text) = (0, 0, false);
        let is_full = |state: &State| !state.is_closed && state.unread.len() >= AHEAD_BYTES;
        while !self.wait_while(is_full).is_closed {
            let bytes = match reader.read(&mut buffer) {
                Ok(0) => break,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                read => &buffer[..read?],
            };
            for part in bytes.split_inclusive(|&byte| byte == b'\n') {
                has_text |= !part.trim_ascii().is_empty();
                if part.ends_with(b"\n") {
                    lines += 1;
                    if std::mem::take(&mut has_text) {
                        last_line = lines;
                    }
                }
            }
            self.change(|state| {
                state.unread.extend(bytes);
                state.last_line = last_line;
            });
        }
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_while(&self, waits: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let state = self.changed.wait_while(self.lock(), |state| waits(state));
        state.unwrap_or_else(PoisonError::into_inner)
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_all();
        result
    }
}
