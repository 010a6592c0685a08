//! A regressor that loads predicts an HTER from 0 to 100 for each row.

#![no_main]

use mtqe_eval::Folds;
use mtqe_fuzz::{body, features, load, seed};
use mtqe_models::{GridSearch, Regressor, Silent};

const HTER: [f64; 6] = [0.0, 10.0, 35.0, 20.0, 60.0, 90.0];

libfuzzer_sys::fuzz_target!(init: seed("regressor", [0, 1].map(trained)), |bytes: &[u8]| check(bytes));

fn trained(indirect_targets: usize) -> Vec<u8> {
    let bleu = HTER.map(|hter| 1.0 - hter / 100.0);
    let indirect = vec![&bleu[..]; indirect_targets];
    let grid = GridSearch {
        c: vec![1.0],
        gamma: vec![0.5],
        ..GridSearch::default()
    };
    let folds = Folds::new(0..HTER.len(), 2, 0).unwrap();
    body(&Regressor::fit(features(2).view(), &HTER, &indirect, &folds, &grid, &Silent).unwrap())
}

fn check(bytes: &[u8]) {
    let Some(model) = load::<Regressor>(bytes) else {
        return;
    };
    let predicted = model.predict(features(model.columns()).view()).unwrap();
    assert_eq!(predicted.len(), HTER.len());
    assert!(
        predicted.iter().all(|hter| (0.0..=100.0).contains(hter)),
        "{predicted:?}"
    );
}
