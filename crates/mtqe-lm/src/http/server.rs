//! Serving a language model over HTTP.

use std::borrow::Cow;
use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::TRANSFER_ENCODING;
use axum::response::Response;
use axum::routing::post;
use mtqe_listener::{Bodies, Budget, Listener, MAX_BODY_BYTES, Refusal, Share, Upload};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::{SCORE_PATH, SentenceList, UNIGRAMS_PATH, WordList};
use crate::{Error, LanguageModel};

/// Requests that the model is asked at once. Further ones wait.
const WORKERS: usize = 16;
/// The bytes of those requests together. Scoring one can take 40 times its size.
const WORK_BYTES: u32 = MAX_BODY_BYTES as u32;

/// An HTTP server for any [`LanguageModel`]. It has no TLS and no authentication.
#[derive(Debug)]
pub struct Server(Listener);

/// Turns the body of a request into that of its answer.
type Operation = fn(&dyn LanguageModel, &[u8]) -> Result<Vec<u8>, Refusal>;

/// The workers borrow the model, so handlers cannot call it themselves.
struct Job {
    operation: Operation,
    body: Upload,
    share: Share,
    reply: oneshot::Sender<(Result<Vec<u8>, Refusal>, Share)>,
}

#[derive(Clone)]
struct Shared {
    bodies: Bodies,
    work: Budget,
    jobs: mpsc::Sender<Job>,
}

/// Borrowed from the body, unless it has an escape.
#[derive(Deserialize)]
struct Token<'a>(#[serde(borrow)] Cow<'a, str>);

impl Server {
    /// The usual address, which only this machine can reach.
    pub const DEFAULT_ADDRESS: &str = "127.0.0.1:8790";

    /// Listens at `address`. Port 0 picks a free one.
    pub fn bind(address: impl ToSocketAddrs) -> io::Result<Self> {
        Ok(Self(Listener::bind(address)?.without_keep_alive()))
    }

    /// How long a client has to send its request, and again to read the answer. The default is 20
    /// seconds.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self(self.0.with_timeout(timeout))
    }

    /// Lets Ctrl-C and SIGTERM [`stop`](Self::stop) it, in place of ending the process.
    pub fn stop_on_signals(&self) -> io::Result<()> {
        self.0.stop_on_signals()
    }

    /// Where the server listens.
    pub fn address(&self) -> SocketAddr {
        self.0.address()
    }

    /// Answers requests until another thread calls [`stop`](Self::stop).
    pub fn serve(&self, model: &dyn LanguageModel) {
        let (jobs, waiting) = mpsc::channel::<Job>();
        let waiting = Mutex::new(waiting);
        let next = || waiting.lock().ok()?.recv().ok();
        thread::scope(|scope| {
            for _ in 0..WORKERS {
                scope.spawn(|| {
                    while let Some(job) = next() {
                        let answer = (job.operation)(model, &job.body);
                        // A client that has gone needs no answer.
                        let _ = job.reply.send((answer, job.share));
                    }
                });
            }
            self.0.serve(router(Shared {
                bodies: self.0.bodies(),
                work: Budget::new(WORK_BYTES),
                jobs,
            }));
        });
    }

    /// Makes [`serve`](Self::serve) return once the requests in hand are answered.
    pub fn stop(&self) {
        self.0.stop();
    }
}

fn router(shared: Shared) -> Router {
    let route = |operation: Operation| {
        post(move |State(shared), request| handle(shared, request, operation))
    };
    Router::new()
        .route(SCORE_PATH, route(score))
        .route(UNIGRAMS_PATH, route(unigrams))
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "use POST")
        })
        .fallback(async || {
            let message = format!("the paths are {SCORE_PATH} and {UNIGRAMS_PATH}");
            Refusal::new(StatusCode::NOT_FOUND, message)
        })
        .with_state(shared)
}

async fn handle(
    shared: Shared,
    request: Request,
    operation: Operation,
) -> Result<Response, Refusal> {
    if request.headers().contains_key(TRANSFER_ENCODING) {
        let message = "send the body whole, with a Content-Length header";
        return Err(Refusal::new(StatusCode::LENGTH_REQUIRED, message));
    }
    let body = shared.bodies.read(request).await?;
    let (reply, answer) = oneshot::channel();
    let job = Job {
        operation,
        share: shared.work.take(body.len()).await,
        body,
        reply,
    };
    let broken = || failure("the model failed; restart the server");
    shared.jobs.send(job).map_err(|_| broken())?;
    // The share is kept until there is room for the answer, so that answers cannot pile up.
    let (json, _share) = answer.await.map_err(|_| broken())?;
    Ok(shared.bodies.answer(json?).await)
}

fn score(model: &dyn LanguageModel, body: &[u8]) -> Result<Vec<u8>, Refusal> {
    let list: SentenceList<Vec<Vec<Token>>> = parse(body, r#"{"sentences": [["a", "b"]]}"#)?;
    let sentences = list.sentences.iter();
    let sentences = sentences.map(|tokens| tokens.iter().map(|token| &*token.0));
    let scores = model.score(&sentences.collect());
    drop(list);
    to_json(scores.map(|sentences| SentenceList { sentences }))
}

fn unigrams(model: &dyn LanguageModel, body: &[u8]) -> Result<Vec<u8>, Refusal> {
    let list: WordList<Vec<Token>> = parse(body, r#"{"words": ["a", "b"]}"#)?;
    let scores = model.unigrams(&list.words.iter().map(|word| &*word.0).collect::<Vec<_>>());
    drop(list);
    to_json(scores.map(|words| WordList { words }))
}

fn parse<'a, T: Deserialize<'a>>(body: &'a [u8], example: &str) -> Result<T, Refusal> {
    serde_json::from_slice(body).map_err(|error| {
        let message = format!("{error}; send JSON such as {example}");
        Refusal::new(StatusCode::BAD_REQUEST, message)
    })
}

fn to_json(scores: Result<impl Serialize, Error>) -> Result<Vec<u8>, Refusal> {
    serde_json::to_vec(&scores.map_err(failure)?).map_err(failure)
}

fn failure(cause: impl ToString) -> Refusal {
    Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, cause.to_string())
}
