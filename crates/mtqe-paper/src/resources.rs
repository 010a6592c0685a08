//! What the system needs besides its training rows.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use mtqe_core::Progress;
use mtqe_data::Store;
use mtqe_store::Fingerprint;
use mtqe_translate::ModelSource;

use crate::Error;

const ENGLISH_TREEBANKS: [&str; 1] = ["ud/en_ewt-ud-train.conllu"];
/// GSD's test file is kept out, to measure the parser on.
const GERMAN_TREEBANKS: [&str; 2] = ["ud/de_pud-ud-test.conllu", "ud/de_gsd-ud-dev.conllu"];

/// Treebanks, general text and translation systems.
#[derive(Clone, Debug)]
pub struct Resources {
    /// For the source.
    pub english: Language,
    /// For the translation.
    pub german: Language,
    /// Translates the source into German.
    pub pseudo_references: Translations,
    /// Translates the machine translation back into English.
    pub back_translations: Translations,
}

/// The resources of one language.
#[derive(Clone, Debug)]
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
}

impl Resources {
    /// The public resources, from the cache, the mirror or the network. The T5 models are fetched
    /// when they are first needed.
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

impl Language {
    /// The address of the LM server, if the web LM is one.
    pub fn lm_server(&self) -> Option<&str> {
        self.lm.as_deref().filter(|lm| lm.contains("://"))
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

impl Translations {
    pub(crate) fn fingerprint(&self) -> Result<Fingerprint, Error> {
        match self {
            Self::File(path) => fingerprint(&[path]),
            Self::T5(ModelSource::Folder(folder)) => {
                let files = ["config.json", "tokenizer.json", "model.safetensors"];
                fingerprint(&files.map(|file| folder.join(file)))
            }
            Self::T5(pinned) => Ok(Fingerprint::of(pinned)),
        }
    }
}

impl FromStr for Translations {
    type Err = Error;

    /// A file that exists, or else a model's folder or name.
    fn from_str(text: &str) -> Result<Self, Error> {
        if Path::new(text).is_file() {
            return Ok(Self::File(text.into()));
        }
        text.parse().map(Self::T5).map_err(Error::UnknownTranslator)
    }
}

pub(crate) fn fingerprint(files: &[impl AsRef<Path>]) -> Result<Fingerprint, Error> {
    let each: Result<Vec<_>, _> = files.iter().map(Fingerprint::of_file).collect();
    Ok(Fingerprint::of(&each?))
}
