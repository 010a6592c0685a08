use mtqe_estimator::{Estimator, Fault};
use mtqe_store::Stored;

use crate::{MODEL, score};

/// The files in `tests/stored` were written, and their scores taken, with release 0.1.0. If a
/// change breaks those scores, it breaks users' models too.
const STORED: &str = "tests/stored/fast-v1.mtqe";

#[test]
fn a_fast_model_of_version_1_keeps_its_scores() {
    let model = Estimator::load(STORED).unwrap();
    assert_eq!(model.info().pair.to_string(), "en-zh");
    for (mt, expected) in [
        ("大猫茶水书门。", [10.1, 0.0, 29.7, 6.9]),
        ("错猫茶乱书门。", [33.7, 23.7, 48.3, 100.0]),
        ("big cat tea water book door.", [99.8, 83.7, 100.0, 100.0]),
    ] {
        let estimate = score(&model, "big cat tea water book door.", mt);
        let first_word = 100.0 * f64::from(estimate.words.unwrap()[0].p_bad);
        let found = [estimate.hter, estimate.low, estimate.high, first_word];
        let is_close = found
            .iter()
            .zip(expected)
            .all(|(found, expected)| (found - expected).abs() < 0.1);
        assert!(is_close, "{mt}: {found:.2?}");
    }
}

/// These two models name `fixtures/tiny-t5` by a relative path.
#[cfg(all(feature = "neural", feature = "paper"))]
#[test]
fn neural_and_paper_models_of_version_1_keep_their_scores() {
    #[rustfmt::skip]
    let expected = [
        ("neural", [[6.1, 0.0, 15.8], [82.2, 68.9, 99.4], [5.0, 0.0, 14.4], [71.4, 48.0, 77.8],
            [3.6, 0.0, 24.7], [57.1, 46.7, 81.9], [6.8, 0.0, 19.5], [91.1, 72.8, 100.0],
            [65.4, 37.4, 69.6], [46.1, 37.1, 80.8]]),
        ("paper", [[13.1, 0.0, 26.9], [71.3, 45.9, 85.9], [1.3, 0.0, 23.1], [45.1, 23.0, 51.9],
            [10.8, 0.0, 42.9], [45.3, 22.7, 68.2], [2.1, 0.0, 28.6], [39.6, 18.0, 51.7],
            [17.2, 0.1, 23.9], [26.4, 6.8, 61.5]]),
    ];
    for (kind, expected) in expected {
        let old = Estimator::load(format!("tests/stored/{kind}-v1.mtqe")).unwrap();
        let saved_again = Estimator::from_bytes(&old.to_bytes().unwrap()).unwrap();
        assert_eq!(saved_again.info(), old.info());
        for (estimate, expected) in crate::pretrained::scores(&saved_again).iter().zip(expected) {
            let found = [estimate.hter, estimate.low, estimate.high];
            let is_close =
                (found.iter().zip(expected)).all(|(found, old)| (found - old).abs() <= 0.5);
            assert!(is_close, "{kind}: {found:.1?} against {expected:?}");
        }
    }
}

#[test]
fn every_kind_of_version_1_opens_in_any_build() {
    for (kind, pretrained) in [("fast", 0), ("neural", 1), ("paper", 2)] {
        let model = Estimator::load(format!("tests/stored/{kind}-v1.mtqe")).unwrap();
        let info = model.info();
        assert_eq!(
            (info.kind.name(), info.pretrained.len()),
            (kind, pretrained)
        );
        assert!(info.keeps_rare_text);
    }
}

/// A file's checksum shows damage, and says nothing of a file that was written wrong.
#[test]
fn a_whole_file_with_a_number_that_is_none_is_refused() {
    let body = postcard::to_stdvec(&*MODEL).unwrap();
    let info = postcard::to_stdvec(MODEL.info()).unwrap();
    let read = |body: &[u8]| postcard::from_bytes::<Estimator>(body).unwrap().validate();
    assert_eq!(read(&body), Ok(()));
    // The last held-out figure comes before a flag. The calibration starts with a list's length.
    for at in [info.len() - 9, info.len() + 1] {
        let mut spoilt = body.clone();
        spoilt[at..at + 8].copy_from_slice(&f64::NAN.to_le_bytes());
        assert!(read(&spoilt).is_err(), "{at}");
    }
}

#[test]
fn a_saved_model_scores_the_same_and_holds_no_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.mtqe");
    MODEL.save(&path).unwrap();
    let (source, mt) = ("red fish tea.", "红误茶。");
    assert_eq!(
        score(&Estimator::load(&path).unwrap(), source, mt),
        score(&MODEL, source, mt)
    );
    let content = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    assert!(
        ["water", "small", "fish"]
            .iter()
            .all(|word| !content.contains(word))
    );
}

#[test]
fn damaged_files_say_what_is_wrong() {
    let whole = std::fs::read(STORED).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for (bytes, message) in [
        (&b""[..], "cut short"),
        (b"source\ttarget\n", "not an mtqe model"),
        (&whole[..whole.len() / 2], "cut short"),
        (&flipped, "corrupt"),
        (&Newer.to_bytes().unwrap(), "upgrade mtqe"),
    ] {
        let error = Estimator::from_bytes(bytes).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
        assert_eq!(error.fault(), Fault::Input);
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Newer;

impl Stored for Newer {
    const KIND: &'static str = Estimator::KIND;
    const VERSION: u32 = Estimator::VERSION + 1;
}

#[cfg(feature = "built-in")]
#[test]
fn the_built_in_model_loads_without_t5() {
    let info = Estimator::built_in().unwrap().info().clone();
    assert_eq!(
        (info.kind.name(), &*info.pair.to_string()),
        ("neural", "en-de")
    );
    assert_eq!(info.pretrained[0].name, "google-t5/t5-small");
}
