//! Dependency trees (section 3.2.2).

use mtqe_core::{Cancelled, Progress, Stage};
use mtqe_parser::{Parse, Parser};

/// The sentences between two reports.
const BATCH: usize = 1024;

pub(crate) fn parse(
    parser: &Parser,
    sentences: &[&[String]],
    progress: &dyn Progress,
) -> Result<Vec<Parse>, Cancelled> {
    let mut parses = Vec::new();
    for batch in sentences.chunks(BATCH) {
        progress.step(Stage::Parsing, parses.len(), sentences.len())?;
        parses.extend(parser.parse_batch(batch));
    }
    Ok(parses)
}
