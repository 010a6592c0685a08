//! Adapting to teams that the model has not seen, from few post-edits and from many.

use anyhow::Result;
use mtqe_estimator::{Estimator, Kind, Start, Tokenization, Trainer};
use serde::{Deserialize, Serialize};

use super::row::{Measured, estimates, rows, segments};
use crate::built_in::lessons::{TEAMS, thinned};
use crate::built_in::multilingual;
use crate::corpus::Corpus;
use crate::workspace::Workspace;

const SIZES: [usize; 5] = [50, 100, 300, 1000, 2000];
const FAST_ROWS: usize = 2000;

/// One set's models, on one split.
#[derive(Serialize, Deserialize)]
pub struct Curve {
    pub set: String,
    pub unadapted: Point,
    pub fast: Point,
    /// The rows, the adapted model, and the one from scratch.
    pub sizes: Vec<(usize, Point, Point)>,
    labels: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Point {
    pub pearson: f64,
    pub mae: f64,
    pub coverage: f64,
    predictions: Vec<f64>,
}

impl Curve {
    /// The least p, over the sizes, of Williams' test that the adapted model is the worse one.
    pub fn least_p_of_worse(&self) -> Result<f64> {
        let mut least = 1.0_f64;
        for (_, adapted, scratch) in &self.sizes {
            for other in [&self.unadapted, scratch]
                .into_iter()
                .filter(|other| other.pearson > adapted.pearson)
            {
                let test =
                    mtqe_eval::williams(&other.predictions, &adapted.predictions, &self.labels)?;
                least = least.min(test.p_one_sided);
            }
        }
        Ok(least)
    }
}

/// For each set that the smaller built-in model leaves out, its curves on dev and on test.
pub fn curves(workspace: &Workspace) -> Result<Vec<[Curve; 2]>> {
    let start = multilingual::smaller(workspace)?;
    let of_set = |set: &&str| {
        let corpus = Corpus::load(workspace, set)?;
        let key = workspace.cache.key("adapting", "mtqe-estimator");
        let key = key.with(&(
            &start,
            SIZES,
            FAST_ROWS,
            &corpus.train,
            &corpus.dev,
            &corpus.test,
        ));
        workspace
            .cache
            .get_or_compute(&key, || measure(workspace, set, &corpus, &start))
    };
    TEAMS[0].iter().map(of_set).collect()
}

fn measure(
    workspace: &Workspace,
    set: &str,
    corpus: &Corpus,
    start: &Estimator,
) -> Result<[Curve; 2]> {
    let (pair, show) = (corpus.pair.parse()?, workspace.progress.under(set));
    let train = |kind, start, count: usize| {
        let trainer = Trainer::new(kind, pair)
            .start(start)
            .tokenization(Tokenization::Given);
        // Spread over the file, whose order is not random: ru-en's mean HTER runs from 9 to 31 along it.
        trainer
            .progress(&show)
            .train(&thinned(rows(&corpus.train), count))
    };
    let fast = train(Kind::Fast, Start::Scratch, FAST_ROWS)?;
    let both = |count| {
        Ok((
            count,
            train(Kind::Neural, Start::Model(start), count)?,
            train(Kind::Neural, Start::Scratch, count)?,
        ))
    };
    let models: Vec<_> = SIZES.into_iter().map(both).collect::<Result<_>>()?;
    let [dev, test] = [&corpus.dev, &corpus.test].map(|split| -> Result<Curve> {
        let point = |model: &Estimator| -> Result<Point> {
            let scorer = model.scorer().pair(pair).tokenization(Tokenization::Given);
            let measured = Measured::new(&estimates(scorer, &segments(split))?, split, None)?;
            Ok(Point {
                pearson: measured.pearson(),
                mae: measured.scores.mae,
                coverage: measured.coverage,
                predictions: measured.predictions,
            })
        };
        let of_size = |(count, adapted, scratch): &(usize, _, _)| {
            Ok((*count, point(adapted)?, point(scratch)?))
        };
        Ok(Curve {
            set: set.to_owned(),
            unadapted: point(start)?,
            fast: point(&fast)?,
            sizes: models.iter().map(of_size).collect::<Result<_>>()?,
            labels: split.hter.clone(),
        })
    });
    Ok([dev?, test?])
}
