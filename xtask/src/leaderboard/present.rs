//! The leaderboard as tables and a plot.

use mtqe_report::{Cell, Estimate, Plot, Report, Table};

use super::row::{Measured, Standing};

/// The set, the system, its Pearson on test, and where that is printed.
const PUBLISHED: [(&str, &str, f64, &str); 5] = [
    ("wmt16", "17 baseline features", 0.370, YSDA),
    ("wmt16", "YSDA, the task's winner", 0.525, YSDA),
    ("wmt19", "QuEst++", 0.287, TRANSQUEST),
    ("wmt19", "SiameseTransQuest", 0.415, TRANSQUEST),
    ("wmt19", "MonoTransQuest", 0.478, TRANSQUEST),
];
const YSDA: &str = "YSDA's WMT16 paper, table 3";
/// WMT18's neural-MT test rows are those of WMT19's set.
const TRANSQUEST: &str = "TransQuest's docs, WMT18 NMT";

pub fn report(standings: &[Standing]) -> Report {
    let mut report = Report::new("Leaderboard");
    if standings.is_empty() {
        return report;
    }
    report.paragraph(
        "Each model is trained on its own set's training rows, with the same defaults. An adapted \
         one starts from the built-in model, which has seen MLQE-PE and WMT19. Brackets \
         hold 95% bootstrap intervals. Covered is the percentage of labels inside the model's 80% \
         interval, and width is that interval's mean. F1-mult is at the threshold that is best on dev.",
    );
    report.table(accuracy("Dev", standings, |standing| &standing.dev));
    report.table(accuracy("Test", standings, |standing| &standing.test));
    let lines: Vec<_> = standings
        .iter()
        .map(|standing| (standing.name.clone(), pearson(&standing.test)))
        .collect();
    report.plot(Plot::forest(
        "Pearson on test, with 95% intervals",
        "Pearson",
        &lines,
    ));

    let published = PUBLISHED
        .iter()
        .filter(|(set, ..)| standings.iter().any(|standing| standing.set == *set));
    if published.clone().next().is_some() {
        let mut table = Table::new(
            "Published, on the same test rows",
            ["set", "system", "Pearson", "source"],
        );
        for &(set, system, pearson, source) in published {
            table.push([
                set.into(),
                system.into(),
                Cell::figure(pearson, 3),
                source.into(),
            ]);
        }
        report.table(table);
    }
    report.table(costs(standings));
    report
}

fn accuracy(caption: &str, standings: &[Standing], split: fn(&Standing) -> &Measured) -> Table {
    let mut table = Table::new(
        caption,
        [
            "row", "Pearson", "Spearman", "MAE", "RMSE", "covered", "width", "F1-mult",
        ],
    );
    for standing in standings {
        let measured = split(standing);
        table.push([
            standing.name.as_str().into(),
            Cell::estimate(pearson(measured), 3),
            Cell::figure(measured.scores.spearman, 3),
            Cell::figure(measured.scores.mae, 2),
            Cell::figure(measured.scores.rmse, 2),
            Cell::figure(100.0 * measured.coverage, 1),
            Cell::figure(measured.mean_width, 1),
            Cell::figure(measured.f1_mult, 3),
        ]);
    }
    table
}

fn costs(standings: &[Standing]) -> Table {
    let header = [
        "row",
        "threads",
        "training s",
        "CPU s",
        "peak MB",
        "file MB",
        "segments/s",
    ];
    let mut table = Table::new(
        "Cost, as measured when each model was trained, less any encoding that was cached",
        header,
    );
    for Standing {
        name,
        training,
        model_megabytes,
        segments_per_second,
        ..
    } in standings
    {
        table.push([
            name.into(),
            Cell::figure(training.threads as f64, 0),
            Cell::figure(training.wall_seconds, 0),
            Cell::figure(training.user_seconds, 0),
            Cell::figure(training.peak_megabytes, 0),
            Cell::figure(*model_megabytes, 1),
            Cell::figure(*segments_per_second, 0),
        ]);
    }
    table
}

fn pearson(measured: &Measured) -> Estimate {
    let (low, high) = measured
        .intervals
        .pearson
        .map_or((f64::NAN, f64::NAN), |interval| {
            (interval.low, interval.high)
        });
    Estimate {
        value: measured.pearson(),
        low,
        high,
    }
}
