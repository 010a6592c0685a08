//! The `mtqe` command, for measuring it as users run it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::corpus::Split;
use crate::workspace::Workspace;

/// What `cargo run` sets for the program that it runs.
const SET_BY_CARGO: [&str; 3] = ["CARGO_MANIFEST_", "CARGO_PKG_", "OUT_DIR"];

/// Cargo in the checkout.
pub fn cargo() -> Command {
    as_the_user(Command::new(env!("CARGO")))
}

/// A `command` that runs cargo, in the checkout and with the environment that the user's own has.
///
/// The build script of `ring` asks to be run again when these variables change. Passing ours on
/// would rebuild it and all above it, now and again at the user's next command.
pub fn as_the_user(mut command: Command) -> Command {
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if SET_BY_CARGO.iter().any(|start| text.starts_with(start)) {
            command.env_remove(&name);
        }
    }
    command.current_dir(Workspace::root());
    command
}

/// Builds the command, optimised, and returns its path.
///
/// Like the `xtask` alias, it names no package. Both then get the features of the whole workspace,
/// and share their dependencies' builds.
pub fn build() -> Result<PathBuf> {
    let output = cargo()
        .args([
            "build",
            "--release",
            "--bin",
            "mtqe",
            "--message-format",
            "json-render-diagnostics",
        ])
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "mtqe does not build");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let executable = |message: Value| message["executable"].as_str().map(PathBuf::from);
    messages
        .flatten()
        .filter_map(executable)
        .last()
        .context("cargo names no executable")
}

/// Writes `split` into `folder`. Returns the command that scores it, and the
/// file of JSON Lines that the command writes.
pub fn score(binary: &Path, folder: &Path, split: &Split) -> Result<(Command, PathBuf)> {
    let mut command = Command::new(binary);
    command.args(["score", "--quiet"]);
    for (side, lines) in [("src", &split.src), ("mt", &split.mt)] {
        let path = folder.join(format!("job.{side}"));
        std::fs::write(&path, lines.join("\n") + "\n")?;
        command.arg(format!("--{side}")).arg(path);
    }
    let scores = folder.join("scores.jsonl");
    command.arg("-o").arg(&scores);
    Ok((command, scores))
}
