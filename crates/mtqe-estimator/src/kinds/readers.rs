//! The pretrained models that give a `neural` model its evidence.

use std::sync::{Arc, OnceLock};

use mtqe_core::Progress;
use mtqe_language::LanguagePair;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::info::Pretrained;
use crate::settings::{Downloads, Settings};

type Loaded = Arc<dyn mtqe_words::Reader + Send>;

/// A pretrained model that is stored by name and loaded when it is first needed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Reader {
    design: Design,
    /// A `ModelSource`, as text, so that a build without the hub can read it.
    source: String,
    #[serde(skip)]
    loaded: OnceLock<Loaded>,
}

/// Model files hold the position of each variant.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Design {
    T5,
}

/// A reader that has been loaded, and what it turned out to be.
struct Opened {
    reader: Loaded,
    /// Its source, with a folder made absolute and a branch replaced by its commit.
    pinned: String,
    found: Pretrained,
}

impl Design {
    const ALL: [Self; 1] = [Self::T5];

    fn pairs(self) -> &'static [&'static str] {
        match self {
            Self::T5 => &["en-de", "en-fr", "en-ro"],
        }
    }

    fn source(self, settings: &Settings) -> &str {
        match self {
            Self::T5 => settings.pretrained.as_deref().unwrap_or("t5-small"),
        }
    }

    #[cfg(feature = "neural")]
    fn open(
        self,
        source: &str,
        pair: LanguagePair,
        downloads: &Downloads,
        progress: &dyn Progress,
    ) -> Result<Opened, Error> {
        use mtqe_translate::{Direction, T5};

        let Self::T5 = self;
        let direction = Direction::of(&pair).ok_or_else(|| Error::UnsupportedPair {
            kind: crate::kind::Kind::Neural,
            pair,
            supported: self.pairs().join(", "),
        })?;
        let hub = downloads.hub();
        let source = pin(source, &hub, progress)?;
        let t5 = T5::shared(&hub, &source, direction, progress)?;
        Ok(Opened {
            pinned: source.to_string(),
            found: Pretrained::new(&source, t5.content()),
            reader: t5,
        })
    }

    #[cfg(not(feature = "neural"))]
    fn open(
        self,
        _: &str,
        _: LanguagePair,
        _: &Downloads,
        _: &dyn Progress,
    ) -> Result<Opened, Error> {
        Err(Error::NotBuilt(crate::kind::Kind::Neural))
    }
}

impl Reader {
    /// Loads each reader that knows the pair, for training.
    pub(super) fn choose(
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Vec<(Self, Pretrained)>, Error> {
        let pair = settings.pair.bare().to_string();
        let open = |design: Design| {
            let source = design.source(settings);
            let opened = design.open(source, settings.pair, &settings.downloads, progress)?;
            let reader = Self {
                design,
                source: opened.pinned,
                loaded: opened.reader.into(),
            };
            Ok((reader, opened.found))
        };
        let knows_pair = |design: &Design| design.pairs().contains(&&*pair);
        Design::ALL
            .into_iter()
            .filter(knows_pair)
            .map(open)
            .collect()
    }

    /// The pairs that some reader knows.
    pub(super) fn all_pairs() -> Vec<&'static str> {
        Design::ALL
            .iter()
            .flat_map(|design| design.pairs())
            .copied()
            .collect()
    }

    pub(crate) fn t5(source: String) -> Self {
        Self {
            design: Design::T5,
            source,
            loaded: OnceLock::new(),
        }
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
            let opened = self.design.open(&self.source, pair, downloads, progress)?;
            if !known.admits(&opened.found) {
                return Err(Error::PretrainedChanged(known.name.clone()));
            }
            // Threads that race here hold the same shared model.
            self.loaded.get_or_init(|| opened.reader);
        }
        Ok(())
    }

    pub(super) fn loaded(&self) -> Option<&dyn mtqe_words::Reader> {
        Some(&**self.loaded.get()?)
    }
}

/// The form of `source` that finds the same T5 model from any working directory, and after a branch
/// has moved on.
#[cfg(feature = "neural")]
fn pin(
    source: &str,
    hub: &mtqe_data::Hub,
    progress: &dyn Progress,
) -> Result<mtqe_data::ModelSource, Error> {
    use mtqe_data::ModelSource;

    const COMMIT_DIGITS: usize = 40;
    let is_commit = |revision: &str| {
        revision.len() == COMMIT_DIGITS && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    let mut source = source.parse().map_err(mtqe_translate::Error::from)?;
    let commit = match &source {
        ModelSource::Hub { revision, .. } if !is_commit(revision) => {
            mtqe_translate::T5::resolve(hub, &source, progress)?.commit
        }
        _ => None,
    };
    match (&mut source, commit) {
        (ModelSource::Hub { revision, .. }, Some(commit)) => *revision = commit,
        (ModelSource::Folder(folder), _) => {
            let absolute = std::path::absolute(&folder);
            *folder = absolute.map_err(|error| Error::part(mtqe_core::Fault::Input, error))?;
        }
        _ => {}
    }
    Ok(source)
}
