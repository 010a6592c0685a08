//! Sections 4.2 and 4.6: the weakest and the strongest features.

use anyhow::Result;
use mtqe_features::{Matrix, WEAK_BASELINE_COLUMNS};
use mtqe_paper::Pipeline;
use mtqe_report::{Cell, Report, Table};
use serde_json::{Value, json};

use super::published::IMPORTANT_FEATURES;

pub(super) fn add_selection(
    report: &mut Report,
    pipeline: &Pipeline,
    all: &Matrix,
) -> Result<Value> {
    let header = ["feature", "variance", "F", "p", "flagged by", "dropped"];
    let mut table = Table::new("Features that a test flags or that the paper drops", header);
    let mut flagged = json!({"variance": [], "univariate": []});
    for (column, test) in all.columns().iter().zip(pipeline.test_columns(all)?) {
        let verdicts = [
            ("variance", test.low_variance),
            ("univariate", test.unrelated),
        ];
        let by: Vec<&str> = verdicts
            .iter()
            .filter(|test| test.1)
            .map(|test| test.0)
            .collect();
        for name in &by {
            flagged[name]
                .as_array_mut()
                .into_iter()
                .for_each(|list| list.push(json!(column.name)));
        }
        let is_dropped = WEAK_BASELINE_COLUMNS.contains(&column.name.as_str());
        if is_dropped || !by.is_empty() {
            table.push([
                column.name.clone().into(),
                Cell::figure(test.variance, 4),
                Cell::figure(test.f, 2),
                Cell::p_value(test.p_value),
                by.join(", ").into(),
                if is_dropped { "yes" } else { "no" }.into(),
            ]);
        }
    }
    report.section("4.2 Feature selection");
    report.table(table);
    report.paragraph(
        "As in the paper, the baseline row keeps all 17 features and later rows drop its two.",
    );
    Ok(flagged)
}

pub(super) fn add_importances(
    report: &mut Report,
    pipeline: &Pipeline,
    all: &Matrix,
) -> Result<Value> {
    let selected = pipeline.select(all)?;
    let names = selected.columns().iter().map(|column| column.name.as_str());
    let mut ranked: Vec<(&str, f64)> = names.zip(pipeline.importances(&selected)?).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));

    let header = ["rank", "ours", "importance", "the paper's", "its rank here"];
    let mut table = Table::new("The ten most important features, by random forest", header);
    for (rank, (ours, theirs)) in (1..).zip(ranked.iter().zip(IMPORTANT_FEATURES)) {
        let place = ranked.iter().position(|feature| feature.0 == theirs);
        table.push([
            Cell::figure(f64::from(rank), 0),
            ours.0.into(),
            Cell::figure(ours.1, 3),
            theirs.into(),
            Cell::figure(place.map(|place| place as f64 + 1.0), 0),
        ]);
    }
    report.section("4.6 Feature importances");
    report.table(table);
    Ok(Value::from_iter(ranked))
}
