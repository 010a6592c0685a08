use std::sync::{LazyLock, Mutex};

use mtqe_parser::{Parse, Parser, Sentence, Settings, Silent};
use mtqe_store::Stored;
use proptest::prelude::*;

use crate::grammar::treebank;
use crate::{edited, edits, seeded};

static PARSER: LazyLock<Parser> = LazyLock::new(|| train(&treebank(200, 0)));

fn train(sentences: &[Sentence]) -> Parser {
    Parser::train(sentences, &Settings::default(), &Silent).unwrap()
}

#[track_caller]
fn check_one_tree(parse: &Parse, tokens: usize) {
    let lengths = [parse.tags.len(), parse.heads.len(), parse.labels.len()];
    assert_eq!(lengths, [tokens; 3]);
    let roots = parse.heads.iter().filter(|head| head.is_none());
    assert_eq!(roots.count(), tokens.min(1));
    for word in 0..tokens {
        let mut path = std::iter::successors(Some(word), |&word| parse.heads[word]);
        assert_eq!(path.nth(tokens), None, "word {word} is below a cycle");
    }
}

#[test]
fn any_length_gives_one_tree() {
    assert_eq!(PARSER.parse(&[""; 0]), Parse::default());
    let text = treebank(200, 1);
    let forms: Vec<_> = text.iter().flat_map(Sentence::forms).collect();
    for length in [1, 2, 3, 1000] {
        check_one_tree(&PARSER.parse(&forms[..length]), length);
    }
}

#[test]
fn new_sentences_get_their_tags_heads_and_subtyped_labels() {
    let unseen = treebank(50, 2);
    let labels = unseen.iter().flat_map(|sentence| &sentence.words);
    assert!(labels.filter(|word| word.deprel == "acl:relcl").count() > 5);
    for sentence in &unseen {
        let forms = sentence.forms();
        assert_eq!(&PARSER.parse(&forms).to_sentence(&forms), sentence);
    }
}

#[test]
fn scrambled_words_score_lower() {
    for sentence in treebank(20, 3) {
        let mut forms = sentence.forms();
        let fluent = PARSER.parse(&forms).score;
        forms.reverse();
        assert!(PARSER.parse(&forms).score < fluent, "{forms:?}");
    }
}

#[test]
fn accuracy_counts_each_kind_of_mistake_and_ignores_subtypes() {
    assert_eq!(PARSER.evaluate(&[]).las, 0.0);
    let forms = ["the", "cat", "see", "a", "river"];
    let mut gold = PARSER.parse(&forms).to_sentence(&forms);
    gold.words[0].upos = "X".into();
    gold.words[0].head = Some(5);
    gold.words[1].deprel += ":pass";
    gold.words[3].head = Some(1);
    gold.words[4].deprel = "dep".into();
    let found = PARSER.evaluate(&[gold]);
    assert_eq!([found.upos, found.uas, found.las], [80.0, 60.0, 40.0]);
}

#[test]
fn threads_change_neither_the_file_nor_the_parses() {
    let text = treebank(30, 4);
    let forms: Vec<_> = text.iter().map(Sentence::forms).collect();
    let expected: Vec<_> = forms.iter().map(|forms| PARSER.parse(forms)).collect();
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build().unwrap().install(|| {
            let bytes = train(&treebank(200, 0)).to_bytes().unwrap();
            assert!(bytes == PARSER.to_bytes().unwrap());
            let loaded = Parser::from_bytes(&bytes).unwrap();
            assert_eq!(loaded.parse_batch(&forms), expected);
        });
    }
}

#[test]
fn one_sentence_trains_and_progress_counts_to_its_total() {
    let calls = Mutex::new(Vec::new());
    let record = |_: mtqe_parser::Stage, done, total| calls.lock().unwrap().push((done, total));
    let parser = Parser::train(&treebank(1, 0), &Settings::default(), &record).unwrap();
    check_one_tree(&parser.parse(&["a", "cat", "sleeps"]), 3);
    let calls = calls.into_inner().unwrap();
    let total = calls[0].1;
    assert_eq!(calls, Vec::from_iter((1..=total).map(|done| (done, total))));
}

#[test]
fn a_crossing_arc_is_learnt_as_its_lifted_form() {
    let forms = ["the", "cat", "see", "that", "sleeps"];
    let tree = |clause_head| Parse {
        tags: ["DET", "NOUN", "VERB", "PRON", "VERB"]
            .map(Into::into)
            .into(),
        heads: vec![Some(1), Some(2), None, Some(4), Some(clause_head)],
        labels: ["det", "nsubj", "root", "nsubj", "acl"]
            .map(Into::into)
            .into(),
        score: 0.0,
    };
    let parse = train(&vec![tree(1).to_sentence(&forms); 10]).parse(&forms);
    assert_eq!(parse.to_sentence(&forms), tree(2).to_sentence(&forms));
}

#[test]
fn bad_treebanks_are_refused() {
    #[track_caller]
    fn check(damage: fn(&mut Vec<Sentence>), expected: &str) {
        let mut sentences = treebank(50, 0);
        damage(&mut sentences);
        let error = Parser::train(&sentences, &Settings::default(), &Silent).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    check(Vec::clear, "no sentence");
    check(|all| all[2].words[0].head = None, "sentence 3 of");
    check(|all| all[0].words[0].upos = "_".into(), "no UPOS");
    check(|all| all[0].words[0].head = Some(0), "exactly one word");
    check(|all| all[0].words[0].head = Some(1), "cycle");
    check(|all| all[0].words[0].head = Some(99), "beyond");
    let number_the_tags = |all: &mut Vec<Sentence>| {
        let words = all.iter_mut().flat_map(|sentence| &mut sentence.words);
        (words.enumerate()).for_each(|(index, word)| word.upos = index.to_string());
    };
    check(
        number_the_tags,
        "different UPOS values and the limit is 255",
    );
}

#[test]
fn a_setting_out_of_range_is_refused() {
    let settings = Settings {
        beam_width: 0,
        ..Settings::default()
    };
    let error = Parser::train(&treebank(1, 0), &settings, &Silent).unwrap_err();
    let expected = "the setting `beam_width` is 0; choose a value from 1 to 256";
    assert_eq!(error.to_string(), expected);
}

/// The body of a small model's file, to be damaged behind the checksum's back.
static BODY: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let forms = ["a", "cat"];
    postcard::to_stdvec(&train(&[PARSER.parse(&forms).to_sentence(&forms)])).unwrap()
});

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_tokens_give_one_tree(tokens in prop::collection::vec("(?s).{0,3}|the|cat|see", 0..12)) {
        let parse = PARSER.parse(&tokens);
        check_one_tree(&parse, tokens.len());
        assert!(parse.score.is_finite());
    }

    #[test]
    fn a_damaged_model_is_refused_or_parses(
        edits in edits(prop::collection::vec(any::<u8>(), 0..3))
    ) {
        let parser = postcard::from_bytes::<Parser>(&edited(&BODY, edits)).ok();
        if let Some(parser) = parser.filter(|parser| parser.validate().is_ok()) {
            check_one_tree(&parser.parse(&["the", "cat", "sleeps"]), 3);
        }
    }
}
