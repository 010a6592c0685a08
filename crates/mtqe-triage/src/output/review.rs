//! Scored rows as the review page wants them.

use mtqe_checks::Check;
use mtqe_core::Word;
use mtqe_formats::{Row, Score, Skip};
use mtqe_language::LanguagePair;
use mtqe_report::{Review, ReviewSegment};

use super::plan::Planned;
use crate::Triage;
use crate::verdict::Gate;

/// Where the slider starts if the job has no threshold.
const THRESHOLD: f64 = 20.0;

/// A page with no segments yet.
pub(super) fn page(planned: &Planned, triage: &Triage) -> Review {
    let mut model = format!("Scored with {}.", triage.model);
    // Or the page's reader would take a check's silence for a pass.
    let skipped = Check::ALL.iter().filter(|&&check| !triage.runs(check));
    let skipped: Vec<_> = skipped.map(|check| check.name()).collect();
    if !skipped.is_empty() {
        model += &format!(" Checks turned off: {}.", skipped.join(", "));
    }
    Review {
        title: match &planned.inputs[..] {
            [input] => input.source.file.relative.display().to_string(),
            inputs => format!("{} files", inputs.len()),
        },
        model,
        threshold: triage.threshold.unwrap_or(THRESHOLD),
        segments: Vec::new(),
    }
}

/// `pair` is the one that the job takes the row to be in.
pub(super) fn segment(
    file: Option<&str>,
    pair: LanguagePair,
    row: Row,
    score: Option<Score>,
) -> ReviewSegment {
    let file = file.map(|file| ("file".to_owned(), file.to_owned()));
    let other = (row.other.iter()).map(|(name, cell)| (name.to_string(), cell.to_string()));
    let other = other.filter(|(_, value)| !value.is_empty());
    let mut segment = ReviewSegment {
        id: row.id.to_string(),
        pair: match row.skip {
            Some(Skip::OtherPair) => row.pair,
            _ => Some(pair),
        },
        words: row.source_words(),
        status: row.skip.map(Skip::name).unwrap_or_default().into(),
        details: file.into_iter().chain(other).collect(),
        source: row.source,
        mt: row.mt,
        ..ReviewSegment::default()
    };
    if let Some(score) = score {
        let gate = Gate::new(&score, row.is_approved);
        segment.hter = Some([score.hter, score.low, score.high]);
        segment.risk = score.risk;
        segment.ships_from = gate.ships_from;
        segment.status = gate.otherwise.name().into();
        segment.suspects = suspects(score.words, Review::SUSPECT);
        segment.source_suspects = suspects(score.source_words, Review::LIKELY);
        segment.findings = score.findings;
    }
    segment
}

/// The words whose chance of an edit is at least `least`.
fn suspects(words: Option<Vec<Word>>, least: f64) -> Vec<(usize, usize, f64)> {
    let suspect = |word: Word| {
        let chance = f64::from(word.p_bad);
        let rounded = (chance * 100.0).round() / 100.0;
        (chance >= least).then_some((word.start, word.end, rounded))
    };
    words.into_iter().flatten().filter_map(suspect).collect()
}
