//! JSON Lines, as a table whose header grows with each new key.

use std::collections::HashMap;
use std::fmt;

use serde::Deserializer as _;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use super::record::Record;
use crate::{Cell, Error, Lines, Problem};

/// As many as a sheet has columns. Rows with ever new keys would cost quadratic time.
const MAX_KEYS: usize = 16_384;

pub(super) struct JsonLines {
    pub(super) lines: Lines,
    keys: Keys,
}

/// The column of each key that has been met.
#[derive(Default)]
pub(super) struct Keys(HashMap<String, usize>);

impl JsonLines {
    pub(super) fn new(lines: Lines) -> Self {
        let keys = Keys::default();
        Self { lines, keys }
    }

    pub(super) fn next(&mut self, header: &mut Vec<String>) -> Result<Option<Record>, Error> {
        while let Some(text) = self.lines.next().transpose()? {
            if text.trim().is_empty() {
                continue;
            }
            let line = self.lines.number;
            let cells = self.keys.cells(&text, header);
            let cells = cells.map_err(|problem| problem.at(&self.lines.name, line))?;
            return Ok(Some(Record::new(line, cells)));
        }
        Ok(None)
    }
}

impl Keys {
    pub(super) fn cells(
        &mut self,
        text: &str,
        header: &mut Vec<String>,
    ) -> Result<Vec<Cell>, Problem> {
        let mut parser = serde_json::Deserializer::from_str(text);
        let members = parser.deserialize_map(Members).map_err(not_json)?;
        parser.end().map_err(not_json)?;
        let mut cells = Vec::new();
        for (key, value) in members {
            let column = *self.0.entry(key).or_insert_with_key(|key| {
                header.push(key.clone());
                header.len() - 1
            });
            if column >= MAX_KEYS {
                let remedy =
                    format!("over {MAX_KEYS} different keys; give every row the same keys");
                return Err(Problem::Unsupported(remedy));
            }
            cells.resize(cells.len().max(column + 1), Cell::Absent);
            if cells[column] != Cell::Absent {
                return Err(Problem::Json(format!(
                    "the key `{}` repeats",
                    header[column]
                )));
            }
            cells[column] = match value.get() {
                json if json.starts_with('"') => {
                    Cell::Text(serde_json::from_str(json).map_err(not_json)?)
                }
                json => Cell::Json(json.to_owned()),
            };
        }
        Ok(cells)
    }
}

fn not_json(error: serde_json::Error) -> Problem {
    // The parser sees one line, which it calls line 1.
    Problem::Json(error.to_string().replace("line 1 column", "column"))
}

/// An object's members in their order, with the values unparsed so that no digit is lost.
pub(crate) struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(String, &'a RawValue)>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| object.next_entry().transpose()).collect()
    }
}
