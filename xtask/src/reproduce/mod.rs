//! `cargo xtask reproduce`: the paper's experiments, beside its figures.

mod errors;
mod features;
mod labels;
mod published;
mod tables;

use std::path::PathBuf;

use anyhow::Result;
use mtqe_models::Solver;
use mtqe_report::Report;
use serde_json::json;

use crate::output::Output;
use crate::study::{self, Engine, Plan, ResourceFlags, Study};
use crate::workspace::Workspace;

pub use labels::statistics as label_statistics;
pub use published::{DISCUSSED_ROW, TABLE_1};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that receives the report, tables and predictions
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Run on the small invented corpus, offline. Its figures mean nothing
    #[arg(long)]
    sample: bool,
    /// The SVR solver: smo or linfa-svm
    #[arg(long, default_value_t)]
    solver: Solver,
    #[command(flatten)]
    resources: ResourceFlags,
}

/// The rows of Tables 2 and 3.
pub fn paper_study() -> Result<Study> {
    Ok(Study {
        test: true,
        ..Study::parse(include_str!("../../studies/paper.toml"))?
    })
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    let mut study = paper_study()?;
    study.base = arguments.resources.overrides()?;
    study.base.insert("solver".into(), json!(arguments.solver));
    let (data, system) = study::load(workspace, &study, arguments.sample)?;
    let plan = Plan::new(&study, &data, &system)?;
    let out = Output::open(&arguments.out, "reproduce")?;
    study::try_resources(workspace, &plan)?;
    let engine = Engine {
        workspace,
        data: &data,
        system: &system,
    };
    let results = engine.run(&plan, data.reported(&study))?;

    let mut report = Report::new("");
    let mut named_tables = Vec::new();
    let findings = engine.with_pipeline("all", &plan.base, |pipeline| {
        let matrix = engine.features(pipeline, &data.catalogue())?;
        let labels = labels::add(&mut report, pipeline)?;
        let flagged = features::add_selection(&mut report, pipeline, &matrix)?;
        report.section("4.5 Results");
        named_tables = study::add_comparisons(&mut report, &plan, &results);
        let importances = features::add_importances(&mut report, pipeline, &matrix)?;
        Ok(json!({"labels": labels, "flagged": flagged, "importances": importances}))
    })?;
    errors::add(&mut report, &data, &results.row("all").fitted.predictions);
    let mut summary = Report::new("");
    named_tables.extend(tables::add(&mut summary, &results));

    let titled = |parts: [&Report; 2]| {
        let mut whole = Report::new("Kozlova, Shmatova and Frolov (WMT16), reproduced");
        whole.paragraph(data.description());
        parts.into_iter().for_each(|part| whole.append(part));
        whole
    };
    let page = (&titled([&summary, &report]), &named_tables[..]);
    let page = study::write_results(&out, &engine, &[results], page, findings)?;
    // A page is read from its top, and a terminal from its end.
    if arguments.sample {
        summary.paragraph(data.description());
    }
    study::announce(&titled([&report, &summary]), &page)
}
