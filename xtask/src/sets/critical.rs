//! WMT21's critical error detection: forum comments, each labelled by three people.

use std::collections::HashMap;

use anyhow::{Context, Result};
use mtqe_core::Segment;

use super::{Tarball, cells};
use crate::workspace::Workspace;

pub const PAIRS: [&str; 4] = ["en-cs", "en-de", "en-ja", "en-zh"];

pub struct Row {
    pub id: String,
    pub segment: Segment<String>,
    /// How many found a critical error. Test rows tell only the majority, as 0 or 3.
    pub votes: usize,
}

impl Row {
    pub fn has_error(&self) -> bool {
        self.votes >= 2
    }
}

pub fn load(workspace: &Workspace, pair: &str, split: &str) -> Result<Vec<Row>> {
    let stem = format!("critical/{}_majority_{split}", pair.replace('-', ""));
    let (mut name, mut gold) = (format!("{stem}.tsv"), HashMap::new());
    if split == "test" {
        name = format!("{stem}_blind.tsv");
        let labels = Tarball::open(workspace, &format!("{stem}_goldlabels.tar.gz"))?;
        for line in labels.lines("/goldlabels.txt")? {
            let [_, _, id, label] = cells(&line)?;
            gold.insert(id.to_owned(), if label == "ERR" { 3 } else { 0 });
        }
    }
    let row = |line: &String| {
        let [id, source, mt] = cells(line)?;
        let votes = match split {
            "test" => *gold
                .get(id)
                .with_context(|| format!("{name}: {id} has no label"))?,
            _ => cells::<4>(line)?[3].matches('1').count(),
        };
        Ok(Row {
            id: id.to_owned(),
            segment: Segment::new(source.to_owned(), mt.to_owned()),
            votes,
        })
    };
    workspace.lines(&name)?.iter().map(row).collect()
}

/// The released CometKiwi's score of each of `rows`, where higher is better.
pub fn comet_kiwi(
    workspace: &Workspace,
    pair: &str,
    split: &str,
    rows: &[Row],
) -> Result<Vec<f64>> {
    let name = format!("critical/{pair}_{split}_baseline_cometkiwi_22.csv");
    let scores: HashMap<String, f64> = (csv::Reader::from_path(workspace.file(&name)?)?
        .deserialize())
    .collect::<Result<_, _>>()?;
    let score = |row: &Row| {
        scores
            .get(&row.id)
            .copied()
            .with_context(|| format!("{name} lacks {}", row.id))
    };
    rows.iter().map(score).collect()
}
