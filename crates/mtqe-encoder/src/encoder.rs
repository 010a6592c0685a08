//! Texts in, subwords and their states out.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mtqe_core::{Progress, Stage};
use mtqe_data::{Hub, ModelFiles, ModelSource};
use mtqe_nn::{Checkpoint, Shared, workers};
use mtqe_store::Fingerprint;
use mtqe_text::is_unspaced;
use rayon::prelude::*;

use crate::archive::Archive;
use crate::config::Config;
use crate::network::{Buffers, Network};
use crate::recent::Recent;
use crate::vocabulary::Vocabulary;
use crate::{Error, States};

/// Their order is part of the identity that model files store.
const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
/// The subwords of a batch, few enough that its activations stay in a core's cache.
const BATCH_SUBWORDS: usize = 192;
/// The texts that are encoded before their states are kept.
const TEXTS_PER_ROUND: usize = 512;

/// The first half of a BERT model, which runs on rayon's current pool.
pub struct Encoder {
    network: Network,
    vocabulary: Vocabulary,
    content: String,
    kept: Mutex<Kept>,
}

/// A text's subwords, between a start mark and an end mark.
#[derive(Clone, Debug, PartialEq)]
pub struct Encoded {
    /// Their numbers in the vocabulary.
    pub ids: Vec<u32>,
    /// Their bytes in the text, or their tokens if it was given as tokens. The marks' are empty.
    pub spans: Vec<Range<usize>>,
    /// Their states.
    pub states: States,
}

enum Kept {
    Recent(Recent),
    Archive(Archive),
}

impl Encoder {
    /// The process's one copy of a model, which is loaded unless something holds it already.
    /// Files that the cache lacks are downloaded, under [`Stage::Downloading`].
    pub fn shared(
        hub: &Hub,
        source: &ModelSource,
        progress: &dyn Progress,
    ) -> Result<Arc<Self>, Error> {
        static LOADED: Shared<String, Encoder> = Shared::new();
        let files = Self::resolve(hub, source, progress)?;
        LOADED.get_or_load(files.identity.clone(), progress, || Self::read(&files))
    }

    /// A model's files, their identity and their commit, without loading them.
    pub fn resolve(
        hub: &Hub,
        source: &ModelSource,
        progress: &dyn Progress,
    ) -> Result<ModelFiles, Error> {
        Ok(hub.resolve(source, &FILES, progress)?)
    }

    /// One result for each of `texts`, which depends on no other text and not on the threads.
    ///
    /// Equal texts are encoded once: in one call, in recent ones, and while a result is held. A text
    /// with more subwords than the model has positions is read in equal windows. Progress is under
    /// [`Stage::Reading`].
    pub fn encode(&self, texts: &[&str], progress: &dyn Progress) -> Result<Vec<Encoded>, Error> {
        let split: Vec<_> = texts.par_iter().map(|text| self.split(text)).collect();
        let ids: Vec<&[u32]> = split.iter().map(|(ids, _)| &ids[..]).collect();
        let states = self.states(&ids, progress)?;
        let encoded = |((ids, spans), states)| Encoded { ids, spans, states };
        Ok(split.into_iter().zip(states).map(encoded).collect())
    }

    /// As [`encode`](Self::encode), for the text that each list of tokens was cut from.
    pub fn encode_tokens(
        &self,
        texts: &[&[&str]],
        progress: &dyn Progress,
    ) -> Result<Vec<Encoded>, Error> {
        let joined: Vec<_> = texts.par_iter().map(|tokens| join(tokens)).collect();
        let plain: Vec<&str> = joined.iter().map(|(text, _)| &**text).collect();
        let mut encoded = self.encode(&plain, progress)?;
        for (encoded, (_, ends)) in encoded.iter_mut().zip(&joined) {
            for span in &mut encoded.spans {
                let first = ends.partition_point(|&end| end <= span.start);
                let last = ends.partition_point(|&end| end < span.end);
                *span = first..if Range::is_empty(span) {
                    first
                } else {
                    last + 1
                };
            }
        }
        Ok(encoded)
    }

