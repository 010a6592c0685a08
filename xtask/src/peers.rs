//! Runs the Python scripts in `xtask/peers/`, in a virtual environment of pinned packages.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::{Serialize, de::DeserializeOwned};

use crate::workspace::Workspace;

const REQUIREMENTS: &str = "xtask/peers/requirements.txt";

/// Sends `request` to `peers/SCRIPT.py` and returns its reply. See `peers/exchange.py`.
pub fn ask<T: DeserializeOwned>(script: &str, request: &impl Serialize) -> Result<T> {
    ask_in(&python()?, script, request)
}

/// Like [`ask`], with another environment's `python`.
pub fn ask_in<T: DeserializeOwned>(
    python: &Path,
    script: &str,
    request: &impl Serialize,
) -> Result<T> {
    Ok(serde_json::from_str(&reply(python, script, request)?)?)
}

/// Like [`ask`], but reuses the reply until the script, the request or the pins change. Not for
/// timings, nor for requests that name a file whose content can change.
pub fn ask_cached<T: DeserializeOwned>(
    workspace: &Workspace,
    script: &str,
    request: &impl Serialize,
) -> Result<T> {
    let key = (workspace.cache.key("peer", "mtqe-store"))
        .with(&fs::read_to_string(Workspace::root().join(REQUIREMENTS))?)
        .with(&fs::read_to_string(script_path(script))?)
        .with(&serde_json::to_string(request)?);
    let json: String =
        (workspace.cache).get_or_compute(&key, || reply(&python()?, script, request))?;
    Ok(serde_json::from_str(&json)?)
}

fn reply(python: &Path, script: &str, request: &impl Serialize) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let [request_path, reply_path] = ["request.json", "reply.json"].map(|f| folder.path().join(f));
    fs::write(&request_path, serde_json::to_vec(request)?)?;
    let mut command = Command::new(python);
    command.arg(script_path(script));
    run(command.args([&request_path, &reply_path]))?;
    Ok(fs::read_to_string(reply_path)?)
}

fn script_path(script: &str) -> PathBuf {
    Workspace::root().join(format!("xtask/peers/{script}.py"))
}

fn python() -> Result<PathBuf> {
    pinned_environment(&mtqe_data::cache_dir().join("peers"), REQUIREMENTS)
}

/// The interpreter of the environment in `folder`, after installing the pins in the checkout's file
/// `requirements` if they have changed.
pub fn pinned_environment(folder: &Path, requirements: &str) -> Result<PathBuf> {
    let (path, installed) = (
        Workspace::root().join(requirements),
        folder.join("requirements.txt"),
    );
    let pins = fs::read_to_string(&path)?;
    if fs::read_to_string(&installed).ok().as_ref() != Some(&pins) {
        eprintln!("installing {requirements} into {}", folder.display());
        run(pip_install(&new_environment(folder)?).arg("-r").arg(path))?;
        mtqe_store::write_atomic(installed, pins)?;
    }
    Ok(interpreter(folder))
}

/// Makes a virtual environment, and returns its interpreter.
pub fn new_environment(folder: &Path) -> Result<PathBuf> {
    let system = if cfg!(windows) { "python" } else { "python3" };
    run(Command::new(system).args(["-m", "venv"]).arg(folder))
        .context("this needs Python 3.11 or later, with its venv module")?;
    Ok(interpreter(folder))
}

pub fn pip_install(python: &Path) -> Command {
    let mut command = Command::new(python);
    command.args(["-m", "pip", "install", "--quiet", "--no-compile"]);
    command
}

fn interpreter(environment: &Path) -> PathBuf {
    environment.join(if cfg!(windows) {
        "Scripts/python.exe"
    } else {
        "bin/python"
    })
}

/// Runs a program quietly, and shows what it printed only if it fails.
pub fn run(command: &mut Command) -> Result<()> {
    let output = (command.output()).with_context(|| format!("cannot start {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} failed:\n{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}
