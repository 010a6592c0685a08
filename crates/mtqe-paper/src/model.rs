//! The trained system, for new text.

use std::sync::{Arc, OnceLock};

use mtqe_core::{Progress, Segment, Side, Stage};
use mtqe_features::Group;
use mtqe_models::Regressor;
use mtqe_parser::{Parse, Parser};
use mtqe_store::Stored;
use mtqe_translate::{Hub, ModelSource, T5};
use serde::{Deserialize, Serialize};

use crate::analysers::alignment::{Links, WordAligner};
use crate::analysers::baseline::BaselineModels;
use crate::analysers::web_lm::{EnglishLm, GermanLm, GermanScores};
use crate::analysers::{Analyser, parsing, translation};
use crate::features::{self, Analyses};
use crate::preprocess::{self, Prepared, Preprocessor};
use crate::stages::Stages;
use crate::{Error, Pipeline, Translations, regression};

/// The whole system with its analysers, ready to score any English-German segment.
///
/// It holds no rare text of its training rows, unless [`Settings::keep_rare`](crate::Settings) was
/// set. The T5 models are named, not held. Threads can share it.
#[derive(Serialize, Deserialize)]
pub struct PaperModel {
    preprocessor: Preprocessor,
    baseline: BaselineModels,
    parsers: [Parser; 2],
    english_lm: EnglishLm,
    german_lm: GermanLm,
    aligner: WordAligner,
    t5_models: [ModelSource; 2],
    columns: Vec<String>,
    regressor: Regressor,
    #[serde(skip)]
    translators: OnceLock<[Arc<T5>; 2]>,
}

impl PaperModel {
    /// Trains on the examples of `pipeline`, which must compute all its analyses itself: given
    /// analyses, files of translations and outside language models are refused.
    pub fn train(pipeline: &Pipeline) -> Result<Self, Error> {
        pipeline.check()?;
        let (given, resources) = (pipeline.given, pipeline.resources);
        if given.baseline.is_some() || given.alignments.is_some() {
            return Err(Error::NotPortable("given analyses"));
        }
        if resources.english.lm.is_some() || resources.german.lm.is_some() {
            return Err(Error::NotPortable("outside language models"));
        }
        let t5_models = match (&resources.pseudo_references, &resources.back_translations) {
            (Translations::T5(forward), Translations::T5(back)) => [forward.clone(), back.clone()],
            _ => return Err(Error::NotPortable("files of translations")),
        };

        // First, so that a failed download loses no work.
        let translators = load(&t5_models, &resources.hub, pipeline.progress)?;

        let mut stages = Stages::new(pipeline)?;
        let parsers = [stages.parser(Side::Source)?, stages.parser(Side::Mt)?];
        stages.parsers = Some(&parsers);
        let of_group = |group| features::of_group(group, &stages);
        let all = features::join(pipeline.segments.len(), &Group::PAPER, of_group)?;
        let selected = pipeline.select(&all)?;
        let regressor = pipeline.regressor(&selected)?;

        pipeline.progress.step(Stage::Fitting, 0, 1)?;
        let corpus = stages.whole_corpus();
        Ok(Self {
            baseline: Analyser::fit(&corpus)?,
            english_lm: Analyser::fit(&corpus)?,
            german_lm: Analyser::fit(&corpus)?,
            aligner: Analyser::fit(&corpus)?,
            preprocessor: stages.preprocessor.clone(),
            parsers,
            t5_models,
            columns: regression::names(&selected),
            regressor,
            translators: translators.into(),
        })
    }

    /// Loads the T5 models through `hub`, unless the model has them already, as it does after
    /// training. Concurrent first calls load each once.
    ///
    /// Returns the identity of each one's content, in the order of [`t5_models`](Self::t5_models).
    pub fn load_t5(&self, hub: &Hub, progress: &dyn Progress) -> Result<[&str; 2], Error> {
        let translators = self.translators(|| hub.clone(), progress)?;
        Ok(translators.each_ref().map(|t5| t5.content()))
    }

