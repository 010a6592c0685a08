//! The files that a run leaves behind.

use std::path::Path;

use anyhow::Result;
use mtqe_features::Matrix;
use mtqe_report::{Report, Table};
use mtqe_store::AtomicFile;
use serde_json::{Value, json};

use super::setup::without_credentials;
use super::{Data, Engine, Results};
use crate::output::Output;
use crate::workspace::CODE_VERSIONS;

/// Prints the report and writes everything to `out`. `findings` is any further JSON.
pub fn write_results(
    out: &Output,
    engine: &Engine,
    results: &Results,
    (report, tables): (&Report, &[(String, Table)]),
    findings: Value,
) -> Result<()> {
    for (name, table) in tables {
        out.write(&format!("tables/{name}.csv"), &table.to_csv())?;
        out.write(&format!("tables/{name}.tex"), &table.to_latex())?;
    }
    for outcome in &results.rows {
        for (split, rows) in &results.splits {
            out.predictions(&outcome.row.name, split, &outcome.predictions[rows.clone()])?;
        }
    }
    let record = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "arguments": Vec::from_iter(std::env::args_os().skip(1).map(|word| without_credentials(&word.to_string_lossy()))),
        "corpus": engine.data.name,
        "default_translator": engine.resources.pseudo_references.to_string(),
        "default_back_translator": engine.resources.back_translations.to_string(),
        "input_sha256": engine.workspace.checksums(),
        "code_hashes": Value::from_iter(CODE_VERSIONS.iter().copied()),
        "rows": results.rows,
        "comparisons": results.comparisons,
        "findings": findings,
    });
    let page = out.report(report, &record)?;
    crate::print(report)?;
    eprintln!(
        "
The report with its plots is {}",
        page.display()
    );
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
