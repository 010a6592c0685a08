//! Private text: what fewer than three rows have leaves no trace.

use mtqe_align::{Aligner, SentencePair, Silent, TranslationTable};
use mtqe_store::Stored;

type Text<'a> = (Option<u32>, &'a str, &'a str);

const OTHERS: [Text; 7] = [
    (Some(0), "the house", "das Haus"),
    (Some(1), "the house", "das Haus"),
    (Some(2), "the house", "das Haus"),
    (Some(3), "a book", "ein Buch"),
    (Some(4), "a book", "ein Buch"),
    (Some(5), "a book", "ein Buch"),
    (None, "the Acme", "das Acme"),
];

fn train(rows: &[u32], (source, target): (&str, &str)) -> (Aligner, TranslationTable) {
    let words = |text: &str| Vec::from_iter(text.split(' ').map(String::from));
    let texts = rows.iter().map(|&row| (Some(row), source, target));
    let texts: Vec<_> = (texts.chain(OTHERS))
        .map(|(row, source, target)| (row, words(source), words(target)))
        .collect();
    let pairs: Vec<_> = (texts.iter())
        .map(|(row, source, target)| SentencePair {
            source,
            target,
            row: *row,
        })
        .collect();
    (
        Aligner::train_private(&pairs, &Silent).unwrap(),
        TranslationTable::train_private(&pairs, &Silent).unwrap(),
    )
}

#[test]
fn a_word_is_told_only_if_three_different_rows_have_it() {
    let bytes = |rows: &[u32], name: &str| {
        let (aligner, table) = train(rows, (&format!("the {name}"), &format!("das {name}")));
        [aligner.to_bytes().unwrap(), table.to_bytes().unwrap()]
    };
    // The second is in the public text too.
    for name in ["Zorblax", "Acme"] {
        assert_eq!(bytes(&[7, 8, 7], name), bytes(&[7, 8, 7], "Quintex"));
        let [one, other] = [name, "Quintex"].map(|name| bytes(&[7, 8, 9], name));
        assert!(one[0] != other[0] && one[1] != other[1]);
    }
}

#[test]
fn a_pair_of_common_words_needs_three_rows_of_its_own() {
    for (rows, is_learnt) in [(&[7, 8][..], false), (&[7, 8, 9], true)] {
        let (aligner, table) = train(rows, ("house", "Buch"));
        assert_eq!(table.probability("house", "Buch") > 0.0, is_learnt);
        let partner = aligner.align(&["house"], &["Buch"]).for_target[0];
        assert_eq!(partner.probability > 0.1, is_learnt);
        assert!(table.probability("house", "Haus") > 0.2);
    }
}
