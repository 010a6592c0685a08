//! What a program sees that the command's own tests cannot reach.

use std::sync::LazyLock;

use mtqe_core::MAX_SEGMENT_CHARS;
use mtqe_formats::Skip;
use mtqe_triage::{Check, Fault, Format, Inputs, Model, Output, Progress, Row, Triage, Verdict};

/// A small English-Chinese model.
static MODEL: LazyLock<Model> =
    LazyLock::new(|| Model::load("../mtqe-estimator/tests/stored/fast-v1.mtqe").unwrap());
const ESCAPES: &str = "../../fixtures/cases/reading/esc.tsv";

fn row(source: &str, mt: &str) -> Row {
    Row {
        source: source.into(),
        mt: mt.into(),
        ..Row::default()
    }
}

#[test]
fn each_row_gets_its_own_result() {
    let locked = Row {
        skip: Some(Skip::Locked),
        ..row("12", "12")
    };
    let rows = [
        row("12", "12"),
        row("12", &"1".repeat(MAX_SEGMENT_CHARS + 1)),
        locked,
        row("12", "21"),
    ];
    let triage = Triage::new(&MODEL).skip([Check::Meaning]).threshold(100.0);
    let judged = std::thread::scope(|scope| scope.spawn(|| triage.judge(&rows)).join().unwrap());
    let verdicts: Vec<_> = (judged.unwrap().into_iter())
        .map(|result| {
            result
                .map(|score| score.and_then(|score| score.verdict))
                .ok()
        })
        .collect();
    assert_eq!(
        verdicts,
        [
            Some(Some(Verdict::Ship)),
            None,
            Some(None),
            Some(Some(Verdict::Edit))
        ]
    );
}

#[test]
fn no_format_steers_a_terminal_and_a_program_gets_the_text_as_it_is() {
    let has_escape = |format, is_terminal| {
        let mut bytes = Vec::new();
        let output = match is_terminal {
            true => Output::terminal(&mut bytes, false),
            false => Output::stream(&mut bytes),
        };
        let summary = Triage::new(&MODEL)
            .skip([Check::Meaning])
            .run(&Inputs::path(ESCAPES), output.format(format));
        assert_eq!(summary.unwrap().scored, 1);
        bytes.contains(&0x1b)
    };
    for format in [
        Format::Table,
        Format::Tsv,
        Format::Csv,
        Format::Jsonl,
        Format::Html,
    ] {
        assert!(!has_escape(format, true), "{format:?}");
    }
    assert!(has_escape(Format::Tsv, false));
}

#[test]
fn a_cancelled_job_leaves_no_file() {
    #[derive(Default)]
    struct StopWhenScoring(std::sync::OnceLock<()>);

    impl Progress for StopWhenScoring {
        fn report(&self, _: mtqe_triage::Stage, _: usize, _: usize) {
            self.0.get_or_init(|| ());
        }

        fn is_cancelled(&self) -> bool {
            self.0.get().is_some()
        }
    }

    let (folder, stop) = (tempfile::tempdir().unwrap(), StopWhenScoring::default());
    let output = Output::path(folder.path().join("scored.tsv"));
    let result = Triage::new(&MODEL)
        .skip([Check::Meaning])
        .progress(&stop)
        .run(&Inputs::path(ESCAPES), output);
    assert_eq!(result.unwrap_err().fault(), Fault::Cancelled);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
