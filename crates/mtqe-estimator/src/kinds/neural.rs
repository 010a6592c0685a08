//! The T5 model of the `neural` kind.

use std::sync::OnceLock;

use mtqe_translate::{Direction, ModelSource, T5, Translator};
use serde::{Deserialize, Serialize};

use super::{Fitted, Model, check_pair, words};
use crate::text::Labelled;
use crate::{Error, Info, Kind, LanguagePair, Pretrained, Progress, Stage, TrainOptions};

/// A T5 model that is stored by name and loaded when it is first needed.
#[derive(Serialize, Deserialize)]
pub(crate) struct LazyT5 {
    source: ModelSource,
    #[serde(skip)]
    loaded: OnceLock<Box<T5>>,
}

pub(super) fn train(
    rows: &[Labelled],
    options: &TrainOptions,
    progress: Progress,
) -> Result<Fitted, Error> {
    let source = match options
        .pretrained
        .as_deref()
        .map(str::parse)
        .transpose()
        .map_err(Error::part)?
    {
        // The model file must find the folder from any working directory.
        Some(ModelSource::Folder(folder)) => {
            ModelSource::Folder(std::path::absolute(folder).map_err(Error::part)?)
        }
        source => source.unwrap_or_else(ModelSource::t5_small),
    };
    let (t5, pretrained) = load(&source, &options.pair, progress)?;
    let wrap = |model| {
        Model::Neural(
            model,
            LazyT5 {
                source,
                loaded: OnceLock::new(),
            },
        )
    };
    let fitted = words::train(rows, options, &[&t5], progress, wrap)?;
    Ok(Fitted {
        pretrained: vec![pretrained],
        ..fitted
    })
}

impl LazyT5 {
    pub(super) fn get(&self, info: &Info, progress: Progress) -> Result<&T5, Error> {
        if let Some(t5) = self.loaded.get() {
            return Ok(t5);
        }
        let (t5, pretrained) = load(&self.source, &info.pair, progress)?;
        if !info.pretrained.contains(&pretrained) {
            return Err(Error::PretrainedChanged(pretrained.name));
        }
        Ok(self.loaded.get_or_init(|| Box::new(t5)))
    }
}

fn load(
    source: &ModelSource,
    pair: &LanguagePair,
    progress: Progress,
) -> Result<(T5, Pretrained), Error> {
    check_pair(Kind::Neural, pair)?;
    let direction = Direction::between(pair.source(), pair.target())
        .ok_or_else(|| Error::BadPair(pair.to_string()))?;
    let show = |_, done, total| progress(Stage::Downloading, done, total);
    let t5 = T5::load(source, direction, &show).map_err(Error::part)?;
    let (name, revision) = match source {
        ModelSource::Hub { name, revision } => (name.clone(), revision.clone()),
        // A folder's identity starts with the hash of its files.
        ModelSource::Folder(_) => (
            source.to_string(),
            t5.identity().split(' ').take(1).collect(),
        ),
    };
    Ok((t5, Pretrained { name, revision }))
}
