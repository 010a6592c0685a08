//! Each analysis of a pipeline's segments, fitted out of fold and cached under a narrow key.

use std::sync::atomic::{AtomicUsize, Ordering};

use mtqe_compound::Splitter;
use mtqe_core::Side;
use mtqe_lm::LanguageModel;
use mtqe_parser::{Parse, Parser, Sentence, TrainError, conllu};
use mtqe_store::{Fingerprint, Key};
use mtqe_text::Tokenization;

use crate::analysers::alignment::{Links, WordAligner};
use crate::analysers::baseline::BaselineModels;
use crate::analysers::web_lm::{self, EnglishLm, GermanLm, GermanScores};
use crate::analysers::{Analyser, Corpus, CorpusRow, Muted, common_words, parsing, translation};
use crate::features::Analyses;
use crate::pipeline::CODE;
use crate::preprocess::{self, Prepared, Preprocessor};
use crate::resources::fingerprint;
use crate::segment::pick;
use crate::{Error, Language, Pipeline};

/// With fewer, a fold's language model is notably weaker than the one that reads new text.
const ANALYSER_FOLDS: usize = 10;

pub(crate) struct Stages<'a> {
    pipeline: &'a Pipeline<'a>,
    corpus_fingerprint: Fingerprint,
    english_text: Vec<Vec<String>>,
    german_text: Vec<Vec<String>>,
    private_rows: Vec<Option<u32>>,
    prepared: Vec<Prepared<'a>>,
    pub(crate) preprocessor: Preprocessor,
    /// English and German, if the caller has them already.
    pub(crate) parsers: Option<&'a [Parser; 2]>,
    /// The outside language models, likewise.
    pub(crate) lms: [Option<&'a dyn LanguageModel>; 2],
}

impl<'a> Stages<'a> {
    pub(crate) fn new(pipeline: &'a Pipeline<'a>) -> Result<Self, Error> {
        let (english_text, german_text) = rayon::join(
            || read_text(&pipeline.resources.english),
            || read_text(&pipeline.resources.german),
        );
        let german_text = german_text?;
        // The splitter counts no post-edit, so one serves every fold.
        let training = pipeline.training.iter();
        let translations = training.map(|example| &pipeline.segments[example.row].mt);
        let private_rows = pipeline.private_rows();
        // An empty token is no word, but takes a sentence's first place as the rare word did.
        let own = common_words(private_rows.iter().copied().zip(translations));
        let general = german_text.iter().flatten().map(String::as_str);
        let words = general.chain(own.map(Option::unwrap_or_default));
        let preprocessor = Preprocessor {
            steps: pipeline.settings.preprocessing,
            splitter: Splitter::train_without_analogy(words, &Default::default()),
        };
        Ok(Self {
            pipeline,
            corpus_fingerprint: pipeline.corpus_fingerprint()?,
            english_text: english_text?,
            german_text,
            private_rows,
            prepared: preprocessor.prepare(pipeline.segments),
            preprocessor,
            parsers: None,
            lms: [None; 2],
        })
    }

    pub(crate) fn parser(&self, side: Side) -> Result<Parser, Error> {
        let files = &self.language(side).treebanks;
        let cache = self.pipeline.cache;
        cache.get_or_compute(&self.parser_key(side)?, || {
            let mut trees = Vec::new();
            for file in files {
                trees.extend(conllu::read_file(file)?);
            }
            // The parser will be given `don't` in two tokens, but `zum` and not `zu dem`.
            if side == Side::Mt {
                trees = trees.iter().map(Sentence::with_surface_tokens).collect();
            }
            let trained = Parser::train(&trees, &Default::default(), self.pipeline.progress);
            trained.map_err(|cause| match cause {
                TrainError::Cancelled(cancelled) => cancelled.into(),
                cause => {
                    let files: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
                    let files = files.join(", ");
                    Error::Treebank { files, cause }
                }
            })
        })
    }

