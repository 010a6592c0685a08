use mtqe_metrics::{Edit, Ter, hter};
use proptest::prelude::*;

use crate::{split, tokens};

const NO_SHIFTS: Ter = Ter {
    case_sensitive: true,
    shifts: false,
};

/// `marks` has a letter for each hypothesis token (kept, substituted, deleted), capital if shifted.
#[track_caller]
fn check(ter: Ter, hypothesis: &str, reference: &str, marks: &str, score: f64) {
    let edits = ter.align(&split(hypothesis), &split(reference));
    let found = edits.tokens.iter().map(|token| {
        let mark = match token.edit {
            Edit::Kept => 'k',
            Edit::Substituted => 's',
            Edit::Deleted => 'd',
        };
        if token.shifted {
            mark.to_ascii_uppercase()
        } else {
            mark
        }
    });
    assert_eq!(
        (&*found.collect::<String>(), edits.stats().score()),
        (marks, score)
    );
}

#[test]
fn empty() {
    check(Ter::default(), "", "", "", 0.0);
    check(Ter::default(), "", "a b", "", 100.0);
    check(Ter::default(), "a b", "", "dd", 100.0);
}

#[test]
fn edits() {
    check(Ter::default(), "a x c y d", "a b c d", "kskdk", 50.0);
    check(Ter::default(), "d e a b c", "a b c d e", "KKkkk", 20.0);
    check(NO_SHIFTS, "d e a b c", "a b c d e", "ddkkk", 80.0);
}

#[test]
fn letter_case() {
    check(Ter::default(), "Über ΟΔΟΣ", "über οδος", "kk", 0.0);
    check(NO_SHIFTS, "Über a", "über a", "sk", 50.0);
    assert!(
        NO_SHIFTS
            .signature()
            .starts_with("TER|case:mixed|shifts:no|")
    );
}

#[test]
fn hter_is_capped() {
    check(Ter::default(), "x y z", "a", "dds", 300.0);
    assert_eq!(hter(&split("x y z"), &["a"]), 100.0);
}

#[test]
fn several_references() {
    let stats = Ter::default().stats_with_references(&["a"], &[split("b c d"), split("a b")]);
    assert_eq!((stats.edits, stats.reference_length), (1, 2.5));
}

#[test]
fn long_segments_shift() {
    let reference: Vec<_> = (0..3000).map(|i| i.to_string()).collect();
    let mut hypothesis = reference.clone();
    hypothesis[100..130].rotate_left(4);
    hypothesis[2900..2920].rotate_right(2);
    hypothesis.remove(1500);
    let edits = Ter::default().align(&hypothesis, &reference);
    assert_eq!((edits.shifts, edits.stats().edits), (2, 3));
    assert_eq!(edits.inserted, [1500]);
    assert_eq!(Ter::default().stats(&["x", "y"], &reference).edits, 3000);
}

#[test]
fn added_sentences_cost_only_their_words() {
    let mt = include_str!("../../../../fixtures/cases/training/long.mt");
    let post_edit = include_str!("../../../../fixtures/cases/training/long.pe");
    let [mt, post_edit] = [split(mt), split(post_edit)];
    let edits = Ter::default().align(&mt, &post_edit);
    assert!(edits.tokens.iter().all(|token| token.edit == Edit::Kept));
    assert_eq!(edits.stats().edits, post_edit.len() - mt.len());
}

#[test]
fn a_shift_is_found_far_from_the_diagonal_of_the_longest_segment() {
    let reference: Vec<_> = (0..20_000).map(|i| i.to_string()).collect();
    let mut hypothesis = reference.clone();
    hypothesis[100..130].rotate_left(4);
    hypothesis.drain(5000..8000);
    let edits = Ter::default().align(&hypothesis, &reference);
    assert_eq!((edits.shifts, edits.stats().edits), (1, 3001));
}

/// Two texts of blocks, each of which is on one side or on both.
fn lopsided() -> impl Strategy<Value = (String, String)> {
    let block = (0..3, prop::collection::vec(0..40u8, 0..100));
    prop::collection::vec(block, 0..7).prop_map(|blocks| {
        let without = |absent| {
            let kept = blocks.iter().filter(|(side, _)| *side != absent);
            let words = kept.flat_map(|(_, words)| words);
            words.map(|word| format!("{word} ")).collect()
        };
        (without(0), without(1))
    })
}

fn levenshtein(hypothesis: &[&str], reference: &[&str]) -> usize {
    let mut above: Vec<usize> = (0..=reference.len()).collect();
    for token in hypothesis {
        let mut row = vec![above[0] + 1];
        for (j, other) in reference.iter().enumerate() {
            row.push((above[j] + usize::from(token != other)).min(above[j + 1].min(row[j]) + 1));
        }
        above = row;
    }
    above[reference.len()]
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn without_shifts_it_is_the_edit_distance(hypothesis in tokens(), reference in tokens()) {
        let edits = NO_SHIFTS.stats(&hypothesis, &reference).edits;
        prop_assert_eq!(edits, levenshtein(&hypothesis, &reference));
    }

    #[test]
    fn a_lopsided_pair_is_never_above_its_edit_distance((hypothesis, reference) in lopsided()) {
        let [hypothesis, reference] = [split(&hypothesis), split(&reference)];
        let exact = levenshtein(&hypothesis, &reference);
        prop_assert_eq!(NO_SHIFTS.stats(&hypothesis, &reference).edits, exact);
        prop_assert!(Ter::default().stats(&hypothesis, &reference).edits <= exact);
    }

    #[test]
    fn the_edits_rebuild_the_reference(hypothesis in tokens(), reference in tokens()) {
        let edits = Ter::default().align(&hypothesis, &reference);
        let mut written = edits.inserted.clone();
        for (token, edit) in hypothesis.iter().zip(&edits.tokens) {
            let is_same = edit.reference.map(|position| reference[position] == *token);
            prop_assert_eq!(is_same == Some(true), edit.edit == Edit::Kept);
            prop_assert_eq!(is_same.is_none(), edit.edit == Edit::Deleted);
            written.extend(edit.reference);
        }
        written.sort_unstable();
        prop_assert!(written.into_iter().eq(0..reference.len()));
        prop_assert!(edits.stats().edits <= NO_SHIFTS.stats(&hypothesis, &reference).edits);
    }
}
