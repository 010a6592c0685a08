//! A parser that loads gives one tree and a finite score.

#![no_main]

use mtqe_fuzz::{TREEBANK, body, load, seed};
use mtqe_parser::{Parser, Settings, Silent, conllu};

libfuzzer_sys::fuzz_target!(init: seed("parser", [body(&trained())]), |bytes: &[u8]| check(bytes));

fn trained() -> Parser {
    let settings = Settings {
        beam_width: 2,
        parser_epochs: 1,
        tagger_epochs: 1,
        folds: 2,
        seed: 0,
    };
    let treebank = conllu::read(TREEBANK.as_bytes()).unwrap();
    Parser::train(&treebank, &settings, &Silent).unwrap()
}

fn check(bytes: &[u8]) {
    let Some(parser) = load::<Parser>(bytes) else {
        return;
    };
    let parse = parser.parse(&["zu", "dem", "Haus", "!"]);
    assert!(parse.score.is_finite());
    assert_eq!(parse.heads.iter().filter(|head| head.is_none()).count(), 1);
    for word in 0..4 {
        let mut ancestors = std::iter::successors(Some(word), |&word| parse.heads[word]);
        assert_eq!(ancestors.nth(4), None);
    }
}