    /// The corpus of all training examples.
    pub(crate) fn whole_corpus(&self) -> Corpus<'_> {
        self.corpus(0..self.pipeline.training.len())
    }

    fn corpus(&self, examples: impl IntoIterator<Item = usize>) -> Corpus<'_> {
        let row = |index: usize| {
            let example = &self.pipeline.training[index];
            CorpusRow {
                segment: &self.prepared[example.row],
                post_edit: example.post_edit.as_deref(),
                private: self.private_rows[index],
            }
        };
        Corpus {
            rows: examples.into_iter().map(row).collect(),
            english: &self.english_text,
            german: &self.german_text,
            preprocessor: &self.preprocessor,
            progress: Muted(self.pipeline.progress),
        }
    }

    /// Analyses the training rows out of fold, and the rest with a model of all training rows.
    fn out_of_fold<A: Analyser>(&self) -> Result<Vec<A::Analysis>, Error> {
        let Pipeline {
            training, progress, ..
        } = *self.pipeline;
        let mut is_training = vec![false; self.prepared.len()];
        training
            .iter()
            .for_each(|example| is_training[example.row] = true);
        let others: Vec<usize> = (0..is_training.len())
            .filter(|&row| !is_training[row])
            .collect();

        let fits = ANALYSER_FOLDS + usize::from(!others.is_empty());
        let done = AtomicUsize::new(0);
        progress.step(A::STAGE, 0, fits)?;
        let fit_and_analyse = |corpus: Corpus, rows: &[usize]| {
            progress.proceed()?;
            let segments: Vec<&Prepared> = rows.iter().map(|&row| &self.prepared[row]).collect();
            let analyses = A::fit(&corpus)?.analyse(&segments);
            progress.step(A::STAGE, done.fetch_add(1, Ordering::Relaxed) + 1, fits)?;
            analyses
        };
        let folds = self.pipeline.folds(ANALYSER_FOLDS)?;
        let (of_training, of_others) = rayon::join(
            || {
                folds.par_out_of_fold(|split| {
                    let rows: Vec<_> = split.held_out.iter().map(|&at| training[at].row).collect();
                    fit_and_analyse(self.corpus(split.train.iter().copied()), &rows)
                })
            },
            || match others.is_empty() {
                true => Ok(Vec::new()),
                false => fit_and_analyse(self.whole_corpus(), &others),
            },
        );
        let rows = training.iter().map(|example| example.row).chain(others);
        let mut placed: Vec<_> = rows
            .zip(of_training?.into_iter().chain(of_others?))
            .collect();
        placed.sort_by_key(|(row, _)| *row);
        Ok(placed.into_iter().map(|(_, analysis)| analysis).collect())
    }

    /// Scores with our own model `A` out of fold, or with the user's model through `score`.
    fn web_lm<A: Analyser>(
        &self,
        side: Side,
        score: impl FnOnce(&dyn LanguageModel, &[&Prepared]) -> Result<Vec<A::Analysis>, Error>,
    ) -> Result<Vec<A::Analysis>, Error> {
        let language = self.language(side);
        let key = (language.lm_fingerprint()?).map(|lm| {
            self.fitted_key("web-lm")
                .with(&(side, lm, self.preprocessor.steps))
        });
        self.pipeline.cached(key, || match &language.lm {
            None => self.out_of_fold::<A>(),
            Some(location) => {
                self.pipeline.progress.step(A::STAGE, 0, 1)?;
                let segments = Vec::from_iter(&self.prepared);
                match self.lms[side as usize] {
                    Some(model) => score(model, &segments),
                    None => score(&*mtqe_lm::open(location)?, &segments),
                }
            }
        })
    }

    fn language(&self, side: Side) -> &Language {
        pick(
            side,
            &self.pipeline.resources.english,
            &self.pipeline.resources.german,
        )
    }

    fn fitted_key(&self, stage: &'static str) -> Key {
        self.pipeline
            .cache
            .key(stage, CODE)
            .with(&self.corpus_fingerprint)
    }

    fn parser_key(&self, side: Side) -> Result<Key, Error> {
        let treebanks = fingerprint(&self.language(side).treebanks)?;
        Ok(self
            .pipeline
            .delegated_key("parser", "mtqe-parser")
            .with(&(side, treebanks)))
    }
}

impl Analyses for Stages<'_> {
    fn preprocessor(&self) -> &Preprocessor {
        &self.preprocessor
    }

    fn segments(&self) -> &[Prepared<'_>] {
        &self.prepared
    }

    fn baseline(&self) -> Result<Vec<Vec<f64>>, Error> {
        if let Some(given) = self.pipeline.given.baseline {
            return Ok(given.to_vec());
        }
        let compute = || self.out_of_fold::<BaselineModels>();
        self.pipeline
            .cache
            .get_or_compute(&self.fitted_key("baseline"), compute)
    }

    fn parses(&self, side: Side) -> Result<Vec<Parse>, Error> {
        let Pipeline {
            cache, progress, ..
        } = *self.pipeline;
        let sentences = preprocess::tokens(side, &self.prepared);
        let key = self
            .pipeline
            .delegated_key("parses", "mtqe-parser")
            .with(&(self.parser_key(side)?, &sentences));
        cache.get_or_compute(&key, || {
            let parser = match self.parsers {
                Some([english, german]) => pick(side, english, german),
                None => &self.parser(side)?,
            };
            Ok(parsing::parse(parser, &sentences, progress)?)
        })
    }

    fn english_lm(&self) -> Result<Vec<Vec<f32>>, Error> {
        self.web_lm::<EnglishLm>(Side::Source, web_lm::score_english)
    }

    fn german_lm(&self) -> Result<Vec<GermanScores>, Error> {
        self.web_lm::<GermanLm>(Side::Mt, |model, segments| {
            let rare_threshold = web_lm::fit_rare_threshold(model, &self.whole_corpus())?;
            web_lm::score_german(model, rare_threshold, segments)
        })
    }

    fn translations(&self, side: Side) -> Result<Vec<String>, Error> {
        let Pipeline {
            resources,
            cache,
            progress,
            ..
        } = *self.pipeline;
        let system = pick(
            side,
            &resources.pseudo_references,
            &resources.back_translations,
        );
        let inputs = translation::inputs(side, self.pipeline.segments.iter());
        let key = self
            .pipeline
            .delegated_key("translations", "mtqe-translate");
        let content = system.fingerprint(&resources.hub, progress)?;
        cache.get_or_compute(&key.with(&(side, content, &inputs)), || {
            let translator = translation::open(system, side, &resources.hub, progress)?;
            translation::translate(&*translator, &inputs, progress)
        })
    }

    fn alignments(&self) -> Result<Vec<Links>, Error> {
        if let Some(given) = self.pipeline.given.alignments {
            return Ok(given.to_vec());
        }
        let compute = || self.out_of_fold::<WordAligner>();
        self.pipeline
            .cache
            .get_or_compute(&self.fitted_key("alignments"), compute)
    }
}

fn read_text(language: &Language) -> Result<Vec<Vec<String>>, Error> {
    let mut sentences = Vec::new();
    for path in &language.text {
        let text = std::fs::read_to_string(path).map_err(|cause| Error::Text {
            path: path.clone(),
            cause,
        })?;
        sentences.extend(text.lines().map(|line| Tokenization::Raw.words(line)));
    }
    Ok(sentences)
}
