//! The `mtqe` command from end to end, offline, with a tiny `fast` model.

mod files;
mod hand_over;
mod lm;
mod refusals;
mod scoring;
mod serving;
mod tallies;
mod training;
mod verdicts;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/cases");
const JOB: &str = include_str!("../../../../fixtures/job.tsv");
const JOB_XLIFF: &str = include_str!("../../../../fixtures/job.xlf");
const POST_EDITS: &str = include_str!("../../../../fixtures/post-edits.tsv");

/// The model's file, and what `train` printed. Few rows, since the tests are not optimised.
static TRAINED: LazyLock<(Vec<u8>, String)> = LazyLock::new(|| {
    let folder = Folder::with(&[("edits.tsv", &first_lines(POST_EDITS, 61))]);
    let printed = folder.output("train edits.tsv --kind fast --pair en-de -o m");
    (fs::read(folder.0.path().join("m")).unwrap(), printed)
});

fn first_lines(text: &str, count: usize) -> String {
    text.split_inclusive('\n').take(count).collect()
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// A working folder.
struct Folder(TempDir);

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            mtqe_store::write_atomic(folder.0.path().join(name), text).unwrap();
        }
        folder
    }

    /// Also has the model `m`, `job.tsv` and `job.xlf`.
    fn with_model(files: &[(&str, &str)]) -> Self {
        let folder = Self::with(&[&[("job.tsv", JOB), ("job.xlf", JOB_XLIFF)], files].concat());
        fs::write(folder.0.path().join("m"), &TRAINED.0).unwrap();
        folder
    }

    /// Adds the files of a folder of `fixtures/cases`.
    fn and_cases(self, kind: &str) -> Self {
        for entry in fs::read_dir(Path::new(CASES).join(kind)).unwrap().flatten() {
            fs::copy(entry.path(), self.0.path().join(entry.file_name())).unwrap();
        }
        self
    }

    /// With no model to download, a verdict cannot have the `meaning` check. A line that starts with
    /// `--quiet` is run as it is.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mtqe"));
        command.args(line.split_whitespace()).current_dir(&self.0);
        if ["score", "evaluate", "quote", "compare", "serve"]
            .iter()
            .any(|name| line.starts_with(name))
        {
            command.arg("--skip-check=meaning");
        }
        command
            .env("HF_HUB_OFFLINE", "1")
            .env("HF_HUB_CACHE", self.0.path().join("hub"))
            .env_remove("MTQE_ENCODER")
            .env_remove("MTQE_TOKEN");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn run(&self, line: &str, stdin: &str) -> Outcome {
        let mut child = self.command(line).spawn().unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(stdin.as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        Outcome {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    fn output(&self, line: &str) -> String {
        let outcome = self.run(line, "");
        assert_eq!(outcome.status, 0, "{line}: {}", outcome.stderr);
        outcome.stdout
    }

    fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}
