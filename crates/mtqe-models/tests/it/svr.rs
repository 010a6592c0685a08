use linfa::Dataset;
use linfa::traits::{Fit, Predict};
use mtqe_models::{Kernel, Solver, Svr, SvrParams};
use mtqe_store::Stored;
use ndarray::{Array1, Array2, array, s};

use crate::{assert_close, assert_refused, on_threads, problem};

const RBF: Kernel = Kernel::Rbf { gamma: 0.2 };

#[test]
fn bad_input_is_refused() {
    let good = SvrParams::new(RBF);
    let cases: [(SvrParams, Array2<f64>, &[f64], &str); 9] = [
        (good, Array2::zeros((0, 2)), &[], "0 rows and 2 columns"),
        (good, Array2::zeros((1, 0)), &[1.0], "1 rows and 0 columns"),
        (
            good,
            array![[1.0], [2.0]],
            &[1.0],
            "the targets have 1 rows but the features have 2",
        ),
        (
            good,
            array![[1.0, f64::NAN]],
            &[1.0],
            "row 1, column 2 is NaN",
        ),
        (good, array![[1e200]], &[1.0], "is 1e200"),
        (
            good,
            array![[1.0]],
            &[f64::INFINITY],
            "row 1 of the targets is inf",
        ),
        (
            SvrParams { c: 0.0, ..good },
            array![[1.0]],
            &[1.0],
            "C must be positive",
        ),
        (
            SvrParams {
                epsilon: -1.0,
                ..good
            },
            array![[1.0]],
            &[1.0],
            "epsilon must be",
        ),
        (
            SvrParams::new(Kernel::Rbf { gamma: f64::NAN }),
            array![[1.0]],
            &[1.0],
            "gamma must be",
        ),
    ];
    for (params, features, targets, expected) in cases {
        assert_refused(params.train(features.view(), targets), expected);
    }
    let linfa = SvrParams {
        solver: Solver::LinfaSvm,
        ..good
    };
    assert_refused(
        linfa.train(Array2::zeros((20_001, 1)).view(), &[0.0; 20_001]),
        "at most 20000 rows",
    );
}

#[test]
fn problems_solved_by_hand() {
    let line = SvrParams {
        c: 100.0,
        tolerance: 1e-5,
        ..SvrParams::new(Kernel::Linear)
    };
    let rbf = SvrParams::new(RBF);
    // One row; the flattest line in the tube; a line held back by C; equal rows; a flat target.
    let cases: [(_, _, &[f64], &[f64]); 5] = [
        (rbf, array![[3.0]], &[7.0], &[7.0]),
        (
            line,
            array![[0.0], [1.0], [2.0]],
            &[0.0, 1.0, 2.0],
            &[0.1, 1.0, 1.9],
        ),
        (
            SvrParams { c: 0.1, ..line },
            array![[0.0], [2.0]],
            &[0.0, 2.0],
            &[0.8, 1.2],
        ),
        (
            SvrParams {
                epsilon: 0.0,
                ..rbf
            },
            Array2::ones((3, 2)),
            &[0.0, 1.0, 9.0],
            &[1.0; 3],
        ),
        (rbf, array![[0.0], [1.0]], &[4.0, 4.0], &[4.0, 4.0]),
    ];
    for (params, features, targets, expected) in cases {
        let svr = params.train(features.view(), targets).unwrap();
        assert_close(&svr.try_predict(features.view()).unwrap(), expected, 1e-4);
    }
}

#[test]
fn the_two_solvers_agree() {
    // 900 rows are more than one working set.
    for (kernel, rows, c) in [(RBF, 900, 0.3), (RBF, 60, 30.0), (Kernel::Linear, 150, 1.0)] {
        let (features, targets) = problem(rows, 3, 1);
        let features = features + 1000.0;
        let [ours, theirs] = [Solver::Smo, Solver::LinfaSvm].map(|solver| {
            let params = SvrParams {
                c,
                solver,
                epsilon: 0.3,
                tolerance: 1e-4,
                kernel,
            };
            params
                .train(features.view(), &targets)
                .unwrap()
                .try_predict(features.view())
                .unwrap()
        });
        assert_close(&ours, &theirs, 1e-3);
    }
}

