//! Files of predictions: one number a line, or the format of WMT's sentence-level submissions.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use mtqe_formats::{parse_number, read_lines};

const FORMS: &str = "a line is one number, or METHOD, SEGMENT NUMBER, SCORE and RANK between tabs";

/// `METHOD`, `SEGMENT NUMBER`, `SCORE` and `RANK` between tabs. Both count from 1, and the lowest
/// HTER ranks first. WMT16 has HTER from 0 to 100, and the later tasks from 0 to 1.
pub fn submission(row: &str, set: &str, predictions: &[f64]) -> String {
    let scale = if set == "wmt19" || set.starts_with("mlqe-") {
        100.0
    } else {
        1.0
    };
    let mut order = Vec::from_iter(0..predictions.len());
    order.sort_by(|&a, &b| predictions[a].total_cmp(&predictions[b]));
    let mut lines = vec![String::new(); predictions.len()];
    for (rank, index) in (1..).zip(order) {
        let (number, score) = (index + 1, predictions[index] / scale);
        lines[index] = format!("MTQE_{row}\t{number}\t{score:.6}\t{rank}\n");
    }
    lines.concat()
}

/// Reads either format, in the order of the segments.
pub fn read(path: &Path) -> Result<Vec<f64>> {
    parse(&read_lines(path)?).with_context(|| path.display().to_string())
}

fn parse(lines: &[String]) -> Result<Vec<f64>> {
    let last = lines.iter().rposition(|line| !line.trim().is_empty());
    let lines = &lines[..=last.context("the file is empty")?];
    let is_submission = fields(&lines[0]).len() > 1;
    let mut numbered = Vec::new();
    for (number, line) in (1..).zip(lines) {
        let entry = match (is_submission, &fields(line)[..]) {
            // Its lines are numbered, so a blank one moves no score.
            (true, []) => continue,
            (false, [score]) => Some(number).zip(parse_number(score)),
            (true, [_, segment, score] | [_, segment, score, _]) => {
                segment.parse::<usize>().ok().zip(parse_number(score))
            }
            _ => None,
        };
        let shown = || String::from_iter(line.chars().take(60));
        let (segment, score) =
            entry.with_context(|| format!("line {number} is {:?}; {FORMS}", shown()))?;
        numbered.push((segment, number, score));
    }
    numbered.sort_by_key(|&(segment, number, _)| (segment, number));
    // Some systems count from 0.
    for (expected, &(segment, number, _)) in (numbered[0].0.min(1)..).zip(&numbered) {
        ensure!(
            segment >= expected,
            "line {number} repeats segment {segment}; give each system a file of its own"
        );
        if segment > expected {
            bail!("there is no line for segment {expected}");
        }
    }
    Ok(numbered.into_iter().map(|(.., score)| score).collect())
}

fn fields(line: &str) -> Vec<&str> {
    let fields: Vec<&str> = match line.trim() {
        line if line.contains('\t') => line.split('\t').collect(),
        line => line.split_whitespace().collect(),
    };
    fields
        .into_iter()
        .map(|field| field.trim().trim_matches('"'))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<Vec<f64>, String> {
        parse(&Vec::from_iter(text.lines().map(str::to_owned))).map_err(|error| error.to_string())
    }

    #[test]
    fn a_submission_is_ranked_and_on_its_sets_scale() {
        let written = submission("all", "wmt16", &[30.0, 10.0, 20.0]);
        assert_eq!(
            written,
            "MTQE_all\t1\t30.000000\t3\nMTQE_all\t2\t10.000000\t1\nMTQE_all\t3\t20.000000\t2\n"
        );
        assert_eq!(parsed(&written).unwrap(), [30.0, 10.0, 20.0]);
        assert_eq!(
            parsed(&submission("all", "wmt19", &[25.0])).unwrap(),
            [0.25]
        );
    }

    #[test]
    fn lines_are_read_or_named() {
        for text in [
            "1.5\n2\n\n",
            " 1,5\t\n2e0",
            "a b\t2\t2\t0\na b\t1\t1.5\t0",
            "a 0 \"1.5\"\n \na 1 2",
        ] {
            assert_eq!(parsed(text), Ok(vec![1.5, 2.0]), "{text}");
        }
        for (text, hint) in [
            ("\n", "empty"),
            ("hter\n1", "line 1"),
            ("1\n\n2", "line 2"),
            ("1\nNaN", "line 2"),
            ("1\t0.5", "line 1"),
            ("a 1 5\n6", "line 2"),
            ("a 1 5\nb 1 6", "line 2 repeats segment 1"),
            ("a 1 5\na 3 6", "segment 2"),
            ("a 2 5", "segment 1"),
        ] {
            assert!(parsed(text).unwrap_err().contains(hint), "{text}");
        }
    }
}
