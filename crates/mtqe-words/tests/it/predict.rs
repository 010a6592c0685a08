use std::ops::Range;

use mtqe_words::{Part, Prediction, Segment};

use crate::{TRAINED, corpus, on_threads, predict};

fn predict_one(source: &str, mt: &str) -> Prediction {
    let [source, mt] = [source, mt].map(|text| text.split_whitespace().collect());
    predict(&TRAINED.model, &[Segment { source, mt }]).remove(0)
}

#[test]
fn rules_score_what_needs_no_model() {
    assert_eq!(predict(&TRAINED.model, &[]), []);
    for (source, mt, hter) in [
        ("", "", 0.0),
        ("sa sb", "", 100.0),
        ("", "ta tb", 100.0),
        ("12", "", 100.0),
        ("25 %", "25 %", 0.0),
        ("X-200", "X-200", 0.0),
        (
            "https : / / example.org / help",
            "https : / / example.org / help",
            0.0,
        ),
        ("help @ example.org", "help @ example.org", 0.0),
        ("logo.png", "logo.png", 0.0),
    ] {
        let p_bad = Some(vec![hter as f32 / 100.0; mt.split_whitespace().count()]);
        assert_eq!(
            predict_one(source, mt),
            Prediction {
                hter,
                expected_error: None,
                p_bad,
                ..Prediction::default()
            },
            "{source:?} as {mt:?}"
        );
    }
}

#[test]
fn a_copy_that_some_locale_would_change_is_scored_by_the_model() {
    for copy in ["1,500", "30-day", "DANGER"] {
        assert!(predict_one(copy, copy).expected_error.is_some(), "{copy}");
    }
}

#[test]
fn parts_are_the_sentence_pairs_with_their_own_scores() {
    let (source, good, bad) = (
        "sa sb sc sd se sf . ",
        "ta tb tc td te tf . ",
        "xa tb xc td xe tf . ",
    );
    // The windows of a long sentence are one part.
    let (long_source, long_mt) = ("sa sb sc ".repeat(50), "ta xb tc ".repeat(50));
    assert_eq!(predict_one(&long_source, &long_mt).parts, []);
    let part = |tokens: Range<usize>, source, mt| Part {
        place: Segment::new(tokens.clone(), tokens),
        hter: predict_one(source, mt).hter,
    };
    assert_eq!(
        predict_one(
            &[source, source, &long_source].concat(),
            &[good, bad, &long_mt].concat()
        )
        .parts,
        [
            part(0..7, source, good),
            part(7..14, source, bad),
            part(14..164, &long_source, &long_mt)
        ]
    );
}

#[test]
fn wrong_words_get_the_higher_probabilities() {
    let p_bad = predict_one("sa sb sc sd se sf .", "ta xb tc td xa tf .")
        .p_bad
        .unwrap();
    let suspects: Vec<usize> = (0..p_bad.len()).filter(|&word| p_bad[word] > 0.5).collect();
    assert_eq!(suspects, [1, 4], "{p_bad:?}");
}

#[test]
fn gross_failures_score_as_bad() {
    // The loop's true HTER is 89, and it scores just under 50. A model from 200 rows discounts its
    // guards' odds fifty times, against false alarms, so one that is 98% sure adds half the damage.
    let source = "sa sb sc sd se sf sg sh .";
    assert!(predict_one(source, "ta tb tc td te tf tg th .").hter < 12.0);
    for (failure, mt, least) in [
        ("copy", source, 60.0),
        ("half", "ta tb tc td", 30.0),
        (
            "loop",
            "ta tb tc td tc td tc td tc td tc td te tf tg th .",
            40.0,
        ),
        ("unrelated", "tp ti to tj tn tk tm tl .", 60.0),
    ] {
        let hter = predict_one(source, mt).hter;
        assert!(hter > least, "{failure}: {hter}");
    }
}

#[test]
fn a_long_segment_is_read_to_its_end() {
    let (source, good, bad) = (
        "sa sb sc sd se sf . ",
        "ta tb tc td te tf . ",
        "xa tb xc td xe tf . ",
    );
    let one = |mt| predict_one(source, mt);
    let long = predict_one(&source.repeat(200), &(good.repeat(150) + &bad.repeat(50)));
    assert!((long.hter - (0.75 * one(good).hter + 0.25 * one(bad).hter)).abs() < 1e-6);
    assert!(long.p_bad.unwrap().ends_with(&one(bad).p_bad.unwrap()));
}

#[test]
fn no_prediction_depends_on_batch_order_or_threads() {
    let segments = corpus::segments(&corpus::rows(100, 2));
    let together = on_threads(3, || predict(&TRAINED.model, &segments));
    let alone = |segment| predict(&TRAINED.model, std::slice::from_ref(segment));
    assert_eq!(
        segments[..10].iter().flat_map(alone).collect::<Vec<_>>(),
        together[..10]
    );
    let reversed: Vec<_> = segments.iter().rev().cloned().collect();
    assert!(
        on_threads(1, || predict(&TRAINED.model, &reversed))
            .iter()
            .rev()
            .eq(&together)
    );
}

#[test]
fn any_tokens_get_a_score_in_range() {
    let (huge, endless) = ("ß".repeat(5000), "ta ".repeat(700));
    for text in [".", "\"", "İ", "中 文", "😀 @", "? . ! .", &huge, &endless] {
        for (source, mt) in [(text, "ta tb ."), ("sa sb .", text), (text, text)] {
            let Prediction { hter, p_bad, .. } = predict_one(source, mt);
            let p_bad = p_bad.unwrap();
            assert!((0.0..=100.0).contains(&hter));
            assert_eq!(p_bad.len(), mt.split_whitespace().count());
            assert!(p_bad.iter().all(|p_bad| (0.0..=1.0).contains(p_bad)));
        }
    }
}