#[test]
fn a_prediction_depends_on_neither_batch_nor_threads() {
    let (features, targets) = problem(1000, 7, 2);
    let train = || {
        SvrParams::new(RBF)
            .train(features.view(), &targets)
            .unwrap()
    };
    let svr = on_threads(1, train);
    assert_eq!(svr, on_threads(3, train));
    let all = on_threads(3, || svr.try_predict(features.view()).unwrap());
    for rows in [0..0, 0..1, 5..7, 95..98, 100..113, 301..500, 999..1000] {
        let batch = features.slice(s![rows.clone(), ..]);
        assert_eq!(on_threads(1, || svr.try_predict(batch).unwrap()), all[rows]);
    }
    let mut reversed = svr.try_predict(features.slice(s![..;-1, ..])).unwrap();
    reversed.reverse();
    assert_eq!(reversed, all);
}

#[test]
fn linfa_traits_and_storage() {
    let (features, targets) = problem(50, 2, 3);
    let svr = SvrParams::new(RBF)
        .fit(&Dataset::new(features.clone(), Array1::from(targets)))
        .unwrap();
    let loaded = Svr::from_bytes(&svr.to_bytes().unwrap()).unwrap();
    assert_eq!(
        loaded.predict(&features).to_vec(),
        svr.try_predict(features.view()).unwrap()
    );

    let narrow = array![[1.0]];
    assert_refused(
        svr.try_predict(narrow.view()),
        "1 columns but the model was fitted on 2",
    );
    assert!(svr.predict(&narrow)[0].is_nan());
    assert!(svr.predict(&array![[1e15, -1e15]])[0].is_finite());
}

#[test]
fn a_model_whose_sums_overflow_is_refused() {
    let loads = |coefficient: f32| {
        let support = (RBF, array![[0f32, 0.0, 1.0], [0.0, 0.0, 1.0]]);
        let parts = (array![0.0], support, vec![coefficient; 2], 0.0);
        let svr: Svr = postcard::from_bytes(&postcard::to_stdvec(&parts).unwrap()).unwrap();
        svr.validate().is_ok()
    };
    assert!(loads(1e20) && !loads(f32::MAX));
}

#[test]
fn an_impossible_tolerance_ends() {
    let (features, targets) = problem(20, 1, 4);
    let params = SvrParams {
        tolerance: 1e-300,
        ..SvrParams::new(RBF)
    };
    assert_refused(params.train(features.view(), &targets), "tolerance");
}

#[test]
fn solver_names() {
    for name in ["smo", "linfa-svm"] {
        assert_eq!(name.parse::<Solver>().unwrap().to_string(), name);
    }
    assert_refused("libsvm".parse::<Solver>(), "choose smo or linfa-svm");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow, and it reads the peak memory of the whole process"]
fn a_hundred_thousand_rows_fit_in_256_mb() {
    let (features, targets) = problem(100_000, 80, 5);
    let params = mtqe_models::GridSearch::default().params(1.0, 0.125, 80);
    let svr = params.train(features.view(), &targets).unwrap();
    let (features, targets) = problem(1000, 80, 6);
    let predicted = svr.try_predict(features.view()).unwrap();
    assert!(mtqe_eval::pearson(&predicted, &targets).unwrap() > 0.9);

    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let mut words = status
        .split_whitespace()
        .skip_while(|&word| word != "VmHWM:");
    let peak_bytes = 1024 * words.nth(1).unwrap().parse::<usize>().unwrap();
    assert!(peak_bytes < 256_000_000, "{peak_bytes}");
}
