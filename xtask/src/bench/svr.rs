//! One SVR fit, a grid search and prediction, beside scikit-learn.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use mtqe_eval::Folds;
use mtqe_models::{GridSearch, Scaler, Silent, SvrParams};
use ndarray::{Array2, Axis, concatenate, s};
use serde_json::json;

use super::{Race, best_seconds};
use crate::check::svr::{
    baseline, folds, grid_request, indirect_targets, rows, scikit_learn_params, standardised,
};
use crate::corpus::Corpus;
use crate::peers;
use crate::workspace::Workspace;

const COLUMNS: usize = 80;
const RUNS: usize = 3;
const GRID_THREADS: usize = 2;
const PREDICTED_ROWS: usize = 4_000;

pub fn fit(workspace: &Workspace) -> Result<Race> {
    let problem = Problem::load(workspace)?;
    let (features, params) = (problem.features.view(), problem.params());
    let ours = best_seconds(RUNS, 1, || Ok(params.train(features, &problem.targets[0])?))?;
    let theirs = problem.peer_seconds("time-fit")?;
    Ok(problem.race(
        1.0 / ours,
        1.0 / theirs,
        "fits/s",
        &format!("1 thread, best of {RUNS}"),
    ))
}

pub fn predict(workspace: &Workspace) -> Result<Race> {
    let problem = Problem::load(workspace)?;
    let svr = problem
        .params()
        .train(problem.features.view(), &problem.targets[0])?;
    let queries = problem.features.slice(s![..PREDICTED_ROWS, ..]);
    let ours = best_seconds(RUNS, 1, || Ok(svr.try_predict(queries)?))?;
    let theirs = problem.peer_seconds("time-predict")?;
    let method = format!(
        "{} support vectors, 1 thread, best of {RUNS}",
        svr.support_vectors()
    );
    let count = PREDICTED_ROWS as f64;
    Ok(problem.race(count / ours, count / theirs, "rows/s", &method))
}

pub fn grid(workspace: &Workspace) -> Result<Race> {
    let problem = Problem::load(workspace)?;
    let (grid, features, folds) = (
        GridSearch::default(),
        problem.features.view(),
        &problem.folds,
    );
    let targets = problem.targets.each_ref().map(Vec::as_slice);
    let mut errors = Vec::new();
    let ours = best_seconds(1, GRID_THREADS, || {
        let tuned = grid.run(features, &targets, folds, &Silent)?;
        errors.extend(
            tuned
                .iter()
                .flat_map(|tuned| &tuned.report.points)
                .map(|point| point.scores.rmse),
        );
        Ok(())
    })?;
    let request = grid_request(&grid, features, &targets, folds, GRID_THREADS);
    let (theirs, expected): (f64, Vec<Vec<f64>>) = peers::ask("svr", &request)?;
    let is_close = |(ours, theirs): (&f64, f64)| (ours - theirs).abs() < grid.tolerance;
    ensure!(
        errors.iter().zip(expected.concat()).all(is_close),
        "GridSearchCV found other errors"
    );

    let method = format!(
        "GridSearchCV, {} x {} points, {} folds, 2 targets, with refits, {GRID_THREADS} threads, 1 run",
        grid.c.len(),
        grid.gamma.len(),
        folds.count()
    );
    Ok(problem.race(3600.0 / ours, 3600.0 / theirs, "searches/h", &method))
}

/// WMT16's training rows at the width of the paper's model, standardised.
struct Problem {
    features: Array2<f64>,
    /// BLEU and bigram precision.
    targets: [Vec<f64>; 2],
    folds: Folds,
}

impl Problem {
    /// The paper's own columns take minutes to compute, so word counts fill out the baseline's.
    fn load(workspace: &Workspace) -> Result<Self> {
        let train = Corpus::load(workspace, "wmt16")?.train;
        let baseline = baseline(&train);
        let counts = frequent_word_counts(&train.mt, COLUMNS - baseline.ncols());
        let features = concatenate![Axis(1), baseline, counts];
        Ok(Self {
            features: Scaler::fit(features.view())?.transform(features.view())?,
            targets: indirect_targets(&train).map(|target| standardised(&target)),
            folds: folds(&train.src)?,
        })
    }

    /// A point in the middle of the default grid.
    fn params(&self) -> SvrParams {
        GridSearch::default().params(1.0, 0.25, COLUMNS)
    }

    fn peer_seconds(&self, task: &str) -> Result<f64> {
        let request = json!({
            "task": task, "runs": RUNS, "params": scikit_learn_params(&self.params()),
            "features": rows(self.features.view()), "targets": self.targets[0], "predicted_rows": PREDICTED_ROWS,
        });
        peers::ask("svr", &request)
    }

    fn race(&self, ours: f64, theirs: f64, unit: &'static str, method: &str) -> Race {
        let rows = self.features.nrows();
        let method =
            format!("{rows} WMT16 rows of {COLUMNS} baseline features and word counts, {method}");
        Race {
            peer: "scikit-learn",
            ours,
            theirs,
            unit,
            method,
        }
    }
}

/// How often each line holds each of the text's most frequent words.
fn frequent_word_counts(lines: &[String], words: usize) -> Array2<f64> {
    let mut totals = HashMap::<&str, usize>::new();
    for word in lines.iter().flat_map(|line| line.split_whitespace()) {
        *totals.entry(word).or_default() += 1;
    }
    let mut ranked: Vec<_> = totals
        .into_iter()
        .map(|(word, total)| (total, word))
        .collect();
    ranked.sort_unstable_by(|a, b| b.cmp(a));
    Array2::from_shape_fn((lines.len(), words), |(row, rank)| {
        lines[row]
            .split_whitespace()
            .filter(|&word| word == ranked[rank].1)
            .count() as f64
    })
}
