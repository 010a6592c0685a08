//! The multilingual model and those that are adapted from it, on the tiny BERT.

use std::path::Path;
use std::sync::LazyLock;

use mtqe_estimator::{Error, Estimator, Example, Kind, Segment, Side, Start, Trainer};
use mtqe_store::Stored;

use crate::{corpus, network, score};

static START: LazyLock<Estimator> = LazyLock::new(network::estimator);

fn trainer(pair: &str) -> Trainer<'static> {
    let trainer = Trainer::new(Kind::Neural, pair.parse().unwrap()).start(Start::Model(&START));
    trainer.encoder(Path::new("../../fixtures/tiny-bert"))
}

#[test]
fn it_scores_any_covered_pair_and_points_into_the_text_as_given() {
    let segment = [Segment::new(
        "<b>tea</b> red not dog big.",
        "<b>tea</b> red dog big.",
    )];
    let in_pair = |pair: &str| START.scorer().pair(pair.parse().unwrap()).score(&segment);
    let estimate = in_pair("fi-ja").unwrap().remove(0).unwrap();
    let error = &estimate.meaning.unwrap().errors[0];
    assert_eq!((error.side, error.place.clone()), (Side::Source, 15..18));
    assert_eq!(estimate.source_words.unwrap()[2].start, 15);

    let error = in_pair("en-dv").unwrap_err().to_string();
    assert!(
        error.contains("`dv`") && error.contains("--kind fast"),
        "{error}"
    );
}

#[test]
fn fifty_rows_correct_the_level_and_the_model_keeps_its_meaning_and_its_pair() {
    let texts = corpus::texts(50, 1);
    let rows: Vec<_> = (corpus::rows(&texts).into_iter().zip(0..))
        .map(|(row, index)| Example {
            hter: Some(70.0 + f64::from(index % 5)),
            ..row
        })
        .collect();
    let adapted = trainer("en-zh").train(&rows).unwrap();
    let adapted = Estimator::from_bytes(&adapted.to_bytes().unwrap()).unwrap();
    assert!(adapted.info().is_adapted && adapted.info().training_rows == 50);

    let [source, mt, _] = &corpus::texts(1, 2)[0];
    let (before, after) = (score(&START, source, mt), score(&adapted, source, mt));
    assert!(
        (after.hter - 72.0).abs() < 10.0 && (before.hter - 72.0).abs() > 15.0,
        "{after:?}"
    );
    assert_eq!(after.meaning, before.meaning);
    assert_eq!(score(&adapted, "cat", "").hter, 100.0);
    let other = adapted
        .scorer()
        .pair("en-fr".parse().unwrap())
        .score(&[Segment::new("a", "b")]);
    assert!(matches!(other, Err(Error::OtherPair { .. })));

    let error = trainer("en-zh").train(&rows[..25].repeat(2)).unwrap_err();
    assert!(matches!(error, Error::TooFewRows { found: 25 }), "{error}");
}

#[test]
fn with_a_word_model_it_learns_words_of_its_own() {
    let trainer = trainer("en-de").pretrained("../../fixtures/tiny-t5");
    let adapted = trainer.train(&crate::pretrained::examples()).unwrap();
    assert_eq!(adapted.info().pretrained.len(), 2);
    let scores = crate::pretrained::scores(&adapted);
    assert!(scores[0].hter + 10.0 < scores[1].hter, "{scores:?}");
    let loaded = Estimator::from_bytes(&adapted.to_bytes().unwrap()).unwrap();
    assert_eq!(crate::pretrained::scores(&loaded), scores);
}

#[cfg(feature = "built-in")]
#[test]
fn the_built_in_model_refuses_another_encoder() {
    let model = Estimator::multilingual()
        .unwrap()
        .with_encoder(Path::new("../../fixtures/tiny-bert"));
    let error = model.score(&[Segment::new("cat", "Katze")]).unwrap_err();
    assert!(matches!(error, Error::PretrainedChanged(_)), "{error}");
}
