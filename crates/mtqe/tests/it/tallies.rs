//! `mtqe quote` and `mtqe compare`.

use serde_json::{Value, json};

use crate::{Folder, JOB_XLIFF, POST_EDITS, first_lines};

fn json(folder: &Folder, line: &str) -> Value {
    serde_json::from_str(&folder.output(&format!("{line} -m m -f json"))).unwrap()
}

#[test]
fn every_word_of_a_quote_is_in_one_line() {
    let first = "src\tmt\nSave the <b>file</b>.\tSpeichern Sie die <b>Datei</b>.\nTake 5 mg.\tNehmen Sie 6 mg.\nDon't go.\t\n";
    let folder = Folder::with_model(&[
        ("in/a.tsv", first),
        ("in/=b.tsv", "src\tmt\nTake 5 mg.\tNehmen Sie 5 mg.\n"),
    ]);
    let quote = json(&folder, "quote in/a.tsv in/=b.tsv");
    let total = &quote["total"];
    let words = |band: &Value| band["words"].as_f64().unwrap();
    let bands: Vec<f64> = total["bands"]
        .as_array()
        .unwrap()
        .iter()
        .map(words)
        .collect();
    assert!(
        (bands.iter().sum::<f64>() - 3.0).abs() < 1e-9 && bands[0] < 3.0,
        "{bands:?}"
    );
    assert_eq!(
        ["held", "untranslated", "repetitions"].map(|line| words(&total[line])),
        [3.0, 2.0, 3.0]
    );
    assert_eq!(quote["files"][1][1]["repetitions"], total["repetitions"]);

    folder.output("quote in -m m -o quote.csv");
    assert!(folder.read("quote.csv").ends_with("total,all,4,11,100.0\n"));
    folder.output("quote job.xlf -m m -o quote.xlsx");
    let sheet = folder.output("score quote.xlsx -m m --src-column work --mt-column words");
    assert!(sheet.contains("HTER 0 to 10"), "{sheet}");
}

#[test]
fn a_quote_replaces_no_input_and_has_two_formats() {
    let folder = Folder::with_model(&[("a.csv", "src,mt\nYes,Ja\n")]);
    for (output, message) in [("a.csv", "an input"), ("a.pdf", ".csv or .xlsx")] {
        let outcome = folder.run(&format!("quote a.csv -m m -o {output}"), "");
        assert!(
            outcome.status != 0 && outcome.stderr.contains(message),
            "{}",
            outcome.stderr
        );
    }
    assert_eq!(folder.read("a.csv"), "src,mt\nYes,Ja\n");
}

#[test]
fn post_edits_beat_their_mt_and_equal_engines_cannot_be_told_apart() {
    let table = first_lines(POST_EDITS, 61);
    let (header, rows) = table.split_once('\n').unwrap();
    let reversed = [header]
        .into_iter()
        .chain(rows.lines().rev().skip(1))
        .collect::<Vec<_>>()
        .join("\n");
    let folder = Folder::with_model(&[("a.tsv", &table), ("b.tsv", &reversed)]);
    let gap = &json(&folder, "compare a.tsv --mt-column 2 --mt-column 3")["gaps"][0];
    assert_eq!(
        [&gap["first"], &gap["is_clear"]],
        [&json!("3"), &json!(true)]
    );

    let same = json(&folder, "compare a.tsv b.tsv");
    assert_eq!([&same["segments"], &same["unmatched"]], [59, 1]);
    assert!(
        folder
            .output("compare a.tsv b.tsv -m m")
            .contains("too small to tell")
    );
}

#[test]
fn a_comparison_needs_two_engines_and_one_job() {
    let folder = Folder::with_model(&[
        ("a.tsv", "src\tmt\nYes\tJa\nNo\tNein\n"),
        ("b.xlf", JOB_XLIFF),
    ]);
    for (line, message) in [
        ("compare a.tsv", "two or more"),
        ("compare a.tsv b.xlf", "share 0 of"),
        ("score a.tsv --mt-column 1 --mt-column 2", "mtqe compare"),
    ] {
        let outcome = folder.run(&format!("{line} -m m"), "");
        assert!(
            outcome.status != 0 && outcome.stderr.contains(message),
            "{}",
            outcome.stderr
        );
    }
}
