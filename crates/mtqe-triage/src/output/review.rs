//! Scored rows as the review page wants them.

use mtqe_core::Word;
use mtqe_formats::{Row, Score, Skip};
use mtqe_markup::Prose;
use mtqe_report::{Review, ReviewSegment};

use super::plan::Planned;
use crate::Triage;
use crate::verdict::Gate;

/// Where the slider starts if the job has no threshold.
const THRESHOLD: f64 = 20.0;

/// A page with no segments yet.
pub(super) fn page(planned: &Planned, triage: &Triage) -> Review {
    Review {
        title: match &planned.inputs[..] {
            [input] => input.source.file.relative.display().to_string(),
            inputs => format!("{} files", inputs.len()),
        },
        model: format!("Scored with {}.", triage.model),
        threshold: triage.threshold.unwrap_or(THRESHOLD),
        segments: Vec::new(),
    }
}

pub(super) fn segment(file: Option<&str>, row: Row, score: Option<Score>) -> ReviewSegment {
    let prose = Prose::of(&row.source);
    let words = (mtqe_text::tokenize(prose.as_str()).iter())
        .filter(|token| token.text.contains(char::is_alphanumeric))
        .count();
    let file = file.map(|file| ("file".to_owned(), file.to_owned()));
    let other = (row.other.iter()).map(|(name, cell)| (name.to_string(), cell.to_string()));
    let other = other.filter(|(_, value)| !value.is_empty());
    let mut segment = ReviewSegment {
        id: row.id.to_string(),
        words,
        status: row.skip.map(Skip::name).unwrap_or_default().into(),
        details: file.into_iter().chain(other).collect(),
        source: row.source,
        mt: row.mt,
        ..ReviewSegment::default()
    };
    if let Some(score) = score {
        let gate = Gate::new(&score, row.is_approved);
        let suspect = |word: Word| {
            let chance = f64::from(word.p_bad);
            let rounded = (chance * 100.0).round() / 100.0;
            (chance >= Review::SUSPECT).then_some((word.start, word.end, rounded))
        };
        segment.hter = Some([score.hter, score.low, score.high]);
        segment.ships_from = gate.ships_from;
        segment.status = gate.otherwise.name().into();
        segment.suspects = (score.words.into_iter().flatten().filter_map(suspect)).collect();
        segment.findings = score.findings;
    }
    segment
}
