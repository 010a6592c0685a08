//! The files that a run leaves behind.

use std::path::{Path, PathBuf};

use anyhow::Result;
use mtqe_features::Matrix;
use mtqe_report::{Report, Table};
use mtqe_store::AtomicFile;
use serde_json::{Value, json};

use super::setup::without_credentials;
use super::{Data, Engine, Results, System};
use crate::output::Output;
use crate::workspace::CODE_VERSIONS;

/// Writes everything to `out`, and returns the page's path. `runs` has one for each seed, and
/// `findings` is any further JSON.
pub fn write_results(
    out: &Output,
    engine: &Engine,
    runs: &[Results],
    (report, tables): (&Report, &[(String, Table)]),
    findings: Value,
) -> Result<PathBuf> {
    for (name, table) in tables {
        out.table(name, table)?;
    }
    let write = |results: &Results, suffix: &str| -> Result<()> {
        for outcome in &results.rows {
            let name = format!("{}{suffix}", outcome.row.name);
            for (split, rows) in &results.splits {
                let predictions = &outcome.fitted.predictions[rows.clone()];
                out.predictions(&name, split, predictions)?;
                out.submission(&name, &engine.data.name, split, predictions)?;
            }
        }
        Ok(())
    };
    let (results, seeds) = (&runs[0], if runs.len() > 1 { runs } else { &[] });
    write(results, "")?;
    for run in seeds {
        write(run, &format!(".seed-{}", run.seed))?;
    }
    let defaults = match engine.system {
        System::Paper(resources) => Some(resources),
        System::Words(_) => None,
    };
    let record = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "arguments": Vec::from_iter(std::env::args_os().skip(1).map(|word| without_credentials(&word.to_string_lossy()))),
        "corpus": engine.data.name,
        "default_translator": defaults.map(|defaults| defaults.pseudo_references.to_string()),
        "default_back_translator": defaults.map(|defaults| defaults.back_translations.to_string()),
        "input_sha256": engine.workspace.checksums(),
        "code_hashes": Value::from_iter(CODE_VERSIONS.iter().copied()),
        "rows": results.rows,
        "comparisons": results.comparisons,
        "seeds": seeds,
        "findings": findings,
    });
    out.report(report, &record)
}

/// Prints a report, and where its page is.
pub fn announce(report: &Report, page: &Path) -> Result<()> {
    crate::print(report)?;
    eprintln!("\nThe report with its plots is {}", page.display());
    Ok(())
}

/// Writes the matrix as CSV, with each row's split, number and label first.
pub fn export_features(path: &Path, data: &Data, features: &Matrix) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    let mut writer = csv::Writer::from_writer(&mut file);
    let names = features.columns().iter().map(|column| column.name.as_str());
    writer.write_record(["split", "row", "hter"].into_iter().chain(names))?;
    let values = features.values();
    for (split, rows) in data.parts() {
        for (number, row) in (1..).zip(rows) {
            writer.serialize((split, number, data.labels[row], values.row(row).to_vec()))?;
        }
    }
    writer.flush()?;
    drop(writer);
    Ok(file.commit()?)
}
