//! Raw text, with a treebank that has contractions of both kinds.

use std::sync::LazyLock;

use mtqe_parser::conllu::{Multiword, Word};
use mtqe_parser::{Sentence, Settings, Silent, Stored, TextParser};
use proptest::prelude::*;

use crate::grammar;

static MODEL: LazyLock<TextParser> =
    LazyLock::new(|| TextParser::train(&treebank(150, 1), &Settings::default(), &Silent).unwrap());

/// Writes `of the` as `othe` and `near a` as `neara`, with no space before a period.
fn treebank(count: usize, seed: u64) -> Vec<Sentence> {
    let mut sentences = grammar::treebank(count, seed);
    for (number, sentence) in sentences.iter_mut().enumerate() {
        sentence
            .comments
            .extend((number % 3 == 0).then(|| " newpar".to_owned()));
        let before_period = sentence.words.len() - 2;
        sentence.words[before_period].misc = "SpaceAfter=No".into();
        for (first, pair) in (1..).zip(sentence.words.windows(2)) {
            let form = match (&*pair[0].form, &*pair[1].form) {
                ("of", "the") => "othe".into(),
                ("near", "a") => "neara".into(),
                _ => continue,
            };
            let token = Word {
                form,
                ..Word::default()
            };
            sentence.multiwords.push(Multiword {
                first,
                last: first + 1,
                token,
            });
        }
    }
    sentences
}

fn cut(text: &str) -> Vec<String> {
    let join = |words: &Vec<_>| Vec::from_iter(words.iter().map(AsRef::<str>::as_ref)).join("|");
    MODEL.tokenize(text).iter().map(join).collect()
}

#[test]
fn text_is_cut_as_the_treebank_cuts_it() {
    assert!(cut("").is_empty() && cut("\u{feff} \n\n").is_empty());
    assert_eq!(cut("a cat\r\n \r\nthe\nriver"), ["a|cat", "the|river"]);
    let text = "the cat see a kettle othe miller neara river. a miller follow the cat.";
    assert_eq!(
        cut(text),
        [
            "the|cat|see|a|kettle|of|the|miller|near|a|river|.",
            "a|miller|follow|the|cat|."
        ]
    );
    let first = &MODEL.parse(text)[0];
    let written = Vec::from_iter(first.words.iter().map(|word| &text[word.range.clone()]));
    assert_eq!(written[5..10], ["othe", "othe", "miller", "near", "a"]);
    assert_eq!(first.parse.heads[2], None);
}

#[test]
fn a_wrong_cut_costs_in_the_evaluation() {
    let model = TextParser::from_bytes(&MODEL.to_bytes().unwrap()).unwrap();
    let mut gold = treebank(30, 2);
    let (raw, given) = (model.evaluate(&gold), model.parser().evaluate(&gold));
    assert!(
        raw.las > 95.0 && (raw.las - given.las).abs() < 1e-9,
        "{raw:?} {given:?}"
    );
    gold.iter_mut()
        .for_each(|sentence| sentence.words[0].misc = "SpaceAfter=No".into());
    assert!(model.evaluate(&gold).las < raw.las - 5.0);
}

#[cfg(feature = "download")]
#[test]
fn a_fetched_model_is_trained_once() {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use mtqe_data::{Resource, Store};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.conllu");
    mtqe_parser::conllu::write(std::fs::File::create(&path).unwrap(), &treebank(150, 1)).unwrap();
    let manifest = vec![Resource {
        name: "own.conllu",
        bytes: path.metadata().unwrap().len(),
        sha256: mtqe_data::sha256(&path).unwrap().leak(),
        url: "",
        terms: "",
    }];
    let store = Store::new(folder.path().join("data"))
        .with_mirror(folder.path())
        .with_manifest(manifest.leak());
    for is_first in [true, false] {
        let steps = AtomicUsize::new(0);
        let count = |stage, _, _| {
            steps.fetch_add(
                usize::from(stage == mtqe_parser::Stage::TrainingParser),
                Ordering::Relaxed,
            );
        };
        let model = TextParser::fetch(&["own.conllu"], &store, folder.path(), &count).unwrap();
        assert!(model == *MODEL && (steps.into_inner() > 0) == is_first);
    }
}

proptest! {
    #![proptest_config(crate::seeded(64))]

    #[test]
    fn every_character_but_a_space_is_in_one_word(text in "(cat|othe|\\.| |\n|\n\n|e\u{301}|\\PC){0,30}") {
        let mut ranges = Vec::from_iter(MODEL.parse(&text).into_iter().flat_map(|s| s.words).map(|word| word.range));
        ranges.dedup();
        let words = Vec::from_iter(ranges.into_iter().map(|range| &text[range]));
        prop_assert_eq!(words.concat(), String::from_iter(text.split_whitespace()));
        prop_assert!(!words.contains(&""));
    }
}
