//! What a program sees that the command's own tests cannot reach.

use std::sync::LazyLock;

use mtqe_core::MAX_SEGMENT_CHARS;
use mtqe_triage::{
    Check, Fault, Format, Inputs, JsonRow, Model, Output, Progress, Row, Skip, Triage, Verdict,
};

/// A small English-Chinese model.
static MODEL: LazyLock<Model> =
    LazyLock::new(|| Model::load("../mtqe-estimator/tests/stored/fast-v1.mtqe").unwrap());
const ESCAPES: &str = "../../fixtures/cases/reading/esc.tsv";

#[test]
fn each_row_gets_its_own_result() {
    let locked = Row {
        skip: Some(Skip::Locked),
        ..Row::new("12", "12")
    };
    let rows = [
        Row::new("12", "12"),
        Row::new("12", "1".repeat(MAX_SEGMENT_CHARS + 1)),
        locked,
        Row::new("12", "21"),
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
fn objects_in_memory_give_the_lines_that_a_file_of_them_gives() {
    let objects = [
        r#"{"src": "Save 12 files", "mt": "保存 21 个文件", "hter": 1.50, "note": {"a": [1]}}"#,
        r#"{"src": "Save 12 files", "mt": "保存 12 个文件", "hter": null}"#,
        r#"{"mt": "空", "src": " "}"#,
        r##"{"src": "Total", "mt": "#N/A"}"##,
    ];
    let folder = tempfile::tempdir().unwrap();
    let job = folder.path().join("job.jsonl");
    std::fs::write(&job, objects.join("\n")).unwrap();
    let triage = Triage::new(&MODEL).skip([Check::Meaning]).threshold(100.0);
    let mut written = Vec::new();
    let output = Output::stream(&mut written).format(Format::Jsonl);
    triage.run(&Inputs::path(job), output).unwrap();

    let rows = triage.read_json(objects).unwrap();
    let rows: Vec<_> = rows.into_iter().map(Result::unwrap).collect();
    let line = |(row, score): (&Row, mtqe_triage::Judged)| {
        serde_json::to_string(&JsonRow::new(row, score.unwrap().as_ref(), true)).unwrap() + "\n"
    };
    let lines: String = (rows.iter().zip(triage.judge(&rows).unwrap()).map(line)).collect();
    assert_eq!(lines, String::from_utf8(written).unwrap());
    assert!(lines.contains(r#""input_hter":1.50"#) && lines.contains("consistency"));
    assert_eq!(Row::new(" ", "空").skip, rows[2].skip);
}

#[test]
fn a_bad_object_fails_alone() {
    let objects = [
        r#"{"src": "a"}"#,
        "7",
        r#"{"src": "a", "mt": ["b"]}"#,
        r#"{"src": "a", "mt": "b"}"#,
    ];
    let read = Triage::new(&MODEL).read_json(objects).unwrap();
    for (index, result) in read[..3].iter().enumerate() {
        let message = result.as_ref().unwrap_err().to_string();
        assert!(message.starts_with(&format!("segment {}: ", index + 1)));
    }
    assert_eq!(read[3].as_ref().unwrap().id.as_str(), "4");
}

#[test]
fn a_first_object_that_is_a_number_does_not_make_the_reference_the_mt() {
    let objects = [
        r#"{"src": "1", "mt": "1", "target": "one"}"#,
        r#"{"src": "Save", "mt": "wrong", "target": "right"}"#,
    ];
    let read = Triage::new(&MODEL).read_json(objects).unwrap();
    assert_eq!(read[1].as_ref().unwrap().mt, "wrong");
}

#[test]
fn jobs_that_are_judged_together_do_not_bear_on_each_other() {
    let lenient = Triage::new(&MODEL).skip([Check::Meaning]).threshold(100.0);
    let strict = lenient.clone().threshold(0.0);
    let unchecked = lenient.clone().skip([Check::Numbers]);
    let (right, wrong) = (
        Row::new("Save 12", "保存 12"),
        Row::new("Save 12", "保存 21"),
    );
    let (one, other) = ([right.clone(), wrong.clone()], [wrong, right]);
    let jobs = [
        (&lenient, &one[..]),
        (&strict, &other),
        (&lenient, &[]),
        (&unchecked, &one),
    ];
    let alone = jobs.map(|(triage, rows)| triage.judge(rows).unwrap());
    assert_eq!(Triage::judge_together(&jobs).unwrap(), alone);
    assert_ne!(alone[0], alone[3]);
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

#[test]
fn a_stated_pair_overrides_objects_only_if_none_is_in_it() {
    let [own, stray] =
        ["en-zh", "en-es"].map(|pair| format!(r#"{{"src": "a", "mt": "b", "lp": "{pair}"}}"#));
    let skips = |objects: &[&str]| {
        let triage = Triage::new(&MODEL).pair("en-zh".parse().ok());
        let rows = triage.read_json(objects.iter().copied()).unwrap();
        Vec::from_iter(rows.into_iter().map(|row| row.unwrap().skip))
    };
    assert_eq!(skips(&[&own, &stray]), [None, Some(Skip::OtherPair)]);
    assert_eq!(skips(&[&stray]), [None]);
}
