//! One row of the leaderboard: its data, its model and its figures.

use anyhow::Result;
use mtqe_estimator::{
    Estimate, Estimator, Example, Info, Kind, Scorer, Segment, Stage, Start, Tokenization, Trainer,
};
use mtqe_eval::{Bootstrap, Interval, Scores, TagScores, best_threshold};
use mtqe_store::{Key, Stored};
use serde::Serialize;

use super::cost::{self, Cost};
use crate::corpus::{Corpus, SETS, Split};
use crate::names;
use crate::workspace::Workspace;

/// MLQE-PE's English-Chinese with no space left in the Chinese, read as raw text.
const UNSPACED: &str = "mlqe-en-zh-unspaced";
const ADAPTED: &str = "adapted";
const KINDS: [(&str, Kind, Option<&str>); 5] = [
    (ADAPTED, Kind::Neural, None),
    ("fast", Kind::Fast, None),
    ("neural", Kind::Neural, None),
    ("neural-base", Kind::Neural, Some("t5-base")),
    ("paper", Kind::Paper, None),
];

pub struct Entrant {
    pub name: String,
    set: &'static str,
    kind: Kind,
    pretrained: Option<&'static str>,
}

/// A row's figures.
#[derive(Serialize)]
pub struct Standing {
    pub name: String,
    pub set: &'static str,
    pub model: Info,
    pub model_megabytes: f64,
    pub training: Cost,
    /// On the test rows, with the model loaded and any states of the encoder that are cached.
    pub segments_per_second: f64,
    pub dev: Measured,
    pub test: Measured,
}

/// The figures of one split.
#[derive(Serialize)]
pub struct Measured {
    pub scores: Scores,
    pub intervals: Scores<Interval>,
    /// The share of labels inside their 80% interval.
    pub coverage: f64,
    pub mean_width: f64,
    /// On the organisers' word tags, at the threshold that is best on dev.
    pub f1_mult: Option<f64>,
    #[serde(skip)]
    pub predictions: Vec<f64>,
}

impl Entrant {
    pub fn named(name: &str) -> Result<Self> {
        let all = || {
            let of_set = |set| {
                KINDS.map(|(word, kind, pretrained)| Self {
                    name: format!("{set}-{word}"),
                    set,
                    kind,
                    pretrained,
                })
            };
            SETS.into_iter().chain([UNSPACED]).flat_map(of_set)
        };
        all()
            .find(|row| row.name == name)
            .ok_or_else(|| names::unknown("row", name, all().map(|row| row.name)))
    }

    /// The row's model, trained now or taken from the cache.
    pub fn model(&self, workspace: &Workspace) -> Result<Estimator> {
        let corpus = self.corpus(workspace)?;
        Ok(self.trained(workspace, &corpus)?.0)
    }

    pub fn standing(&self, workspace: &Workspace) -> Result<Standing> {
        let corpus = self.corpus(workspace)?;
        let (model, training) = self.trained(workspace, &corpus)?;
        let key = workspace
            .cache
            .key("estimates", "mtqe-estimator")
            .with(&self.key(workspace, &corpus));
        let (dev, (test, scoring)) =
            workspace
                .cache
                .get_or_compute(&key.with(&(&corpus.dev, &corpus.test)), || {
                    let show = show(workspace, &self.name);
                    let scorer = model.scorer().tokenization(self.tokenization());
                    let score = |split| estimates(scorer.progress(&show), &segments(split));
                    anyhow::Ok((score(&corpus.dev)?, cost::measure(|| score(&corpus.test))?))
                })?;
        let threshold =
            tags(&dev, &corpus.dev).map(|(p_bad, is_bad)| best_threshold(&p_bad, &is_bad));
        let threshold = threshold.transpose()?.map(|best| best.0);
        Ok(Standing {
            name: self.name.clone(),
            set: self.set,
            model: model.info().clone(),
            model_megabytes: model.to_bytes()?.len() as f64 / 1e6,
            training,
            segments_per_second: test.len() as f64 / scoring.wall_seconds,
            dev: Measured::new(&dev, &corpus.dev, threshold)?,
            test: Measured::new(&test, &corpus.test, threshold)?,
        })
    }

    fn corpus(&self, workspace: &Workspace) -> Result<Corpus> {
        let mut corpus = Corpus::load(workspace, self.set.trim_end_matches("-unspaced"))?;
        if self.set == UNSPACED {
            for split in [&mut corpus.train, &mut corpus.dev, &mut corpus.test] {
                split
                    .mt
                    .iter_mut()
                    .chain(&mut split.pe)
                    .for_each(|line| line.retain(|c| c != ' '));
            }
        }
        Ok(corpus)
    }

