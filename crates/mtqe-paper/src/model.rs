//! The trained system, for new text.

use std::sync::OnceLock;

use mtqe_core::{Progress, Segment, Side, Stage};
use mtqe_features::Group;
use mtqe_lm::LanguageModel;
use mtqe_models::Regressor;
use mtqe_parser::{Parse, Parser};
use mtqe_store::Stored;
use mtqe_translate::{Hub, ModelSource};
use serde::{Deserialize, Serialize};

use crate::analysers::alignment::{Links, WordAligner};
use crate::analysers::baseline::BaselineModels;
use crate::analysers::web_lm::{self, EnglishLm, GermanLm, GermanScores};
use crate::analysers::{Analyser, parsing, translation};
use crate::features::{self, Analyses};
use crate::outside::{self, Opened, System};
use crate::preprocess::{self, Prepared, Preprocessor};
use crate::stages::Stages;
use crate::{Dependency, Error, Pipeline, regression};

/// The whole system with its analysers, ready to score any English-German segment.
///
/// It holds no rare text of its training rows, unless [`Settings::keep_rare`](crate::Settings) was
/// set. Translators and outside language models are named, not held. Threads can share it.
#[derive(Serialize, Deserialize)]
pub struct PaperModel {
    preprocessor: Preprocessor,
    baseline: BaselineModels,
    parsers: [Parser; 2],
    english_lm: WebLm<EnglishLm, ()>,
    german_lm: WebLm<GermanLm, f32>,
    aligner: WordAligner,
    translators: [System; 2],
    columns: Vec<String>,
    regressor: Regressor,
    #[serde(skip)]
    opened: OnceLock<Opened>,
}

#[derive(Serialize, Deserialize)]
enum WebLm<A, Fitted> {
    Own(A),
    /// Its location, and what was fitted on it: for German, the threshold of rare words.
    Outside(String, Fitted),
}

impl<A: Analyser, Fitted> WebLm<A, Fitted> {
    fn location(&self) -> Option<&str> {
        match self {
            Self::Own(_) => None,
            Self::Outside(location, _) => Some(location),
        }
    }

    fn validate(&self) -> Result<(), String> {
        match self {
            Self::Own(model) => model.validate(),
            Self::Outside(..) => Ok(()),
        }
    }
}

impl PaperModel {
    /// Trains on the examples of `pipeline`. Given analyses and files of translations are refused,
    /// since new text has neither.
    pub fn train(pipeline: &Pipeline) -> Result<Self, Error> {
        pipeline.check()?;
        let (given, resources) = (pipeline.given, pipeline.resources);
        if given.baseline.is_some() || given.alignments.is_some() {
            return Err(Error::NotPortable("given analyses"));
        }
        let translators = [
            System::of(&resources.pseudo_references)?,
            System::of(&resources.back_translations)?,
        ];
        let lms = [&resources.english, &resources.german].map(|language| language.lm.as_deref());
        // First, so that a failed download or a missing key loses no work.
        let opened = Opened::new(&translators, lms, &resources.hub, pipeline.progress)?;

        let mut stages = Stages::new(pipeline)?;
        let parsers = [stages.parser(Side::Source)?, stages.parser(Side::Mt)?];
        stages.parsers = Some(&parsers);
        stages.lms = opened.lms.each_ref().map(Option::as_deref);
        let of_group = |group| features::of_group(group, &stages);
        let all = features::join(pipeline.segments.len(), &Group::PAPER, of_group)?;
        let selected = pipeline.select(&all)?;
        let regressor = pipeline.regressor(&selected)?;

        pipeline.progress.step(Stage::Fitting, 0, 1)?;
        let corpus = stages.whole_corpus();
        Ok(Self {
            baseline: Analyser::fit(&corpus)?,
            english_lm: match lms[0] {
                Some(location) => WebLm::Outside(outside::recorded(location), ()),
                None => WebLm::Own(Analyser::fit(&corpus)?),
            },
            german_lm: match lms[1].zip(stages.lms[1]) {
                Some((location, model)) => {
                    let threshold = web_lm::fit_rare_threshold(model, &corpus)?;
                    WebLm::Outside(outside::recorded(location), threshold)
                }
                None => WebLm::Own(Analyser::fit(&corpus)?),
            },
            aligner: Analyser::fit(&corpus)?,
            preprocessor: stages.preprocessor.clone(),
            parsers,
            translators,
            columns: regression::names(&selected),
            regressor,
            opened: opened.into(),
        })
    }

