//! Folders, and what outputs are like for Excel and for programs.

use crate::{Folder, JOB, JOB_XLIFF, json_lines};

#[test]
fn scored_copies_in_a_folder_are_not_counted_twice() {
    let other = "src,mt\nClose it.,Schließen Sie es.\n";
    let folder = Folder::with_model(&[("jobs/a.xlf", JOB_XLIFF), ("jobs/b.csv", other)]);
    let count = |input| json_lines(&folder.output(&format!("score {input} -m m -f jsonl"))).len();
    let rows = count("jobs");
    for output in ["jobs/scored/", "jobs/all.tsv", "jobs/books/ -f xlsx"] {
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
    let outcome = folder.run("score in -m m -q -o out/", "");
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
