//! Finds and loads T5 and the encoder.

use std::sync::Arc;

use mtqe_core::{Fault, Progress};
use mtqe_data::{ModelFiles, ModelSource};
use mtqe_encoder::Encoder;
use mtqe_language::{Language, LanguagePair};
use mtqe_multilingual::WordReader;
use mtqe_translate::{Direction, T5};

use super::readers::{Design, Opened, Reader, T5_PAIRS};
use crate::error::Error;
use crate::info::Pretrained;
use crate::kind::Kind;
use crate::settings::Downloads;

pub(super) enum Loaded {
    T5(Arc<T5>),
    Encoder(WordReader),
}

impl Loaded {
    pub(super) fn as_reader(&self) -> &dyn mtqe_words::Reader {
        match self {
            Self::T5(t5) => &**t5,
            Self::Encoder(encoder) => encoder,
        }
    }
}

impl Reader {
    /// The encoder, if this is one and has been loaded.
    pub(super) fn encoder(&self) -> Option<&Encoder> {
        match self.loaded.get()? {
            Loaded::Encoder(WordReader(encoder)) => Some(encoder),
            Loaded::T5(_) => None,
        }
    }
}

pub(super) fn covers(language: &Language) -> bool {
    mtqe_encoder::covers(language)
}

pub(super) fn open(
    design: Design,
    source: &str,
    pair: LanguagePair,
    downloads: &Downloads,
    progress: &dyn Progress,
) -> Result<Opened, Error> {
    let hub = downloads.hub();
    let (source, content, reader) = match design {
        Design::T5 => {
            let direction = Direction::of(&pair).ok_or_else(|| Error::UnsupportedPair {
                kind: Kind::Neural,
                pair,
                supported: T5_PAIRS.join(", "),
            })?;
            let source = pin(source, |source| Ok(T5::resolve(&hub, source, progress)?))?;
            let t5 = T5::shared(&hub, &source, direction, progress)?;
            (source, t5.content().to_owned(), Loaded::T5(t5))
        }
        Design::Encoder => {
            let source = pin(source, |source| {
                Ok(Encoder::resolve(&hub, source, progress)?)
            })?;
            let encoder = Encoder::shared(&hub, &source, progress)?;
            (
                source,
                encoder.content().to_owned(),
                Loaded::Encoder(WordReader(encoder)),
            )
        }
    };
    Ok(Opened {
        pinned: source.to_string(),
        found: Pretrained::new(&source, &content),
        reader,
    })
}

/// The form of `source` that finds the same model from any working directory, and after a branch
/// has moved on.
fn pin(
    source: &str,
    resolve: impl FnOnce(&ModelSource) -> Result<ModelFiles, Error>,
) -> Result<ModelSource, Error> {
    const COMMIT_DIGITS: usize = 40;
    let is_commit = |revision: &str| {
        revision.len() == COMMIT_DIGITS && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    let mut source = source.parse().map_err(mtqe_translate::Error::from)?;
    let commit = match &source {
        ModelSource::Hub { revision, .. } if !is_commit(revision) => resolve(&source)?.commit,
        _ => None,
    };
    match (&mut source, commit) {
        (ModelSource::Hub { revision, .. }, Some(commit)) => *revision = commit,
        (ModelSource::Folder(folder), _) => {
            let absolute = std::path::absolute(&folder);
            *folder = absolute.map_err(|error| Error::part(Fault::Input, error))?;
        }
        _ => {}
    }
    Ok(source)
}
