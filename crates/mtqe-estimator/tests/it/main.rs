//! Every kind on generated text and a tiny T5. `cargo xtask check estimators` covers real rows.

#[cfg(all(feature = "neural", feature = "paper"))]
mod adapting;
mod corpus;
#[cfg(all(feature = "neural", feature = "paper"))]
mod network;
#[cfg(all(feature = "neural", feature = "paper"))]
mod pretrained;
mod refusals;
mod scoring;
mod serving;
mod stored;

use std::sync::LazyLock;

use mtqe_estimator::{Estimate, Estimator, Segment};

static MODEL: LazyLock<Estimator> = LazyLock::new(|| {
    let texts = corpus::texts(200, 1);
    corpus::trainer().train(&corpus::rows(&texts)).unwrap()
});

fn score(model: &Estimator, source: &str, mt: &str) -> Estimate {
    let estimates = model.score(&[Segment { source, mt }]);
    estimates.unwrap().remove(0).unwrap()
}
