//! The folder that a command writes its results into.
//!
//! Commands may share one. Each keeps its files in a subfolder of its own name, which no other
//! writes to, and copies them to the top, which so has the latest run's.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mtqe_report::{Report, Table};
use mtqe_store::AtomicFile;
use serde_json::Value;

pub struct Output {
    shared: PathBuf,
    own: PathBuf,
}

impl Output {
    /// Fails now, and not after the long work, if nothing can be written into `folder`.
    pub fn open(folder: &Path, command: &str) -> Result<Self> {
        let (shared, own) = (folder.to_owned(), folder.join(command));
        for folder in [&shared, &own] {
            let advice = || {
                format!(
                    "cannot write into {}; choose another --out",
                    folder.display()
                )
            };
            AtomicFile::create(folder.join("results.json")).with_context(advice)?;
        }
        Ok(Self { shared, own })
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        [&self.own, &self.shared]
            .into_iter()
            .try_for_each(|folder| {
                let path = folder.join(name);
                mtqe_store::write_atomic(&path, text).with_context(|| path.display().to_string())
            })
    }

    /// Writes `predictions/ROW.SPLIT.txt`, one number a line.
    pub fn predictions(&self, row: &str, split: &str, predictions: &[f64]) -> Result<()> {
        let lines: String = predictions.iter().map(|hter| format!("{hter}\n")).collect();
        self.write(&format!("predictions/{row}.{split}.txt"), &lines)
    }

    /// Writes `submissions/ROW.SPLIT.tsv`, in WMT's format.
    pub fn submission(&self, row: &str, set: &str, split: &str, predictions: &[f64]) -> Result<()> {
        let lines = crate::predictions::submission(row, set, predictions);
        self.write(&format!("submissions/{row}.{split}.tsv"), &lines)
    }

    /// Writes `tables/NAME.csv` and `tables/NAME.tex`.
    pub fn table(&self, name: &str, table: &Table) -> Result<()> {
        self.write(&format!("tables/{name}.csv"), &table.to_csv())?;
        self.write(&format!("tables/{name}.tex"), &table.to_latex())
    }

    /// Writes the report and the record of the run. Returns the path of the report's page.
    pub fn report(&self, report: &Report, record: &Value) -> Result<PathBuf> {
        self.write("results.json", &serde_json::to_string_pretty(record)?)?;
        self.write("tables.md", &report.to_markdown())?;
        self.write("report.html", &report.to_html())?;
        Ok(self.own.join("report.html"))
    }
}
