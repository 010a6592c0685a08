//! `cargo xtask compare`: any systems' predictions, against the labels and each other.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use mtqe_eval::{Bootstrap, Interval, Scores};
use mtqe_report::{Cell, Plot, Report, Table};
use serde::Serialize;
use serde_json::json;

use crate::output::Output;
use crate::predictions;
use crate::study::{self, Data, Study};
use crate::workspace::Workspace;

const EXAMPLES: &str = "\
Examples:
  cargo xtask compare ours=results/predictions/all.test.txt theirs=submission.tsv
  cargo xtask compare a=a.txt b=b.txt --corpus mlqe-ro-en --split dev

A file has one number a line, or is a WMT submission. See docs/ablations.md.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Each system's name and its file of predictions
    #[arg(required = true, value_name = "NAME=FILE")]
    systems: Vec<String>,
    /// wmt16 (the default), wmt19, mlqe-PAIR, or a folder as for `ablate`
    #[arg(long, value_name = "SET|DIR")]
    corpus: Option<String>,
    /// The folder's text is tokenised already
    #[arg(long)]
    tokenized: bool,
    /// The rows that were predicted [default: told by their number, or by the files' names]
    #[arg(long, value_parser = ["dev", "test"])]
    split: Option<String>,
    /// Take the labels from this file, in either form, and from no corpus
    #[arg(long, value_name = "FILE", conflicts_with_all = ["corpus", "split", "tokenized"])]
    labels: Option<PathBuf>,
    /// The folder that receives the report and the tables
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
}

struct System<'a> {
    name: &'a str,
    path: &'a Path,
    predictions: Vec<f64>,
}

#[derive(Serialize)]
struct Scored<'a> {
    name: &'a str,
    file: &'a Path,
    scores: Scores,
    intervals: Scores<Interval>,
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    let mut notes = Vec::new();
    let mut read = |path: &Path| -> Result<Vec<f64>> {
        let mut values = predictions::read(path)?;
        workspace.record_file(path)?;
        // A regressor can overshoot its range a little.
        if values.iter().all(|value| (-0.5..=1.5).contains(value)) {
            values.iter_mut().for_each(|value| *value *= 100.0);
            notes.push(format!(
                "{} is read as HTER from 0 to 1, and multiplied by 100.",
                path.display()
            ));
        }
        Ok(values)
    };
    let mut systems: Vec<System> = Vec::new();
    for argument in &arguments.systems {
        let (name, path) = argument.split_once('=').unwrap_or((argument, argument));
        let is_new = !name.is_empty() && systems.iter().all(|system| system.name != name);
        ensure!(
            is_new,
            "`{argument}` needs a name of its own, as in NAME=FILE"
        );
        let path = Path::new(path);
        systems.push(System {
            name,
            path,
            predictions: read(path)?,
        });
    }
    let (origin, labels) = match &arguments.labels {
        Some(path) => (path.display().to_string(), read(path)?),
        None => corpus_labels(workspace, &arguments, &systems)?,
    };
    for System {
        path, predictions, ..
    } in &systems
    {
        ensure!(
            predictions.len() == labels.len(),
            "{} has {} predictions, but {origin} has {} rows",
            path.display(),
            predictions.len(),
            labels.len()
        );
    }
    let out = Output::open(&arguments.out, "compare")?;

    let mut report = Report::new(format!(
        "Systems compared on {origin}, {} rows",
        labels.len()
    ));
    report.paragraph(
        "Brackets hold 95% bootstrap intervals. Gain is the system's Pearson minus that of the one \
         it is against, and p is the two-sided Williams test, uncorrected for the number of pairs.",
    );
    notes.iter().for_each(|note| report.paragraph(note));
    let scored = add_scores(&mut report, &out, &systems, &labels)?;
    let comparisons = add_pairs(&mut report, &out, &systems, &labels)?;
    let record = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "labels": origin,
        "input_sha256": workspace.checksums(),
        "rows": scored,
        "comparisons": comparisons,
    });
    study::announce(&report, &out.report(&report, &record)?)
}

/// The name and the labels of the split that the systems predicted.
fn corpus_labels(
    workspace: &Workspace,
    arguments: &Arguments,
    systems: &[System],
) -> Result<(String, Vec<f64>)> {
    let study = Study {
        corpus: arguments.corpus.clone(),
        tokenized: arguments.tokenized,
        ..Study::default()
    };
    let data = Data::load(workspace, &study)?;
    let [_, dev, test] = data.parts();
    let count = systems[0].predictions.len();
    let is_named = |split| {
        let names = systems
            .iter()
            .filter_map(|system| system.path.file_name()?.to_str());
        names
            .flat_map(|name| name.split(['.', '-', '_']))
            .any(|word| word == split)
    };
    let is_test = match arguments.split.as_deref() {
        Some(split) => split == test.0,
        None if (dev.1.len() == count) != (test.1.len() == count) => test.1.len() == count,
        None if is_named(dev.0) != is_named(test.0) => is_named(test.0),
        None => bail!(
            "{} has {count} predictions, and {} has {} dev and {} test rows; check --corpus, and \
             give --split dev or --split test",
            systems[0].path.display(),
            data.name,
            dev.1.len(),
            test.1.len()
        ),
    };
    let (split, rows) = if is_test { test } else { dev };
    Ok((format!("{} {split}", data.name), data.labels[rows].to_vec()))
}

fn add_scores<'a>(
    report: &mut Report,
    out: &Output,
    systems: &[System<'a>],
    labels: &[f64],
) -> Result<Vec<Scored<'a>>> {
    let header = ["system"].into_iter().chain(study::SCORE_TITLES);
    let (mut table, mut forest, mut all) = (
        Table::new("Against the labels", header),
        Vec::new(),
        Vec::new(),
    );
    for &System {
        name,
        path,
        ref predictions,
    } in systems
    {
        let place = || path.display().to_string();
        let scores = Scores::new(predictions, labels).with_context(place)?;
        let intervals = Bootstrap::default()
            .intervals(predictions, labels)
            .with_context(place)?;
        table.push(
            [name.into()]
                .into_iter()
                .chain(study::score_cells(&scores, &intervals)),
        );
        forest.push((
            name.to_owned(),
            study::estimate(scores.pearson, intervals.pearson),
        ));
        all.push(Scored {
            name,
            file: path,
            scores,
            intervals,
        });
    }
    out.table("systems", &table)?;
    report.table(table);
    report.plot(Plot::forest(
        "Pearson, with 95% intervals",
        "Pearson",
        &forest,
    ));
    Ok(all)
}

fn add_pairs(
    report: &mut Report,
    out: &Output,
    systems: &[System],
    labels: &[f64],
) -> Result<Vec<serde_json::Value>> {
    let header = ["system", "against", "gain", "p", "Pearson between them"];
    let (mut table, mut tests) = (Table::new("Against each other", header), Vec::new());
    for (index, one) in systems.iter().enumerate() {
        for other in &systems[index + 1..] {
            // Undefined where a system predicts a constant.
            let test = mtqe_eval::williams(&one.predictions, &other.predictions, labels).ok();
            table.push([
                one.name.into(),
                other.name.into(),
                Cell::figure(test.map(|test| test.difference), 3),
                Cell::p_value(test.map(|test| test.p_two_sided)),
                Cell::figure(
                    mtqe_eval::pearson(&one.predictions, &other.predictions).ok(),
                    3,
                ),
            ]);
            tests.push(json!({"row": one.name, "against": other.name, "williams": test}));
        }
    }
    out.table("pairs", &table)?;
    if !tests.is_empty() {
        report.table(table);
    }
    Ok(tests)
}
