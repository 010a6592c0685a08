//! `mtqe evaluate`.

use std::io::{self, Write};

use anyhow::Result;
use mtqe_estimator::{Estimate, Segment};
use mtqe_eval::Scores;
use mtqe_formats::Example;
use mtqe_report::{Cell, Table};
use rayon::prelude::*;
use serde::Serialize;

use crate::console::Console;
use crate::info::{Accuracy, Style};
use crate::input::LabelledArguments;
use crate::model::{self, ModelArgument};

const THRESHOLDS: [f64; 8] = [5.0, 10.0, 15.0, 20.0, 25.0, 30.0, 40.0, 50.0];
const EXAMPLES: &str = "\
Use segments that the model was not trained on, or the figures will flatter it.

Examples:
  mtqe evaluate recent.tsv --model my.mtqe
  mtqe evaluate --mt before.sdlxliff --pe after.sdlxliff --light 10 --format json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    model: ModelArgument,
    /// The highest true HTER that counts as light editing
    #[arg(long, value_name = "HTER", default_value = "20", value_parser = model::parse_hter)]
    light: f64,
    /// How to print the results
    #[arg(short, long, value_enum, default_value = "text")]
    format: Style,
    #[command(flatten)]
    input: LabelledArguments,
}

#[derive(Serialize)]
struct Evaluation {
    rows: usize,
    pearson: Option<f64>,
    spearman: Option<f64>,
    mae: f64,
    rmse: f64,
    delta_avg: Option<f64>,
    /// The share of labels inside their 80% interval.
    coverage: f64,
    baseline: Baseline,
    light: f64,
    /// The segments that needed more than light editing.
    heavy: usize,
    thresholds: Vec<Threshold>,
}

/// Always predicting the mean of the model's training labels.
#[derive(Serialize)]
struct Baseline {
    hter: f64,
    mae: f64,
    rmse: f64,
}

#[derive(Serialize)]
struct Threshold {
    threshold: f64,
    shipped: usize,
    shipped_share: f64,
    /// Of the shipped segments, those that needed more than light editing.
    heavy: usize,
    heavy_share: Option<f64>,
    mean_true_hter: Option<f64>,
}

pub(crate) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let model = model::load(arguments.model.path.as_deref())?;
    let examples = arguments.input.read(&model.info().pair, console)?.examples;
    let text = &arguments.input.common.text;
    let label = |example: &Example<String>| {
        let post_edit = example.post_edit.as_deref().unwrap_or_default();
        example
            .hter
            .unwrap_or_else(|| text.true_hter(&example.segment.mt, post_edit))
    };
    let labels: Vec<_> = examples.par_iter().map(label).collect();
    let segments: Vec<_> = (examples.iter())
        .map(|example| Segment {
            source: &example.segment.source,
            mt: &example.segment.mt,
        })
        .collect();
    let progress = |stage, done, total| console.progress(stage, done, total);
    let estimates = model.score(&segments, text.tokenization(), &progress)?;
    console.end_progress();

    let mean = model.info().held_out.mean_hter;
    let evaluation = Evaluation::new(&estimates, &labels, mean, arguments.light)?;
    let text = match arguments.format {
        Style::Text => evaluation.to_text(),
        Style::Json => serde_json::to_string_pretty(&evaluation)?,
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

impl Evaluation {
    fn new(estimates: &[Estimate], labels: &[f64], mean: f64, light: f64) -> Result<Self> {
        let rows = labels.len();
        let predicted: Vec<_> = estimates.iter().map(|estimate| estimate.hter).collect();
        let scores = Scores::new(&predicted, labels)?;
        let baseline = Scores::new(&vec![mean; rows], labels)?;
        let pairs = || estimates.iter().zip(labels.iter().copied());
        let covered =
            pairs().filter(|(estimate, label)| (estimate.low..=estimate.high).contains(label));
        let count_heavy = |labels: &[f64]| labels.iter().filter(|&&label| label > light).count();
        let thresholds = THRESHOLDS.map(|threshold| {
            let shipped = pairs().filter(|(estimate, _)| model::shown(estimate.hter) <= threshold);
            let shipped: Vec<_> = shipped.map(|(_, label)| label).collect();
            let per_shipped = |sum: f64| (!shipped.is_empty()).then(|| sum / shipped.len() as f64);
            Threshold {
                threshold,
                shipped: shipped.len(),
                shipped_share: shipped.len() as f64 / rows as f64,
                heavy: count_heavy(&shipped),
                heavy_share: per_shipped(count_heavy(&shipped) as f64),
                mean_true_hter: per_shipped(shipped.iter().sum()),
            }
        });
        Ok(Self {
            rows,
            pearson: scores.pearson,
            spearman: scores.spearman,
            mae: scores.mae,
            rmse: scores.rmse,
            delta_avg: scores.delta_avg,
            coverage: covered.count() as f64 / rows as f64,
            baseline: Baseline {
                hter: mean,
                mae: baseline.mae,
                rmse: baseline.rmse,
            },
            light,
            heavy: count_heavy(labels),
            thresholds: thresholds.into(),
        })
    }

    fn to_text(&self) -> String {
        let accuracy = Accuracy {
            rows: format!("{} segments", self.rows),
            pearson: self.pearson,
            model: [self.mae, self.rmse],
            mean: self.baseline.hter,
            baseline: [self.baseline.mae, self.baseline.rmse],
            coverage: self.coverage,
        };
        let mut text = accuracy.to_text();
        if let (Some(spearman), Some(delta_avg)) = (self.spearman, self.delta_avg) {
            text += &format!("As a ranking: Spearman {spearman:.3}, DeltaAvg {delta_avg:.1}.\n");
        }
        let mut table = Table::new(
            "If segments at or under a threshold skip review",
            [
                "Threshold",
                "Ship",
                "% of all",
                "Heavy",
                "% of shipped",
                "Mean true HTER",
            ],
        );
        for row in &self.thresholds {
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
             {:.1}% of all the segments needed that much.",
            self.light,
            self.heavy as f64 / self.rows as f64 * 100.0
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threshold_table_counts_what_ships_and_what_should_not_have() {
        let estimate = |hter: f64| Estimate {
            hter,
            low: hter - 5.0,
            high: hter + 5.0,
            words: None,
        };
        let estimates = [8.0, 10.04, 12.0, 60.0].map(estimate);
        let evaluation =
            Evaluation::new(&estimates, &[20.0, 30.0, 10.0, 60.0], 30.0, 20.0).unwrap();
        let row = |index: usize| {
            let row = &evaluation.thresholds[index];
            (
                row.shipped,
                row.shipped_share,
                row.heavy,
                row.heavy_share,
                row.mean_true_hter,
            )
        };
        assert_eq!(row(0), (0, 0.0, 0, None, None));
        assert_eq!(row(1), (2, 0.5, 1, Some(0.5), Some(25.0)));
        assert_eq!(row(2), (3, 0.75, 1, Some(1.0 / 3.0), Some(20.0)));
        assert_eq!(
            (
                evaluation.heavy,
                evaluation.coverage,
                evaluation.baseline.mae
            ),
            (2, 0.5, 15.0)
        );
    }
}
