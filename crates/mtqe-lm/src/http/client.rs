//! A language model behind a server.

use std::time::Duration;

use mtqe_http::{Address, Error as HttpError, Request, Silent, redact};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{SCORE_PATH, SentenceList, UNIGRAMS_PATH, WordList};
use crate::{Error, LanguageModel, SentenceScore, Sentences, WordScore};

/// Even if JSON escapes every byte, a batch stays under the server's limit.
const BATCH_BYTES: usize = 256 << 10;
/// A token's quotes and comma.
const TOKEN_OVERHEAD: usize = 3;
const MAX_ANSWER_BYTES: usize = 256 << 20;
const TIMEOUT: Duration = Duration::from_secs(30);
const RETRIES: u32 = 2;

/// Scores through a server's HTTP or HTTPS address, in batches.
///
/// Redirects are not followed, so text goes to the given address and to no other.
#[derive(Clone, Debug)]
pub struct Client {
    address: Address,
    http: mtqe_http::Client,
    timeout: Duration,
}

/// The answer that goes with any status but 200.
#[derive(Deserialize)]
struct Complaint {
    error: String,
}

impl Client {
    /// A client of the server at `address`, such as `http://127.0.0.1:8790`. Nothing is sent yet.
    pub fn new(address: &str) -> Result<Self, Error> {
        let parsed = address.parse().ok().filter(|_| !address.contains('?'));
        let refuse = || {
            let shown = redact(address);
            Error::Address(format!(
                "`{shown}` is not an address such as http://127.0.0.1:8790"
            ))
        };
        Ok(Self {
            address: parsed.ok_or_else(refuse)?,
            http: mtqe_http::Client::from_env().with_retries(RETRIES),
            timeout: TIMEOUT,
        })
    }

    /// Bounds each attempt at a request. The default is 30 seconds.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// How often to repeat a request that got no answer, or status 408, 429 or 5xx. The default
    /// is 2.
    #[must_use]
    pub fn with_retries(self, retries: u32) -> Self {
        let http = self.http.with_retries(retries);
        Self { http, ..self }
    }

    fn post<T: DeserializeOwned>(&self, path: &str, request: &impl Serialize) -> Result<T, Error> {
        let body = serde_json::to_vec(request).map_err(|error| self.error(error.to_string()))?;
        let request = Request::post(self.address.with_path(path), "application/json", body);
        let request = request.with_timeout(self.timeout);
        let mut retries = self.http.retries();
        let answer = loop {
            let (error, cause) = match self.attempt(&request) {
                Ok(answer) => break answer,
                Err(failure) => failure,
            };
            if let Err(error) = retries.pause(error, &Silent) {
                return Err(self.explain(&error, cause, u64::from(retries.used()) + 1));
            }
        };
        serde_json::from_slice(&answer).map_err(|error| {
            self.error(format!(
                "the answer holds no scores ({error}); check the address"
            ))
        })
    }

    /// The answer's body, or the error and its description, which has the server's own words.
    fn attempt(&self, request: &Request) -> Result<Vec<u8>, (HttpError, String)> {
        let describe = |error: HttpError, complaint: Option<Complaint>| {
            let cause = match complaint {
                Some(complaint) => format!("{error}: {}", complaint.error),
                None => error.to_string(),
            };
            (error, cause)
        };
        let plain = |error| describe(error, None);
        let response = self.http.send(request, &Silent).map_err(plain)?;
        let refusal = response.error();
        let answer = response.bytes(MAX_ANSWER_BYTES, &Silent).map_err(plain)?;
        match refusal {
            Some(error) => Err(describe(error, serde_json::from_slice(&answer).ok())),
            None => Ok(answer),
        }
    }

    fn explain(&self, error: &HttpError, cause: String, attempts: u64) -> Error {
        self.error(match error {
            HttpError::Proxy { .. } => return Error::Address(cause),
            HttpError::Status {
                status: 300..400, ..
            } => {
                format!("{cause}; give the address that it redirects to")
            }
            _ if error.is_passing() => format!(
                "{cause}, at attempt {attempts} of {attempts}; check the address and that the \
                 server is running"
            ),
            _ => cause,
        })
    }

    fn error(&self, cause: String) -> Error {
        Error::Remote {
            address: self.address.to_string(),
            cause,
        }
    }

    fn mismatch(&self) -> Error {
        self.error("the answer does not have one score for each word; check the server".to_owned())
    }
}

impl LanguageModel for Client {
    fn score(&self, sentences: &Sentences) -> Result<Vec<SentenceScore>, Error> {
        let sentences: Vec<_> = sentences.iter().collect();
        let mut scores = Vec::with_capacity(sentences.len());
        for batch in batches(&sentences, |tokens| tokens.iter().map(token_bytes).sum()) {
            let answer: SentenceList<Vec<SentenceScore>> =
                self.post(SCORE_PATH, &SentenceList { sentences: batch })?;
            let lengths = answer.sentences.iter().map(|score| score.words.len());
            if !lengths.eq(batch.iter().map(|tokens| tokens.len())) {
                return Err(self.mismatch());
            }
            scores.extend(answer.sentences);
        }
        Ok(scores)
    }

    fn unigrams(&self, words: &[&str]) -> Result<Vec<WordScore>, Error> {
        let mut scores = Vec::with_capacity(words.len());
        for batch in batches(words, token_bytes) {
            let answer: WordList<Vec<WordScore>> =
                self.post(UNIGRAMS_PATH, &WordList { words: batch })?;
            if answer.words.len() != batch.len() {
                return Err(self.mismatch());
            }
            scores.extend(answer.words);
        }
        Ok(scores)
    }
}

fn token_bytes(token: &&str) -> usize {
    token.len() + TOKEN_OVERHEAD
}

/// Runs of at most `BATCH_BYTES`. A larger item goes alone.
fn batches<T>(mut items: &[T], bytes: impl Fn(&T) -> usize) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let mut total = 0;
        let fitting = items.iter().take_while(|item| {
            total += bytes(item).max(TOKEN_OVERHEAD);
            total <= BATCH_BYTES
        });
        let count = fitting.count().max(1);
        items.split_off(..count)
    })
}
