//! Jobs with a model for any pair, which here is a toy on the tiny BERT.
#![cfg(feature = "built-in")]

#[path = "../../mtqe-estimator/tests/it/network.rs"]
mod network;

use std::sync::LazyLock;

use mtqe_triage::{Check, Format, Inputs, Model, Output, Row, Summary, Triage, Verdict};

static MODEL: LazyLock<Model> = LazyLock::new(|| network::estimator().into());

fn xliff(source: &str, target: &str) -> String {
    format!(
        r#"<xliff version="1.2"><file source-language="{source}" target-language="{target}"><body>
        <trans-unit id="1"><source>cat</source><target>dog</target></trans-unit></body></file></xliff>"#
    )
}

/// Names and contents.
type Files<'a> = &'a [(&'a str, &'a str)];

fn run(files: Files) -> Summary {
    let (folder, mut bytes) = (tempfile::tempdir().unwrap(), Vec::new());
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let output = Output::stream(&mut bytes).format(Format::Jsonl);
    Triage::new(&MODEL)
        .run(&Inputs::path(folder.path()), output)
        .unwrap()
}

#[test]
fn each_file_is_read_in_its_own_pair() {
    let french = "src\tmt\nClick the button to save the file.\tCliquez sur le bouton pour enregistrer le fichier.\n";
    let memory = std::fs::read_to_string("../../fixtures/cases/reading/same-language.tmx").unwrap();
    let cases: [(Files, &[&str]); 5] = [
        (
            &[
                ("a.xlf", &xliff("ja", "ko")),
                ("b.xlf", &xliff("en", "pt-BR")),
            ],
            &["en:pt-BR", "ja-ko"],
        ),
        (&[("a.tsv", french)], &["en-fr"]),
        (&[("a.tsv", "en\tfr\ncat\tchat\n")], &["en-fr"]),
        (&[("a.tsv", "en\tfr\tde\ncat\tchat\tKatze\n")], &["en-de"]),
        (&[("a.tmx", &memory)], &["en-US:en-GB"]),
    ];
    for (files, pairs) in cases {
        assert_eq!(Vec::from_iter(run(files).pairs.keys()), pairs);
    }
}

#[test]
fn a_file_in_an_unknown_language_is_named_and_the_rest_are_scored() {
    let summary = run(&[("a.xlf", &xliff("en", "dv")), ("b.xlf", &xliff("en", "fr"))]);
    let reason = summary.left_out[0].to_string();
    assert!(
        reason.contains("a.xlf") && reason.contains("--kind fast"),
        "{reason}"
    );
    assert_eq!(summary.scored, 1);
}

#[test]
fn an_error_of_meaning_holds_a_segment_unless_the_check_is_skipped() {
    let row = |mt: &str| Row {
        source: "tea red not dog big.".into(),
        mt: mt.into(),
        pair: "en-US:en-GB".parse().ok(),
        ..Row::default()
    };
    let rows = [row("tea red not dog big."), row("tea red dog big.")];
    let judge = |triage: Triage| {
        let scores = triage.threshold(100.0).judge(&rows).unwrap();
        Vec::from_iter(scores.into_iter().flatten().flatten())
    };
    let [good, bad] = &judge(Triage::new(&MODEL))[..] else {
        panic!()
    };
    assert_eq!(
        [good.verdict, bad.verdict],
        [Verdict::Ship, Verdict::Edit].map(Some)
    );
    let finding = &bad.findings[0];
    assert_eq!(
        (finding.check, finding.start, finding.end),
        ("meaning", 8, 11)
    );
    assert!(finding.message.contains("negation") && bad.risk > good.risk);

    let unchecked = judge(Triage::new(&MODEL).skip([Check::Meaning]));
    assert_eq!(
        (unchecked[1].verdict, unchecked[1].risk),
        (Some(Verdict::Ship), bad.risk)
    );
}

#[test]
fn a_file_that_declares_one_side_gets_the_other_from_the_text() {
    let po = |language: &str, source: &str| {
        format!(
            "msgid \"\"\nmsgstr \"Language: {language}\\n\"\n\nmsgid \"{source}\"\nmsgstr \"cat\"\n"
        )
    };
    let french = "src\tmt\nClick the button to save the file.\tCliquez sur le bouton pour enregistrer le fichier.\n";
    let summary = run(&[
        ("a.po", &po("ja", "Save")),
        ("b.po", &po("pt_BR", "Save")),
        ("c.po", &po("dv", "Save")),
        ("d.tsv", french),
    ]);
    assert_eq!(
        Vec::from_iter(summary.pairs.keys()),
        ["en-fr", "en-ja", "en:pt-BR"]
    );
    assert!(summary.left_out[0].to_string().contains("c.po"));

    let russian = "Нажмите эту кнопку, чтобы сохранить файл и выйти из программы.";
    let summary = run(&[("a.po", &po("fr", russian))]);
    assert_eq!(Vec::from_iter(summary.pairs.keys()), ["ru-fr"]);
    assert_eq!(summary.identified, None);
}
