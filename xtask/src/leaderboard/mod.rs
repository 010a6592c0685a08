//! `cargo xtask leaderboard`: the built-in model, and each kind of estimator trained on one set.

pub mod adapting;
pub mod built_in;
pub mod cost;
pub mod damage;
mod present;
pub mod row;
mod studies;

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use self::row::Entrant;
use self::studies::STUDIES;
use crate::output::Output;
use crate::workspace::{CODE_VERSIONS, Workspace};

const DEFAULT_ROWS: [&str; 17] = [
    "built-in",
    "adapting",
    "wmt16-fast",
    "wmt16-neural",
    "wmt19-neural",
    "mlqe-en-de-neural",
    "mlqe-ro-en-fast",
    "mlqe-en-zh-fast",
    "mlqe-en-zh-unspaced-fast",
    "wmt16-neural-base",
    "mlqe-en-de-adapted",
    "mlqe-en-zh-adapted",
    "mlqe-ro-en-adapted",
    "mlqe-et-en-adapted",
    "mlqe-ne-en-adapted",
    "mlqe-si-en-adapted",
    "mlqe-ru-en-adapted",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// `built-in`, `adapting`, or SET-KIND, where KIND is fast, neural, neural-base or paper, all
    /// trained from scratch, or adapted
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
        .filter(|name| !STUDIES.iter().any(|(study, _)| study == name))
        .map(|name| Entrant::named(name))
        .collect::<Result<_>>()?;
    let out = Output::open(&arguments.out, "leaderboard")?;
    let mut standings = Vec::new();
    for row in &rows {
        let standing = row.standing(workspace)?;
        for (split, measured) in [("dev", &standing.dev), ("test", &standing.test)] {
            out.predictions(&row.name, split, &measured.predictions)?;
            out.submission(&row.name, standing.set, split, &measured.predictions)?;
        }
        standings.push(standing);
    }
    let (mut report, mut studies) = (present::report(&standings), serde_json::Map::new());
    for (name, study) in STUDIES {
        if arguments.rows.iter().any(|row| row == name) {
            studies.insert(name.into(), study(workspace, &mut report, &out)?);
        }
    }
    workspace.progress.finish();
    let record = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "input_sha256": workspace.checksums(),
        "code_hashes": Value::from_iter(CODE_VERSIONS.iter().copied()),
        "rows": standings,
        "studies": studies,
    });
    out.report(&report, &record)?;
    crate::print(&report)
}
