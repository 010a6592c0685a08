//! A study's results as tables and plots.

use mtqe_eval::{Interval, Scores};
use mtqe_report::{Cell, Estimate, Plot, Report, Table};

use super::plan::Comparison;
use super::run::Outcome;
use super::{Plan, Results};

const READING_GUIDE: &str = "Brackets hold 95% bootstrap intervals. Gain is the row's Pearson \
    minus that of the row it is against, and p is the two-sided Williams test of that gain, \
    uncorrected for the number of rows. CV is the Pearson of the training rows, predicted out of fold.";

pub const SCORE_TITLES: [&str; 5] = ["Pearson", "Spearman", "MAE", "RMSE", "DeltaAvg"];

/// Adds a table and a forest plot for each comparison and split, and the learning curve. Returns
/// the tables, each with a name for its files.
pub fn add_comparisons(
    report: &mut Report,
    plan: &Plan,
    results: &Results,
) -> Vec<(String, Table)> {
    let mut tables = Vec::new();
    report.paragraph(READING_GUIDE);
    for comparison in &plan.tables {
        for (split, _) in &results.splits {
            let caption = format!("{}, on {split}", comparison.title);
            let table = table(&caption, comparison, results, split);
            report.table(table.clone());
            tables.push((
                format!("{}.{split}", super::plan::file_name(comparison.title)),
                table,
            ));

            let outcomes = comparison.rows.iter().map(|(name, _)| results.row(name));
            let caption = format!("Pearson on {split}, with 95% intervals");
            report.plot(if comparison.is_learning_curve {
                let point = |row: &Outcome| (row.fitted.training_rows as f64, pearson(row, split));
                let points: Vec<_> = outcomes.map(point).collect();
                Plot::curve(&caption, ["training rows", "Pearson"], &points)
            } else {
                let line = |row: &Outcome| (row.row.name.clone(), pearson(row, split));
                Plot::forest(&caption, "Pearson", &outcomes.map(line).collect::<Vec<_>>())
            });
        }
    }
    tables
}

fn table(caption: &str, comparison: &Comparison, results: &Results, split: &str) -> Table {
    let header = [
        &["row", "columns"][..],
        &SCORE_TITLES,
        &["CV", "against", "gain", "p"],
    ]
    .concat();
    let mut table = Table::new(caption, header);
    for (name, against) in &comparison.rows {
        let outcome = results.row(name);
        let (scores, intervals) = (&outcome.scores[split], &outcome.intervals[split]);
        let test = (against.as_ref()).and_then(|against| results.williams(name, against, split));
        let start = [
            name.into(),
            Cell::figure(outcome.fitted.columns.len() as f64, 0),
        ];
        table.push(
            start
                .into_iter()
                .chain(score_cells(scores, intervals))
                .chain([
                    Cell::figure(outcome.fitted.cross_validation.pearson, 3),
                    against.clone().unwrap_or_default().into(),
                    Cell::figure(test.map(|test| test.difference), 3),
                    Cell::p_value(test.map(|test| test.p_two_sided)),
                ]),
        );
    }
    table
}

/// In the order of [`SCORE_TITLES`].
pub fn score_cells(scores: &Scores, intervals: &Scores<Interval>) -> [Cell; 5] {
    [
        with_interval(scores.pearson, intervals.pearson, 3),
        with_interval(scores.spearman, intervals.spearman, 3),
        with_interval(Some(scores.mae), Some(intervals.mae), 2),
        with_interval(Some(scores.rmse), Some(intervals.rmse), 2),
        with_interval(scores.delta_avg, intervals.delta_avg, 2),
    ]
}

fn with_interval(value: Option<f64>, interval: Option<Interval>, decimals: usize) -> Cell {
    Cell::estimate(estimate(value, interval), decimals)
}

fn pearson(outcome: &Outcome, split: &str) -> Estimate {
    estimate(
        outcome.scores[split].pearson,
        outcome.intervals[split].pearson,
    )
}

pub fn estimate(value: Option<f64>, interval: Option<Interval>) -> Estimate {
    Estimate {
        value: value.unwrap_or(f64::NAN),
        low: interval.map_or(f64::NAN, |interval| interval.low),
        high: interval.map_or(f64::NAN, |interval| interval.high),
    }
}
