//! `cargo xtask ablate`: any study, from flags or a study file.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use mtqe_estimator::{Evidence, Kind};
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
  cargo xtask ablate --kind fast --corpus mlqe-ro-en --leave-one-out --seeds 1,2,3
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
        return crate::print(&feature_list(arguments.study.kind())?);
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
    ensure!(
        arguments.export.is_none() || study.kind() == Kind::Paper,
        "--export is for --kind paper"
    );
    let (data, system) = study::load(workspace, &study, arguments.sample)?;
    let plan = Plan::new(&study, &data, &system)?;
    let out = Output::open(&arguments.out, "ablate")?;
    if let Some(path) = &arguments.export {
        (AtomicFile::create(path).map(drop))
            .with_context(|| format!("cannot write --export {}", path.display()))?;
    }
    study::try_resources(workspace, &plan)?;
    let engine = Engine {
        workspace,
        data: &data,
        system: &system,
    };

    if let Some(path) = &arguments.export {
        let columns = plan.base_columns(&data)?;
        let features =
            engine.with_pipeline("export", &plan.base, |p| engine.features(p, &columns))?;
        study::export_features(path, &data, &features)
            .with_context(|| path.display().to_string())?;
    }
    let mut runs = Vec::new();
    for plan in plan.for_each_seed(&study.seeds) {
        runs.push(engine.run(&plan, data.reported(&study))?);
    }
    let mut report = Report::new(study.title.as_deref().unwrap_or("Ablation study"));
    report.paragraph(data.description());
    if study.kind() != Kind::Paper {
        report.paragraph(format!(
            "Each row is a `{}` model for {}, trained from scratch. Its columns are its kinds of evidence.",
            study.kind(), data.pair
        ));
    }
    let mut tables = Vec::new();
    if runs.len() > 1 {
        tables = study::add_seed_tables(&mut report, &plan, &runs);
    }
    tables.extend(study::add_comparisons(&mut report, &plan, &runs[0]));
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
    let page = study::write_results(&out, &engine, &runs, (&report, &tables), findings)?;
    study::announce(&report, &page)
}

fn feature_list(kind: Kind) -> Result<Table> {
    if kind != Kind::Paper {
        let mut table = Table::new(
            "Kinds of evidence; docs/estimators.md describes them",
            ["group"],
        );
        for evidence in Evidence::of(kind, "en-de".parse()?) {
            table.push([evidence.name().into()]);
        }
        return Ok(table);
    }
    let mut table = Table::new("Features", ["column", "group", "meaning"]);
    for column in Group::PAPER.into_iter().flat_map(Group::columns) {
        table.push([
            column.name.into(),
            column.group.name().into(),
            column.meaning.into(),
        ]);
    }
    Ok(table)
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
