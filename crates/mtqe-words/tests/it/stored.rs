use mtqe_store::Stored;
use mtqe_words::WordModel;
use rand::{Rng, SeedableRng};

use crate::{TRAINED, corpus, predict};

#[test]
fn a_loaded_model_predicts_the_same() {
    let loaded = WordModel::from_bytes(&TRAINED.model.to_bytes().unwrap()).unwrap();
    let segments = corpus::segments(&corpus::rows(20, 2));
    assert_eq!(
        predict(&loaded, &segments),
        predict(&TRAINED.model, &segments)
    );
}

/// The checksum catches damage, so this changes the body, as a faulty writer would.
#[test]
fn a_mutated_model_is_refused_or_predicts_without_a_panic() {
    let body = postcard::to_stdvec(&TRAINED.model).unwrap();
    let segments = corpus::segments(&corpus::rows(2, 2));
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut refused = 0;
    for _ in 0..60 {
        let mut body = body.clone();
        for _ in 0..random.random_range(1..40) {
            let at = random.random_range(0..body.len());
            body[at] = random.random();
        }
        match postcard::from_bytes::<WordModel>(&body)
            .ok()
            .filter(|model| model.validate().is_ok())
        {
            Some(model) => assert_eq!(predict(&model, &segments).len(), 2),
            None => refused += 1,
        }
    }
    assert!((1..60).contains(&refused), "{refused} were refused");
}

#[test]
fn a_number_that_is_not_finite_or_out_of_range_is_refused() {
    let body = postcard::to_stdvec(&TRAINED.model).unwrap();
    // The length ratio comes first. The blend's eight numbers, the odds ratio and a flag come last.
    let last_numbers = (1..=9).map(|number| body.len() - 1 - 4 * number);
    for at in last_numbers.chain([0]) {
        for value in [f32::NAN, f32::INFINITY, 1e30, -1e30] {
            let mut body = body.clone();
            body[at..at + 4].copy_from_slice(&value.to_le_bytes());
            let model: WordModel = postcard::from_bytes(&body).unwrap();
            assert!(model.validate().is_err(), "{value} at byte {at}");
        }
    }
}
