//! The Python package, for measuring it as users install it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::binary::as_the_user;
use crate::peers::{pinned_environment, pip_install, run};
use crate::workspace::Workspace;

/// The wheel, and the interpreter of the tests' environment, which has it.
pub struct Wheel {
    pub path: PathBuf,
    pub python: PathBuf,
    _folder: tempfile::TempDir,
}

impl Wheel {
    /// Builds it in a cargo `profile`, and installs it.
    pub fn install(profile: &str) -> Result<Self> {
        // The one that `.ci/run` makes.
        let environment = Workspace::root().join("target/python");
        let python = pinned_environment(&environment, "crates/mtqe-python/tests/requirements.txt")?;
        let folder = tempfile::tempdir()?;
        let mut build = as_the_user(Command::new(&python));
        build.args(["-m", "maturin", "build", "--profile", profile, "--out"]);
        run(build.arg(folder.path()))?;
        let path = only_file(folder.path())?;
        run(pip_install(&python).arg("--force-reinstall").arg(&path))?;
        Ok(Self {
            path,
            python,
            _folder: folder,
        })
    }
}

fn only_file(folder: &Path) -> Result<PathBuf> {
    let entry = std::fs::read_dir(folder)?.next();
    Ok(entry.context("maturin wrote no wheel")??.path())
}
