//! The SVR solver, grid search and selection against scikit-learn and linfa-svm, on WMT16.

use anyhow::{Result, ensure};
use mtqe_eval::{Folds, Scores};
use mtqe_metrics::{Bleu, BleuStats};
use mtqe_models::{GridSearch, Kernel, Regressor, Scaler, Selection, Silent, Solver, SvrParams};
use ndarray::{Array2, ArrayView1, ArrayView2, s};
use serde_json::{Value, json};

use super::Checks;
use crate::corpus::{Corpus, Split};
use crate::{binary, peers};

const FOLDS: usize = 3;
/// Predictions must agree within the default tolerance. That tolerance bounds the gradient at which
/// a solver stops, not its predictions, so two correct solvers that stop there can be a few
/// tolerances apart. For this comparison, both run on to one that is this many times finer.
const FINER: f64 = 10.0;

pub fn run(checks: &mut Checks) -> Result<()> {
    let Corpus { train, dev, .. } = Corpus::load(checks.workspace, "wmt16")?;
    let (features, dev_features) = (baseline(&train), baseline(&dev));
    let scaler = Scaler::fit(features.view())?;
    let (scaled, dev_scaled) = (
        scaler.transform(features.view())?,
        scaler.transform(dev_features.view())?,
    );
    let hter = standardised(&train.hter);
    let head = |count: usize| (scaled.slice(s![..count, ..]), &hter[..count]);
    let rbf = GridSearch::default().params(1.0, 0.5, features.ncols());
    let linear = SvrParams {
        c: 0.1,
        ..SvrParams::new(Kernel::Linear)
    };

    let (sklearn_rows, linfa_rows, grid_rows) = match checks.full {
        true => (hter.len(), 6_000, 4_000),
        false => (4_000, 2_000, 1_500),
    };
    for (name, params) in [("RBF", rbf), ("linear", linear)] {
        let tolerance = params.tolerance;
        let params = SvrParams {
            tolerance: tolerance / FINER,
            ..params
        };
        let predict = |solver, (features, targets)| {
            SvrParams { solver, ..params }
                .train(features, targets)?
                .try_predict(dev_scaled.view())
        };
        let (features, targets) = head(sklearn_rows);
        let request = json!({
            "task": "predict", "params": scikit_learn_params(&params),
            "features": rows(features), "targets": targets, "queries": rows(dev_scaled.view()),
        });
        let theirs: Vec<f64> = peers::ask_cached(checks.workspace, "svr", &request)?;
        let what = format!("{name} SVR on {sklearn_rows} rows against scikit-learn");
        checks.agree(
            &what,
            &predict(Solver::Smo, head(sklearn_rows))?,
            &theirs,
            tolerance,
        );

        let ours = predict(Solver::Smo, head(linfa_rows))?;
        let what = format!("{name} SVR on {linfa_rows} rows against linfa-svm");
        checks.agree(
            &what,
            &ours,
            &predict(Solver::LinfaSvm, head(linfa_rows))?,
            tolerance,
        );
    }
    grid_search(checks, head(grid_rows), &train.src[..grid_rows])?;
    selection(checks, features.view(), &train.hter)?;
    if checks.full {
        memory(checks)?;
    }
    two_stages(checks, &train, &dev)
}

/// Peak memory belongs to a whole process, so the fit is an ignored test that runs alone.
fn memory(checks: &mut Checks) -> Result<()> {
    const TEST: &str = "a_hundred_thousand_rows_fit_in_256_mb";
    let output = binary::cargo()
        .args(["test", "--release", "-p", "mtqe-models", "--test", "it"])
        .args(["--", "--ignored", TEST])
        .output()?;
    let [report, errors] = [&output.stdout, &output.stderr].map(|out| String::from_utf8_lossy(out));
    ensure!(
        report.contains(TEST),
        "{TEST}, a Linux test, did not run:\n{errors}"
    );
    checks.holds("100,000 rows fit in 256 MB", output.status.success(), TEST);
    Ok(())
}

fn grid_search(
    checks: &mut Checks,
    (features, target): (ArrayView2<f64>, &[f64]),
    sources: &[String],
) -> Result<()> {
    let (grid, folds) = (GridSearch::default(), folds(sources)?);
    let tuned = grid.run(features, &[target], &folds, &Silent)?;
    let ours: Vec<f64> = tuned[0]
        .report
        .points
        .iter()
        .map(|point| point.scores.rmse)
        .collect();
    let request = grid_request(&grid, features, &[target], &folds, 1);
    let (_, theirs): (f64, Vec<Vec<f64>>) = peers::ask_cached(checks.workspace, "svr", &request)?;
    checks.agree(
        "each grid point's RMSE against GridSearchCV",
        &ours,
        &theirs.concat(),
        grid.tolerance,
    );
    Ok(())
}

