//! The pretrained models that give a `neural` model its evidence.

use std::sync::OnceLock;

use mtqe_core::Progress;
use mtqe_language::LanguagePair;
use serde::{Deserialize, Serialize};

use super::pretrained::{self, Loaded};
use crate::error::Error;
use crate::evidence::Evidence;
use crate::info::Pretrained;
use crate::settings::{Downloads, Settings};

pub(super) const T5_PAIRS: [&str; 3] = ["en-de", "en-fr", "en-ro"];

/// A pretrained model that is stored by name and loaded when it is first needed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Reader {
    design: Design,
    /// A `ModelSource`, as text, so that a build without the hub can read it.
    source: String,
    #[serde(skip)]
    pub(super) loaded: OnceLock<Loaded>,
}

/// Model files hold the position of each variant.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Design {
    T5,
    Encoder,
}

/// A reader that has been loaded, and what it turned out to be.
pub(super) struct Opened {
    pub(super) reader: Loaded,
    /// Its source, with a folder made absolute and a branch replaced by its commit.
    pub(super) pinned: String,
    pub(super) found: Pretrained,
}

impl Reader {
    /// Loads the readers of a new model: T5, if it is wanted and knows the pair, then the encoder.
    pub(super) fn choose(
        settings: &Settings,
        wants_t5: bool,
        progress: &dyn Progress,
    ) -> Result<(Vec<Self>, Vec<Pretrained>), Error> {
        let Settings {
            pair, downloads, ..
        } = settings;
        let t5 = (
            Design::T5,
            settings.pretrained.as_deref().unwrap_or("t5-small"),
        );
        let encoder = (
            Design::Encoder,
            downloads.encoder.as_deref().unwrap_or("LaBSE"),
        );
        let open = |(design, source)| {
            let opened = pretrained::open(design, source, *pair, downloads, progress)?;
            let reader = Self {
                design,
                source: opened.pinned,
                loaded: opened.reader.into(),
            };
            Ok((reader, opened.found))
        };
        let is_kept = |evidence| !settings.left_out.contains(&evidence);
        let t5 = (wants_t5 && t5_knows(*pair) && is_kept(Evidence::T5)).then_some(t5);
        t5.into_iter()
            .chain((settings.has_encoder && is_kept(Evidence::Labse)).then_some(encoder))
            .map(open)
            .collect()
    }

    pub(crate) fn t5(source: String) -> Self {
        Self {
            design: Design::T5,
            source,
            loaded: OnceLock::new(),
        }
    }

    #[cfg(feature = "neural")]
    pub(crate) fn encoder_at(source: String) -> Self {
        Self {
            design: Design::Encoder,
            ..Self::t5(source)
        }
    }

    pub(super) fn is_encoder(&self) -> bool {
        self.design == Design::Encoder
    }

    /// Loads it unless that is done, and refuses other content than was `known` in training.
    pub(super) fn load(
        &self,
        known: &Pretrained,
        pair: LanguagePair,
        downloads: &Downloads,
        progress: &dyn Progress,
    ) -> Result<(), Error> {
        if self.loaded.get().is_none() {
            let moved = downloads.encoder.as_ref().filter(|_| self.is_encoder());
            let source = moved.unwrap_or(&self.source);
            let opened = pretrained::open(self.design, source, pair, downloads, progress)?;
            if !known.admits(&opened.found) {
                return Err(Error::PretrainedChanged(opened.found.name));
            }
            // Threads that race here hold the same shared model.
            self.loaded.get_or_init(|| opened.reader);
        }
        Ok(())
    }
}

pub(crate) fn t5_knows(pair: LanguagePair) -> bool {
    T5_PAIRS.contains(&&*pair.bare().to_string())
}
