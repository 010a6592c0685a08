//! Tables 2 and 3: our figures against the paper's.

use mtqe_report::{Cell, Plot, Report, Table};

use super::published::TABLES_2_AND_3;
use crate::study::{Results, estimate};

/// Adds both tables, each under its plot, and returns them with names for their files.
pub(super) fn add(report: &mut Report, results: &Results) -> Vec<(String, Table)> {
    report.section("Ours against the paper's");
    report.paragraph(
        "Each row adds a group to the row above; `all` adds misc and combinations. A difference is \
         ours minus the paper's.",
    );
    let mut tables = Vec::new();
    for (at, split) in [(1, "test"), (0, "dev")] {
        let titles = |measure| {
            [
                format!("our {measure}"),
                format!("paper's {measure}"),
                format!("{measure} difference"),
            ]
        };
        let header = ["row".to_owned()]
            .into_iter()
            .chain(["Pearson", "MAE", "RMSE"].into_iter().flat_map(titles));
        let mut table = Table::new(format!("Table {}: results on {split}", at + 2), header);
        let mut forest = Vec::new();
        for (name, published) in TABLES_2_AND_3 {
            let outcome = results.row(name);
            let (ours, [pearson, mae, rmse]) = (&outcome.scores[split], published[at]);
            let pairs = [
                (ours.pearson, pearson, 3),
                (Some(ours.mae), mae, 2),
                (Some(ours.rmse), rmse, 2),
            ];
            let cells = pairs.into_iter().flat_map(|(ours, theirs, decimals)| {
                [ours, Some(theirs), ours.map(|ours| ours - theirs)]
                    .map(|value| Cell::figure(value, decimals))
            });
            table.push([name.into()].into_iter().chain(cells));
            forest.push((
                name.to_owned(),
                estimate(ours.pearson, outcome.intervals[split].pearson),
            ));
        }
        report.plot(Plot::forest_beside(
            &format!(
                "Pearson on {split}: ours as a dot with its 95% interval, the paper's as a cross"
            ),
            "Pearson",
            &forest,
            &TABLES_2_AND_3.map(|(_, published)| published[at][0]),
        ));
        report.table(table.clone());
        tables.push((format!("table-{}", at + 2), table));
    }
    tables
}
