//! `mtqe evaluate`.

use std::io::Write;

use anyhow::Result;
use mtqe_report::{Cell, Table};
use mtqe_triage::{Evaluation, Guarantee, Threshold};

use crate::arguments::{LabelledArguments, TriageArguments, parse_hter, parse_percent};
use crate::console::Console;
use crate::info::{Comparison, Style};

const EXAMPLES: &str = "\
Use segments that the model was not trained on, or the figures will flatter it.

Examples:
  mtqe evaluate recent.tsv --model my.mtqe --max-heavy 5
  mtqe evaluate --mt before.sdlxliff --pe after.sdlxliff --light 10 --format json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    triage: TriageArguments,
    /// The highest true HTER that counts as light editing
    #[arg(long, value_name = "HTER", default_value_t = mtqe_triage::LIGHT, value_parser = parse_hter)]
    light: f64,
    /// Find the highest threshold at which, with 90% confidence, at most this percentage of shipped
    /// segments needs more than light editing
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    max_heavy: Option<f64>,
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
    let evaluation = triage.evaluate(&inputs, arguments.light, arguments.max_heavy)?;
    let text = match arguments.format {
        Style::Text => to_text(&evaluation),
        Style::Json => serde_json::to_string_pretty(&evaluation)?,
    };
    Ok(writeln!(console.stdout(), "{text}")?)
}

fn to_text(evaluation: &Evaluation) -> String {
    let Evaluation {
        own_mean,
        length_alone,
        bias,
        ..
    } = evaluation;
    let accuracy = Comparison {
        rows: format!("{} segments", evaluation.rows),
        pearson: evaluation.pearson,
        model: [evaluation.mae, evaluation.rmse],
        mean: evaluation.baseline.hter,
        baseline: [evaluation.baseline.mae, evaluation.baseline.rmse],
        others: vec![
            (
                format!("Always their own mean, {:.1}", own_mean.hter),
                None,
                [own_mean.mae, own_mean.rmse],
            ),
            (
                "Length alone".into(),
                length_alone.pearson,
                [length_alone.mae, length_alone.rmse],
            ),
        ],
        coverage: evaluation.coverage,
    };
    let mut text = accuracy.to_text();
    let direction = if *bias < 0.0 { "low" } else { "high" };
    text += &format!(
        "Bias: it predicts {:.1} points too {direction} on average.\n",
        bias.abs()
    );
    if evaluation.rmse > own_mean.rmse.min(length_alone.rmse) {
        text += "Their own mean or length does better here; `mtqe train` adapts to post-edits like these.\n";
    }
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
             {:.1}% of all the segments needed that much. Errors hold {} at every threshold.{}",
        evaluation.light,
        evaluation.heavy as f64 / evaluation.rows as f64 * 100.0,
        evaluation.held,
        evaluation
            .guarantee
            .as_ref()
            .map(guarantee)
            .unwrap_or_default()
    )
}

fn guarantee(guarantee: &Guarantee) -> String {
    let Guarantee {
        max_heavy_share,
        confidence,
        found,
    } = *guarantee;
    let promise = format!(
        "with {:.0}% confidence, at most {}% of shipped segments are heavy",
        confidence * 100.0,
        (max_heavy_share * 1e4).round() / 100.0
    );
    match found {
        Some(Threshold {
            threshold,
            shipped,
            shipped_share,
            heavy,
            ..
        }) => format!(
            "\n\nUse --threshold {threshold}: in jobs like this one, {promise}.\n\
             Here it ships {shipped} segments ({:.1}%), of which {heavy} are heavy.",
            shipped_share * 100.0
        ),
        None => format!(
            "\n\nThere is no threshold at which, {promise}.\n\
             Evaluate on more post-edits, train on some, or allow a higher percentage."
        ),
    }
}
