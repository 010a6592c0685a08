use mtqe_metrics::{Chrf, ChrfStats};
use proptest::prelude::*;

fn score(chrf: Chrf, hypothesis: &str, references: &[&str]) -> f64 {
    chrf.score(&chrf.stats(hypothesis, references))
}

#[test]
fn empty() {
    for (hypothesis, references) in [("", &[""][..]), ("", &["a"]), ("a", &[" "]), ("a", &[])] {
        assert_eq!(score(Chrf::PLUS_PLUS, hypothesis, references), 0.0);
    }
}

#[test]
fn averages_over_the_orders_that_both_sides_have() {
    // Precisions 2/2 and 1/1, and recalls 2/3 and 1/2. The hypothesis has no trigram.
    let recall = (2.0 / 3.0 + 0.5) / 2.0;
    for (beta, expected) in [
        (2, 5.0 * recall / (4.0 + recall)),
        (1, 2.0 * recall / (1.0 + recall)),
    ] {
        let chrf = Chrf {
            beta,
            ..Chrf::default()
        };
        assert!((score(chrf, "a 語", &["a語c"]) - 100.0 * expected).abs() < 1e-9);
    }
}

#[test]
fn case_and_references() {
    let folded = Chrf {
        case_sensitive: false,
        ..Chrf::default()
    };
    assert_eq!(score(Chrf::default(), "ÄB", &["äb"]), 0.0);
    assert_eq!(score(folded, "ÄB", &["äb"]), 100.0);
    assert_eq!(score(Chrf::default(), "ab", &["ax", "ab", "xb"]), 100.0);
}

#[test]
fn one_mark_is_cut_off_a_word() {
    let words = Chrf::PLUS_PLUS
        .stats("(hi) -ö ö, .", &["(hi) - ö ö , ."])
        .words;
    assert_eq!(words.map(|n| (n.hypothesis, n.matches)), [(7, 7), (6, 6)]);
    assert_eq!(
        Chrf::default().stats("a", &["a"]).words,
        ChrfStats::default().words
    );
}

proptest! {
    #![proptest_config(crate::seeded())]

    /// The lengths span one block of the bit sets, several, and hashing.
    #[test]
    fn matches_are_clipped_counts(
        hypothesis in "[ab語]{0,150}",
        reference in "[ab語]{0,200}|[ab語]{1000,1050}",
    ) {
        let stats = Chrf::default().stats(&hypothesis, &[&reference]);
        let [hypothesis, reference] =
            [hypothesis, reference].map(|text| text.chars().collect::<Vec<_>>());
        for (order, counts) in stats.characters.iter().enumerate() {
            let mut free: Vec<_> = reference.windows(order + 1).collect();
            let all = free.len();
            for ngram in hypothesis.windows(order + 1) {
                if let Some(found) = free.iter().position(|other| *other == ngram) {
                    free.swap_remove(found);
                }
            }
            prop_assert_eq!((counts.reference, counts.matches), (all, all - free.len()));
        }
    }
}