    /// Each segment's HTER, from 0 to 100. Without a call of [`load_t5`](Self::load_t5), the T5
    /// models are loaded through [`Hub::from_env`].
    pub fn score(
        &self,
        segments: &[Segment<Vec<String>>],
        progress: &dyn Progress,
    ) -> Result<Vec<f64>, Error> {
        if segments.is_empty() {
            return Ok(Vec::new());
        }
        let job = Job {
            model: self,
            translators: self.translators(Hub::from_env, progress)?,
            prepared: self.preprocessor.prepare(segments),
            progress,
        };
        let all = features::join(segments.len(), &Group::PAPER, |g| {
            features::of_group(g, &job)
        })?;
        let selected = all.filter_columns(|column| self.columns.contains(&column.name));
        Ok(self.regressor.predict(selected.values())?)
    }

    /// Each training example's HTER as predicted out of fold, for calibrating intervals.
    pub fn out_of_fold(&self) -> &[f64] {
        self.regressor.out_of_fold()
    }

    /// The models that give the pseudo-references and the back-translations.
    pub fn t5_models(&self) -> &[ModelSource; 2] {
        &self.t5_models
    }

    fn translators(
        &self,
        hub: impl FnOnce() -> Hub,
        progress: &dyn Progress,
    ) -> Result<&[Arc<T5>; 2], Error> {
        if let Some(loaded) = self.translators.get() {
            return Ok(loaded);
        }
        let loaded = load(&self.t5_models, &hub(), progress)?;
        Ok(self.translators.get_or_init(|| loaded))
    }
}

fn load(
    [forward, back]: &[ModelSource; 2],
    hub: &Hub,
    progress: &dyn Progress,
) -> Result<[Arc<T5>; 2], Error> {
    Ok([
        translation::t5(forward, Side::Source, hub, progress)?,
        translation::t5(back, Side::Mt, hub, progress)?,
    ])
}

impl Stored for PaperModel {
    const KIND: &'static str = "paper model";
    const VERSION: u32 = 1;

    fn validate(&self) -> Result<(), String> {
        self.preprocessor.splitter.validate()?;
        self.parsers.iter().try_for_each(Parser::validate)?;
        self.baseline.validate()?;
        self.english_lm.validate()?;
        self.german_lm.validate()?;
        self.aligner.validate()?;
        self.regressor.validate()
    }
}

/// New segments under a trained model.
struct Job<'a> {
    model: &'a PaperModel,
    translators: &'a [Arc<T5>; 2],
    prepared: Vec<Prepared<'a>>,
    progress: &'a dyn Progress,
}

impl Job<'_> {
    fn analyse<A: Analyser>(&self, analyser: &A) -> Result<Vec<A::Analysis>, Error> {
        self.progress.step(A::STAGE, 0, 1)?;
        analyser.analyse(&Vec::from_iter(&self.prepared))
    }
}

impl Analyses for Job<'_> {
    fn preprocessor(&self) -> &Preprocessor {
        &self.model.preprocessor
    }

    fn segments(&self) -> &[Prepared<'_>] {
        &self.prepared
    }

    fn baseline(&self) -> Result<Vec<Vec<f64>>, Error> {
        self.analyse(&self.model.baseline)
    }

    fn parses(&self, side: Side) -> Result<Vec<Parse>, Error> {
        let parser = &self.model.parsers[side as usize];
        let sentences = preprocess::tokens(side, &self.prepared);
        Ok(parsing::parse(parser, &sentences, self.progress)?)
    }

    fn english_lm(&self) -> Result<Vec<Vec<f32>>, Error> {
        self.analyse(&self.model.english_lm)
    }

    fn german_lm(&self) -> Result<Vec<GermanScores>, Error> {
        self.analyse(&self.model.german_lm)
    }

    fn translations(&self, side: Side) -> Result<Vec<String>, Error> {
        let inputs = translation::inputs(side, self.prepared.iter().map(|row| row.original));
        translation::translate(&*self.translators[side as usize], &inputs, self.progress)
    }

    fn alignments(&self) -> Result<Vec<Links>, Error> {
        self.analyse(&self.model.aligner)
    }
}
