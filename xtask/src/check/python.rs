//! The Python package with the built-in model, as users install it. Its own tests need no data.

use std::ffi::OsStr;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Checks;
use super::serving::{Job, same_rows};
use crate::binary::{self, as_the_user};
use crate::peers::{self, new_environment, pip_install};
use crate::wheel::Wheel;
use crate::workspace::Workspace;

const ROWS: [usize; 2] = [24, 1000];

pub fn run(checks: &mut Checks) -> Result<()> {
    let wheel = Wheel::install(if checks.full { "release" } else { "dev" })?;
    identical(checks, &wheel)?;
    readme_example(checks, "the wheel", wheel.path.as_ref())?;
    if checks.full {
        let url = format!("git+file://{}", Workspace::root().display());
        readme_example(checks, "a git URL", url.as_ref())?;
    }
    Ok(())
}

fn identical(checks: &mut Checks, wheel: &Wheel) -> Result<()> {
    let job = Job::of(
        checks.workspace,
        "mlqe-ro-en",
        ROWS[usize::from(checks.full)],
    )?;
    let command = job.command_rows(&binary::build()?)?;
    let options = json!({"pair": job.pair, "threshold": Job::THRESHOLD});
    for (task, name) in [("rows", "Python"), ("spark_rows", "Spark")] {
        let request = json!({"task": task, "job": job.segments, "options": options});
        let rows: Vec<Value> = peers::ask_in(&wheel.python, "package", &request)?;
        same_rows(checks, name, &rows, &command);
    }
    Ok(())
}

/// In a fresh environment outside the checkout, which has nothing but `package`.
fn readme_example(checks: &mut Checks, name: &str, package: &OsStr) -> Result<()> {
    let readme = fs::read_to_string(Workspace::root().join("README.md"))?;
    let example = (readme.split_once("```python\n")).and_then(|(_, rest)| rest.split_once("```"));
    let (example, _) = example.context("the README has no Python example")?;
    let folder = tempfile::tempdir()?;
    let python = new_environment(folder.path())?;
    let mut install = as_the_user(pip_install(&python));
    // A build from source can then reuse the other crates that it depends on.
    install.env("CARGO_TARGET_DIR", Workspace::root().join("target"));
    peers::run(install.arg(package))?;
    let mut run = Command::new(python);
    let output = run.args(["-c", example]).current_dir(&folder).output()?;
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    checks.holds(
        &format!("the README's Python example holds its wrong dose, from {name}"),
        output.status.success() && stdout.contains(" edit "),
        format!("{stdout}{stderr}").trim_end(),
    );
    Ok(())
}
