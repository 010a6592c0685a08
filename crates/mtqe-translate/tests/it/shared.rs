use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use mtqe_translate::{
    Direction, Fault, Hub, ModelSource, Progress, ScoreOptions, Silent, Stage, T5, Translator,
};
use rayon::prelude::*;

use crate::random_model::{RandomModel, on_threads, sentence};

#[test]
fn one_copy_serves_the_same_content_and_direction() {
    let (first, copy, other) = (
        RandomModel::tiny(),
        RandomModel::tiny(),
        RandomModel::new(true),
    );
    let hub = Hub::new(first.folder.path()).with_offline(true);
    let shared = |model: &RandomModel, direction| {
        let source = ModelSource::Folder(model.folder.path().to_owned());
        T5::shared(&hub, &source, direction, &Silent).unwrap()
    };
    let load = |index: usize| shared([&first, &copy][index % 2], Direction::EnglishToGerman);
    let all: Vec<_> = on_threads(4, || (0..16).into_par_iter().map(load).collect());
    assert!(all.iter().all(|model| Arc::ptr_eq(model, &all[0])));
    let french = shared(&first, Direction::EnglishToFrench);
    assert_eq!(french.content(), all[0].content());
    assert_ne!(french.identity(), all[0].identity());
    assert_ne!(
        shared(&other, Direction::EnglishToGerman).content(),
        all[0].content()
    );
}

/// Cancels once a stage has reported.
struct StopAt(Stage, AtomicBool);

impl Progress for StopAt {
    fn report(&self, stage: Stage, _: usize, _: usize) {
        self.1.fetch_or(stage == self.0, Ordering::SeqCst);
    }

    fn is_cancelled(&self) -> bool {
        self.1.load(Ordering::SeqCst)
    }
}

#[test]
fn work_stops_when_it_is_cancelled() {
    let model = RandomModel::new(false).load().unwrap();
    let text = &*sentence(1, 3);
    let stop = |stage| StopAt(stage, false.into());
    let translated = model.translate(&[text; 2], &stop(Stage::Translating));
    assert_eq!(translated.unwrap_err().fault(), Fault::Cancelled);
    let scored = model.score(
        &[(text, text); 2],
        &ScoreOptions::default(),
        &stop(Stage::Reading),
    );
    assert_eq!(scored.unwrap_err().fault(), Fault::Cancelled);
}
