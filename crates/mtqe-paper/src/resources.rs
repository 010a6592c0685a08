//! What the system needs besides its training rows.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use mtqe_core::Progress;
use mtqe_data::{Hub, Store};
use mtqe_store::Fingerprint;
use mtqe_translate::{ModelSource, Service, T5};

use crate::Error;

const ENGLISH_TREEBANKS: [&str; 1] = ["ud/en_ewt-ud-train.conllu"];
/// GSD's test file is kept out, to measure the parser on.
const GERMAN_TREEBANKS: [&str; 2] = ["ud/de_pud-ud-test.conllu", "ud/de_gsd-ud-dev.conllu"];
const COMMIT_DIGITS: usize = 40;

/// Treebanks, general text and translation systems.
#[derive(Clone)]
pub struct Resources {
    /// For the source.
    pub english: Language,
    /// For the translation.
    pub german: Language,
    /// Translates the source into German.
    pub pseudo_references: Translations,
    /// Translates the machine translation back into English.
    pub back_translations: Translations,
    /// Where T5 models are cached and fetched from.
    pub hub: Hub,
}

/// The resources of one language.
#[derive(Clone)]
pub struct Language {
    /// CoNLL-U files that the tagger and parser are trained on.
    pub treebanks: Vec<PathBuf>,
    /// Raw UTF-8 text, a sentence a line, parallel to the other language's.
    pub text: Vec<PathBuf>,
    /// The path of an ARPA file or the address of an LM server, to serve as the web LM. Without
    /// one, a model is estimated on `text` and the training rows.
    pub lm: Option<String>,
}

/// Where second translations come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Translations {
    /// A T5 model, run in this process.
    T5(ModelSource),
    /// Any other system's output: one raw line for each segment.
    File(PathBuf),
    /// A service on the network. Its key comes from the environment, and its translations are kept
    /// in the folder `translations` of [`mtqe_data::cache_dir`].
    Online(Service),
}

impl Resources {
    /// The public resources, from the cache, the mirror or the network. The T5 models are fetched
    /// when they are first needed, through [`Hub::from_env`] unless [`hub`](Self::hub) is replaced.
    pub fn fetch(store: &Store, progress: &dyn Progress) -> Result<Self, Error> {
        let names = Self::public_files();
        let paths = store.fetch(&names, progress)?;
        let language = |treebanks: &[&str], extension: &str| {
            let pick = |keep: &dyn Fn(&str) -> bool| {
                let picked = names.iter().zip(&paths).filter(|(name, _)| keep(name));
                picked.map(|(_, path)| path.clone()).collect()
            };
            Language {
                treebanks: pick(&|name| treebanks.contains(&name)),
                text: pick(&|name| name.ends_with(extension)),
                lm: None,
            }
        };
        Ok(Self {
            english: language(&ENGLISH_TREEBANKS, ".eng"),
            german: language(&GERMAN_TREEBANKS, ".deu"),
            pseudo_references: Translations::T5(ModelSource::t5_small()),
            back_translations: Translations::T5(ModelSource::flan_t5_small()),
            hub: Hub::from_env(),
        })
    }

    /// The files of `mtqe-data`'s manifest that [`fetch`](Self::fetch) needs.
    pub fn public_files() -> Vec<&'static str> {
        let names = mtqe_data::resources().iter().map(|resource| resource.name);
        (names.filter(|name| name.starts_with("text/")))
            .chain(ENGLISH_TREEBANKS)
            .chain(GERMAN_TREEBANKS)
            .collect()
    }
}

/// Leaves out the hub, which holds a token.
impl fmt::Debug for Resources {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Resources"))
            .field("english", &self.english)
            .field("german", &self.german)
            .field("pseudo_references", &self.pseudo_references)
            .field("back_translations", &self.back_translations)
            .finish_non_exhaustive()
    }
}

impl Language {
    /// The address of the LM server, if the web LM is one.
    pub fn lm_server(&self) -> Option<&str> {
        self.lm.as_deref().filter(|lm| is_server(lm))
    }

    /// Identifies the web LM, unless it is a server, whose answers can change unseen.
    pub(crate) fn lm_fingerprint(&self) -> Result<Option<Fingerprint>, Error> {
        match &self.lm {
            Some(_) if self.lm_server().is_some() => Ok(None),
            Some(path) => fingerprint(&[path]).map(Some),
            None => fingerprint(&self.text).map(Some),
        }
    }
}

/// Leaves out an LM server's credentials.
impl std::fmt::Debug for Language {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let server = self.lm_server().map(mtqe_lm::redact);
        formatter
            .debug_struct("Language")
            .field("treebanks", &self.treebanks)
            .field("text", &self.text)
            .field("lm", &server.as_ref().or(self.lm.as_ref()))
            .finish()
    }
}

impl Translations {
    /// Identifies the system's content. Only a model at a commit needs no file for that.
    pub(crate) fn fingerprint(
        &self,
        hub: &Hub,
        progress: &dyn Progress,
    ) -> Result<Fingerprint, Error> {
        let is_commit = |revision: &str| {
            revision.len() == COMMIT_DIGITS && revision.bytes().all(|b| b.is_ascii_hexdigit())
        };
        match self {
            Self::File(path) => fingerprint(&[path]),
            Self::Online(service) => Ok(Fingerprint::of(service)),
            Self::T5(model @ ModelSource::Hub { revision, .. }) if is_commit(revision) => {
                Ok(Fingerprint::of(model))
            }
            Self::T5(model) => Ok(Fingerprint::of(
                &T5::resolve(hub, model, progress)?.identity,
            )),
        }
    }
}

impl FromStr for Translations {
    type Err = Error;

    /// A file that exists, or else a service, or else a model's folder or name.
    fn from_str(text: &str) -> Result<Self, Error> {
        if Path::new(text).is_file() {
            return Ok(Self::File(text.into()));
        }
        if Service::is_named_by(text) {
            return Ok(Self::Online(
                text.parse().map_err(mtqe_translate::Error::from)?,
            ));
        }
        text.parse().map(Self::T5).map_err(Error::UnknownTranslator)
    }
}

/// Prints as it is parsed.
impl fmt::Display for Translations {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::T5(model) => model.fmt(formatter),
            Self::File(path) => path.display().fmt(formatter),
            Self::Online(service) => service.fmt(formatter),
        }
    }
}

pub(crate) fn is_server(lm: &str) -> bool {
    lm.contains("://")
}

pub(crate) fn fingerprint(files: &[impl AsRef<Path>]) -> Result<Fingerprint, Error> {
    let each: Result<Vec<_>, _> = files.iter().map(Fingerprint::of_file).collect();
    Ok(Fingerprint::of(&each.map_err(Error::Resource)?))
}
