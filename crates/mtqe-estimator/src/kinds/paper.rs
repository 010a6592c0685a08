//! The reproduced WMT16 system as the `paper` kind.

use mtqe_data::Store;
use mtqe_paper::{Given, PaperModel, Pipeline, Resources, Segment, Settings, Target, TrainingRow};
use mtqe_store::{Cache, Stored};
use mtqe_text::Token;
use mtqe_words::{HeldOut, Prediction};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{Fitted, Model};
use crate::text::{Labelled, Tokens};
use crate::{Error, MIN_TRAINING_ROWS, Pretrained, Progress, Stage, TrainOptions};

/// Stored as the bytes of its own file, which a build without this kind can step over.
pub(crate) struct Paper(Box<PaperModel>);

pub(super) fn train(
    rows: &[Labelled],
    options: &TrainOptions,
    progress: Progress,
) -> Result<Fitted, Error> {
    let usable: Vec<usize> = (0..rows.len())
        .filter(|&index| by_rule(&rows[index].segment).is_none())
        .collect();
    let segments: Vec<Segment<Vec<String>>> = usable
        .iter()
        .map(|&index| segment(&rows[index].segment))
        .collect();
    let sources: std::collections::HashSet<_> =
        segments.iter().map(|segment| &segment.source).collect();
    if sources.len() < MIN_TRAINING_ROWS {
        return Err(Error::TooFewRows {
            found: sources.len(),
        });
    }
    let training: Vec<TrainingRow> = (usable.iter().enumerate())
        .map(|(row, &index)| TrainingRow {
            row,
            post_edit: rows[index].post_edit.as_deref().map(words),
            hter: rows[index].hter,
        })
        .collect();
    // The first of the paper's two stages predicts BLEU, which takes a post-edit for every row.
    let has_post_edits = training.iter().all(|example| example.post_edit.is_some());
    let target = if has_post_edits {
        Target::TwoStage
    } else {
        Target::Hter
    };
    let show = show(progress, Stage::Analysing);
    let model = PaperModel::train(&Pipeline {
        segments: &segments,
        training: &training,
        given: Given::default(),
        resources: &Resources::fetch(&Store::from_env(), &show).map_err(Error::part)?,
        settings: Settings {
            target,
            seed: options.seed,
            ..Settings::default()
        },
        cache: &Cache::default(),
        progress: &show,
    })
    .map_err(Error::part)?;

    let held_out = |(&index, &hter): (&usize, &f64)| HeldOut {
        index,
        label: rows[index].hter,
        prediction: modelled(hter),
    };
    let pretrained = model.t5_models().iter().map(|source| {
        let source = source.to_string();
        let (name, revision) = source.split_once('@').unwrap_or((&source, ""));
        Pretrained {
            name: name.to_owned(),
            revision: revision.to_owned(),
        }
    });
    Ok(Fitted {
        pretrained: pretrained.collect(),
        rows: usable.len(),
        held_out: usable
            .iter()
            .zip(model.out_of_fold())
            .map(held_out)
            .collect(),
        model: Model::Paper(Paper(Box::new(model))),
    })
}

impl Paper {
    pub(super) fn predict(
        &self,
        segments: &[Tokens],
        progress: Progress,
    ) -> Result<Vec<Prediction>, Error> {
        let open: Vec<Segment<Vec<String>>> = segments
            .iter()
            .filter(|tokens| by_rule(tokens).is_none())
            .map(segment)
            .collect();
        let scores = self
            .0
            .score(&open, &show(progress, Stage::Scoring))
            .map_err(Error::part)?;
        let mut scores = scores.into_iter().map(modelled);
        Ok(segments
            .iter()
            .filter_map(|tokens| by_rule(tokens).or_else(|| scores.next()))
            .collect())
    }
}

fn by_rule(tokens: &Tokens) -> Option<Prediction> {
    let hter = mtqe_text::hter_by_rule(&tokens.source, &tokens.mt)?;
    Some(Prediction {
        hter,
        expected_error: None,
        ..Prediction::default()
    })
}

/// The system has no doubt of its own, so its intervals vary with the score and the length alone.
fn modelled(hter: f64) -> Prediction {
    Prediction {
        hter: hter.clamp(0.0, 100.0),
        expected_error: Some(0.0),
        ..Prediction::default()
    }
}

fn segment(tokens: &Tokens) -> Segment<Vec<String>> {
    Segment {
        source: words(&tokens.source),
        mt: words(&tokens.mt),
    }
}

fn words(tokens: &[Token]) -> Vec<String> {
    tokens.iter().map(|token| token.text.to_string()).collect()
}

fn show(progress: Progress, otherwise: Stage) -> impl Fn(mtqe_paper::Stage, usize, usize) + Sync {
    move |name, done, total| {
        let stage = match name {
            mtqe_paper::Stage::Downloading => Stage::Downloading,
            mtqe_paper::Stage::Fitting => Stage::Fitting,
            _ => otherwise,
        };
        progress(stage, done, total);
    }
}

impl Serialize for Paper {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0.to_bytes().map_err(ser::Error::custom)?)
    }
}

impl<'de> Deserialize<'de> for Paper {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let model = PaperModel::from_bytes(<&[u8]>::deserialize(deserializer)?);
        model
            .map(|model| Self(Box::new(model)))
            .map_err(de::Error::custom)
    }
}
