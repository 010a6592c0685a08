//! Scored rows as the review page wants them.

use mtqe_formats::{Row, Score, Skip, Word};
use mtqe_report::{Review, ReviewSegment};

use super::Arguments;
use super::plan::Output;

/// Where the slider starts without `--threshold`.
const THRESHOLD: f64 = 20.0;

/// A page with no segments yet.
pub(super) fn page(output: &Output, arguments: &Arguments, model: &str) -> Review {
    Review {
        title: match &output.jobs[..] {
            [job] => job.source.file.relative.display().to_string(),
            jobs => format!("{} files", jobs.len()),
        },
        model: format!("Scored with {model}."),
        threshold: arguments.threshold.unwrap_or(THRESHOLD),
        segments: Vec::new(),
    }
}

pub(super) fn segment(file: Option<&str>, row: Row, score: Option<Score>) -> ReviewSegment {
    let tokens = mtqe_text::tokenize(&row.source);
    let words = tokens
        .iter()
        .filter(|token| token.text.contains(char::is_alphanumeric))
        .count();
    let file = file.map(|file| ("file".to_owned(), file.to_owned()));
    let other = row
        .other
        .iter()
        .map(|(name, cell)| (name.to_string(), cell.to_string()));
    let scored_words = score.iter().flat_map(|score| &score.words).flatten();
    let suspect = |word: &Word| {
        (
            word.start,
            word.end,
            (f64::from(word.p_bad) * 100.0).round() / 100.0,
        )
    };
    ReviewSegment {
        id: row.id.to_string(),
        words,
        hter: score
            .as_ref()
            .map(|score| [score.hter, score.low, score.high]),
        status: row.skip.map(Skip::name).unwrap_or_default().into(),
        suspects: scored_words
            .filter(|word| f64::from(word.p_bad) >= Review::SUSPECT)
            .map(suspect)
            .collect(),
        details: file
            .into_iter()
            .chain(other.filter(|(_, value)| !value.is_empty()))
            .collect(),
        source: row.source,
        mt: row.mt,
    }
}
