//! What training is told, in the form that each kind reads.

use std::path::Path;

use mtqe_language::LanguagePair;
use mtqe_text::Tokenization;

use crate::evidence::Evidence;
use crate::kind::Kind;

/// Where pretrained models and corpora come from. By default the environment says.
#[derive(Clone, Debug, Default)]
pub(crate) struct Downloads {
    #[cfg(any(feature = "neural", feature = "paper"))]
    pub(crate) hub: Option<mtqe_data::Hub>,
    /// A folder, as a `ModelSource` reads it.
    pub(crate) encoder: Option<String>,
    #[cfg(feature = "paper")]
    pub(crate) store: Option<mtqe_data::Store>,
}

/// The fields of a [`Trainer`](crate::Trainer), whose methods document them.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) kind: Kind,
    pub(crate) pair: LanguagePair,
    pub(crate) tokenization: Tokenization,
    pub(crate) seed: u64,
    pub(crate) pretrained: Option<String>,
    pub(crate) has_encoder: bool,
    pub(crate) memory: bool,
    pub(crate) left_out: Vec<Evidence>,
    pub(crate) keep_rare_text: bool,
    pub(crate) downloads: Downloads,
    #[cfg(feature = "paper")]
    pub(crate) resources: Option<mtqe_paper::Resources>,
}

impl Downloads {
    pub(crate) fn take_encoder_from(&mut self, folder: &Path) {
        // The dot keeps a relative path from passing for a name on the hub.
        self.encoder = Some(Path::new(".").join(folder).display().to_string());
    }

    #[cfg(any(feature = "neural", feature = "paper"))]
    pub(crate) fn hub(&self) -> mtqe_data::Hub {
        self.hub.clone().unwrap_or_else(mtqe_data::Hub::from_env)
    }
}
