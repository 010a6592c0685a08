//! The columns of an output, and their names.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::{Cell, Row, Score, Skip};

/// The names that a user's column cannot keep. Nor can it keep `file` or one of [`LAST`] where they
/// are written.
const OURS: [&str; 10] = [
    "id",
    "status",
    "src",
    "mt",
    "hter",
    "low",
    "high",
    "verdict",
    "words",
    "src_words",
];

pub(crate) const LAST: [&str; 3] = ["findings", "risk", "word_count"];

/// The columns of an output, beyond `id`, `status`, `src`, `mt`, `hter`, `low` and `high`.
#[derive(Clone, Debug, Default)]
pub struct Header {
    /// Start with a `file` column.
    pub file: bool,
    /// Add a `verdict` column.
    pub verdict: bool,
    /// End with the columns `findings`, `risk` and `word_count`.
    pub findings: bool,
    /// The user's other columns. One that is named as one of ours gets the prefix `input_`.
    pub other: Vec<Arc<str>>,
    /// In TSV and CSV, put no apostrophe before text that a spreadsheet would run as a formula.
    pub verbatim: bool,
}

/// The user's columns in an output.
pub(crate) struct OtherColumns {
    /// The position of each, and its name in the output.
    pub(crate) places: HashMap<Arc<str>, (usize, Arc<str>)>,
    /// Their names in the input's header, and those given out so far.
    input_names: HashSet<Arc<str>>,
    output_names: HashSet<Arc<str>>,
}

impl Header {
    /// The cells that stand before the user's, with their names.
    pub(crate) fn our_cells(
        &self,
        file: &str,
        row: &Row,
        score: Option<&Score>,
    ) -> Vec<(&'static str, Cell)> {
        let text = |text: &str| Cell::Text(text.to_owned());
        let number = |get: fn(&Score) -> f64| {
            let value = score.map(get).filter(|value| value.is_finite());
            value.map_or(Cell::Absent, |value| Cell::Json(format!("{value:.1}")))
        };
        let mut cells = Vec::with_capacity(OURS.len());
        cells.extend(self.file.then(|| ("file", text(file))));
        cells.extend([
            ("id", row.id.clone()),
            ("status", text(row.skip.map_or("scored", Skip::name))),
            ("src", text(&row.source)),
            ("mt", text(&row.mt)),
            ("hter", number(|score| score.hter)),
            ("low", number(|score| score.low)),
            ("high", number(|score| score.high)),
        ]);
        let verdict = score.and_then(|score| score.verdict);
        let verdict = || verdict.map_or(Cell::Absent, |verdict| text(verdict.name()));
        cells.extend(self.verdict.then(|| ("verdict", verdict())));
        cells
    }

    fn reserves(&self, name: &str) -> bool {
        match &*name.to_ascii_lowercase() {
            "file" => self.file,
            name if LAST.contains(&name) => self.findings,
            name => OURS.contains(&name),
        }
    }
}

impl OtherColumns {
    pub(crate) fn new(header: &Header) -> Self {
        let mut columns = Self {
            places: HashMap::new(),
            input_names: header.other.iter().cloned().collect(),
            output_names: HashSet::new(),
        };
        for name in &header.other {
            columns.add(name, header);
        }
        columns
    }

    /// Adds a column, and says whether it is new.
    pub(crate) fn add(&mut self, name: &Arc<str>, header: &Header) -> bool {
        if self.places.contains_key(name) {
            return false;
        }
        let mut renamed = name.clone();
        while header.reserves(&renamed)
            || self.output_names.contains(&renamed)
            || renamed != *name && self.input_names.contains(&renamed)
        {
            renamed = format!("input_{renamed}").into();
        }
        self.output_names.insert(renamed.clone());
        (self.places).insert(name.clone(), (self.places.len(), renamed));
        true
    }

    /// Their names in the output, in order.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let mut places: Vec<_> = self.places.values().collect();
        places.sort();
        places.into_iter().map(|(_, name)| &**name)
    }
}
