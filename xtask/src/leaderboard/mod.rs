//! `cargo xtask leaderboard`: each kind of estimator, trained on one set's training rows alone.

mod cost;
pub mod damage;
mod present;
pub mod row;

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use self::row::Entrant;
use crate::output::Output;
use crate::workspace::{CODE_VERSIONS, Workspace};

const DEFAULT_ROWS: [&str; 8] = [
    "wmt16-fast",
    "wmt16-neural",
    "wmt19-neural",
    "mlqe-en-de-neural",
    "mlqe-ro-en-fast",
    "mlqe-en-zh-fast",
    "mlqe-en-zh-unspaced-fast",
    "wmt16-neural-base",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Rows named SET-KIND, where KIND is fast, neural, neural-base or paper
    #[arg(default_values = DEFAULT_ROWS)]
    rows: Vec<String>,
    /// The folder that receives the report, the figures and the predictions
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    let rows: Vec<Entrant> = arguments
        .rows
        .iter()
        .map(|name| Entrant::named(name))
        .collect::<Result<_>>()?;
    let out = Output::open(&arguments.out, "leaderboard")?;
    let mut standings = Vec::new();
    for row in &rows {
        let standing = row.standing(workspace)?;
        for (split, measured) in [("dev", &standing.dev), ("test", &standing.test)] {
            out.predictions(&row.name, split, &measured.predictions)?;
        }
        standings.push(standing);
    }
    workspace.progress.finish();
    let record = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "input_sha256": workspace.checksums(),
        "code_hashes": Value::from_iter(CODE_VERSIONS.iter().copied()),
        "rows": standings,
    });
    let report = present::report(&standings);
    out.report(&report, &record)?;
    crate::print(&report)
}