    /// How many subwords [`encode_tokens`](Self::encode_tokens) gives for `tokens`, marks aside.
    pub fn count(&self, tokens: &[&str]) -> usize {
        self.vocabulary.split(&join(tokens).0).0.len()
    }

    /// The sum of the embeddings of the subwords of `word`, with no context.
    pub fn embed(&self, word: &str) -> Vec<f32> {
        let (table, mut sum) = (self.network.words(), vec![0.0; self.width()]);
        for id in self.vocabulary.split(word).0 {
            (sum.iter_mut().zip(table.row(id as usize))).for_each(|(sum, value)| *sum += value);
        }
        sum
    }

    /// From now on keeps all states in `folder`, at about 25 kB a sentence, and reads those that
    /// are there. It is for experiments on public text: the folder is never emptied.
    pub fn keep_states_in(&self, folder: &Path) -> Result<(), Error> {
        // The states of a probe tell any other weights or arithmetic apart.
        let probe: Vec<u32> = (0..40).map(|at| at * at % 97).collect();
        let limit = self.network.config.vocab_size as u32;
        let probe: Vec<u32> = probe.into_iter().map(|id| id % limit).collect();
        let states = self.run(&[&probe], &mut Buffers::default());
        let name = Fingerprint::of(&(&self.content, states[0].as_bytes()));
        *self.kept() = Kept::Archive(Archive::open(folder.join(name.to_string()), self.width())?);
        Ok(())
    }

    /// The [`ModelFiles::identity`] of its files.
    pub fn content(&self) -> &str {
        &self.content
    }

    /// How many numbers a state has: 768 for LaBSE.
    pub fn width(&self) -> usize {
        self.network.config.hidden_size
    }

    fn read(files: &ModelFiles) -> Result<Self, Error> {
        let [for_words, for_weights] = [(); 2].map(|()| Config::read(&files.paths[0]));
        let (vocabulary, network) = rayon::join(
            || Vocabulary::read(&files.paths[1], &for_words?),
            || {
                Ok::<_, Error>(Network::load(
                    Checkpoint::open(&files.paths[2])?,
                    for_weights?,
                )?)
            },
        );
        Ok(Self {
            vocabulary: vocabulary?,
            network: network?,
            content: files.identity.clone(),
            kept: Mutex::new(Kept::Recent(Recent::default())),
        })
    }

    fn split(&self, text: &str) -> (Vec<u32>, Vec<Range<usize>>) {
        let (ids, mut spans) = self.vocabulary.split(text);
        spans.insert(0, 0..0);
        spans.push(text.len()..text.len());
        (self.marked(&ids), spans)
    }

