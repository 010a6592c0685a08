use std::collections::BTreeMap;
use std::fs;
use std::io::Write;

use crate::{Folder, JOB, JOB_XLIFF, POST_EDITS, first_lines};

/// A command, its exit status and a part of its message.
const CASES: &[(&str, i32, &str)] = &[
    ("score", 2, "INPUT"),
    ("score --mt two -m m", 2, "--mt needs --src"),
    ("score - - -m m", 2, "only one input"),
    ("score job.tsv -m m -t 101", 2, "from 0 to 100"),
    (
        "score job.tsv -m m -o old.xlf",
        2,
        "only XLIFF, TMX or PO input",
    ),
    ("score job.xlf job.xlf -m m -o old.xlf", 2, "give a folder"),
    (
        "score job.tsv -m m -o x.xls",
        2,
        "a .xls file cannot be written",
    ),
    ("score absent.tsv -m m", 1, "absent.tsv: "),
    ("score job.tsv -m job.xlf", 1, "not an mtqe model"),
    ("score m -m m", 1, "as in a binary file"),
    ("score two -m m", 1, "--src FILE --mt FILE"),
    (
        "score job.tsv -m m --mt-column deepl",
        1,
        "job.tsv, line 1: no MT column `deepl`",
    ),
    (
        "score --src two --mt three -m m -o old.tsv",
        1,
        "three: the file has 3 lines and two has 2",
    ),
    (
        "score job.tsv late.tsv -m m",
        1,
        "late.tsv, line 12: the row has 1 cell",
    ),
    (
        "score cut.xlf -m m -o old.xlf",
        1,
        "cut.xlf, line 8, column 1: malformed XML",
    ),
    (
        "score french.xlf -m m -o out/",
        1,
        "french.xlf, line 3: the file declares en-US to fr-FR",
    ),
    ("score french.xlf -m m", 1, "--pair XX-YY overrides it"),
    (
        "score french.xlf -m m --pair en-fr",
        1,
        "the model is for en-de, not en-fr",
    ),
    ("score job.tsv -m m --skip-check numbrs", 2, "numbers"),
    (
        "score job.tsv -m m --glossary absent.csv",
        1,
        "absent.csv: ",
    ),
    (
        "score job.tsv -m m --glossary terms.csv -o terms.csv",
        1,
        "would overwrite an input",
    ),
    (
        "score job.tsv -m m -o new/../job.tsv",
        1,
        "would overwrite an input",
    ),
    (
        "score job.tsv -m m -o new/..//",
        1,
        "would overwrite an input",
    ),
    (
        "score job.tsv -m m -o model.tsv",
        1,
        "would overwrite a trained model",
    ),
    (
        "score job.tsv -m m -o lm.tsv",
        1,
        "would overwrite a model of another type",
    ),
    ("score job.tsv -m m -o new.mtqe", 2, "cannot be written"),
    (
        "score job.tsv -m m -o final.tsv",
        1,
        "final.tsv: the file is read-only",
    ),
    ("score wide.tsv -m m -o old.xlsx", 1, "line 3"),
    (
        "train few.tsv --kind fast --pair en-de -o old.tsv",
        1,
        "a file that is not a model",
    ),
    (
        "train few.tsv --kind fast --pair en-de -o new/../few.tsv",
        1,
        "would overwrite an input",
    ),
    ("lm train two -o old.tsv", 1, "a file that is not a model"),
    ("lm train two -o m", 1, "would overwrite a trained model"),
    (
        "lm score two -m lm.tsv -o m",
        1,
        "would overwrite a trained model",
    ),
    (
        "score job.tsv -m m -o ./job.tsv",
        1,
        "would overwrite an input",
    ),
    ("score job.tsv -m m -o .", 1, "would overwrite an input"),
    ("score job.tsv -m m -o m", 1, "would overwrite an input"),
    (
        "score job.tsv job.tsv -m m -o out/",
        1,
        "two inputs would both be written",
    ),
    (
        "train few.tsv --kind fast --pair en-de -o few.tsv",
        1,
        "would overwrite an input",
    ),
    (
        "train few.tsv --kind fast --pair en-de -o m",
        1,
        "at least 50 rows",
    ),
    (
        "train few.tsv --german-lm de.arpa -o m",
        2,
        "are for --kind paper",
    ),
    (
        "train few.tsv --kind paper --translator openai -o m",
        1,
        "openai:MODEL",
    ),
    ("train few.tsv --pair en-dv -o m", 1, "--kind fast"),
    (
        "train few.tsv --kind fast --pair english -o m",
        2,
        "not a language pair",
    ),
    (
        "train job.tsv --kind fast --pair en-de -o m",
        1,
        "no post-edit column",
    ),
    (
        "train job.xlf --kind fast --pair en-de -o m",
        1,
        "--mt BEFORE --pe AFTER",
    ),
    ("evaluate --mt two --pe two -m m", 2, "add --src"),
    (
        "evaluate --src two --mt two --hter two -m m",
        1,
        "two, line 1: the label `a`",
    ),
    (
        "train few.tsv --kind fast --pair en-de -o new/",
        2,
        "a file name",
    ),
    (
        "train --mt job.xlf --pe job.xlf --kind fast --pair en-de -o m",
        1,
        "from before and after editing",
    ),
    (
        "train --src two --mt three --pe three --kind fast --pair en-de -o m",
        1,
        "has 3 lines",
    ),
    (
        "train --src two --mt two --pe two --kind fast --pair en-de -o m",
        1,
        "every post-edit is the same",
    ),
    ("score job.xlf -m m -o job.tmx", 2, "name the output .xlf"),
    ("hter --mt two --pe three", 1, "has 3 lines"),
    ("hter --mt job.xlf --pe job.xlf", 1, "give plain text"),
    ("lm train two -o -", 2, "a file name"),
    ("lm train two -o ./two", 1, "would overwrite an input"),
    ("lm train two job.xlf -o lm.tsv", 1, "give plain text"),
    (
        "lm score two -m three -o three",
        1,
        "would overwrite an input",
    ),
];