    /// Opens the translators and outside language models, with T5 from `hub`, unless the model has
    /// them already, as it does after training. A service or an LM server is opened only if the
    /// environment variable `MTQE_SEND_TO` lists it.
    ///
    /// Returns both translators and then any outside language model, English first.
    pub fn preload(&self, hub: &Hub, progress: &dyn Progress) -> Result<&[Dependency], Error> {
        Ok(&self.opened(|| hub.clone(), progress)?.dependencies)
    }

    /// Each segment's HTER, from 0 to 100. Without a call of [`preload`](Self::preload), T5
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
            opened: self.opened(Hub::from_env, progress)?,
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

    fn opened(&self, hub: impl FnOnce() -> Hub, progress: &dyn Progress) -> Result<&Opened, Error> {
        if let Some(opened) = self.opened.get() {
            return Ok(opened);
        }
        let lms = [self.english_lm.location(), self.german_lm.location()];
        let opened = Opened::with_consent(&self.translators, lms, &hub(), progress)?;
        Ok(self.opened.get_or_init(|| opened))
    }
}

impl Stored for PaperModel {
    const KIND: &'static str = "paper model";
    const VERSION: u32 = 2;

    fn validate(&self) -> Result<(), String> {
        self.preprocessor.splitter.validate()?;
        self.parsers.iter().try_for_each(Parser::validate)?;
        self.baseline.validate()?;
        self.english_lm.validate()?;
        self.german_lm.validate()?;
        self.aligner.validate()?;
        self.regressor.validate()
    }

    /// Version 1 held both language models, and named two T5 models.
    fn migrate(version: u32, body: &[u8]) -> Result<Self, String> {
        if version != 1 {
            return Err(format!("no release wrote format version {version}"));
        }
        let (preprocessor, baseline, parsers, english, german, aligner, t5, columns, regressor) =
            match postcard::take_from_bytes(body) {
                Ok((parts, [])) => parts,
                Ok(_) => return Err("bytes follow the model".into()),
                Err(error) => return Err(error.to_string()),
            };
        Ok(Self {
            preprocessor,
            baseline,
            parsers,
            english_lm: WebLm::Own(english),
            german_lm: WebLm::Own(german),
            aligner,
            translators: <[ModelSource; 2]>::map(t5, System::T5),
            columns,
            regressor,
            opened: OnceLock::new(),
        })
    }
}

/// New segments under a trained model.
struct Job<'a> {
    model: &'a PaperModel,
    opened: &'a Opened,
    prepared: Vec<Prepared<'a>>,
    progress: &'a dyn Progress,
}

impl Job<'_> {
    fn analyse<A: Analyser>(&self, analyser: &A) -> Result<Vec<A::Analysis>, Error> {
        self.progress.step(A::STAGE, 0, 1)?;
        analyser.analyse(&Vec::from_iter(&self.prepared))
    }

    fn outside_lm(&self, side: Side) -> Result<&dyn LanguageModel, Error> {
        self.progress.step(Stage::ModellingLanguage, 0, 1)?;
        let model = self.opened.lms[side as usize].as_deref();
        Ok(model.expect("every outside language model is opened"))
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
        match &self.model.english_lm {
            WebLm::Own(model) => self.analyse(model),
            WebLm::Outside(..) => web_lm::score_english(
                self.outside_lm(Side::Source)?,
                &Vec::from_iter(&self.prepared),
            ),
        }
    }

    fn german_lm(&self) -> Result<Vec<GermanScores>, Error> {
        match &self.model.german_lm {
            WebLm::Own(model) => self.analyse(model),
            WebLm::Outside(_, threshold) => web_lm::score_german(
                self.outside_lm(Side::Mt)?,
                *threshold,
                &Vec::from_iter(&self.prepared),
            ),
        }
    }

    fn translations(&self, side: Side) -> Result<Vec<String>, Error> {
        let inputs = translation::inputs(side, self.prepared.iter().map(|row| row.original));
        translation::translate(
            &*self.opened.translators[side as usize],
            &inputs,
            self.progress,
        )
    }

    fn alignments(&self) -> Result<Vec<Links>, Error> {
        self.analyse(&self.model.aligner)
    }
}
