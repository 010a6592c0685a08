//! `mtqe evaluate`.

use std::io::Write;

use anyhow::Result;
use mtqe_report::{Cell, Table};
use mtqe_triage::Evaluation;

use crate::arguments::{LabelledArguments, TriageArguments, parse_hter};
use crate::console::Console;
use crate::info::{Comparison, Style};

const EXAMPLES: &str = "\
Use segments that the model was not trained on, or the figures will flatter it.

Examples:
  mtqe evaluate recent.tsv --model my.mtqe
  mtqe evaluate --mt before.sdlxliff --pe after.sdlxliff --light 10 --format json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    triage: TriageArguments,
    /// The highest true HTER that counts as light editing
    #[arg(long, value_name = "HTER", default_value = "20", value_parser = parse_hter)]
    light: f64,
    /// How to print the results
    #[arg(short, long, value_enum, default_value = "text")]
    format: Style,
    #[command(flatten)]
    input: LabelledArguments,
}

pub(crate) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let inputs = arguments.input.inputs()?;
    let model = arguments.triage.model()?;
    let triage = (arguments.triage).triage(&model, &arguments.input.common.text, console)?;
    let evaluation = triage.evaluate(&inputs, arguments.light)?;
    let text = match arguments.format {
        Style::Text => to_text(&evaluation),
        Style::Json => serde_json::to_string_pretty(&evaluation)?,
    };
    Ok(writeln!(console.stdout(), "{text}")?)
}

fn to_text(evaluation: &Evaluation) -> String {
    let accuracy = Comparison {
        rows: format!("{} segments", evaluation.rows),
        pearson: evaluation.pearson,
        model: [evaluation.mae, evaluation.rmse],
        mean: evaluation.baseline.hter,
        baseline: [evaluation.baseline.mae, evaluation.baseline.rmse],
        coverage: evaluation.coverage,
    };
    let mut text = accuracy.to_text();
    if let (Some(spearman), Some(delta_avg)) = (evaluation.spearman, evaluation.delta_avg) {
        text += &format!("As a ranking: Spearman {spearman:.3}, DeltaAvg {delta_avg:.1}.\n");
    }
    let mut table = Table::new(
        "If segments with no error, at or under a threshold, skip review",
        [
            "Threshold",
            "Ship",
            "% of all",
            "Heavy",
            "% of shipped",
            "Mean true HTER",
        ],
    );
    for row in &evaluation.thresholds {
        table.push([
            Cell::figure(row.threshold, 0),
            Cell::figure(row.shipped as f64, 0),
            Cell::figure(row.shipped_share * 100.0, 1),
            Cell::figure(row.heavy as f64, 0),
            Cell::figure(row.heavy_share.map(|share| share * 100.0), 1),
            Cell::figure(row.mean_true_hter, 1),
        ]);
    }
    format!(
        "{text}\n{table}\nHeavy: shipped, but needed more than light editing (true HTER over {}).\n\
             {:.1}% of all the segments needed that much. Errors hold {} at every threshold.",
        evaluation.light,
        evaluation.heavy as f64 / evaluation.rows as f64 * 100.0,
        evaluation.held
    )
}
