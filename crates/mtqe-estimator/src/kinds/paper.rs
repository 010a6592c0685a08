//! The reproduced WMT16 system as the `paper` kind.

use std::collections::HashSet;

use mtqe_core::{HeldOut, Prediction, Progress, Segment, Stage};
use mtqe_data::Store;
use mtqe_paper::{Dependency, Given, PaperModel, Pipeline, Resources, Target, TrainingRow};
use mtqe_store::{Cache, Stored};
use mtqe_text::{Token, hter_by_rule};
use mtqe_words::MIN_ROWS;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::fitted::Fitted;
use crate::error::Error;
use crate::info::Pretrained;
use crate::settings::{Downloads, Settings};
use crate::text::{Labelled, Tokens};

/// Stored as the bytes of its own file, which a build without this kind can step over.
pub(crate) struct Paper(Box<PaperModel>);

impl Paper {
    pub(super) fn train(
        rows: &[Labelled],
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Fitted<Self>, Error> {
        let usable: Vec<usize> = (0..rows.len())
            .filter(|&index| by_rule(&rows[index].segment).is_none())
            .collect();
        let segments: Vec<_> =
            (usable.iter().map(|&index| segment(&rows[index].segment))).collect();
        let sources: HashSet<_> = segments.iter().map(|segment| &segment.source).collect();
        if sources.len() < MIN_ROWS {
            let found = sources.len();
            return Err(Error::TooFewRows { found });
        }
        let training: Vec<_> = (usable.iter().enumerate())
            .map(|(row, &index)| TrainingRow {
                row,
                post_edit: rows[index].post_edit.as_deref().map(words),
                hter: rows[index].hter,
            })
            .collect();
        // The first of the paper's two stages predicts BLEU, which takes a post-edit for every row.
        let has_post_edits = training.iter().all(|row| row.post_edit.is_some());
        let paper = Self(Box::new(PaperModel::train(&Pipeline {
            segments: &segments,
            training: &training,
            given: Given::default(),
            resources: &resources(settings, progress)?,
            settings: mtqe_paper::Settings {
                target: if has_post_edits {
                    Target::TwoStage
                } else {
                    Target::Hter
                },
                seed: settings.seed,
                keep_rare: settings.keep_rare_text,
                ..Default::default()
            },
            cache: &Cache::default(),
            progress,
        })?));

        let held_out = |(&index, &hter): (&usize, &f64)| HeldOut {
            index,
            label: rows[index].hter,
            prediction: modelled(hter),
        };
        let predicted = usable.iter().zip(paper.0.out_of_fold());
        Ok(Fitted {
            pretrained: paper.dependencies(&settings.downloads, progress)?,
            rows: usable.len(),
            held_out: predicted.map(held_out).collect(),
            model: paper,
        })
    }

    /// Opens the translators and outside language models unless that is done, and refuses other
    /// content than was `known` in training.
    pub(super) fn load(
        &self,
        known: &[Pretrained],
        downloads: &Downloads,
        progress: &dyn Progress,
    ) -> Result<(), Error> {
        let found = self.dependencies(downloads, progress)?;
        match known
            .iter()
            .zip(&found)
            .find(|(known, found)| !known.admits(found))
        {
            Some((known, _)) => Err(Error::PretrainedChanged(known.name.clone())),
            None => Ok(()),
        }
    }

    pub(super) fn predict(
        &self,
        segments: &[&Tokens],
        progress: &dyn Progress,
    ) -> Result<Vec<Prediction>, Error> {
        let open = segments.iter().filter(|tokens| by_rule(tokens).is_none());
        let open: Vec<_> = open.map(|tokens| segment(tokens)).collect();
        let mut scores = self.0.score(&open, progress)?.into_iter().map(modelled);
        progress.step(Stage::Scoring, segments.len(), segments.len())?;
        Ok((segments.iter())
            .filter_map(|tokens| by_rule(tokens).or_else(|| scores.next()))
            .collect())
    }

    fn dependencies(
        &self,
        downloads: &Downloads,
        progress: &dyn Progress,
    ) -> Result<Vec<Pretrained>, Error> {
        let describe = |dependency: &Dependency| match dependency {
            Dependency::T5(source, content) => Pretrained::new(source, content),
            Dependency::LmFile(path, content) => Pretrained {
                name: path.clone(),
                revision: content.clone(),
                content: Some(content.clone()),
            },
            Dependency::Remote(name) => Pretrained {
                name: name.clone(),
                revision: String::new(),
                content: None,
            },
        };
        let dependencies = self.0.preload(&downloads.hub(), progress)?;
        Ok(dependencies.iter().map(describe).collect())
    }
}

fn resources(settings: &Settings, progress: &dyn Progress) -> Result<Resources, Error> {
    let Downloads { hub, store, .. } = &settings.downloads;
    let public = || Resources::fetch(&store.clone().unwrap_or_else(Store::from_env), progress);
    let mut resources = settings.resources.clone().map_or_else(public, Ok)?;
    resources.hub = hub.clone().unwrap_or(resources.hub);
    Ok(resources)
}

fn by_rule(tokens: &Tokens) -> Option<Prediction> {
    Some(Prediction {
        hter: hter_by_rule(&tokens.source, &tokens.mt)?,
        ..Prediction::default()
    })
}

/// The system does not guess its own error, so its intervals vary with the score and the length
/// alone.
fn modelled(hter: f64) -> Prediction {
    Prediction {
        hter: hter.clamp(0.0, 100.0),
        expected_error: Some(0.0),
        ..Prediction::default()
    }
}

fn segment(tokens: &Tokens) -> Segment<Vec<String>> {
    tokens.map(|tokens| words(tokens))
}

fn words(tokens: &[Token]) -> Vec<String> {
    tokens.iter().map(|token| token.text.to_string()).collect()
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
