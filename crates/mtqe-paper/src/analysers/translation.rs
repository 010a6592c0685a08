//! Pseudo-references and back-translations (section 3.2.4).

use std::sync::Arc;

use mtqe_core::{Progress, Side};
use mtqe_text::detokenize;
use mtqe_translate::{
    Direction, Hub, ModelSource, Online, Service, T5, TranslationFile, Translator,
};

use crate::segment::{Tokenised, pick};
use crate::{Error, Translations};

/// Opens the system that translates from `side` into the other language.
pub(crate) fn open(
    translations: &Translations,
    side: Side,
    hub: &Hub,
    progress: &dyn Progress,
) -> Result<Arc<dyn Translator>, Error> {
    Ok(match translations {
        Translations::File(path) => Arc::new(TranslationFile::open(path)?),
        Translations::T5(model) => t5(model, side, hub, progress)?,
        Translations::Online(service) => online(service, side)?,
    })
}

pub(crate) fn online(service: &Service, side: Side) -> Result<Arc<Online>, Error> {
    let pair = pick(side, "en-de", "de-en")
        .parse()
        .expect("both are pairs");
    let cache = mtqe_data::cache_dir().join("translations");
    Ok(Arc::new(Online::from_env(service, pair, &cache)?))
}

/// The process's one copy of `model`, translating from `side`.
pub(crate) fn t5(
    model: &ModelSource,
    side: Side,
    hub: &Hub,
    progress: &dyn Progress,
) -> Result<Arc<T5>, Error> {
    let direction = pick(side, Direction::EnglishToGerman, Direction::GermanToEnglish);
    Ok(T5::shared(hub, model, direction, progress)?)
}

/// One side of each segment as raw text. It is not preprocessed: T5 was trained on real text.
pub(crate) fn inputs<'a>(side: Side, segments: impl Iterator<Item = &'a Tokenised>) -> Vec<String> {
    let text = |segment: &Tokenised| detokenize(segment.side(side)).text;
    segments.map(text).collect()
}

pub(crate) fn translate(
    translator: &dyn Translator,
    inputs: &[String],
    progress: &dyn Progress,
) -> Result<Vec<String>, Error> {
    let inputs: Vec<&str> = inputs.iter().map(String::as_str).collect();
    Ok(translator.translate(&inputs, progress)?)
}
