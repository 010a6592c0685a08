//! The queues that requests wait in. Small and large ones each have their own, with threads of its
//! own, so that a whole file does not hold up a translator who waits for one sentence.

use std::sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel};

use axum::http::StatusCode;
use mtqe_listener::Refusal;
use mtqe_triage::{LanguagePair, Progress};
use prometheus_client::metrics::gauge::Gauge;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::oneshot;

use crate::Error;
use crate::metrics::Metrics;
use crate::request::Order;

/// The largest body of a small request: some 30 sentences.
pub(crate) const SMALL_BYTES: usize = 8 << 10;

pub(crate) const SMALL: Lane = Lane {
    name: "small",
    capacity: 256,
    batch_segments: 128,
};
/// A large request is a batch by itself.
pub(crate) const LARGE: Lane = Lane {
    name: "large",
    capacity: 32,
    batch_segments: 0,
};

pub(crate) struct Lane {
    name: &'static str,
    /// The requests that may wait.
    capacity: usize,
    /// A batch takes in waiting requests until it has this many segments.
    batch_segments: usize,
}

/// Where handlers put requests.
pub(crate) struct Queue {
    jobs: SyncSender<Job>,
    waiting: Gauge,
}

/// Takes them out in batches.
pub(crate) struct Worker {
    jobs: Receiver<Job>,
    waiting: Gauge,
    batch_segments: usize,
    pool: ThreadPool,
}

pub(crate) struct Job {
    pub(crate) order: Order,
    pub(crate) reply: oneshot::Sender<Result<Answer, Refusal>>,
}

pub(crate) struct Answer {
    pub(crate) json: Vec<u8>,
    /// The languages of the segments that declare none.
    pub(crate) pair: LanguagePair,
}

impl Lane {
    pub(crate) fn open(&self, metrics: &Metrics) -> Result<(Queue, Worker), Error> {
        let (sender, receiver) = sync_channel(self.capacity);
        let waiting = metrics.waiting(self.name);
        let worker = Worker {
            jobs: receiver,
            waiting: waiting.clone(),
            batch_segments: self.batch_segments,
            pool: (ThreadPoolBuilder::new().num_threads(rayon::current_num_threads())).build()?,
        };
        let jobs = sender;
        Ok((Queue { jobs, waiting }, worker))
    }
}

impl Queue {
    pub(crate) async fn submit(&self, order: Order) -> Result<Answer, Refusal> {
        let (reply, answer) = oneshot::channel();
        match self.jobs.try_send(Job { order, reply }) {
            Ok(()) => self.waiting.inc(),
            Err(TrySendError::Full(_)) => {
                let message = "the queue is full; send the request again after Retry-After seconds";
                return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message));
            }
            Err(TrySendError::Disconnected(_)) => return Err(bug()),
        };
        answer.await.map_err(|_| bug())?
    }
}

impl Worker {
    /// Hands `answer` whatever is waiting, until the queue is dropped.
    pub(crate) fn run(self, answer: impl Fn(Vec<Job>) + Sync) {
        while let Some(batch) = self.next_batch() {
            self.pool.install(|| answer(batch));
        }
    }

    /// It waits only for the first request, so a lone one is not delayed. Others gather while a
    /// batch is scored.
    fn next_batch(&self) -> Option<Vec<Job>> {
        let (mut batch, mut segments) = (Vec::new(), 0);
        while batch.is_empty() || segments < self.batch_segments {
            let job = match batch[..] {
                [] => self.jobs.recv().ok()?,
                _ => match self.jobs.try_recv() {
                    Ok(job) => job,
                    Err(_) => break,
                },
            };
            self.waiting.dec();
            if !job.is_cancelled() {
                segments += job.order.segments.len().max(1);
                batch.push(job);
            }
        }
        Some(batch)
    }
}

/// Work for a client that has gone is cancelled.
impl Progress for Job {
    fn is_cancelled(&self) -> bool {
        self.reply.is_closed()
    }
}

pub(crate) fn bug() -> Refusal {
    let message = "a bug in mtqe stopped this request; please report it, with the request";
    Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, message)
}

#[cfg(test)]
mod tests {
    use std::pin::Pin;
    use std::task::{Context, Poll, Waker};

    use axum::response::IntoResponse;

    use super::*;

    #[test]
    fn waiting_requests_are_batched_without_the_abandoned_and_a_full_queue_refuses() {
        let (queue, worker) = SMALL.open(&Metrics::new()).unwrap();
        let mut context = Context::from_waker(Waker::noop());
        let mut submit = |model| {
            let mut answer = Box::pin(queue.submit(Order {
                model,
                pair: None,
                threshold: None,
                segments: Vec::new(),
            }));
            match Pin::as_mut(&mut answer).poll(&mut context) {
                Poll::Ready(Err(refusal)) => Err(refusal.into_response().status()),
                _ => Ok(answer),
            }
        };
        let mut waiting: Vec<_> = (0..SMALL.capacity)
            .map_while(|index| submit(index).ok())
            .collect();
        assert_eq!(submit(0).err(), Some(StatusCode::TOO_MANY_REQUESTS));
        drop(waiting.remove(0));
        let batch = worker.next_batch().unwrap();
        assert!((batch.iter().map(|job| job.order.model)).eq(1..=SMALL.batch_segments));
        assert!(submit(0).is_ok());
    }
}
