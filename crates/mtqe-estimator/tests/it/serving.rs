use std::sync::atomic::{AtomicUsize, Ordering};

use mtqe_estimator::{Fault, Progress, Stage};

use crate::{MODEL, corpus};

/// Cancels once a stage has been reported, and counts the reports that still come.
struct StopAt(Stage, AtomicUsize);

impl Progress for StopAt {
    fn report(&self, stage: Stage, _: usize, _: usize) {
        if stage == self.0 || self.is_cancelled() {
            self.1.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn is_cancelled(&self) -> bool {
        self.1.load(Ordering::Relaxed) > 0
    }
}

#[test]
fn training_and_scoring_can_be_cancelled() {
    let texts = corpus::texts(60, 1);
    for stage in [Stage::CountingEdits, Stage::Fitting] {
        let stop = StopAt(stage, 0.into());
        let trained = corpus::trainer()
            .progress(&stop)
            .train(&corpus::rows(&texts));
        assert_eq!(trained.unwrap_err().fault(), Fault::Cancelled);
        // Each thread may be one report on its way.
        assert!(stop.1.into_inner() <= 1 + rayon::current_num_threads());
    }
    let stop = StopAt(Stage::Scoring, 0.into());
    let scored = MODEL
        .scorer()
        .progress(&stop)
        .score(&corpus::segments(&texts));
    assert_eq!(scored.unwrap_err().fault(), Fault::Cancelled);
}

#[test]
fn threads_share_one_estimator() {
    let texts = corpus::texts(20, 3);
    let segments = corpus::segments(&texts);
    let expected = MODEL.score(&segments).unwrap();
    std::thread::scope(|scope| {
        for (segments, expected) in segments.chunks(5).zip(expected.chunks(5)) {
            scope.spawn(move || assert_eq!(MODEL.score(segments).unwrap(), expected));
        }
    });
}
