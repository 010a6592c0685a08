//! From examples to an estimator.

use std::path::Path;

use mtqe_core::{Example, Progress, Silent};
use mtqe_language::LanguagePair;
use mtqe_text::Tokenization;
use mtqe_words::MIN_ROWS;

use crate::error::Error;
use crate::estimator::Estimator;
use crate::evidence::Evidence;
use crate::info::Info;
use crate::intervals::Intervals;
use crate::kind::Kind;
use crate::kinds::{Model, check_pair, t5_knows};
use crate::settings::{Downloads, Settings};
use crate::text::Preparer;

/// Trains an [`Estimator`]. [`new`](Self::new) has the defaults, and the other builders change one
/// setting each.
#[derive(Clone)]
pub struct Trainer<'a> {
    settings: Settings,
    start: Start<'a>,
    progress: &'a dyn Progress,
}

/// What a `neural` model starts from.
#[derive(Clone, Copy, Debug)]
pub enum Start<'a> {
    /// The built-in model, which is the default where the build has it.
    #[cfg(feature = "built-in")]
    BuiltIn,
    /// The multilingual network of this model.
    Model(&'a Estimator),
    /// Nothing but the frozen readers, so that it has seen no other rows. It takes thousands of
    /// rows to match an adapted model, and gives no [`Meaning`](crate::Meaning).
    Scratch,
    /// The same with T5 as the only reader, which is quicker and needs no LaBSE.
    T5Alone,
}

impl<'a> Trainer<'a> {
    /// The defaults for a kind and the languages of the examples.
    pub fn new(kind: Kind, pair: LanguagePair) -> Self {
        let settings = Settings {
            kind,
            pair,
            tokenization: Tokenization::Raw,
            seed: 1,
            pretrained: None,
            has_encoder: true,
            memory: true,
            left_out: Vec::new(),
            keep_rare_text: false,
            downloads: Downloads::default(),
            #[cfg(feature = "paper")]
            resources: None,
        };
        Self {
            settings,
            #[cfg(feature = "built-in")]
            start: Start::BuiltIn,
            #[cfg(not(feature = "built-in"))]
            start: Start::Scratch,
            progress: &Silent,
        }
    }

    /// Trains on `examples`. The same examples and settings give the same model on any number of
    /// threads.
    pub fn train<T: AsRef<str> + Sync>(&self, examples: &[Example<T>]) -> Result<Estimator, Error> {
        let settings = &self.settings;
        let (kind, pair) = (settings.kind, settings.pair);
        check_pair(kind, pair)?;
        if settings.pretrained.is_some() && kind != Kind::Neural {
            return Err(Error::NeedlessPretrained(kind));
        }
        if (settings.pretrained.is_some() || !settings.has_encoder) && !t5_knows(pair) {
            return Err(Error::NeedlessT5(pair));
        }
        let is_word_model = kind == Kind::Fast
            || kind == Kind::Neural && matches!(self.start, Start::Scratch | Start::T5Alone);
        if !settings.left_out.is_empty() && !is_word_model {
            return Err(Error::FixedEvidence);
        }
        // Before any download. The kinds count more strictly later.
        if examples.len() < MIN_ROWS {
            let found = examples.len();
            return Err(Error::TooFewRows { found });
        }
        let rows = Preparer::new(pair, settings.tokenization).examples(examples)?;
        #[cfg(feature = "built-in")]
        let built_in;
        let start = match self.start {
            _ if kind != Kind::Neural => None,
            #[cfg(feature = "built-in")]
            Start::BuiltIn => {
                built_in = Estimator::built_in()?;
                Some(&built_in.model)
            }
            Start::Model(estimator) => Some(&estimator.model),
            Start::Scratch | Start::T5Alone => None,
        };
        let fitted = Model::train(&rows, start, settings, self.progress)?;
        let (intervals, held_out) =
            Intervals::fit(&fitted.held_out, |index| rows[index].segment.mt.len())?;
        // Between two forms of one language, only the regions tell the sides apart.
        let is_one_language = pair.source().code() == pair.target().code();
        let info = Info {
            kind,
            pair: if is_one_language { pair } else { pair.bare() },
            is_multilingual: false,
            is_adapted: start.is_some(),
            pretrained: fitted.pretrained,
            tokenization: settings.tokenization,
            seed: settings.seed,
            training_rows: fitted.rows,
            word_scores: fitted.model.scores_words(),
            held_out,
            keeps_rare_text: settings.keep_rare_text,
        };
        Ok(Estimator {
            info,
            intervals,
            model: fitted.model,
            downloads: settings.downloads.clone(),
        })
    }

    /// Says whether the examples are tokenised already. By default they are raw text.
    pub fn tokenization(mut self, tokenization: Tokenization) -> Self {
        self.settings.tokenization = tokenization;
        self
    }

    /// Says what a `neural` model starts from.
    pub fn start(mut self, start: Start<'a>) -> Self {
        self.settings.has_encoder = !matches!(start, Start::T5Alone);
        self.start = start;
        self
    }

    /// Takes LaBSE from `folder`, and not from the hub.
    pub fn encoder(mut self, folder: &Path) -> Self {
        self.settings.downloads.take_encoder_from(folder);
        self
    }

    /// Seeds the folds and the weights. The default is 1.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Names the T5 model of the `neural` kind: `t5-small`, which is the default, `t5-base`,
    /// `owner/name@revision`, or a folder that holds one. A word model is then trained on it,
    /// however few the rows.
    pub fn pretrained(mut self, name: impl Into<String>) -> Self {
        self.settings.pretrained = Some(name.into());
        self
    }

    /// Says whether a `fast` or `neural` model keeps hashed n-gram and translation tables, which is
    /// the default. Without them it is far smaller and less accurate.
    pub fn memory(mut self, memory: bool) -> Self {
        self.settings.memory = memory;
        self
    }

    /// Leaves out one more kind of evidence, for an ablation of `fast`, or of `neural` from
    /// [`Start::Scratch`].
    pub fn without(mut self, evidence: Evidence) -> Self {
        self.settings.left_out.push(evidence);
        self
    }

    /// Also keeps the words and n-grams that are in fewer than three different rows. Whoever has
    /// such a model can confirm and rebuild phrases of the training text.
    pub fn keep_rare_text(mut self, keep: bool) -> Self {
        self.settings.keep_rare_text = keep;
        self
    }

    /// Takes pretrained models from `hub`, and not from the one that the environment describes.
    #[cfg(any(feature = "neural", feature = "paper"))]
    pub fn hub(mut self, hub: mtqe_data::Hub) -> Self {
        self.settings.downloads.hub = Some(hub);
        self
    }

    /// Takes the `paper` kind's public treebanks and text from `store`, likewise.
    #[cfg(feature = "paper")]
    pub fn store(mut self, store: mtqe_data::Store) -> Self {
        self.settings.downloads.store = Some(store);
        self
    }

    /// Gives the `paper` kind other treebanks, text, translators and language models than the
    /// public ones.
    #[cfg(feature = "paper")]
    pub fn resources(mut self, resources: mtqe_paper::Resources) -> Self {
        self.settings.resources = Some(resources);
        self
    }

    /// Shows the work to `progress`, which can cancel it.
    pub fn progress(mut self, progress: &'a dyn Progress) -> Self {
        self.progress = progress;
        self
    }

    /// The kind that it trains.
    pub fn kind(&self) -> Kind {
        self.settings.kind
    }
}