    fn marked(&self, ids: &[u32]) -> Vec<u32> {
        [&[self.vocabulary.start], ids, &[self.vocabulary.end]].concat()
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn states(&self, texts: &[&[u32]], progress: &dyn Progress) -> Result<Vec<States>, Error> {
        let keys: Vec<Fingerprint> = texts.par_iter().map(Fingerprint::of).collect();
        let (mut found, mut missing) = (HashMap::new(), Vec::new());
        let kept = self.kept();
        for (&key, &ids) in keys.iter().zip(texts) {
            found.entry(key).or_insert_with(|| {
                let known = kept.get(&key);
                missing.extend(known.is_none().then_some((key, ids)));
                known
            });
        }
        drop(kept);
        let total = missing.len();
        let advance = workers::counter(|done| progress.report(Stage::Reading, done, total));
        for round in missing.chunks(TEXTS_PER_ROUND) {
            let (keys, texts): (Vec<_>, Vec<_>) = round.iter().copied().unzip();
            // Reading one row maps its neighbours too, which over a job would be the whole table.
            self.network.checkpoint.release();
            let batches = batches(&texts);
            let states = workers::run(batches.len(), progress, |queue| {
                let (mut buffers, mut done) = (Buffers::default(), Vec::new());
                while let Some(index) = queue.take(1)?.next() {
                    done.push((index, self.run(batches[index], &mut buffers)));
                    advance(batches[index].len());
                }
                Ok(done)
            })?;
            let entries: Vec<_> = keys.into_iter().zip(states.into_iter().flatten()).collect();
            for (key, states) in self.kept().add(entries)? {
                found.insert(key, Some(states));
            }
        }
        Ok(keys.iter().filter_map(|key| found[key].clone()).collect())
    }

    /// The states of `texts`, whose first and last subwords are marks.
    fn run(&self, texts: &[&[u32]], buffers: &mut Buffers) -> Vec<States> {
        let room = self.network.config.max_position_embeddings - 2;
        let cut = |ids: &&[u32]| -> Vec<Vec<u32>> {
            let inner = &ids[1..ids.len() - 1];
            let count = inner.len().div_ceil(room).max(1);
            let at = |window| inner.len() * window / count;
            (0..count)
                .map(|window| self.marked(&inner[at(window)..at(window + 1)]))
                .collect()
        };
        let windows: Vec<_> = texts.iter().map(cut).collect();
        let all: Vec<&[u32]> = windows.iter().flatten().map(Vec::as_slice).collect();
        let states = self.network.run(&all, buffers);
        let mut rows = states.iter();
        let join = |windows: &Vec<Vec<u32>>| {
            let mut kept = Vec::new();
            for window in windows {
                // Between two windows, neither mark belongs to the text.
                let marks = usize::from(kept.pop().is_some());
                kept.extend(rows.by_ref().take(window.len()).skip(marks));
            }
            States::new(kept.into_iter(), self.width())
        };
        windows.iter().map(join).collect()
    }
}

impl Kept {
    fn get(&self, key: &Fingerprint) -> Option<States> {
        match self {
            Self::Recent(recent) => recent.get(key),
            Self::Archive(archive) => archive.get(key).cloned(),
        }
    }

    /// Returns the entries, which then take no memory if they went to disk.
    fn add(
        &mut self,
        mut entries: Vec<(Fingerprint, States)>,
    ) -> Result<Vec<(Fingerprint, States)>, Error> {
        if let Self::Archive(archive) = self {
            archive.add(&entries)?;
        }
        for (key, states) in &mut entries {
            match self {
                Self::Recent(recent) => recent.insert(*key, states.clone()),
                Self::Archive(archive) => *states = archive.get(key).unwrap_or(states).clone(),
            }
        }
        Ok(entries)
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("Encoder")
            .field(&self.content)
            .finish()
    }
}

/// Runs of texts that each just reach [`BATCH_SUBWORDS`].
fn batches<'a>(texts: &'a [&'a [u32]]) -> Vec<&'a [&'a [u32]]> {
    let mut taken = 0;
    let is_last = |ids: &&[u32]| {
        taken += ids.len();
        let is_full = taken >= BATCH_SUBWORDS;
        taken *= usize::from(!is_full);
        is_full
    };
    texts.split_inclusive(is_last).collect()
}

/// The text of `tokens`, and where each ends in it. BERT splits at punctuation itself, so only the
/// scripts that are written without spaces need care.
fn join(tokens: &[&str]) -> (String, Vec<usize>) {
    let (mut text, mut ends) = (String::new(), Vec::with_capacity(tokens.len()));
    let mut was_unspaced = false;
    for token in tokens {
        let is_unspaced = token.starts_with(is_unspaced);
        if !(text.is_empty() || was_unspaced && is_unspaced) {
            text.push(' ');
        }
        text += token;
        ends.push(text.len());
        was_unspaced = is_unspaced;
    }
    (text, ends)
}
