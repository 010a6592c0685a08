//! Section 3.2.6: differences between other features.

use crate::Group::{self, Baseline, Combinations, Misc, WebLm};
use crate::{Column, Error, Matrix};

/// A name, a group, and two of its features: the second is subtracted from the first.
const DIFFERENCES: [(&str, Group, [&str; 2]); 8] = [
    (
        "punctuation",
        Baseline,
        ["src_punctuation", "mt_punctuation"],
    ),
    ("quotes", Misc, ["src_quotes", "mt_quotes"]),
    ("lm", Baseline, ["src_lm", "mt_lm"]),
    ("web_lm", WebLm, ["src", "mt"]),
    ("web_lm_splitting", WebLm, ["mt", "mt_split"]),
    ("web_lm_split", WebLm, ["src", "mt_split"]),
    ("web_lm_unpunctuated", WebLm, ["src", "mt_unpunctuated"]),
    ("tokens", Baseline, ["src_tokens", "mt_tokens"]),
];

/// Each column with the names of its operands.
fn differences() -> impl Iterator<Item = (Column, [String; 2])> {
    DIFFERENCES.into_iter().map(|(name, group, operands)| {
        let operands = operands.map(|operand| Column::new(group, operand, "").name);
        let column = Column {
            derived_from: vec![group],
            ..Column::new(Combinations, name, &operands.join(" minus "))
        };
        (column, operands)
    })
}

pub(crate) fn columns() -> Vec<Column> {
    differences().map(|(column, _)| column).collect()
}

impl Matrix {
    /// Adds each difference of section 3.2.6 whose two columns are present.
    pub fn with_combinations(&self) -> Result<Self, Error> {
        let (columns, values): (Vec<_>, Vec<_>) = differences()
            .filter_map(|(column, [a, b])| Some((column, &self.column(&a)? - &self.column(&b)?)))
            .unzip();
        let rows: Vec<Vec<f64>> = (0..self.values().nrows())
            .map(|row| values.iter().map(|column| column[row]).collect())
            .collect();
        self.join(&Self::new(columns, &rows)?)
    }
}
