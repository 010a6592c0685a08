//! T5 (Raffel et al. 2020) in int8.
//!
//! No step mixes the rows of a batch, and the matrix products are exact integer sums. So a
//! result depends on its own text alone, not on the batch, the order or the number of threads.

mod config;
mod greedy;
mod head;
mod layer;
mod network;
mod position;
mod score;
mod shortlist;
mod sparse;
mod stack;
mod vocabulary;
mod window;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use mtqe_nn::{Checkpoint, Shared, linear};

use crate::{Direction, Error, Hub, ModelFiles, ModelSource, Progress, Translator};
use config::Config;
use network::Network;
use shortlist::Shortlist;
use vocabulary::{Symbols, Vocabulary};

pub use mtqe_nn::Rows;
pub use score::{ScoreOptions, Scored, SourceSubword, TargetSubword};

/// Their order is part of the identity that model files store.
const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// A T5 model that translates and scores in one direction, on rayon's current pool.
pub struct T5 {
    network: Network,
    vocabulary: Vocabulary,
    prompt: Vec<u32>,
    variant: Variant,
    /// Set by the first translation, if the variant has one.
    shortlist: OnceLock<Shortlist>,
}

/// All that a model's results depend on, besides the CPU.
#[derive(Clone, Debug, PartialEq)]
struct Variant {
    content: String,
    direction: Direction,
    /// Only t5-small into German has a shortlist: there it is measured to do no harm, and a larger
    /// model spends little of its time in the output layer.
    has_shortlist: bool,
}

impl T5 {
    /// The most subwords that either side of a scored pair may have.
    pub const MAX_SUBWORDS: usize = 500;

    /// Loads a copy of a model for the caller alone, through [`Hub::from_env`].
    pub fn load(
        source: &ModelSource,
        direction: Direction,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let files = Self::resolve(&Hub::from_env(), source, progress)?;
        Self::read(&files, Variant::new(source, &files, direction))
    }

    /// The process's one copy of a model, which is loaded unless something holds it already.
    ///
    /// Models are the same if their files' content and their directions are. Any thread may call
    /// this, rayon's workers included, and concurrent first calls download and load once.
    pub fn shared(
        hub: &Hub,
        source: &ModelSource,
        direction: Direction,
        progress: &dyn Progress,
    ) -> Result<Arc<Self>, Error> {
        static LOADED: Shared<Variant, T5> = Shared::new();
        let files = Self::resolve(hub, source, progress)?;
        let variant = Variant::new(source, &files, direction);
        LOADED.get_or_load(variant.clone(), progress, || Self::read(&files, variant))
    }

    /// A model's files, their identity and their commit, without loading them. Files that the
    /// cache lacks are downloaded, under [`Stage::Downloading`](crate::Stage::Downloading).
    pub fn resolve(
        hub: &Hub,
        source: &ModelSource,
        progress: &dyn Progress,
    ) -> Result<ModelFiles, Error> {
        Ok(hub.resolve(source, &FILES, progress)?)
    }

    fn read(files: &ModelFiles, variant: Variant) -> Result<Self, Error> {
        let config = Config::read(&files.paths[0])?;
        let (vocabulary, network) = rayon::join(
            || Vocabulary::read(&files.paths[1], &config),
            || Network::load(&Checkpoint::open(&files.paths[2])?, &config),
        );
        let (vocabulary, network) = (vocabulary?, network?);
        let prompt = vocabulary.encode(variant.direction.prompt(), Symbols::Approximate)?;
        Ok(Self {
            network,
            vocabulary,
            prompt: prompt.ids,
            variant,
            shortlist: OnceLock::new(),
        })
    }

    /// The [`ModelFiles::identity`] of its files.
    pub fn content(&self) -> &str {
        &self.variant.content
    }

    /// The byte ranges of the subwords of `text`, without the prompt and the end token.
    ///
    /// No subword crosses white space, so the counts of words add up to the count of their text.
    pub fn subwords(&self, text: &str) -> Result<Vec<Range<usize>>, Error> {
        Ok(self.vocabulary.encode(text, Symbols::Approximate)?.spans)
    }

    /// How many numbers a state has: 512 for the small models, 768 for the base ones.
    pub fn width(&self) -> usize {
        self.network.width()
    }

    /// How many layers the decoder has.
    pub fn layers(&self) -> usize {
        self.network.decoder_layers()
    }

    fn shortlist(&self) -> Result<Option<&Shortlist>, Error> {
        // Not `get_or_init`, in which a rayon thread could steal a job that waits for that thread.
        if self.variant.has_shortlist && self.shortlist.get().is_none() {
            self.shortlist.set(Shortlist::for_german(self)?).ok();
        }
        Ok(self.shortlist.get())
    }

    /// What the encoder reads for a source text.
    fn prompted(&self, source: &[u32]) -> Vec<u32> {
        [&self.prompt, source, &[self.network.end_token]].concat()
    }
}

impl Translator for T5 {
    fn translate(&self, sentences: &[&str], progress: &dyn Progress) -> Result<Vec<String>, Error> {
        greedy::translate(self, sentences, progress)
    }

    fn identity(&self) -> String {
        let Variant {
            content,
            direction,
            has_shortlist,
        } = &self.variant;
        let shortlist = if *has_shortlist { " shortlist" } else { "" };
        format!(
            "{content} {direction:?} ±{}{shortlist}",
            linear::weight_limit()
        )
    }
}

impl fmt::Debug for T5 {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("T5").field(&self.identity()).finish()
    }
}

impl Variant {
    fn new(source: &ModelSource, files: &ModelFiles, direction: Direction) -> Self {
        Self {
            content: files.identity.clone(),
            direction,
            has_shortlist: *source == ModelSource::t5_small()
                && direction == Direction::EnglishToGerman,
        }
    }
}
