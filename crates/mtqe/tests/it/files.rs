//! Folders, and what outputs are like for Excel and for programs.

use crate::{Folder, JOB, JOB_XLIFF, json_lines};

#[test]
fn scored_copies_in_a_folder_are_not_counted_twice() {
    let other = "src,mt\nClose it.,Schließen Sie es.\n";
    let folder = Folder::with_model(&[("jobs/a.xlf", JOB_XLIFF), ("jobs/b.csv", other)]);
    let count = |input| json_lines(&folder.output(&format!("score {input} -m m -f jsonl"))).len();
    let rows = count("jobs");
    for output in [
        "jobs/scored/",
        "jobs/all.tsv",
        "jobs/books/ -f xlsx",
        "jobs/all.jsonl",
    ] {
        for _ in 0..2 {
            folder.output(&format!("score jobs -m m -o {output}"));
        }
        assert_eq!(count("jobs"), rows, "{output}");
    }
    assert!(!folder.0.path().join("jobs/scored/scored").exists());
    // Scored files with no original beside them are a job like any other.
    assert_eq!(count("jobs/scored"), rows);
}

#[test]
fn a_file_of_another_pair_is_listed_and_the_rest_are_scored() {
    let french = JOB_XLIFF.replace("de-DE", "fr-FR");
    let folder = Folder::with_model(&[("in/a.xlf", &french), ("in/b.tsv", JOB)]);
    let outcome = folder.run("score in -m m --pair en-de -q -o out/", "");
    assert_eq!(outcome.status, 1);
    let message = "a.xlf, line 3: the file declares en-US to fr-FR";
    assert!(outcome.stderr.contains(message), "{}", outcome.stderr);
    assert_eq!(folder.read("out/b.tsv").lines().count(), 11);
    assert!(!folder.0.path().join("out/a.xlf").exists());
}

#[test]
fn a_stated_pair_overrides_a_file_and_says_so() {
    let folder = Folder::with_model(&[]).and_cases("reading");
    let outcome = folder.run("score wrong-declared.xlf -m m --pair en-de -f jsonl", "");
    assert!(outcome.stderr.contains("overrides"), "{}", outcome.stderr);
    assert_eq!(json_lines(&outcome.stdout)[0]["status"], "scored");
}

#[test]
fn only_a_file_for_excel_has_a_byte_order_mark() {
    let folder = Folder::with_model(&[]);
    for (options, has_mark) in [
        ("-f tsv", true),
        ("-f csv", true),
        ("--verbatim", false),
        ("-f jsonl", false),
    ] {
        folder.output(&format!("score job.tsv -m m {options} -o out"));
        assert_eq!(
            folder.read("out").starts_with('\u{feff}'),
            has_mark,
            "{options}"
        );
        for stream in ["", "-o -", "-o /dev/stdout"] {
            let printed = folder.output(&format!("score job.tsv -m m {options} {stream}"));
            assert!(printed.starts_with(['i', '{']), "{options} {stream}");
        }
    }
}

#[test]
fn a_file_with_anything_of_its_own_is_no_copy_and_is_not_overwritten() {
    let other = JOB_XLIFF.replace("Willst du", "Möchten Sie");
    let folder = Folder::with_model(&[("j/a.xlf", JOB_XLIFF), ("j/done/a.xlf", &other)]);
    let refuses = |line| {
        let outcome = folder.run(line, "");
        assert!(
            outcome.stderr.contains("overwrite an input"),
            "{}",
            outcome.stderr
        );
    };
    refuses("score j -m m -o j/done/");

    let scored = folder.output("score j/a.xlf -m m");
    let table = folder.output("score j/a.xlf -m m -f tsv");
    for (name, text) in [
        ("j/edited.xlf", scored.replace("Willst du", "Wollen Sie")),
        ("j/swiss.xlf", scored.replace("de-DE", "de-CH")),
        ("j/remarks.tsv", table.replace('\n', "\tremark\n")),
    ] {
        mtqe_store::write_atomic(folder.0.path().join(name), text).unwrap();
        let rows = json_lines(&folder.output("score j -m m -f jsonl"));
        assert!(rows.iter().any(|row| row["file"] == name), "{name}");
    }
    refuses("score j -m m -o j/remarks.tsv");
}
