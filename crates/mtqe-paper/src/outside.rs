//! What a trained model names and does not hold: translators, and outside language models.

use std::sync::Arc;

use mtqe_core::{Progress, Side};
use mtqe_lm::{LanguageModel, redact};
use mtqe_translate::{Hub, ModelSource, Service, Translator};
use serde::{Deserialize, Serialize};

use crate::analysers::translation;
use crate::resources::{fingerprint, is_server};
use crate::{Error, Translations};

/// Lists the services and LM servers that a loaded model may send text to. A model file may come
/// from anyone, so it does not decide that alone.
pub(crate) const CONSENT: &str = "MTQE_SEND_TO";

/// Something that a [`PaperModel`](crate::PaperModel) was trained with, and needs for scoring.
#[derive(Clone, Debug, PartialEq)]
pub enum Dependency {
    /// A T5 model, with the identity of its files.
    T5(ModelSource, String),
    /// The path of a language model's file, with the identity of its content.
    LmFile(String, String),
    /// A translation service, or the address of an LM server without its credentials. Nothing
    /// shows when either changes.
    Remote(String),
}

/// A translator that can read new text.
#[derive(Serialize, Deserialize)]
pub(crate) enum System {
    T5(ModelSource),
    Online(Service),
}

/// The translators and outside language models, each by the side that it reads.
pub(crate) struct Opened {
    pub(crate) translators: [Arc<dyn Translator>; 2],
    pub(crate) lms: [Option<Box<dyn LanguageModel>>; 2],
    pub(crate) dependencies: Vec<Dependency>,
}

impl System {
    pub(crate) fn of(translations: &Translations) -> Result<Self, Error> {
        match translations {
            Translations::T5(model) => Ok(Self::T5(model.clone())),
            Translations::Online(service) => Ok(Self::Online(service.clone())),
            Translations::File(_) => Err(Error::NotPortable("files of translations")),
        }
    }
}

impl Opened {
    /// Opens whatever it is given, as training does.
    pub(crate) fn new(
        systems: &[System; 2],
        lms: [Option<&str>; 2],
        hub: &Hub,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let mut dependencies = Vec::new();
        let mut translator = |side: Side| -> Result<Arc<dyn Translator>, Error> {
            Ok(match &systems[side as usize] {
                System::T5(model) => {
                    let t5 = translation::t5(model, side, hub, progress)?;
                    dependencies.push(Dependency::T5(model.clone(), t5.content().to_owned()));
                    t5
                }
                System::Online(service) => {
                    dependencies.push(Dependency::Remote(service.to_string()));
                    translation::online(service, side)?
                }
            })
        };
        let translators = [translator(Side::Source)?, translator(Side::Mt)?];
        let mut lm = |location: &str| -> Result<_, Error> {
            let model = mtqe_lm::open(location)?;
            // A server that is down shows now, before any translation is paid for.
            model.unigrams(&["."])?;
            let name = recorded(location);
            dependencies.push(match is_server(location) {
                true => Dependency::Remote(name),
                false => Dependency::LmFile(name, fingerprint(&[location])?.to_string()),
            });
            Ok(model)
        };
        let lms = [
            lms[0].map(&mut lm).transpose()?,
            lms[1].map(&mut lm).transpose()?,
        ];
        Ok(Self {
            translators,
            lms,
            dependencies,
        })
    }

    /// Opens what a model's file names, if [`CONSENT`] lists all of it that is on the network.
    pub(crate) fn with_consent(
        systems: &[System; 2],
        lms: [Option<&str>; 2],
        hub: &Hub,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let listed = std::env::var(CONSENT).unwrap_or_default();
        let listed = || listed.split([',', ' ']).filter(|entry| !entry.is_empty());
        let mut missing = Vec::new();
        for system in systems {
            if let System::Online(service) = system
                && !listed()
                    .any(|entry| entry.parse().is_ok_and(|entry: Service| entry == *service))
            {
                missing.push(service.to_string());
            }
        }
        // The listed address is the one to use, since it has the credentials.
        let lms = lms.map(|location| match location? {
            server if is_server(server) => {
                let entry = listed().find(|entry| recorded(entry) == server);
                missing.extend(entry.is_none().then(|| server.to_owned()));
                entry
            }
            file => Some(file),
        });
        missing.dedup();
        if !missing.is_empty() {
            return Err(Error::NoConsent(missing.join(",")));
        }
        Self::new(systems, lms, hub, progress)
    }
}

/// A language model's location as a model keeps it: with no secret, and good from any folder.
pub(crate) fn recorded(location: &str) -> String {
    if is_server(location) {
        return redact(location).trim_end_matches('/').to_owned();
    }
    let absolute = std::path::absolute(location);
    absolute.map_or_else(|_| location.to_owned(), |path| path.display().to_string())
}
