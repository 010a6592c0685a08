//! A multilingual estimator on the tiny BERT, which has learnt the toy task of `mtqe-multilingual`.

#[path = "../../../mtqe-multilingual/tests/it/toy.rs"]
mod toy;

use mtqe_estimator::{Estimator, Provenance, Silent};

pub(crate) fn estimator() -> Estimator {
    let lessons = toy::lessons(640);
    let segments: Vec<_> = (lessons[..40].iter())
        .map(|lesson| {
            lesson
                .tokens
                .map(|side| side.iter().map(AsRef::as_ref).collect())
        })
        .collect();
    let network = toy::train(lessons.clone(), 8);
    let judgements = network.judge(&toy::encoder(), &segments, &Silent).unwrap();
    let provenance = Provenance {
        encoder: &toy::source(),
        rows: lessons.len(),
        seed: 1,
        limit: 0.5,
        unseen: &Vec::from_iter(judgements.into_iter().zip((0..40).map(f64::from))),
    };
    Estimator::from_network(network, &provenance).unwrap()
}
