//! `cargo xtask leaderboard`: each kind of estimator, trained on one set's training rows alone.

mod cost;
pub mod damage;
mod present;
pub mod row;

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use self::row::Entrant;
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
    crate::study::check_writable(&arguments.out)?;
    let write = |name: &str, text: String| {
        let path = arguments.out.join(name);
        mtqe_store::write_atomic(&path, text).with_context(|| path.display().to_string())
    };
    let mut standings = Vec::new();
    for row in &rows {
        let standing = row.standing(workspace)?;
        for (split, measured) in [("dev", &standing.dev), ("test", &standing.test)] {
            let lines = measured.predictions.iter().map(|hter| format!("{hter}\n"));
            write(
                &format!("predictions/{}.{split}.txt", row.name),
                lines.collect(),
            )?;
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
    write("results.json", serde_json::to_string_pretty(&record)?)?;
    write("report.html", report.to_html())?;
    write("tables.md", report.to_markdown())?;
    crate::print(&report)
}
