//! `cargo xtask ablate`: any study, from flags or a study file.

use std::path::PathBuf;

use anyhow::{Context, Result};
use mtqe_features::{Column, Group};
use mtqe_report::{Cell, Report, Table};
use mtqe_store::AtomicFile;
use serde_json::{Value, json};

use crate::output::Output;
use crate::study::{self, Engine, Origin, Plan, ResourceFlags, Setup, Study};
use crate::workspace::Workspace;

const EXAMPLES: &str = "\
Examples:
  cargo xtask ablate --leave-one-out
  cargo xtask ablate --targets --learning-curve 500,2000,8000
  cargo xtask ablate --columns 'baseline,syntax.mt_*' --set target=hter
  cargo xtask ablate xtask/studies/paper.toml

Each resource flag adds a row that is compared with the default. See docs/ablations.md.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A study file in TOML. Flags add to it
    file: Option<PathBuf>,
    /// Show every feature with its group and meaning, and stop
    #[arg(long)]
    list: bool,
    /// The folder that receives the report, tables and predictions
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Also write the named feature matrix to this file
    #[arg(long, value_name = "CSV")]
    export: Option<PathBuf>,
    /// Run on the small invented corpus, offline. Its figures mean nothing
    #[arg(long, conflicts_with = "corpus")]
    sample: bool,
    /// Change a setting in every row, as in target=hter
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, Value)>,
    /// Add a row with one setting changed, as in seed=2
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    vary: Vec<(String, Value)>,
    #[command(flatten)]
    study: Study,
    #[command(flatten)]
    resources: ResourceFlags,
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    if arguments.list {
        return crate::print(&feature_list());
    }
    let mut study = match &arguments.file {
        Some(path) => Study::read(path)?.merged_with(&arguments.study)?,
        None => arguments.study,
    };
    study.base.extend(arguments.set);
    for (key, value) in arguments
        .vary
        .into_iter()
        .chain(arguments.resources.overrides()?)
    {
        study.add_variant(key, value);
    }
    let (data, resources) = study::load(workspace, &study, arguments.sample)?;
    let plan = Plan::new(&study, &data, &resources)?;
    let out = Output::open(&arguments.out, "ablate")?;
    if let Some(path) = &arguments.export {
        (AtomicFile::create(path).map(drop))
            .with_context(|| format!("cannot write --export {}", path.display()))?;
    }
    study::try_resources(workspace, &plan)?;
    let engine = Engine {
        workspace,
        data: &data,
        resources: &resources,
    };

    if let Some(path) = &arguments.export {
        let columns = plan.base_columns(&data)?;
        let features =
            engine.with_pipeline("export", &plan.base, |p| engine.features(p, &columns))?;
        study::export_features(path, &data, &features)
            .with_context(|| path.display().to_string())?;
    }
    let results = engine.run(&plan, data.reported(&study))?;
    let mut report = Report::new(study.title.as_deref().unwrap_or("Ablation study"));
    report.paragraph(data.description());
    let mut tables = study::add_comparisons(&mut report, &plan, &results);
    let mut findings = json!({});
    if study.own_baseline {
        let correlations = baseline_correlations(&engine, &plan.base)?;
        let caption = "Our baseline features against the organisers', on all rows";
        let mut table = Table::new(caption, ["feature", "Pearson"]);
        for (name, pearson) in &correlations {
            table.push([name.into(), Cell::figure(*pearson, 3)]);
        }
        report.table(table.clone());
        report.paragraph("A cell is empty where one of the two columns is constant.");
        tables.push(("baseline-correlations".into(), table));
        findings["baseline_correlations"] = Value::from_iter(correlations);
    }
    study::write_results(&out, &engine, &results, (&report, &tables), findings)
}

fn feature_list() -> Table {
    let mut table = Table::new("Features", ["column", "group", "meaning"]);
    for column in Group::PAPER.into_iter().flat_map(Group::columns) {
        table.push([
            column.name.into(),
            column.group.name().into(),
            column.meaning.into(),
        ]);
    }
    table
}

fn baseline_correlations(engine: &Engine, base: &Setup) -> Result<Vec<(String, Option<f64>)>> {
    let columns = Group::Baseline.columns();
    let features = |baseline| {
        let setup = Setup {
            baseline,
            ..base.clone()
        };
        engine.with_pipeline("baseline", &setup, |pipeline| {
            engine.features(pipeline, &columns)
        })
    };
    let (ours, theirs) = (features(Origin::Own)?, features(Origin::Organisers)?);
    let correlate = |(at, column): (usize, &Column)| {
        let [ours, theirs] = [&ours, &theirs].map(|matrix| matrix.values().column(at).to_vec());
        (column.name.clone(), mtqe_eval::pearson(&ours, &theirs).ok())
    };
    Ok(columns.iter().enumerate().map(correlate).collect())
}

/// Reads `key=value`. The value is a number or a truth value if it looks like one, else text.
fn assignment(text: &str) -> Result<(String, Value), String> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    let typed = serde_json::from_str(value).unwrap_or_else(|_| value.trim().into());
    Ok((key.trim().to_owned(), typed))
}
