use std::io::Write;

use serde_json::{Value, json};

use crate::{Folder, JOB, JOB_XLIFF, json_lines};

fn column(rows: &[Value], key: &str) -> Vec<Value> {
    rows.iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_header_alone_gives_a_header() {
    let folder = Folder::with_model(&[("none.csv", "src,mt\n")]);
    assert_eq!(
        folder.output("score none.csv -m m"),
        "id\tstatus\tsrc\tmt\thter\tlow\thigh\tfindings\trisk\tword_count\n"
    );
}

#[test]
fn rows_keep_their_order_and_get_intervals_words_and_verdicts() {
    let rows = json_lines(&Folder::with_model(&[]).output("score job.tsv -m m -f jsonl -t 30"));
    let ids: Vec<_> = JOB
        .lines()
        .skip(1)
        .map(|line| json!(line.split('\t').next()))
        .collect();
    assert_eq!(column(&rows, "id"), ids);
    for row in &rows {
        let [low, hter, high] = ["low", "hter", "high"].map(|key| row[key].as_f64().unwrap());
        assert!(
            0.0 <= low && low <= hter && hter <= high && high <= 100.0,
            "{row}"
        );
        let mut findings = row["findings"].as_array().unwrap().iter();
        let ships = hter <= 30.0 && findings.all(|finding| finding["severity"] != "error");
        assert_eq!(row["verdict"], if ships { "ship" } else { "edit" });
    }
    // `Öffnen` has six characters and seven bytes.
    assert_eq!(
        [&rows[0]["words"][0]["end"], &rows[0]["words"][1]["start"]],
        [6, 7]
    );
}

#[test]
fn every_route_gives_the_same_scores() {
    let side = |index| -> String {
        let cell = |line: &str| format!("{} \r\n", line.split('\t').nth(index).unwrap());
        JOB.lines().skip(1).map(cell).collect()
    };
    let decomposed = JOB.replace('ü', "u\u{308}").replace('Ö', "O\u{308}");
    let headerless = JOB.split_once('\n').unwrap().1;
    let files = [
        ("en", &*side(1)),
        ("de", &side(2)),
        ("nfd.tsv", &decomposed),
        ("bare.txt", headerless),
    ];
    let folder = Folder::with_model(&files);
    let scores = |input: &str, stdin| {
        let outcome = folder.run(&format!("score {input} -m m -f jsonl"), stdin);
        column(&json_lines(&outcome.stdout)[..10], "hter")
    };
    let expected = scores("job.tsv", "");
    assert_eq!(scores("-", JOB), expected);
    for format in ["csv", "xlsx", "jsonl"] {
        folder.output(&format!("score job.tsv -m m -o scored.{format}"));
        assert_eq!(
            scores(&format!("scored.{format}"), ""),
            expected,
            "{format}"
        );
    }
    for input in [
        "job.xlf",
        "nfd.tsv --threads 1",
        "--src en --mt de",
        "bare.txt --src-column 2 --mt-column 3",
    ] {
        assert_eq!(scores(input, ""), expected, "{input}");
    }
}

#[test]
fn an_empty_translation_scores_100_and_an_empty_line_is_kept() {
    let folder = Folder::with_model(&[("en", "Open the file.\n\n"), ("de", "\n\n")]);
    let rows = json_lines(&folder.output("score --src en --mt de -m m -f jsonl"));
    assert_eq!(column(&rows, "hter"), [json!(100.0), Value::Null]);
    assert_eq!(column(&rows, "status"), ["scored", "empty"]);
}

#[test]
fn a_document_comes_back_with_notes_and_skips_are_counted() {
    let folder = Folder::with_model(&[]);
    let outcome = folder.run("score job.xlf -m m -o once.xlf", "");
    assert!(
        outcome
            .stderr
            .contains("Skipped 1 no-translate, 1 untranslated."),
        "{}",
        outcome.stderr
    );
    let once = folder.read("once.xlf");
    assert_eq!(once.matches("<note from=\"mtqe\"").count(), 10);
    assert_eq!(folder.output("score once.xlf -m m"), once);
}

#[test]
fn several_inputs_go_to_one_table_or_to_a_folder() {
    let folder = Folder::with_model(&[
        ("in/a.csv", "src;mt;client\nOpen.;Öffnen.;ACME\n"),
        (
            "in/b/c.jsonl",
            r#"{"src":"Save.","mt":"Speichern.","hter":5}"#,
        ),
        ("in/d.xlf", JOB_XLIFF),
        ("in/~$a.xlsx", ""),
        ("in/read-me.txt", "Hello"),
    ]);
    let table = folder.output("score in -m m");
    let lines: Vec<_> = table.lines().collect();
    assert_eq!(
        lines[0],
        "file\tid\tstatus\tsrc\tmt\thter\tlow\thigh\tclient\tinput_hter\tfindings\trisk\tword_count"
    );
    assert!(
        lines.len() == 15
            && lines[1].ends_with("\tACME\t\t\t\t1")
            && lines[2].ends_with("\t\t5\t\t\t1"),
        "{table}"
    );

    folder.output("score in -m m -o out/");
    assert!(folder.read("out/a.csv").starts_with("\u{feff}id,status,"));
    assert!(folder.read("out/b/c.jsonl").starts_with("{\"id\":1,"));
    assert!(folder.read("out/d.xlf").contains("<note"));
    folder.run("score - -m m -o out/", JOB);
    assert!(
        folder
            .read("out/stdin.tsv")
            .starts_with("\u{feff}id\tstatus")
    );
}

#[test]
fn text_stays_text() {
    let folder = Folder::with_model(&[("x.tsv", "src\tmt\n=SUM(A1)\t<script>\x1b[2J\n")]);
    let output = |format| folder.output(&format!("score x.tsv -m m -f {format}"));
    assert!(output("csv").contains(",'=SUM(A1),"));
    assert!(output("csv --verbatim").contains(",=SUM(A1),"));
    assert!(output("html").contains(r#""mt":"\u003cscript>"#));
    assert!(output("table").contains("<script> [2J"));
}

#[test]
fn quiet_says_nothing() {
    let outcome = Folder::with_model(&[]).run("score job.tsv -m m --quiet", "");
    assert_eq!((outcome.stdout.lines().count(), &*outcome.stderr), (11, ""));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = Folder::with_model(&[]);
    for format in ["tsv", "jsonl", "xlsx", "html", "table", "document"] {
        let mut child = folder
            .command(&format!("score - -m m -q -f {format}"))
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        child
            .stdin
            .take()
            .unwrap()
            .write_all(JOB_XLIFF.as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{format}: {output:?}"
        );
    }
}

#[test]
fn completions_know_the_options() {
    assert!(
        Folder::with(&[])
            .output("completions bash")
            .contains("--threshold")
    );
}