fn files(folder: &Folder) -> BTreeMap<std::ffi::OsString, Vec<u8>> {
    let entries = fs::read_dir(&folder.0).unwrap().map(Result::unwrap);
    entries
        .map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap()))
        .collect()
}

#[test]
fn bad_input_is_explained_and_changes_no_file() {
    let late = format!("{JOB}broken\n");
    let folder = Folder::with_model(&[
        ("two", "a\nb\n"),
        ("three", "a\nb\nc\n"),
        ("old.tsv", "kept"),
        ("old.xlf", "kept"),
        ("late.tsv", &late),
        ("few.tsv", &first_lines(POST_EDITS, 5)),
        ("cut.xlf", &first_lines(JOB_XLIFF, 7)),
        ("french.xlf", &JOB_XLIFF.replace("de-DE", "fr-FR")),
        ("terms.csv", "en,de\nlayer,Ebene\n"),
        ("lm.tsv", "\n\\data\\\nngram 1=0\n"),
        ("final.tsv", "kept"),
        (
            "wide.tsv",
            &format!("src\tmt\tnote\na\tb\tc\na\tb\t{}\n", "x".repeat(40_000)),
        ),
    ]);
    let path = |name| folder.0.path().join(name);
    fs::copy(path("m"), path("model.tsv")).unwrap();
    let mut permissions = path("final.tsv").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path("final.tsv"), permissions).unwrap();
    let before = files(&folder);
    for &(line, status, message) in CASES {
        let outcome = folder.run(line, "");
        assert!(
            outcome.stderr.contains(message),
            "{line}: {}",
            outcome.stderr
        );
        assert_eq!((outcome.status, &*outcome.stdout), (status, ""), "{line}");
        assert!(files(&folder) == before, "{line}");
    }
    // A pipe shows its fault only once the output has been started.
    assert_eq!(folder.run("score - -m m -o old.tsv", &late).status, 1);
    assert!(files(&folder) == before);
}

#[test]
fn a_run_that_is_killed_leaves_no_file() {
    let folder = Folder::with_model(&[]);
    let before = files(&folder);
    let mut child = folder
        .command("score - -m m -q -o out.tsv")
        .spawn()
        .unwrap();
    // More than is read ahead, so once the pipe has taken it the output has been started.
    let rows = format!(",,{}\n", "x".repeat(1000)).repeat(4000);
    let stdin = child.stdin.as_mut().unwrap();
    write!(stdin, "src,mt,note\n{rows}").unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(files(&folder) == before);
}
