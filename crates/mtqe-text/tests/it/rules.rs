use mtqe_text::{Tokenization, hter_by_rule};

fn check(source: &str, mt: &str, expected: Option<f64>) {
    let [source_words, mt_words] = [source, mt].map(|text| Tokenization::Raw.words(text));
    assert_eq!(
        hter_by_rule(&source_words, &mt_words),
        expected,
        "{source:?} as {mt:?}"
    );
}

#[test]
fn one_empty_side_scores_100() {
    check("", "", Some(0.0));
    check("12", "", Some(100.0));
    check("", "Hallo", Some(100.0));
}

#[test]
fn a_copy_that_is_right_in_any_locale_scores_0() {
    let copies = "12|-5|2027|50%|(3)|1920 × 1080|…|€|X-200|SKU-12345|A4|x86|v2.1.0|0x1F|3fa85f64|\
        550e8400-e29b-41d4-a716-446655440000|https://example.org/2027/04|help@example.org|logo.png";
    for copy in copies.split('|') {
        check(copy, copy, Some(0.0));
    }
    check("\"5\"", "„5“", Some(0.0));
}

#[test]
fn any_other_copy_is_left_to_a_model() {
    let copies = "Cancel|DANGER|ON/OFF|30-day|30-DAY|2nd|2ND|5kg|10am|1990s|2-in-1|Step1|PAGE-2|\
        1,500|0.125|1 500|1'500|03/04/2027|2027-04-03|3.4.2027|10:30|$5|EUR1,500|١٢|第3|meet @ noon";
    for copy in copies.split('|') {
        check(copy, copy, None);
    }
    check("12", "13", None);
    check("example.org/Help", "example.org/help", None);
}
