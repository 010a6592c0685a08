//! `mtqe compare`.

use std::io::Write;

use anyhow::Result;
use mtqe_report::{Cell, Estimate, Table};
use mtqe_triage::{Comparison, Mean, Target};

use crate::arguments::{InputArguments, TriageArguments, parse_hter};
use crate::console::Console;
use crate::info::Style;

const EXAMPLES: &str = "\
Each INPUT, each --mt-column or each --mt is one engine's translation of the same job.

Examples:
  mtqe compare first.xlf second.xlf
  mtqe compare trial.xlsx --mt-column first --mt-column second
  mtqe compare --src job.en --mt first.fr --mt second.fr";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    triage: TriageArguments,
    /// The highest HTER that ships
    #[arg(short, long, value_name = "N", default_value = "20", value_parser = parse_hter)]
    threshold: f64,
    /// How to print the results
    #[arg(short, long, value_enum, default_value = "text")]
    format: Style,
    #[command(flatten)]
    input: InputArguments,
}

pub(crate) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let (engines, model) = (arguments.input.engines()?, arguments.triage.model()?);
    let triage = (arguments.triage).triage(&model, &arguments.input.text, console)?;
    let comparison = triage.threshold(arguments.threshold).compare(&engines)?;
    let text = match arguments.format {
        Style::Text => to_text(&comparison, arguments.threshold),
        Style::Json => serde_json::to_string_pretty(&comparison)? + "\n",
    };
    let mut stdout = Target::terminal(console.stdout());
    stdout.write_all(text.as_bytes())?;
    Ok(stdout.commit()?)
}

fn to_text(comparison: &Comparison, threshold: f64) -> String {
    let cell = |Mean { value, interval }: Mean| {
        let (low, high) = (interval.low, interval.high);
        Cell::estimate(Estimate { value, low, high }, 1)
    };
    let caption = format!("On {} segments, with 95% intervals", comparison.segments);
    let ships = format!("% ship at {threshold}");
    let mut engines = Table::new(
        caption,
        ["Engine", "Mean HTER", &ships, "Held", "Warnings", "Errors"],
    );
    for engine in &comparison.engines {
        let errors = engine
            .errors
            .iter()
            .map(|(check, count)| format!("{count} {check}"));
        engines.push([
            (&engine.name).into(),
            cell(engine.hter),
            cell(engine.ships),
            Cell::figure(engine.held as f64, 0),
            Cell::figure(engine.warnings as f64, 0),
            errors.collect::<Vec<_>>().join(", ").into(),
        ]);
    }
    let header = ["Engine", "Against", "Less HTER", "More % ship", "Result"];
    let mut gaps = Table::new("Segment by segment", header);
    for gap in &comparison.gaps {
        let result = if gap.is_clear {
            "better"
        } else {
            "too small to tell"
        };
        gaps.push([
            (&gap.first).into(),
            (&gap.second).into(),
            cell(gap.hter),
            cell(gap.ships),
            result.into(),
        ]);
    }
    let unmatched = match comparison.unmatched {
        0 => String::new(),
        count => format!("\nLeft out {count} segment(s) that not every engine has.\n"),
    };
    format!("{engines}\n{gaps}{unmatched}")
}