fn selection(checks: &mut Checks, features: ArrayView2<f64>, hter: &[f64]) -> Result<()> {
    let tests = Selection::default().test(features, hter)?;
    let request = json!({"task": "select", "features": rows(features), "targets": hter});
    let theirs: Vec<[f64; 2]> = peers::ask_cached(checks.workspace, "svr", &request)?;
    let ours: Vec<f64> = tests
        .iter()
        .flat_map(|test| [test.f, test.p_value])
        .collect();
    checks.agree(
        "F and p against f_regression",
        &ours,
        theirs.as_flattened(),
        1e-8,
    );

    let flagged: Vec<usize> = (1..=tests.len())
        .filter(|number| tests[number - 1].is_flagged())
        .collect();
    checks.holds(
        "selection flags the paper's baseline features 9 and 13",
        flagged == [9, 13],
        format!("{flagged:?}"),
    );
    Ok(())
}

/// The whole model on the organisers' features, and under `--full` on linfa-svm too.
fn two_stages(checks: &mut Checks, train: &Split, dev: &Split) -> Result<()> {
    let (features, [bleu, bigrams]) = (baseline(train), indirect_targets(train));
    let predict = |solver, count: usize| -> Result<Vec<f64>> {
        let model = Regressor::fit(
            features.slice(s![..count, ..]),
            &train.hter[..count],
            &[&bleu[..count], &bigrams[..count]],
            &folds(&train.src[..count])?,
            &GridSearch {
                solver,
                ..GridSearch::default()
            },
            &Silent,
        )?;
        Ok(model.predict(baseline(dev).view())?)
    };
    let scores = Scores::new(&predict(Solver::Smo, train.hter.len())?, &dev.hter)?;
    checks.at_least(
        "two stages on 17 features, dev Pearson",
        scores.pearson.unwrap_or(f64::NAN),
        0.38,
    );

    // At these sizes linfa-svm's search takes every row, so both solvers face the same choice.
    let count = if checks.full { 2_000 } else { 400 };
    let what = format!("two stages on {count} rows against linfa-svm, in HTER");
    checks.agree(
        &what,
        &predict(Solver::Smo, count)?,
        &predict(Solver::LinfaSvm, count)?,
        0.5,
    );
    Ok(())
}

/// The organisers' 17 features.
pub fn baseline(split: &Split) -> Array2<f64> {
    let columns = split.baseline.first().map_or(0, Vec::len);
    Array2::from_shape_fn((split.baseline.len(), columns), |(row, column)| {
        split.baseline[row][column]
    })
}

/// The paper's BLEU and bigram precision.
pub fn indirect_targets(split: &Split) -> [Vec<f64>; 2] {
    let targets = split.mt.iter().zip(&split.pe).map(|pair| {
        let [mt, pe] = [pair.0, pair.1].map(|line| line.split_whitespace().collect::<Vec<_>>());
        let stats = BleuStats::new(&mt, &pe);
        (
            (Bleu::PAPER.score(&stats) / 100.0).min(1.0),
            stats.precisions()[1],
        )
    });
    <(Vec<f64>, Vec<f64>)>::into(targets.unzip())
}

pub fn folds(sources: &[String]) -> Result<Folds> {
    Ok(Folds::new(sources, FOLDS, 0)?)
}

pub fn standardised(target: &[f64]) -> Vec<f64> {
    let values = ArrayView1::from(target);
    ((&values - values.sum() / target.len() as f64) / values.std(0.0)).to_vec()
}

/// Asks for the seconds that `GridSearchCV` takes, and each target's RMSE at each point.
pub fn grid_request(
    grid: &GridSearch,
    features: ArrayView2<f64>,
    targets: &[&[f64]],
    folds: &Folds,
    jobs: usize,
) -> Value {
    let point = |c, gamma| scikit_learn_params(&grid.params(c, gamma, features.ncols()));
    let points: Vec<Value> = (grid.gamma.iter())
        .flat_map(|&gamma| grid.c.iter().map(move |&c| point(c, gamma)))
        .collect();
    json!({
        "task": "grid", "points": points, "folds": folds, "jobs": jobs,
        "features": rows(features), "targets": targets,
    })
}

pub fn scikit_learn_params(params: &SvrParams) -> Value {
    let (kernel, gamma) = match params.kernel {
        Kernel::Rbf { gamma } => ("rbf", gamma),
        Kernel::Linear => ("linear", 0.0),
    };
    json!({"kernel": kernel, "gamma": gamma, "C": params.c, "epsilon": params.epsilon, "tol": params.tolerance})
}

pub fn rows(features: ArrayView2<f64>) -> Vec<Vec<f64>> {
    features.outer_iter().map(|row| row.to_vec()).collect()
}
