//! The reproduction against the paper's figures.

use anyhow::{Context, Result};

use super::Checks;
use crate::reproduce::{DISCUSSED_ROW, TABLE_1, label_statistics, paper_study};
use crate::study::{self, Engine, Plan};

pub(super) fn run(checks: &mut Checks) -> Result<()> {
    let study = paper_study()?;
    let (data, system) = study::load(checks.workspace, &study, false)?;
    let sizes = data.parts().map(|(_, rows)| rows.len());
    checks.holds(
        "WMT16's rows",
        sizes == [12_000, 1_000, 2_000],
        format!("{sizes:?}"),
    );
    let label = data.labels[DISCUSSED_ROW.0 - 1];
    checks.agree("HTER of section 4.7's example", &[label], &[66.667], 0.001);
    let plan = Plan::new(&study, &data, &system)?;
    let engine = Engine {
        workspace: checks.workspace,
        data: &data,
        system: &system,
    };

    let (bleu, _) =
        engine.with_pipeline("all", &plan.base, |p| Ok(p.bleu_and_bigram_precision()?))?;
    let published = |column: usize| TABLE_1.map(|(_, figures)| figures[column]);
    let hter = label_statistics(&data.labels[data.train.clone()])?;
    checks.agree("Table 1, HTER", &hter, &published(0), 0.05);
    checks.agree(
        "Table 1, BLEU",
        &label_statistics(&bleu)?,
        &published(1),
        0.01,
    );

    if checks.full {
        let results = engine.run(&plan, data.reported(&study))?;
        let test = |row| &results.row(row).scores["test"];
        let pearson = |row| test(row).pearson.context("the predictions are constant");
        checks.at_least(
            "test Pearson of the baseline row",
            pearson("baseline")?,
            0.36,
        );
        checks.at_least("test Pearson of the last row", pearson("all")?, 0.525);
        checks.at_most("test MAE of the last row", test("all").mae, 12.30);
    }
    Ok(())
}
