//! The checks, through the command. At `--threshold 100` the verdict is theirs alone, so the toy
//! model plays no part. `cargo xtask check verdicts` runs the same files with the built-in model.

use serde_json::Value;

use crate::{Folder, json_lines};

fn scored(arguments: &str) -> Vec<Value> {
    let folder = Folder::with_model(&[])
        .and_cases("verdicts")
        .and_cases("reading");
    json_lines(&folder.output(&format!("score {arguments} -m m --pair en-de -f jsonl")))
}

fn row<'a>(rows: &'a [Value], id: &str) -> &'a Value {
    rows.iter().find(|row| row["id"] == id).expect(id)
}

/// The text that the row's first finding points at.
fn place(row: &Value) -> String {
    let finding = &row["findings"][0];
    let text = row[finding["side"].as_str().unwrap()].as_str().unwrap();
    let [start, end] = ["start", "end"].map(|key| finding[key].as_u64().unwrap() as usize);
    text.chars().take(end).skip(start).collect()
}

#[test]
fn an_error_holds_a_segment_and_points_at_its_place() {
    let rows = scored("harm.tsv -t 100 --glossary glossary.csv");
    for (id, check, expected) in [
        ("num1", "numbers", "25"),
        ("num6", "units", "10 g"),
        ("name17", "addresses", "suport@example.com"),
        ("ph24", "placeholders", "%s"),
        ("term30", "terms", "tenant"),
    ] {
        let [good, bad] = ["good", "bad"].map(|kind| row(&rows, &format!("{id}-{kind}")));
        assert_eq!(
            [&good["verdict"], &bad["verdict"]],
            ["ship", "edit"],
            "{id}"
        );
        assert_eq!(bad["findings"][0]["check"], check, "{bad}");
        assert!(place(bad).starts_with(expected), "{bad}");
    }
}

#[test]
fn a_check_can_be_skipped() {
    let rows = scored("harm.tsv -t 100 --skip-check numbers,addresses");
    let verdicts = ["num1-bad", "name17-bad", "ph24-bad"].map(|id| &row(&rows, id)["verdict"]);
    assert_eq!(verdicts, ["ship", "ship", "edit"]);
}

#[test]
fn a_documents_codes_limits_and_approvals_count() {
    let rows = scored("tags.xlf -t 100");
    for (id, verdict, severity) in [
        ("good", "ship", None),
        ("ph-lost", "edit", Some("error")),
        ("link-lost", "edit", Some("error")),
        ("too-long", "edit", Some("error")),
        ("ph-swapped", "ship", Some("warning")),
    ] {
        let row = row(&rows, id);
        let found = row["findings"][0]["severity"].as_str();
        assert_eq!(
            (row["verdict"].as_str(), found),
            (Some(verdict), severity),
            "{row}"
        );
    }
    assert_eq!(place(row(&rows, "ph-lost")), r#"<ph id="1">{0}</ph>"#);
    assert_eq!(
        row(&scored("tags.xlf -t 0"), "final")["verdict"],
        "approved"
    );
}

#[test]
fn garbled_text_and_wrong_columns_never_ship() {
    for arguments in [
        "excel-mac.csv",
        "wrong-columns.tsv --src-column 1 --mt-column 2",
    ] {
        for row in scored(&format!("{arguments} -t 100")) {
            assert_eq!(row["verdict"], "edit", "{row}");
        }
    }
}

#[test]
fn a_files_region_decides_how_numbers_are_written() {
    let job = |target| {
        format!(
            r#"<xliff version="1.2"><file source-language="en-US" target-language="{target}"><body>
            <trans-unit id="1"><source>0.125</source><target>0.125</target></trans-unit>
            </body></file></xliff>"#
        )
    };
    let folder = Folder::with_model(&[("ch.xlf", &job("de-CH")), ("de.xlf", &job("de-DE"))]);
    for (arguments, verdict) in [
        ("ch.xlf", "ship"),
        ("ch.xlf --pair en-de", "ship"),
        ("de.xlf", "edit"),
        ("de.xlf --pair en-US:de-CH", "ship"),
    ] {
        let rows = json_lines(&folder.output(&format!("score {arguments} -m m -t 5 -f jsonl")));
        assert_eq!(rows[0]["verdict"], verdict, "{arguments}");
    }
}

#[test]
fn every_output_and_the_summary_show_the_findings() {
    let folder = Folder::with_model(&[]).and_cases("verdicts");
    let rows = json_lines(&folder.output("score tags.xlf -m m -f jsonl"));
    let message = row(&rows, "too-long")["findings"][0]["message"]
        .as_str()
        .unwrap();
    for format in ["table", "tsv", "csv", "html", "document"] {
        let outcome = folder.run(&format!("score tags.xlf -m m -f {format}"), "");
        assert!(outcome.stdout.contains(message), "{format}");
        assert!(outcome.stdout.contains("{0}"), "{format}");
        assert!(outcome.stderr.contains("2 codes"), "{}", outcome.stderr);
    }
}

#[test]
fn evaluation_ships_what_scoring_ships() {
    let table = "src\tmt\thter\n1,500\t1.500\t0\n1,500\t1,500\t100\n12\t12\t0\n";
    let folder = Folder::with_model(&[("t.tsv", table)]);
    let evaluation: Value =
        serde_json::from_str(&folder.output("evaluate t.tsv -m m -f json")).unwrap();
    let loosest = &evaluation["thresholds"][7];
    assert_eq!(
        [&evaluation["held"], &loosest["shipped"], &loosest["heavy"]],
        [1, 2, 0]
    );
}

#[test]
fn a_region_on_one_side_chooses_the_numbers_and_the_terms() {
    let rows = "1,250\t1.250\nThe bike\tDas Velo\n";
    let folder = Folder::with_model(&[
        ("ch.tsv", &format!("src\tTarget (de-CH)\n{rows}")),
        ("de.tsv", &format!("src\tTarget (de-DE)\n{rows}")),
        ("terms.csv", "en,de-DE,de-CH\nbike,Fahrrad,Velo\n"),
    ]);
    let line = "score ch.tsv de.tsv -m m -t 100 --glossary terms.csv -f jsonl";
    let rows = json_lines(&folder.output(line));
    let verdicts: Vec<_> = rows.iter().map(|row| &row["verdict"]).collect();
    assert_eq!(verdicts, ["edit", "ship", "ship", "edit"]);
}

#[test]
fn without_the_encoder_no_verdict_is_given_and_the_error_names_the_way_out() {
    let folder = Folder::with_model(&[]);
    for arguments in ["-t 15 -o out.tsv", "-o out.html"] {
        let outcome = folder.run(&format!("--quiet score job.tsv -m m {arguments}"), "");
        assert!(
            outcome.status == 1 && outcome.stderr.contains("--skip-check meaning"),
            "{}",
            outcome.stderr
        );
    }
    assert!(!folder.0.path().join("out.tsv").exists());
    folder.output("--quiet score job.tsv -m m");
}
