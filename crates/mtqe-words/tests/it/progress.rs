use std::sync::Mutex;

use mtqe_words::{Error, Fault, MIN_ROWS, Options, Progress, Stage, WordModel};

use crate::{TRAINED, corpus};

/// Keeps the reports, and cancels once it has had `last`.
struct Watcher {
    last: (Stage, usize),
    reports: Mutex<Vec<(Stage, usize)>>,
}

impl Progress for Watcher {
    fn report(&self, stage: Stage, done: usize, total: usize) {
        assert!(done <= total);
        self.reports.lock().unwrap().push((stage, done));
    }

    fn is_cancelled(&self) -> bool {
        self.reports.lock().unwrap().contains(&self.last)
    }
}

/// On one thread, `work` must fail without finishing another step after `last`.
fn check(last: (Stage, usize), work: impl Fn(&Watcher) -> Option<Error> + Sync) {
    let watcher = Watcher {
        last,
        reports: Mutex::default(),
    };
    let error = crate::on_threads(1, || work(&watcher));
    assert_eq!(error.map(|error| error.fault()), Some(Fault::Cancelled));
    assert_eq!(watcher.reports.lock().unwrap().last(), Some(&last));
}

#[test]
fn training_stops_when_it_is_cancelled() {
    let rows = corpus::rows(MIN_ROWS, 1);
    let counting = [0, 3, 15].map(|done| (Stage::CountingEdits, done));
    for last in counting.into_iter().chain([(Stage::Fitting, 2)]) {
        check(last, |watcher| {
            WordModel::train(&rows, &Options::default(), &[], watcher).err()
        });
    }
}

#[test]
fn prediction_stops_when_it_is_cancelled() {
    let (model, segments) = (&TRAINED.model, corpus::segments(&corpus::rows(600, 2)));
    for done in [0, 256] {
        check((Stage::Scoring, done), |watcher| {
            model.predict(&segments, &[], watcher).err()
        });
    }
}
