//! The word-level model of the `fast` and `neural` kinds.

use mtqe_text::Token;
use mtqe_words::{Example, Options, Prediction, Reader, Segment, WordModel};

use super::{Fitted, Model};
use crate::text::{Labelled, Tokens};
use crate::{Error, Progress, Stage, TrainOptions};

pub(super) fn train(
    rows: &[Labelled],
    options: &TrainOptions,
    reader: &[&dyn Reader],
    progress: Progress,
    wrap: impl FnOnce(Box<WordModel>) -> Model,
) -> Result<Fitted, Error> {
    let rows: Vec<_> = (rows.iter())
        .map(|row| Example {
            segment: segment(&row.segment),
            post_edit: row.post_edit.as_deref().map(words),
            hter: Some(row.hter),
        })
        .collect();
    let show = |stage, done, total| {
        let stage = match stage {
            mtqe_words::Stage::CountingEdits => Stage::Remembering,
            mtqe_words::Stage::Reading => Stage::Analysing,
            _ => Stage::Fitting,
        };
        progress(stage, done, total);
    };
    let options = Options {
        seed: options.seed,
        memory: options.memory,
        keep_rare: false,
    };
    let trained = WordModel::train(&rows, &options, reader, &show)?;
    Ok(Fitted {
        model: wrap(Box::new(trained.model)),
        pretrained: Vec::new(),
        rows: trained.rows,
        held_out: trained.held_out,
    })
}

pub(super) fn predict(
    model: &WordModel,
    segments: &[Tokens],
    reader: &[&dyn Reader],
    progress: Progress,
) -> Result<Vec<Prediction>, Error> {
    let segments: Vec<_> = segments.iter().map(segment).collect();
    Ok(model.predict(&segments, reader, &|_, done, total| {
        progress(Stage::Scoring, done, total)
    })?)
}

pub(super) fn segment<'a>(tokens: &'a Tokens) -> Segment<Vec<&'a str>> {
    Segment {
        source: words(&tokens.source),
        mt: words(&tokens.mt),
    }
}

fn words<'a>(tokens: &'a [Token]) -> Vec<&'a str> {
    tokens.iter().map(AsRef::as_ref).collect()
}
