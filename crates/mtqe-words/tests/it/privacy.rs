use mtqe_text::Tokenization;
use mtqe_words::{Example, Options, Segment, Silent, WordModel};

use crate::{fixture, predict};

/// The tokens of each cell of each row.
fn table(name: &str) -> Vec<Vec<Vec<String>>> {
    let text = std::fs::read_to_string(fixture(name)).unwrap();
    let row = |line: &str| {
        line.split('\t')
            .map(|cell| Tokenization::Raw.words(cell))
            .collect()
    };
    text.lines().skip(1).map(row).collect()
}

fn words(cell: &[String]) -> Vec<&str> {
    cell.iter().map(String::as_str).collect()
}

/// Whether the first guess, whose name is in one training row, scores further from the nearest
/// decoy than the decoys do from each other.
fn the_name_stands_out(keep_rare: bool) -> bool {
    let [secret, guesses] =
        ["secret", "guess"].map(|name| table(&format!("cases/training/{name}.tsv")));
    let rows: Vec<_> = (secret.iter())
        .map(|row| Example {
            segment: Segment::new(words(&row[0]), words(&row[1])),
            post_edit: Some(words(&row[2])),
            hter: None,
        })
        .collect();
    let options = Options {
        keep_rare,
        ..Options::default()
    };
    let model = WordModel::train(&rows, &options, &[], &Silent)
        .unwrap()
        .model;
    let guesses: Vec<_> = (guesses.iter())
        .map(|row| Segment::new(words(&row[0]), words(&row[1])))
        .collect();
    let mut scores: Vec<f64> = predict(&model, &guesses)
        .iter()
        .map(|guess| guess.hter)
        .collect();
    let name = scores.remove(0);
    scores.sort_by(f64::total_cmp);
    let (least, most) = (scores[0], scores[scores.len() - 1]);
    (name - name.clamp(least, most)).abs() > most - least
}

#[test]
fn a_name_seen_once_stands_out_only_if_rare_text_is_kept() {
    assert!(!the_name_stands_out(false));
    assert!(the_name_stands_out(true));
}
