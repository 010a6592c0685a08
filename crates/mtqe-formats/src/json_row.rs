//! A scored row as a JSON object.

use std::sync::Arc;

use serde::ser::{Error as _, SerializeMap as _};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::header::OtherColumns;
use crate::{Cell, Header, Row, Score, Word};

/// A row with its score, exactly as a line of JSON Lines has it.
///
/// Serialise it with `serde_json`, to text or to a `Value`. Its numbers are passed on as they were
/// written, which other serialisers do not understand.
pub struct JsonRow<'a> {
    ours: Vec<(&'static str, Cell)>,
    other: Vec<(Arc<str>, &'a Cell)>,
    score: Option<&'a Score>,
    /// With one, it ends in `findings`, `risk` and `word_count`.
    word_count: Option<usize>,
}

impl<'a> JsonRow<'a> {
    /// A row that was skipped has no `score`, but a `verdict` of `null` if the job `has_verdicts`.
    pub fn new(row: &'a Row, score: Option<&'a Score>, has_verdicts: bool) -> Self {
        let header = Header {
            verdict: has_verdicts,
            findings: true,
            other: row.other.iter().map(|(name, _)| name.clone()).collect(),
            ..Header::default()
        };
        Self::under(&header, &OtherColumns::new(&header), "", row, score)
    }

    /// `columns` has every cell that `row` has.
    pub(crate) fn under(
        header: &Header,
        columns: &OtherColumns,
        file: &str,
        row: &'a Row,
        score: Option<&'a Score>,
    ) -> Self {
        let present = row.other.iter().filter(|(_, cell)| *cell != Cell::Absent);
        let renamed = present.map(|(name, cell)| (columns.places[name].1.clone(), cell));
        Self {
            ours: header.our_cells(file, row, score),
            other: renamed.collect(),
            score,
            word_count: header.findings.then(|| row.source_words()),
        }
    }
}

impl Serialize for JsonRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        let ours = self.ours.iter().map(|(name, cell)| (*name, cell));
        for (name, cell) in ours.chain(self.other.iter().map(|(name, cell)| (&**name, *cell))) {
            object.serialize_entry(name, &Member(cell))?;
        }
        let sides = (self.score.iter())
            .flat_map(|score| [("words", &score.words), ("src_words", &score.source_words)]);
        for (name, words) in sides.filter_map(|(name, words)| Some((name, words.as_ref()?))) {
            object.serialize_entry(name, &words.iter().map(Rounded::of).collect::<Vec<_>>())?;
        }
        if let Some(word_count) = self.word_count {
            let findings = self.score.map_or(&[][..], |score| &score.findings);
            object.serialize_entry("findings", findings)?;
            if let Some(risk) = self.score.and_then(Score::risk_cell) {
                object.serialize_entry("risk", &Member(&risk))?;
            }
            object.serialize_entry("word_count", &word_count)?;
        }
        object.end()
    }
}

struct Member<'a>(&'a Cell);

impl Serialize for Member<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Cell::Absent => serializer.serialize_unit(),
            Cell::Text(text) => serializer.serialize_str(text),
            Cell::Json(json) => serde_json::from_str::<&RawValue>(json)
                .map_err(S::Error::custom)?
                .serialize(serializer),
        }
    }
}

#[derive(Serialize)]
struct Rounded {
    start: usize,
    end: usize,
    p_bad: f64,
}

impl Rounded {
    fn of(word: &Word) -> Self {
        Self {
            start: word.start,
            end: word.end,
            p_bad: (f64::from(word.p_bad) * 1000.0).round() / 1000.0,
        }
    }
}
