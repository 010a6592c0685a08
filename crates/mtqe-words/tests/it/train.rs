use mtqe_eval::pearson;
use mtqe_store::Stored;
use mtqe_words::{Error, MIN_ROWS, Options, Segment, Silent, Trained, WordModel};
use rand::{Rng, SeedableRng};

use crate::corpus::{self, Row};
use crate::{TRAINED, accuracy, label, on_threads, predict};

fn train(rows: &[Row]) -> Result<Trained, Error> {
    WordModel::train(rows, &Options::default(), &[], &Silent)
}

#[test]
fn unusable_rows_are_refused() {
    let good = corpus::rows(MIN_ROWS, 1);
    let with_last = |last: Row<'static>| [&good[1..], &[last]].concat();
    let untranslated = Segment {
        mt: Vec::new(),
        ..good[0].segment.clone()
    };
    for (rows, message) in [
        (
            Vec::new(),
            "at least 50 rows with different sources and a translation, and there are 0",
        ),
        (vec![good[0].clone(); 100], "there are 1"),
        (
            with_last(Row {
                segment: untranslated,
                ..good[0].clone()
            }),
            "there are 49",
        ),
        (
            with_last(Row {
                post_edit: None,
                ..good[0].clone()
            }),
            "row 50 needs a post-edit",
        ),
        (
            with_last(Row {
                hter: Some(f64::NAN),
                ..good[0].clone()
            }),
            "row 50 needs",
        ),
    ] {
        let error = train(&rows).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn post_edits_teach_the_score() {
    assert!(accuracy(&TRAINED.model, &[]) > 0.9);
    assert_eq!((TRAINED.rows, TRAINED.held_out.len()), (200, 200));
}

#[test]
fn labels_alone_teach_the_score_and_no_word_scores() {
    let unedited = |row: &Row<'static>| Row {
        hter: Some(label(row)),
        post_edit: None,
        ..row.clone()
    };
    let rows: Vec<Row> = corpus::rows(120, 1).iter().map(unedited).collect();
    let model = train(&rows).unwrap().model;
    assert!(accuracy(&model, &[]) > 0.6);
    assert_eq!(
        predict(&model, &corpus::segments(&rows[..1]))[0].p_bad,
        None
    );
}

#[test]
fn random_labels_do_not_leak_into_held_out_predictions() {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut rows = corpus::rows(60, 1);
    for row in &mut rows {
        (row.post_edit, row.hter) = (None, Some(random.random_range(0.0..70.0)));
    }
    // Each row twice, which only folds that keep equal sources together survive.
    let trained = train(&[&rows[..], &rows].concat()).unwrap();
    let (predicted, labels): (Vec<f64>, Vec<f64>) = trained
        .held_out
        .iter()
        .map(|row| (row.prediction.hter, row.label))
        .unzip();
    assert!(pearson(&predicted, &labels).unwrap() < 0.3);
}

#[test]
fn the_model_does_not_depend_on_threads() {
    // Some rows of several sentences, one of which the editor cut differently.
    let mut rows = corpus::rows(MIN_ROWS, 4);
    for row in &mut rows[..5] {
        let (segment, post_edit) = (&mut row.segment, row.post_edit.as_mut().unwrap());
        [&mut segment.source, &mut segment.mt, post_edit]
            .into_iter()
            .for_each(|side| *side = side.repeat(3));
    }
    rows[0]
        .post_edit
        .as_mut()
        .unwrap()
        .retain(|&word| word != ".");
    let bytes = |threads| on_threads(threads, || train(&rows).unwrap().model.to_bytes().unwrap());
    assert!(bytes(1) == bytes(3));
}

#[test]
fn a_model_without_any_evidence_cannot_tell_two_translations_apart() {
    use mtqe_store::Stored;
    use mtqe_words::Evidence::{Embeddings, Lexicon, Memory, Surface};
    use mtqe_words::Segment;

    let rows = crate::corpus::rows(60, 1);
    let known = rows[0].segment.clone();
    let unknown = Segment {
        mt: vec!["X1"; known.mt.len()],
        ..known.clone()
    };
    let tells_apart = |left_out: &[_]| {
        let trained = WordModel::train_without(left_out, &rows, &Options::default(), &[], &Silent);
        let model = WordModel::from_bytes(&trained.unwrap().model.to_bytes().unwrap()).unwrap();
        let both = crate::predict(&model, &[known.clone(), unknown.clone()]);
        both[0].p_bad != both[1].p_bad
    };
    let all = [Surface, Lexicon, Memory, Embeddings];
    assert!(!tells_apart(&all));
    for kept in all {
        assert!(
            tells_apart(&Vec::from_iter(all.into_iter().filter(|&one| one != kept))),
            "{kept:?}"
        );
    }
}
