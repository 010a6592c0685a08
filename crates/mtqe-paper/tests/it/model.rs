//! The trained system: storage, threads and cancellation.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use mtqe_paper::*;

use crate::{Sample, empty_hub};

/// Cancels once a stage has begun.
struct StopAt(Stage, AtomicBool);

impl Progress for StopAt {
    fn report(&self, stage: Stage, _: usize, _: usize) {
        self.1.fetch_or(stage == self.0, Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.1.load(Ordering::Relaxed)
    }
}

#[test]
fn a_loaded_model_scores_as_the_trained_one_on_every_thread() {
    let sample = Sample::new();
    let trained = sample.train();
    let segments = [&sample.segments[..8], &[Segment::default()]].concat();
    let scores = trained.score(&segments, &Silent).unwrap();
    assert!(scores.iter().all(|hter| (0.0..=100.0).contains(hter)));
    assert!(scores.iter().any(|hter| (hter - scores[0]).abs() > 1.0));

    let folder = tempfile::tempdir().unwrap();
    trained.save(folder.path().join("model")).unwrap();
    let contents = trained.preload(&empty_hub(), &Silent).unwrap().to_vec();
    drop(trained);
    let loaded = PaperModel::load(folder.path().join("model")).unwrap();
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                assert_eq!(loaded.preload(&empty_hub(), &Silent).unwrap(), contents);
                assert_eq!(loaded.score(&segments, &Silent).unwrap(), scores);
            });
        }
    });
    let stopped = loaded.score(&segments, &StopAt(Stage::Parsing, false.into()));
    assert_eq!(stopped.unwrap_err().fault(), Fault::Cancelled);
}

#[test]
fn training_can_be_cancelled_in_every_stage() {
    let sample = Sample::new();
    for stage in [
        Stage::TrainingParser,
        Stage::ModellingLanguage,
        Stage::Parsing,
        Stage::Translating,
        Stage::Aligning,
        Stage::SearchingGrid,
        Stage::Fitting,
    ] {
        let stopped = sample.run(&StopAt(stage, false.into()), PaperModel::train);
        assert_eq!(
            stopped.err().map(|error| error.fault()),
            Some(Fault::Cancelled),
            "{stage}"
        );
    }
}
