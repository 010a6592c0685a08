use mtqe_estimator::{Estimate, Kind, Segment, Tokenization, Trainer, true_hter};

use crate::{MODEL, corpus, score};

#[test]
fn empty_text_scores_by_rule() {
    for (source, mt, hter) in [
        ("", "", 0.0),
        ("red cat", "", 100.0),
        ("red cat", " \t", 100.0),
    ] {
        let words = Some(Vec::new());
        assert_eq!(
            score(&MODEL, source, mt),
            Estimate {
                hter,
                low: hter,
                high: hter,
                words,
                ..Estimate::default()
            }
        );
    }
}

#[test]
fn words_point_into_the_callers_text() {
    let mt = " 大猫  错水书门。";
    let words = score(&MODEL, "big cat tea water book door.", mt)
        .words
        .unwrap();
    let chars: Vec<char> = mt.chars().collect();
    let suspects = words.iter().filter(|word| word.p_bad > 0.5);
    assert_eq!(words.len(), 7);
    assert_eq!(
        suspects
            .flat_map(|word| &chars[word.start..word.end])
            .collect::<String>(),
        "错"
    );
}

#[test]
fn the_same_text_in_another_form_scores_the_same() {
    let hter = |source, mt| score(&MODEL, source, mt).hter;
    let plain = hter("red café \"cat\".", "红café\"猫\"。");
    assert_eq!(
        hter("red cafe\u{301} \"cat\". ", "红cafe\u{301}\"猫\"。\r"),
        plain
    );
    assert_eq!(hter("red café “cat”.", "红 café 「猫」 。"), plain);
}

#[test]
fn markup_capitals_and_localised_numbers_cost_nothing() {
    let hter = |[source, mt]: [&str; 2]| score(&MODEL, source, mt).hter;
    for (dressed, bare) in [
        (
            [
                r#"<a href="/x.html" rel="help">Big cat</a> tea."#,
                r#"<a href="/x.html" rel="help">大错</a>茶。"#,
            ],
            ["Big cat tea.", "大错茶。"],
        ),
        (
            [
                r#"Big <g id="1">cat</g> <x id="2"/> tea."#,
                r#"大<g id="1">猫</g><x id="2"/>茶。"#,
            ],
            ["Big cat tea.", "大猫茶。"],
        ),
        (
            [
                "{n, plural, one {Big cat} other {Big dog}}",
                "{n, plural, other {大狗}}",
            ],
            ["Big dog", "大狗"],
        ),
        (["BIG CAT TEA.", "大猫茶。"], ["Big cat tea.", "大猫茶。"]),
        (
            ["Big cat 318450.", "大猫318,450。"],
            ["Big cat 318,450.", "大猫318,450。"],
        ),
    ] {
        assert_eq!(hter(dressed), hter(bare), "{dressed:?}");
    }
}

#[test]
fn words_and_sentences_keep_their_places_among_markup() {
    let mt = "<b>大猫</b>茶水书门。<br>红鱼错鸟。";
    let estimate = score(
        &MODEL,
        "<b>Big cat</b> tea water book door.<br>Red fish dog bird.",
        mt,
    );
    let chars: Vec<char> = mt.chars().collect();
    let words = estimate.words.unwrap().into_iter();
    let words: String = words
        .flat_map(|word| &chars[word.start..word.end])
        .collect();
    assert_eq!(words, "大猫茶水书门。红鱼错鸟。");
    let sentences = estimate.sentences.into_iter();
    let sentences: Vec<_> = sentences
        .map(|part| String::from_iter(&chars[part.place.mt]))
        .collect();
    assert_eq!(sentences, ["大猫</b>茶水书门。", "红鱼错鸟。"]);
}

#[test]
fn only_a_right_copy_is_certain_to_need_no_edit() {
    let trainer = Trainer::new(Kind::Fast, "en-de".parse().unwrap());
    let model = trainer.train(&corpus::rows(&corpus::texts(60, 1))).unwrap();
    let scorer = model.scorer().pair("en-US:de-DE".parse().unwrap());
    for (source, mt, is_right) in [
        ("1200", "1200", true),
        ("{0}: %s", "{0}: %s", true),
        ("1,500", "1.500", true),
        ("$1,250.00", "1.250,00 $", true),
        ("03/04/2027", "04.03.2027", true),
        ("1,500", "1,500", false),
        ("03/04/2027", "03/04/2027", false),
        ("1200", "120", false),
        ("{0}", "{1}", false),
        ("30-day", "30-day", false),
        ("DANGER", "DANGER", false),
    ] {
        let estimate = scorer
            .score(&[Segment { source, mt }])
            .unwrap()
            .remove(0)
            .unwrap();
        assert_eq!(
            estimate.high == 0.0,
            is_right,
            "{source} as {mt}: {estimate:?}"
        );
    }
}

#[test]
fn two_hundred_rows_give_a_useful_model_and_honest_intervals() {
    let held_out = MODEL.info().held_out;
    assert!(
        held_out.pearson > Some(0.5) && held_out.rmse < held_out.baseline_rmse,
        "{held_out:?}"
    );

    let texts = corpus::texts(400, 2);
    let estimates = MODEL.score(&corpus::segments(&texts)).unwrap();
    let covered =
        estimates
            .iter()
            .flatten()
            .zip(&texts)
            .filter(|(estimate, [_, mt, post_edit])| {
                assert!((estimate.low..=estimate.high).contains(&estimate.hter));
                (estimate.low..=estimate.high).contains(&true_hter(
                    mt,
                    post_edit,
                    Tokenization::Raw,
                ))
            });
    let covered = covered.count();
    assert!((290..=360).contains(&covered), "{covered} of 400");
}
