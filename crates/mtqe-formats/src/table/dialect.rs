//! What the first lines of a TSV or CSV file show of how it was written.

use std::collections::BTreeMap;

use super::record::{HEADER_SEARCH_ROWS, IsHeader};
use crate::parse_number;

/// In the order of preference: text holds commas more often than semicolons or tabs.
const SEPARATORS: [u8; 4] = *b"\t;,|";

/// The separator that shows a header, or else gives the most rows one width; and that width.
pub(super) fn choose_separator(sample: &[String], is_header: IsHeader) -> (u8, usize) {
    let sample = sample.join("\n");
    let mut best = (0.5, b'\t', 1);
    for separator in SEPARATORS {
        for quoting in [true, false] {
            let rows: Vec<Vec<String>> = csv::ReaderBuilder::new()
                .delimiter(separator)
                .quoting(quoting)
                .has_headers(false)
                .flexible(true)
                .from_reader(sample.as_bytes())
                .records()
                .flatten()
                .map(|row| row.iter().map(|cell| cell.trim().to_owned()).collect())
                .collect();
            let mut first = rows.iter().take(HEADER_SEARCH_ROWS);
            if let Some(header) = first.find(|row| row.len() > 1 && is_header(row)) {
                return (separator, header.len());
            }
            // One column of numbers with decimal commas, under a name, is not two columns.
            let is_number = |row: &Vec<String>| parse_number(&row.join(",")).is_some();
            if rows.first().is_some_and(|row| row.len() == 1) && rows[1..].iter().all(is_number) {
                continue;
            }
            let mut counts = BTreeMap::new();
            for row in rows.iter().filter(|row| row.len() > 1) {
                *counts.entry(row.len()).or_insert(0) += 1;
            }
            for (width, count) in counts {
                let share = f64::from(count) / rows.len() as f64;
                if share > best.0 || best.2 == 1 && separator == b'\t' {
                    best = (share, separator, width);
                }
            }
        }
    }
    (best.1, best.2)
}

/// Whether the header or every row is quoted. Marks in one row of data may be a quotation.
pub(super) fn quotes_all(lines: &[String], separator: char, is_header: IsHeader) -> bool {
    let mut rows: Vec<_> = lines
        .iter()
        .filter(|line| line.contains(separator))
        .collect();
    if rows.is_empty() {
        return lines.first().is_some_and(|line| line.starts_with('"'));
    }
    let is_quoted = |text: &str| text.starts_with('"');
    let is_each = rows.len() > 1 && rows.iter().all(|row| is_quoted(row));
    // Names that are not known still stand out above numbers.
    let has_number = |row: &&String| {
        row.split(separator)
            .any(|cell| parse_number(cell).is_some())
    };
    let tops_numbers =
        rows[0].split(separator).all(is_quoted) && rows.get(1).is_some_and(has_number);
    rows.truncate(HEADER_SEARCH_ROWS);
    let is_quoted_header = |row: &&String| {
        let names = row
            .split(separator)
            .map(|cell| cell.trim_matches('"').to_owned());
        is_quoted(row) && is_header(&names.collect::<Vec<_>>())
    };
    is_each || tops_numbers || rows.iter().any(is_quoted_header)
}
