//! Translation by a service on the network, paid for once.

mod error;
mod journal;
mod request;
mod service;
mod wire;

use std::collections::HashSet;
use std::fmt;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use mtqe_core::{Progress, Stage};
use mtqe_language::LanguagePair;
use xxhash_rust::xxh3::xxh3_128;

pub use error::OnlineError;
pub use service::Service;

use self::journal::{Journal, Open};
use self::request::Connection;
use self::wire::Limits;
use crate::{Error, Translator};

/// At two UTF-16 units each, so many characters still fit every service's request.
const MAX_PIECE_CHARS: usize = 5_000;

/// Translates through a [`Service`], and keeps each translation in a cache folder.
///
/// Before it sends anything, it gives [`Progress::notice`] the number of characters.
pub struct Online {
    connection: Connection,
    journal: Journal,
}

/// The texts of one request.
struct Batch<'a> {
    /// The sentence that the first text is from.
    sentence: usize,
    texts: Vec<&'a str>,
    length: usize,
}

impl Online {
    /// Takes the key from the service's environment variable. Nothing is sent yet.
    pub fn from_env(service: &Service, pair: LanguagePair, cache: &Path) -> Result<Self, Error> {
        let key = std::env::var(service.key_variable()).ok();
        Self::new(service, pair, cache, key.as_deref())
    }

    /// Takes the `key` as given. Only a server of your own can do without one.
    pub fn new(
        service: &Service,
        pair: LanguagePair,
        cache: &Path,
        key: Option<&str>,
    ) -> Result<Self, Error> {
        let connection = Connection::new(service, pair, key)?;
        let name = xxh3_128(identity(&connection).as_bytes());
        Ok(Self {
            journal: Journal::new(cache.join(format!("{name:032x}.jsonl"))),
            connection,
        })
    }

    /// How often to repeat a request that got no answer, or status 408, 429 or 5xx. The default
    /// is 5.
    #[must_use]
    pub fn with_retries(mut self, retries: u32) -> Self {
        self.connection.client = self.connection.client.with_retries(retries);
        self
    }

    /// After a failure no request starts, and those under way are still kept.
    fn send(
        &self,
        batches: &[Batch],
        journal: &Open,
        progress: &dyn Progress,
    ) -> Result<(), Error> {
        let total = batches.iter().map(|batch| batch.texts.len()).sum();
        let characters = batches
            .iter()
            .flat_map(|batch| &batch.texts)
            .map(|text| text.chars().count());
        let Connection { address, pair, .. } = &self.connection;
        progress.notice(&format!(
            "Sending {} characters in {total} text{} to {address}, for {pair}.",
            characters.sum::<usize>(),
            if total == 1 { "" } else { "s" }
        ));
        progress.step(Stage::Translating, 0, total)?;

        let (next, done, failure) = (AtomicUsize::new(0), AtomicUsize::new(0), OnceLock::new());
        let send = |Batch {
                        sentence, texts, ..
                    }: &Batch|
         -> Result<(), Error> {
            journal.add(
                texts,
                self.connection.translate(texts, *sentence, progress)?,
            )?;
            let done = done.fetch_add(texts.len(), Ordering::Relaxed) + texts.len();
            Ok(progress.step(Stage::Translating, done, total)?)
        };
        let work = || {
            while failure.get().is_none()
                && let Some(batch) = batches.get(next.fetch_add(1, Ordering::Relaxed))
            {
                if let Err(error) = send(batch) {
                    failure.get_or_init(|| error);
                }
            }
        };
        thread::scope(|scope| {
            for _ in 1..self
                .connection
                .service
                .api
                .limits()
                .at_once
                .min(batches.len())
            {
                scope.spawn(work);
            }
            work();
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}

impl Translator for Online {
    fn translate(&self, sentences: &[&str], progress: &dyn Progress) -> Result<Vec<String>, Error> {
        let journal = self.journal.open(progress)?;
        let pieces: Vec<_> = sentences.iter().map(|sentence| pieces(sentence)).collect();
        let mut seen = HashSet::new();
        let new = (pieces.iter().enumerate())
            .flat_map(|(sentence, pieces)| pieces.iter().map(move |&piece| (sentence, piece)))
            .filter(|&(_, piece)| seen.insert(piece) && journal.get(piece).is_none());
        let batches = batches(new, &self.connection.service.api.limits());
        if !batches.is_empty() {
            self.send(&batches, &journal, progress)?;
        }
        let join = |pieces: &Vec<&str>| {
            Vec::from_iter(pieces.iter().filter_map(|piece| journal.get(piece))).join(" ")
        };
        Ok(pieces.iter().map(join).collect())
    }

    fn identity(&self) -> String {
        identity(&self.connection)
    }
}

/// Leaves out the key.
impl fmt::Debug for Online {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Online({})", self.identity())
    }
}

fn identity(connection: &Connection) -> String {
    format!("{} {}", connection.service, connection.pair)
}

/// None for a blank text. A long one is cut after a sentence, or else at a space.
fn pieces(text: &str) -> Vec<&str> {
    let (mut pieces, mut rest) = (Vec::new(), text.trim());
    while let Some((limit, _)) = rest.char_indices().nth(MAX_PIECE_CHARS) {
        let start = &rest[..limit];
        let end = (start.rfind(". ").map(|stop| stop + 1))
            .or_else(|| start.rfind(char::is_whitespace))
            .unwrap_or(limit);
        pieces.push(rest[..end].trim_end());
        rest = rest[end..].trim_start();
    }
    pieces.extend(Some(rest).filter(|rest| !rest.is_empty()));
    pieces
}

fn batches<'a>(texts: impl Iterator<Item = (usize, &'a str)>, limits: &Limits) -> Vec<Batch<'a>> {
    let mut batches: Vec<Batch> = Vec::new();
    for (sentence, text) in texts {
        let length = text.encode_utf16().count();
        match batches.last_mut() {
            Some(last)
                if last.texts.len() < limits.texts && last.length + length <= limits.length =>
            {
                last.texts.push(text);
                last.length += length;
            }
            _ => batches.push(Batch {
                sentence,
                texts: vec![text],
                length,
            }),
        }
    }
    batches
}
