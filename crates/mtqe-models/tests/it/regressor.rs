use mtqe_eval::{Folds, mae, pearson};
use mtqe_models::{Error, GridSearch, Regressor, Silent, Solver};
use mtqe_store::Stored;
use ndarray::{Array2, s};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{assert_close, assert_refused, on_threads, problem};

/// Unscaled features, HTER, and two indirect targets that fall as HTER rises.
struct Rows {
    features: Array2<f64>,
    hter: Vec<f64>,
    indirect: [Vec<f64>; 2],
}

impl Rows {
    fn new(rows: usize, columns: usize, seed: u64) -> Self {
        let (features, signal) = problem(rows, columns, seed);
        let hter: Vec<f64> = signal
            .iter()
            .map(|x| (25.0 + 20.0 * x).clamp(0.0, 100.0))
            .collect();
        let indirect =
            [1, 2].map(|power| hter.iter().map(|h| (1.0 - h / 100.0).powi(power)).collect());
        Self {
            features: features * 500.0 + 90.0,
            hter,
            indirect,
        }
    }

    fn fit(&self, indirect: usize, solver: Solver) -> Result<Regressor, Error> {
        let indirect: Vec<&[f64]> = self.indirect[..indirect]
            .iter()
            .map(Vec::as_slice)
            .collect();
        let folds = Folds::new(0..self.hter.len(), 3, 0)?;
        let grid = GridSearch {
            solver,
            ..GridSearch::default()
        };
        Regressor::fit(
            self.features.view(),
            &self.hter,
            &indirect,
            &folds,
            &grid,
            &Silent,
        )
    }
}

#[test]
fn targets_on_the_wrong_scale_are_refused() {
    let mut rows = Rows::new(30, 2, 0);
    rows.indirect[0][4] = 61.0;
    assert_refused(
        rows.fit(1, Solver::Smo),
        "row 5 of the indirect targets is 61; it must be a number from 0 to 1",
    );
    rows.hter[0] = 150.0;
    assert_refused(rows.fit(0, Solver::Smo), "row 1 of the HTER labels is 150");
}

#[test]
fn every_design_learns_and_survives_storage() {
    for (count, columns) in [(30, 1), (200, 5)] {
        let (train, test) = (Rows::new(count, columns, 1), Rows::new(200, columns, 2));
        for indirect in 0..=2 {
            let model = train.fit(indirect, Solver::Smo).unwrap();
            let predicted = model.predict(test.features.view()).unwrap();
            assert!(mae(&predicted, &test.hter).unwrap() < 6.5);
            assert!(mae(model.out_of_fold(), &train.hter).unwrap() < 6.5);
            assert!(predicted.iter().all(|hter| (0.0..=100.0).contains(hter)));
            assert_eq!(model.searches().len(), indirect.max(1));

            let loaded = Regressor::from_bytes(&model.to_bytes().unwrap()).unwrap();
            for rows in [0..0, 7..8, 0..200] {
                let batch = test.features.slice(s![rows.clone(), ..]);
                assert_eq!(loaded.predict(batch).unwrap(), predicted[rows]);
            }
        }
    }
}

#[test]
fn out_of_fold_predictions_know_nothing_of_random_labels() {
    let rows = Rows {
        features: Rows::new(300, 20, 3).features,
        ..Rows::new(300, 20, 4)
    };
    let model = rows.fit(2, Solver::Smo).unwrap();
    assert!(pearson(model.out_of_fold(), &rows.hter).unwrap() < 0.2);
}

#[test]
fn constant_features_or_labels_give_a_constant() {
    let mut rows = Rows::new(30, 2, 5);
    rows.features.fill(0.1);
    let predicted = rows
        .fit(2, Solver::Smo)
        .unwrap()
        .predict(Rows::new(9, 2, 6).features.view())
        .unwrap();
    assert_close(&predicted, &[predicted[0]; 9], 0.0);

    let rows = Rows {
        hter: vec![12.5; 30],
        ..Rows::new(30, 2, 5)
    };
    assert_close(
        rows.fit(1, Solver::Smo).unwrap().out_of_fold(),
        &[12.5; 30],
        1e-9,
    );
}

#[test]
fn saved_bytes_depend_on_neither_threads_nor_layout() {
    let mut rows = Rows::new(200, 9, 7);
    let bytes = on_threads(1, || rows.fit(2, Solver::Smo).unwrap().to_bytes().unwrap());
    rows.features = rows
        .features
        .t()
        .as_standard_layout()
        .into_owned()
        .reversed_axes();
    assert!(bytes == on_threads(3, || rows.fit(2, Solver::Smo).unwrap().to_bytes().unwrap()));
}

#[test]
fn both_solvers_run_the_same_pipeline() {
    let rows = Rows::new(60, 3, 8);
    let [ours, theirs] = [Solver::Smo, Solver::LinfaSvm].map(|solver| {
        rows.fit(2, solver)
            .unwrap()
            .predict(rows.features.view())
            .unwrap()
    });
    assert_close(&ours, &theirs, 0.3);
}

/// A file's checksum stops chance damage, so this damages the body and goes straight to `validate`.
#[test]
fn a_damaged_model_that_validates_does_not_panic() {
    let rows = Rows::new(12, 2, 9);
    let body = postcard::to_stdvec(&rows.fit(2, Solver::Smo).unwrap()).unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let (mut refused, mut used) = (0, 0);
    for _ in 0..3000 {
        let mut body = body.clone();
        let place = rng.random_range(0..body.len());
        body[place] = [0, 1, 2, 0x7f, 0xff, rng.random()][rng.random_range(0..6)];
        let Ok(model) = postcard::from_bytes::<Regressor>(&body) else {
            continue;
        };
        if model.validate().is_err() {
            refused += 1;
        } else if let Ok(predicted) = model.predict(rows.features.view()) {
            assert!(predicted.iter().all(|hter| (0.0..=100.0).contains(hter)));
            used += 1;
        }
    }
    assert!(refused > 0 && used > 0);
}

#[test]
fn without_its_training_rows_a_regressor_predicts_alike_and_holds_none() {
    let (train, test) = (Rows::new(200, 5, 1), Rows::new(200, 5, 2));
    let model = train.fit(0, Solver::Smo).unwrap();
    let copy = (model.clone().without_training_rows(train.features.view())).unwrap();
    let [before, after] = [&model, &copy].map(|m| m.predict(test.features.view()).unwrap());
    assert!(mae(&before, &after).unwrap() < 0.5);

    // Two models of the same rows and other labels share the rows' bytes, and the scaler's.
    let runs = |model: &Regressor| -> std::collections::HashSet<Vec<u8>> {
        model
            .to_bytes()
            .unwrap()
            .windows(8)
            .map(Vec::from)
            .collect()
    };
    let mut other = Rows::new(200, 5, 1);
    other.hter.reverse();
    let same_rows = &runs(&model) & &runs(&other.fit(0, Solver::Smo).unwrap());
    let left = &same_rows & &runs(&copy);
    assert!(
        same_rows.len() > 1500 && left.len() < 400,
        "{} {}",
        same_rows.len(),
        left.len()
    );
}
