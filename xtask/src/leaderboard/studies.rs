//! The leaderboard's entries that are not one model on one set.

use anyhow::Result;
use mtqe_report::{Cell, Report, Table};
use serde_json::{Value, json};

use super::adapting::{self, Curve, Point};
use super::built_in::{Held, Judge, mean};
use crate::output::Output;
use crate::workspace::Workspace;

/// Adds its tables to the report and writes its predictions. Returns its figures.
pub type Study = fn(&Workspace, &mut Report, &Output) -> Result<Value>;

pub const STUDIES: [(&str, Study); 2] = [("built-in", built_in), ("adapting", adapting)];

fn built_in(workspace: &Workspace, report: &mut Report, out: &Output) -> Result<Value> {
    let (judge, mut record) = (Judge::new(workspace, usize::MAX)?, json!({}));
    for split in ["dev", "test"] {
        let post_edits = judge.post_edits(split)?;
        let mut rows = Vec::new();
        for (set, measured) in &post_edits {
            out.predictions(&format!("{set}-built-in"), split, &measured.predictions)?;
            rows.push((
                *set,
                vec![
                    measured.pearson(),
                    measured.scores.mae,
                    100.0 * measured.coverage,
                    measured.mean_width,
                ],
            ));
        }
        let columns = [("Pearson", 3), ("MAE", 1), ("covered", 1), ("width", 1)];
        report.table(with_mean(
            &format!("Built-in, MLQE-PE, {split}"),
            &columns,
            rows,
        ));

        let critical = judge.critical_errors(split)?;
        let mut rows = Vec::new();
        for one in &critical {
            out.predictions(
                &format!("critical-{}-built-in", one.pair),
                split,
                &one.predictions,
            )?;
            rows.push((one.pair, [one.ours, one.comet_kiwi].concat()));
        }
        let columns = ["AUC", "MCC", "CometKiwi AUC", "CometKiwi MCC"].map(|name| (name, 3));
        let caption = format!(
            "Built-in risk, critical errors, {split}; MCC at each pair's best threshold on dev"
        );
        report.table(with_mean(&caption, &columns, rows));

        let demetr = judge.demetr(split)?;
        report.table(held(
            &format!("Built-in, DEMETR, {split}"),
            &demetr,
            demetr.first(),
        ));
        record[split] = json!({"mlqe": post_edits, "critical": critical, "demetr": demetr});
    }
    let false_alarms = judge.false_alarms()?;
    report.table(held("Built-in, good translations", &false_alarms, None));

    let (wmt22, mut rows) = (judge.wmt22()?, Vec::new());
    for one in &wmt22 {
        out.predictions(
            &format!("wmt22-{}-built-in", one.pair),
            "test",
            &one.predictions,
        )?;
        rows.push((
            one.pair,
            one.spearman
                .iter()
                .map(|value| value.unwrap_or(f64::NAN))
                .collect(),
        ));
    }
    let columns =
        ["rating", "risk", "HTER without T5", "baseline", "CometKiwi"].map(|name| (name, 3));
    report.table(with_mean(
        "Built-in, WMT22, Spearman; our entry is the rating",
        &columns,
        rows,
    ));
    record["false_alarms"] = json!(false_alarms);
    record["wmt22"] = json!(wmt22);
    Ok(record)
}

fn adapting(workspace: &Workspace, report: &mut Report, _: &Output) -> Result<Value> {
    let curves = adapting::curves(workspace)?;
    for (split, curve) in curves
        .iter()
        .flat_map(|both| ["dev", "test"].into_iter().zip(both))
    {
        let Curve {
            set,
            unadapted,
            fast,
            sizes,
            ..
        } = curve;
        let caption =
            format!("Adapting a smaller built-in model to {set}, which it has not seen; {split}");
        let mut table = Table::new(
            caption,
            ["model", "Pearson", "MAE", "covered", "Pearson from scratch"],
        );
        let mut push = |name: String, point: &Point, scratch: Option<f64>| {
            let [mae, covered] =
                [point.mae, 100.0 * point.coverage].map(|value| Cell::figure(value, 1));
            table.push([
                (&name).into(),
                Cell::figure(point.pearson, 3),
                mae,
                covered,
                Cell::figure(scratch, 3),
            ]);
        };
        push("unadapted".into(), unadapted, None);
        for (rows, adapted, scratch) in sizes {
            push(format!("{rows} rows"), adapted, Some(scratch.pearson));
        }
        push("fast, 2000 rows".into(), fast, None);
        report.table(table);
    }
    Ok(json!(curves))
}

/// `columns` are names and decimal places.
fn with_mean(caption: &str, columns: &[(&str, usize)], mut rows: Vec<(&str, Vec<f64>)>) -> Table {
    let means = (0..columns.len()).map(|at| mean(rows.iter().map(|(_, figures)| figures[at])));
    rows.push(("mean", means.collect()));
    let mut table = Table::new(
        caption,
        ["set"]
            .into_iter()
            .chain(columns.iter().map(|column| column.0)),
    );
    for (name, figures) in rows {
        let cells = figures
            .into_iter()
            .zip(columns)
            .map(|(value, column)| Cell::figure(value, column.1));
        table.push([name.into()].into_iter().chain(cells));
    }
    table
}

fn held(caption: &str, all: &[Held], good: Option<&Held>) -> Table {
    let mut table = Table::new(
        caption,
        [
            "rows",
            "count",
            "% held by meaning",
            "% held by any check",
            "% over 9 in 10 good rows",
        ],
    );
    for one in all {
        let [by_meaning, by_any] =
            [one.by_meaning, one.by_any_check].map(|value| Cell::figure(value, 1));
        table.push([
            one.name.into(),
            Cell::figure(one.rows as f64, 0),
            by_meaning,
            by_any,
            Cell::figure(good.map(|good| one.at_ten_percent(good)), 1),
        ]);
    }
    table
}
