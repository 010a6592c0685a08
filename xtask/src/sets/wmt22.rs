//! The test sets of WMT22's quality estimation task, with two systems' submissions.

use anyhow::{Result, ensure};
use mtqe_core::Segment;

use super::cells;
use crate::workspace::Workspace;

/// Each pair, and the extension of its labels.
pub const PAIRS: [(&str, &str); 8] = [
    ("en-cs", "da"),
    ("en-ja", "da"),
    ("en-mr", "da"),
    ("km-en", "da"),
    ("ps-en", "da"),
    ("en-de", "mqm"),
    ("en-ru", "mqm"),
    ("zh-en", "mqm"),
];
const HEADER_LINES: usize = 3;

pub fn segments(workspace: &Workspace, pair: &str) -> Result<Vec<Segment<String>>> {
    let [sources, mts] = ["src", "mt"].map(|side| workspace.lines(&format!("wmt22/{pair}.{side}")));
    Ok((sources?
        .into_iter()
        .zip(mts?)
        .map(|(source, mt)| Segment::new(source, mt)))
    .collect())
}

/// Higher is better.
pub fn labels(workspace: &Workspace, pair: &str, extension: &str) -> Result<Vec<f64>> {
    let lines = workspace.lines(&format!("wmt22/{pair}.{extension}"))?;
    lines.iter().map(|line| Ok(line.trim().parse()?)).collect()
}

/// The scores of `cometkiwi` or `baseline`.
pub fn submission(workspace: &Workspace, pair: &str, system: &str) -> Result<Vec<f64>> {
    let lines = workspace.lines(&format!("wmt22/{pair}.{system}"))?;
    let score = |(index, line): (usize, &String)| {
        let [_, _, row, score] = cells(line)?;
        ensure!(row.parse() == Ok(index), "{pair}.{system} is out of order");
        Ok(score.trim().parse()?)
    };
    lines
        .iter()
        .skip(HEADER_LINES)
        .enumerate()
        .map(score)
        .collect()
}
