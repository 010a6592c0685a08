//! The tables hold no trace of what fewer than three different rows have.

use std::collections::{HashMap, HashSet};

use mtqe_core::{Example, Segment, Silent};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::edition::Edition;
use super::keys::keys;
use crate::encoder::Encoder;
use crate::form::Form;
use crate::{MIN_ROWS, Options, WordModel};

type Row = Example<Vec<&'static str>>;

/// Rows of a few common words in many orders, which the editor left as they were.
fn rows() -> Vec<Row> {
    const WORDS: [(&str, &str); 6] = [
        ("sa", "ta"),
        ("sb", "tb"),
        ("sc", "tc"),
        ("sd", "td"),
        ("se", "te"),
        ("sf", "tf"),
    ];
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let row = |_| {
        let (source, mt): (_, Vec<_>) = WORDS.choose_multiple(&mut random, 5).copied().unzip();
        Row {
            post_edit: Some(mt.clone()),
            segment: Segment::new(source, mt),
            hter: None,
        }
    };
    (0..MIN_ROWS + 10).map(row).collect()
}

fn encoder(rows: &[Row], keep_rare: bool) -> Encoder {
    let options = Options {
        keep_rare,
        ..Options::default()
    };
    WordModel::train(rows, &options, &[], &Silent)
        .unwrap()
        .model
        .encoder
}

/// Whether any byte of the memory or the vocabulary tells which of two names was in so many
/// different rows. Each of those has it twice, and is there five times.
fn tells_the_name(rows_with_name: usize, keep_rare: bool) -> bool {
    let tables = |name| {
        let mut rows = rows();
        for at in 0..rows_with_name {
            let Row {
                segment, post_edit, ..
            } = &mut rows[at];
            for text in [
                &mut segment.source,
                &mut segment.mt,
                post_edit.as_mut().unwrap(),
            ] {
                text.splice(2..2, [name, name]);
            }
            rows.extend(vec![rows[at].clone(); 4]);
        }
        let Encoder {
            memory, vocabulary, ..
        } = encoder(&rows, keep_rare);
        postcard::to_stdvec(&(memory, vocabulary)).unwrap()
    };
    tables("Zorblax") != tables("Quintel")
}

#[test]
fn a_rare_word_changes_no_byte_of_the_tables() {
    assert!(!tells_the_name(2, false));
    assert!(tells_the_name(3, false));
    assert!(tells_the_name(1, true));
}

#[test]
fn a_rare_sequence_of_common_words_is_neither_counted_nor_weighed() {
    /// The key of a word with the two before it, and the feature that counts it in post-edits.
    const TRIGRAM: (usize, usize) = (2, 9);
    let rows = [rows(), rows()].concat();
    let keys_of = |row: &Row| keys(&[], &Form::of_all(&row.segment.mt), &[]);
    let mut sources = HashMap::<u64, HashSet<_>>::new();
    for row in &rows {
        for keys in keys_of(row) {
            sources
                .entry(keys[TRIGRAM.0])
                .or_default()
                .insert(&row.segment.source);
        }
    }
    for keep_rare in [false, true] {
        let memory = encoder(&rows, keep_rare).memory;
        let contexts = &memory.tables().unwrap().0.contexts;
        let (mut rare, mut weighed) = (0, 0);
        for keys in rows.iter().flat_map(keys_of) {
            let is_rare = sources[&keys[TRIGRAM.0]].len() < 3;
            let count = contexts.counts.features(&[keys], Edition::Second)[TRIGRAM.1];
            assert_eq!(count > 0.0, keep_rare || !is_rare);
            let alone = [keys.map(|_| keys[TRIGRAM.0])];
            rare += usize::from(is_rare);
            weighed += usize::from(
                is_rare && contexts.weights.features(&alone, Edition::Second)[0] != 0.0,
            );
        }
        assert!(rare > 100);
        // The slot of a rare key has a weight only where a common key shares it.
        assert!(
            if keep_rare {
                weighed == rare
            } else {
                weighed < rare / 3
            },
            "{weighed} of {rare}"
        );
    }
}
