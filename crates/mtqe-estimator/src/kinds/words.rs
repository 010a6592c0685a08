//! The word-level model of the `fast` and `neural` kinds.

use mtqe_core::{Example, Prediction, Progress, Segment};
use mtqe_text::Token;
use mtqe_words::{Options, WordModel};

use super::Reader;
use super::fitted::Fitted;
use crate::error::Error;
use crate::settings::Settings;
use crate::text::{Labelled, Tokens};

pub(super) fn train(
    rows: &[Labelled],
    settings: &Settings,
    readers: &[Reader],
    progress: &dyn Progress,
) -> Result<Fitted<Box<WordModel>>, Error> {
    let examples: Vec<_> = (rows.iter())
        .map(|row| Example {
            segment: of(&row.segment),
            post_edit: row.post_edit.as_deref().map(words),
            hter: Some(row.hter),
        })
        .collect();
    let options = Options {
        seed: settings.seed,
        memory: settings.memory,
        keep_rare: settings.keep_rare_text,
    };
    let left_out = Vec::from_iter(
        settings
            .left_out
            .iter()
            .filter_map(|one| one.of_word_model()),
    );
    let trained =
        WordModel::train_without(&left_out, &examples, &options, &loaded(readers), progress)?;
    Ok(Fitted {
        model: Box::new(trained.model),
        pretrained: Vec::new(),
        rows: trained.rows,
        held_out: trained.held_out,
    })
}

pub(super) fn predict(
    model: &WordModel,
    segments: &[&Tokens],
    readers: &[Reader],
    progress: &dyn Progress,
) -> Result<Vec<Prediction>, Error> {
    let segments: Vec<_> = segments.iter().map(|segment| of(segment)).collect();
    Ok(model.predict(&segments, &loaded(readers), progress)?)
}

pub(super) fn of<'a>(segment: &'a Tokens) -> Segment<Vec<&'a str>> {
    segment.map(|tokens| words(tokens))
}

fn loaded(readers: &[Reader]) -> Vec<&dyn mtqe_words::Reader> {
    let loaded = readers.iter().filter_map(|reader| reader.loaded.get());
    loaded.map(|loaded| loaded.as_reader()).collect()
}

fn words<'a>(tokens: &'a [Token]) -> Vec<&'a str> {
    tokens.iter().map(AsRef::as_ref).collect()
}
