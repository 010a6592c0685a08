//! JSON objects in memory, as the rows that JSON Lines would make of them.

use super::jsonl::Keys;
use super::record::Record;
use super::records::Records;
use super::segments::Segments;
use crate::{Options, Problem, Row};

/// Reads the segments of one job from JSON objects. A bad one does not stop it.
pub struct Objects {
    options: Options,
    /// The table of the last object. It serves for as long as the keys stay the same.
    table: Option<Segments>,
    count: u64,
}

impl Objects {
    /// Starts a job.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            table: None,
            count: 0,
        }
    }

    /// The row that the text of the next object stands for. Without an id it has its number.
    pub fn read(&mut self, json: &str) -> Result<Row, Problem> {
        self.count += 1;
        let mut header = Vec::new();
        let record = Record::new(self.count, Keys::default().cells(json, &mut header)?);
        let table = match self.table.take() {
            Some(mut table) if table.records.header == header => {
                table.records.push(record);
                table
            }
            _ => {
                let records = Records::of_object(header, record);
                Segments::new(records, &self.options, false, &mut Vec::new())
                    .map_err(|error| error.problem)?
            }
        };
        let table = self.table.insert(table);
        table.count = self.count - 1;
        let entry = table.next(&mut Vec::new()).map_err(|error| error.problem)?;
        let mut entry = entry.ok_or(Problem::Empty)?;
        entry.screen(true)?;
        Ok(entry.row)
    }
}
