use std::sync::Mutex;

use mtqe_eval::{Folds, rmse};
use mtqe_models::{Error, GridSearch, Silent, Stage};
use ndarray::Axis;

use crate::{assert_close, assert_refused, problem};

#[test]
fn bad_grids_are_refused() {
    let (features, targets) = problem(10, 2, 0);
    let good = GridSearch::default;
    let cases = [
        (
            GridSearch {
                c: vec![],
                ..good()
            },
            10,
            "values of C",
        ),
        (
            GridSearch {
                gamma: vec![1.0, -1.0],
                ..good()
            },
            10,
            "gamma must be positive",
        ),
        (good(), 9, "the folds have 9 rows but the features have 10"),
    ];
    for (grid, rows, expected) in cases {
        let folds = Folds::new(0..rows, 3, 0).unwrap();
        assert_refused(
            grid.run(features.view(), &[&targets], &folds, &Silent),
            expected,
        );
    }
}

#[test]
fn a_shared_kernel_gives_what_separate_fits_give_with_any_cache() {
    let (features, targets) = problem(1200, 4, 1);
    let folds = Folds::new(0..1200, 3, 0).unwrap();
    let grid = GridSearch {
        c: vec![1.0, 0.01],
        gamma: vec![8.0, 0.5],
        ..GridSearch::default()
    };
    let separately = |c, gamma| {
        let predicted = folds.out_of_fold(|split| -> Result<_, Error> {
            let targets: Vec<f64> = split.train.iter().map(|&row| targets[row]).collect();
            let svr = grid
                .params(c, gamma, 4)
                .train(features.select(Axis(0), &split.train).view(), &targets)?;
            svr.try_predict(features.select(Axis(0), &split.held_out).view())
        });
        predicted.unwrap()
    };
    let expected =
        [(0.01, 8.0), (1.0, 8.0), (0.01, 0.5), (1.0, 0.5)].map(|(c, gamma)| separately(c, gamma));
    let errors = expected
        .each_ref()
        .map(|predicted| rmse(predicted, &targets).unwrap());

    for cache_bytes in [0, 2_000_001, usize::MAX] {
        let grid = GridSearch {
            cache_bytes,
            ..grid.clone()
        };
        let tuned = grid
            .run(features.view(), &[&targets], &folds, &Silent)
            .unwrap()
            .remove(0);
        let found: Vec<f64> = tuned
            .report
            .points
            .iter()
            .map(|point| point.scores.rmse)
            .collect();
        assert_close(&found, &errors, 1e-3);
        assert_eq!((tuned.report.best.c, tuned.report.best.gamma), (1.0, 0.5));
        assert_close(&tuned.out_of_fold, &expected[3], 5e-3);
    }
}

#[test]
fn progress_rises_to_its_total() {
    let (features, targets) = problem(30, 2, 2);
    let calls = Mutex::new(Vec::new());
    let record = |_: Stage, done, total| calls.lock().unwrap().push((done, total));
    let folds = Folds::new(0..30, 3, 0).unwrap();
    GridSearch::default()
        .run(features.view(), &[&targets, &targets], &folds, &record)
        .unwrap();
    let calls = calls.into_inner().unwrap();
    assert!(calls.is_sorted());
    assert!(calls.last().is_some_and(|(done, total)| done == total));
}

#[test]
fn a_search_can_be_cancelled() {
    struct Stop;
    impl mtqe_models::Progress for Stop {
        fn is_cancelled(&self) -> bool {
            true
        }
    }
    let (features, targets) = problem(30, 2, 2);
    let folds = Folds::new(0..30, 3, 0).unwrap();
    let tuned = GridSearch::default().run(features.view(), &[&targets], &folds, &Stop);
    assert!(matches!(tuned, Err(mtqe_models::Error::Cancelled(_))));
}
