//! Experts' error spans: on news and talks (WMT21), and on medical abstracts (Bio-MQM).

use std::ops::Range;

use anyhow::{Context, Result};
use mtqe_core::{Segment, Side};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::cells;
use crate::corpus::files_under;
use crate::workspace::Workspace;

/// One document in this many is held out of training.
const HELD_OUT_ONE_IN: u8 = 4;

pub struct Row {
    pub pair: String,
    pub system: String,
    pub is_held_out: bool,
    pub segment: Segment<String>,
    pub errors: Vec<Span>,
}

pub struct Span {
    pub side: Side,
    pub chars: Range<usize>,
    pub is_major: bool,
    /// `None` where the set does not tell an error of meaning from one of form.
    pub is_of_meaning: Option<bool>,
}

impl Row {
    pub fn is_human(&self) -> bool {
        self.system.starts_with("ref")
    }

    /// MQM's usual weights: 5 for a major error and 1 for a minor one.
    pub fn penalty(&self) -> f32 {
        let weight = |span: &Span| if span.is_major { 5.0 } else { 1.0 };
        self.errors.iter().map(weight).sum()
    }
}

/// The rows of each file, under its name.
pub fn wmt21(workspace: &Workspace) -> Result<Vec<(String, Vec<Row>)>> {
    let file = |name: String| {
        let pair = name
            .trim_end_matches(".tsv")
            .rsplit('_')
            .next()
            .unwrap_or_default();
        let row = |line: &String| {
            let [system, document, _, _, source, mt, starts, ends, severities] = cells(line)?;
            let spans = starts
                .split(' ')
                .zip(ends.split(' '))
                .zip(severities.split(' '));
            let span = |((start, end), severity): ((&str, &str), &str)| {
                Some(Span {
                    side: Side::Mt,
                    chars: start.parse().ok()?..end.parse().ok()?,
                    is_major: severity == "major",
                    is_of_meaning: None,
                })
            };
            Ok(Row {
                pair: pair.to_owned(),
                system: system.to_owned(),
                is_held_out: is_held_out(document),
                segment: Segment::new(source.to_owned(), mt.to_owned()),
                // A row with no error has the span -1.
                errors: spans.filter_map(span).collect(),
            })
        };
        let rows: Result<_> = workspace.lines(&name)?.iter().map(row).collect();
        Ok((name.clone(), rows.context(name)?))
    };
    files_under("mqm21/").into_iter().map(file).collect()
}

pub fn medical(workspace: &Workspace) -> Result<Vec<Row>> {
    #[derive(Deserialize)]
    struct Rated {
        source: String,
        target: String,
        #[serde(rename = "MT_Engine")]
        system: String,
        #[serde(rename = "DOC_ID")]
        document: serde_json::Value,
        source_errors: Vec<Marked>,
        target_errors: Vec<Marked>,
    }
    #[derive(Deserialize)]
    struct Marked {
        #[serde(rename = "startIndex")]
        first: usize,
        #[serde(rename = "endIndex")]
        last: usize,
        error_category: String,
        severity: String,
    }

    let mut rows = Vec::new();
    for name in files_under("bio-mqm/") {
        let pair = name
            .split(['/', '-'])
            .nth(2)
            .unwrap_or_default()
            .replace('2', "-");
        let all: Vec<Rated> =
            serde_json::from_slice(&std::fs::read(workspace.file(&name)?)?).context(name)?;
        for rated in all {
            let sides = [
                (Side::Source, rated.source_errors),
                (Side::Mt, rated.target_errors),
            ];
            let marked = sides
                .into_iter()
                .flat_map(|(side, all)| all.into_iter().map(move |one| (side, one)));
            let span = |(side, marked): (Side, Marked)| {
                let is_of_meaning = ["Accuracy", "Terminology"].contains(&&*marked.error_category);
                // The source's other errors are its author's.
                (marked.severity != "Neutral" && (is_of_meaning || side == Side::Mt)).then(|| {
                    Span {
                        side,
                        chars: marked.first..marked.last + 1,
                        is_major: marked.severity != "Minor",
                        is_of_meaning: Some(is_of_meaning),
                    }
                })
            };
            rows.push(Row {
                pair: pair.clone(),
                system: rated.system,
                is_held_out: is_held_out(&rated.document.to_string()),
                errors: marked.filter_map(span).collect(),
                segment: Segment::new(rated.source, rated.target),
            });
        }
    }
    Ok(rows)
}

fn is_held_out(document: &str) -> bool {
    Sha256::digest(document)[0].is_multiple_of(HELD_OUT_ONE_IN)
}
