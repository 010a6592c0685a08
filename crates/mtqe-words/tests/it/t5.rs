use mtqe_translate::{Direction, ModelSource, T5};
use mtqe_words::{Fault, MIN_ROWS, Options, Progress, Reader, Segment, Silent, WordModel};

use crate::{corpus, fixture};

fn t5() -> T5 {
    let source = ModelSource::Folder(fixture("tiny-t5"));
    T5::load(&source, Direction::EnglishToGerman, &Silent).unwrap()
}

#[test]
fn t5_gives_a_row_for_each_word_and_the_end() {
    let (t5, endless) = (t5(), "ß".repeat(5000));
    let sentences = [
        ("Open the file .", "Öffnen Sie die Datei ."),
        ("Close the tab .", "Öffnen Sie die Datei ."),
        ("( \" a \" ) .", "( „ a “ ) ."),
        ("中", &endless),
    ]
    .map(|(source, mt)| Segment::new(source, mt).map(|text| text.split(' ').collect::<Vec<_>>()));
    let readings = t5.read(&sentences.each_ref(), &Silent).unwrap();
    let width = readings[0].states.len() / 6;
    assert!(width > 0);
    for (sentence, reading) in sentences.iter().zip(&readings) {
        let positions = sentence.mt.len() + 1;
        assert_eq!(
            (reading.measures.len(), reading.states.len()),
            (23 * positions, width * positions)
        );
        assert_eq!(&t5.read(&[sentence], &Silent).unwrap()[0], reading);
    }
    assert_ne!(readings[0].states, readings[1].states, "the source is read");
    assert_ne!(
        readings[0].states[..width],
        readings[0].states[width..2 * width]
    );
}

#[test]
fn a_model_trains_and_scores_with_t5() {
    let (t5, rows) = (t5(), corpus::rows(MIN_ROWS, 1));
    let model = WordModel::train(&rows, &Options::default(), &[&t5], &Silent)
        .unwrap()
        .model;
    let accuracy = crate::accuracy(&model, &[&t5]);
    assert!(accuracy > 0.6, "{accuracy}");
}

#[test]
fn t5_stops_reading_when_it_is_cancelled() {
    struct Stop;
    impl Progress for Stop {
        fn is_cancelled(&self) -> bool {
            true
        }
    }
    let error = t5()
        .read(&[&Segment::new(vec!["a"], vec!["b"])], &Stop)
        .unwrap_err();
    assert_eq!(error.fault(), Fault::Cancelled);
}
