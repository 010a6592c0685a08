//! A study run once for each of several seeds, as means and spreads.

use mtqe_eval::Scores;
use mtqe_report::{Cell, Report, Table};
use statrs::statistics::Statistics;

use super::plan::file_name;
use super::{Plan, Results};

/// Adds a table for each comparison and split, and returns them with names for their files.
pub fn add_seed_tables(report: &mut Report, plan: &Plan, runs: &[Results]) -> Vec<(String, Table)> {
    let seeds = Vec::from_iter(runs.iter().map(|run| run.seed.to_string()));
    report.section(format!("Over the seeds {}", seeds.join(", ")));
    report.paragraph(
        "Each figure is the mean over the seeds, and SD is its sample standard deviation. A gain \
         compares two rows at the same seed, and the largest p is that of the seed with the weakest \
         Williams test.",
    );
    let mut tables = Vec::new();
    for comparison in &plan.tables {
        for (split, _) in &runs[0].splits {
            let header = [
                "row",
                "Pearson",
                "Pearson SD",
                "Spearman",
                "Spearman SD",
                "MAE",
                "MAE SD",
                "against",
                "gain",
                "gain SD",
                "largest p",
            ];
            let mut table = Table::new(format!("{}, on {split}", comparison.title), header);
            for (name, against) in &comparison.rows {
                let score = |of: fn(&Scores) -> Option<f64>, decimals| {
                    spread(
                        runs.iter().map(|run| of(&run.row(name).scores[split])),
                        decimals,
                    )
                };
                let tests = || {
                    runs.iter()
                        .map(|run| run.williams(name, against.as_ref()?, split))
                };
                let p_values: Option<Vec<f64>> =
                    tests().map(|test| Some(test?.p_two_sided)).collect();
                let cells = [name.into()]
                    .into_iter()
                    .chain(score(|scores| scores.pearson, 3))
                    .chain(score(|scores| scores.spearman, 3))
                    .chain(score(|scores| Some(scores.mae), 2))
                    .chain([against.clone().unwrap_or_default().into()])
                    .chain(spread(tests().map(|test| Some(test?.difference)), 3))
                    .chain([Cell::p_value(p_values.map(Statistics::max))]);
                table.push(cells);
            }
            report.table(table.clone());
            tables.push((
                format!("{}.seeds.{split}", file_name(comparison.title)),
                table,
            ));
        }
    }
    report.section(format!("Seed {} alone", seeds[0]));
    tables
}

/// The mean and the standard deviation, unless a value is undefined.
fn spread(values: impl Iterator<Item = Option<f64>>, decimals: usize) -> [Cell; 2] {
    let values: Vec<f64> = values.map(|value| value.unwrap_or(f64::NAN)).collect();
    [values.iter().mean(), values.iter().std_dev()].map(|figure| Cell::figure(figure, decimals))
}