    fn tokenization(&self) -> Tokenization {
        if self.set == UNSPACED {
            Tokenization::Raw
        } else {
            Tokenization::Given
        }
    }

    fn key(&self, workspace: &Workspace, corpus: &Corpus) -> Key {
        (workspace.cache.key("estimator", "mtqe-estimator"))
            .with(&(self.kind, corpus.pair, self.tokenization(), self.pretrained))
            .with(&self.is_adapted().then(|| Estimator::built_in().ok()))
            .with(&rows(&corpus.train))
    }

    fn is_adapted(&self) -> bool {
        self.name.ends_with(ADAPTED)
    }

    fn trained(&self, workspace: &Workspace, corpus: &Corpus) -> Result<(Estimator, Cost)> {
        let show = show(workspace, &self.name);
        if self.kind == Kind::Neural {
            workspace.encoder()?;
        }
        let trainer = Trainer::new(self.kind, corpus.pair.parse()?)
            .start(if self.is_adapted() {
                Start::BuiltIn
            } else {
                Start::Scratch
            })
            .tokenization(self.tokenization())
            .progress(&show);
        let trainer = self
            .pretrained
            .into_iter()
            .fold(trainer, Trainer::pretrained);
        let train = || Ok(trainer.train(&rows(&corpus.train))?);
        workspace
            .cache
            .get_or_compute(&self.key(workspace, corpus), || cost::measure(train))
    }
}

impl Measured {
    pub fn new(estimates: &[Estimate], split: &Split, threshold: Option<f64>) -> Result<Self> {
        let predictions: Vec<f64> = estimates.iter().map(|estimate| estimate.hter).collect();
        let count = estimates.len() as f64;
        let covered = (estimates.iter().zip(&split.hter))
            .filter(|(estimate, label)| (estimate.low..=estimate.high).contains(label));
        let tags = tags(estimates, split).zip(threshold);
        let tags = tags.map(|((p_bad, is_bad), threshold)| {
            TagScores::at_threshold(&p_bad, &is_bad, threshold)
        });
        Ok(Self {
            scores: Scores::new(&predictions, &split.hter)?,
            intervals: Bootstrap::default().intervals(&predictions, &split.hter)?,
            coverage: covered.count() as f64 / count,
            mean_width: estimates
                .iter()
                .map(|estimate| estimate.high - estimate.low)
                .sum::<f64>()
                / count,
            f1_mult: tags.transpose()?.map(|tags| tags.f1_mult),
            predictions,
        })
    }

    /// NaN if it is undefined, which fails any check.
    pub fn pearson(&self) -> f64 {
        self.scores.pearson.unwrap_or(f64::NAN)
    }
}

/// Every word's probability and its tag, if the model and the split have them.
fn tags(estimates: &[Estimate], split: &Split) -> Option<(Vec<f64>, Vec<bool>)> {
    let words: Vec<_> = estimates
        .iter()
        .map(|estimate| estimate.words.as_ref())
        .collect::<Option<_>>()?;
    let p_bad = words
        .into_iter()
        .flatten()
        .map(|word| f64::from(word.p_bad));
    (!split.bad_words.is_empty()).then(|| (p_bad.collect(), split.bad_words.concat()))
}

/// One estimate for each segment. A corpus has none that is too long.
pub fn estimates(scorer: Scorer, segments: &[Segment<&str>]) -> Result<Vec<Estimate>> {
    Ok(scorer
        .score(segments)?
        .into_iter()
        .collect::<Result<_, _>>()?)
}

pub fn segments(split: &Split) -> Vec<Segment<&str>> {
    split
        .src
        .iter()
        .zip(&split.mt)
        .map(|(source, mt)| Segment::new(&**source, mt))
        .collect()
}

pub fn rows(split: &Split) -> Vec<Example<&str>> {
    (segments(split).into_iter().zip(&split.pe).zip(&split.hter))
        .map(|((segment, post_edit), &hter)| Example {
            segment,
            post_edit: Some(&**post_edit),
            hter: Some(hter),
        })
        .collect()
}

/// Shows an estimator's stages under `name`.
pub fn show(workspace: &Workspace, name: &str) -> impl Fn(Stage, usize, usize) + Sync {
    move |stage, done, total| {
        workspace
            .progress
            .report(&format!("{name}: {stage}"), done, total)
    }
}
