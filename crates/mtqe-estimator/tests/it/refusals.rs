use mtqe_estimator::{Example, Fault, Kind, MAX_SEGMENT_CHARS, Segment, TooLong, Trainer};

use crate::{MODEL, corpus};

fn check(rows: &[Example<&str>], trainer: &Trainer, message: &str) {
    let error = trainer.train(rows).unwrap_err();
    assert!(error.to_string().contains(message), "{error}");
    assert_eq!(error.fault(), Fault::Input, "{error}");
}

#[test]
fn rows_that_cannot_train() {
    let (texts, long) = (corpus::texts(60, 1), "é".repeat(MAX_SEGMENT_CHARS + 1));
    let good = corpus::rows(&texts);
    let with_last = |last| [&good[..], &[last]].concat();
    for (rows, message) in [
        (Vec::new(), "needs at least 50 rows"),
        (good[..30].repeat(2), "there are 30"),
        (
            with_last(Example {
                post_edit: None,
                ..good[0]
            }),
            "row 61 has neither",
        ),
        (
            with_last(Example {
                hter: Some(-1.0),
                ..good[0]
            }),
            "row 61 has the label -1",
        ),
        (
            with_last(Example {
                hter: Some(f64::NAN),
                ..good[0]
            }),
            "the label NaN",
        ),
        (
            with_last(Example {
                post_edit: Some(&long),
                ..good[0]
            }),
            "row 61: the text has 20001 characters",
        ),
    ] {
        check(&rows, &corpus::trainer(), message);
    }
}

#[test]
fn options_that_do_not_go_together() {
    for (kind, pair, pretrained, message) in [
        (
            Kind::Neural,
            "dv-en",
            None,
            "`mtqe train --kind fast --pair dv-en`",
        ),
        (Kind::Neural, "de-en", Some("t5-base"), "T5 reads English"),
        (Kind::Paper, "en-fr", None, "works for en-de, not en-fr"),
        (
            Kind::Fast,
            "en-de",
            Some("t5-base"),
            "only the `neural` kind",
        ),
    ] {
        let mut trainer = Trainer::new(kind, pair.parse().unwrap());
        if let Some(name) = pretrained {
            trainer = trainer.pretrained(name);
        }
        check(&[], &trainer, message);
    }
}

#[test]
fn a_segment_past_the_limit_fails_alone() {
    let chars = MAX_SEGMENT_CHARS + 1;
    let long = "a".repeat(chars);
    let segments = [&long[1..], &long, "红"].map(|mt| Segment::new("red", mt));
    let estimates = MODEL.score(&segments).unwrap();
    assert!(estimates[0].is_ok());
    assert_eq!(estimates[1], Err(TooLong { chars }));
    assert_eq!(estimates[2..], MODEL.score(&segments[2..]).unwrap());
}
