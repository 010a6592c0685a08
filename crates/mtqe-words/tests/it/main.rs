//! Training and prediction on a generated language pair.

mod corpus;
mod predict;
mod privacy;
mod progress;
mod readers;
mod stored;
#[cfg(feature = "t5")]
mod t5;
mod train;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use mtqe_eval::pearson;
use mtqe_metrics::hter;
use mtqe_words::{Options, Prediction, Reader, Segment, Silent, Trained, WordModel};

use crate::corpus::Row;

static TRAINED: LazyLock<Trained> = LazyLock::new(|| {
    WordModel::train(&corpus::rows(200, 1), &Options::default(), &[], &Silent).unwrap()
});

fn predict(model: &WordModel, segments: &[Segment<Vec<&str>>]) -> Vec<Prediction> {
    model.predict(segments, &[], &Silent).unwrap()
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../fixtures")
        .join(name)
}

fn label(row: &Row) -> f64 {
    hter(&row.segment.mt, row.post_edit.as_ref().unwrap())
}

/// The correlation on new rows.
fn accuracy(model: &WordModel, readers: &[&dyn Reader]) -> f64 {
    let rows = corpus::rows(60, 3);
    let predictions = model
        .predict(&corpus::segments(&rows), readers, &Silent)
        .unwrap();
    let predicted: Vec<f64> = predictions
        .iter()
        .map(|prediction| prediction.hter)
        .collect();
    pearson(&predicted, &rows.iter().map(label).collect::<Vec<_>>()).unwrap()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap()
        .install(work)
}
