//! What fewer than three different training rows have is not in a model, unless it is kept.

use mtqe_features::Group;
use mtqe_paper::{Segment, Silent};
use mtqe_store::Stored;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Sample, tokens};

/// Sentences in which `{}` is the secret. The first two are one row.
const SOURCES: [&str; 4] = ["Buy {} now .", "BUY {} now .", "Sell {} .", "Keep {} ."];

fn sample(secret: &str, rows: &[usize], keep_rare: bool) -> Sample {
    let mut sample = Sample::new();
    sample.settings.keep_rare = keep_rare;
    for &row in rows {
        let german = format!("Jetzt {secret} kaufen .");
        sample.learn(&SOURCES[row].replace("{}", secret), &german, &german);
    }
    // Words that are common, in an order that no secret has.
    for end in ["a", "b", "c"] {
        let words = format!("red + green + blue + {end}");
        sample.learn(&words, &words, &words);
    }
    sample
}

/// Whether the features of a right guess differ from those of a wrong one.
fn stands_out(mut sample: Sample, guesses: [&str; 2]) -> bool {
    let first = sample.segments.len();
    sample.segments.extend(guesses.map(|guess| {
        let [source, mt] = [
            format!("Buy {guess} now ."),
            format!("Jetzt {guess} kaufen ."),
        ];
        Segment::new(tokens(&source), tokens(&mt))
    }));
    let learnt = [Group::Baseline, Group::WebLm, Group::Misc];
    let features = sample.run(&Silent, |pipeline| pipeline.features(&learnt).unwrap());
    features.rows(&[first]) != features.rows(&[first + 1])
}

#[test]
fn a_rare_name_does_not_stand_out_from_a_decoy() {
    let guesses = ["Zorblax", "Quintex"];
    assert!(!stands_out(
        sample("Zorblax", &[0, 0, 1, 2], false),
        guesses
    ));
    assert!(stands_out(sample("Zorblax", &[0, 2, 3], false), guesses));
    assert!(stands_out(sample("Zorblax", &[0], true), guesses));
}

#[test]
fn a_rare_phrase_of_common_words_is_not_told_from_another() {
    let [one, other] = ["+ green red + blue blue +", "+ blue blue + green red +"];
    let features = |secret, keep_rare| {
        let mut sample = sample(secret, &[0, 2], keep_rare);
        let guess = tokens("Buy + green red + blue blue + now .");
        sample.segments.push(Segment::new(guess.clone(), guess));
        let learnt = [Group::Baseline, Group::WebLm];
        let features = sample.run(&Silent, |pipeline| pipeline.features(&learnt).unwrap());
        features.rows(&[sample.segments.len() - 1])
    };
    assert_eq!(features(one, false), features(other, false));
    assert_ne!(features(one, true), features(other, true));
}

#[test]
fn a_saved_model_has_a_rare_name_in_no_form() {
    // The language models, the splitter, the frequencies, and the aligner with the IBM 1 table.
    let forms: [&[u8]; 4] = [
        b"Zorblax",
        b"zorblax",
        &stored(xxh3_64(b"Zorblax")),
        &stored(mtqe_align::hash_word("Zorblax")),
    ];
    for keep_rare in [false, true] {
        let model = sample("Zorblax", &[0, 0, 1, 2], keep_rare).train();
        let bytes = model.to_bytes().unwrap();
        let found = forms.map(|form| bytes.windows(form.len()).any(|window| window == form));
        assert_eq!(found, [keep_rare; 4]);
    }
}

fn stored(hash: u64) -> Vec<u8> {
    postcard::to_stdvec(&hash).unwrap()
}
