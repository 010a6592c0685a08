//! Keeps a folder's segments from being counted twice where it also holds their scored copies.
//!
//! Our scores in a file are not reason enough to leave it out: it may have come back from an editor
//! with our notes still in it. A copy has nothing else that the folder's other files lack.

use std::hash::BuildHasher;
use std::path::Path;

use foldhash::HashSet;
use foldhash::fast::FixedState;
use mtqe_core::Progress;
use mtqe_formats::{Reader, Row};

use super::files::Found;

/// The columns that scoring adds to a table.
const OURS: [&str; 11] = [
    "file",
    "status",
    "hter",
    "low",
    "high",
    "verdict",
    "findings",
    "risk",
    "word_count",
    "words",
    "src_words",
];

/// `files`, without the scored copies of others among them, and without any scored file in the
/// subfolder `output`. A file that `read` cannot open stays, so that its fault is reported later.
pub(super) fn leave_out(
    files: Vec<Found>,
    output: Option<&Path>,
    read: impl Fn(&Found) -> Option<Reader>,
    progress: &dyn Progress,
) -> Vec<Found> {
    if files.len() < 2 {
        return files;
    }
    let is_in_output = |file: &Found| {
        let real = mtqe_store::destination(&file.path).ok();
        real.zip(output)
            .is_some_and(|(real, output)| real.starts_with(output))
    };
    let is_scored = |file| {
        read(file).is_some_and(|mut reader| {
            // A document with nothing to score comes back with no note.
            let is_skipped = |row: Result<Row, _>| row.is_ok_and(|row| row.skip.is_some());
            reader.has_our_scores() || (is_in_output(file) && reader.all(is_skipped))
        })
    };
    let mut order: Vec<_> = files.iter().map(is_scored).zip(0..).collect();
    if !order.iter().any(|&(is_scored, _)| is_scored) {
        return files;
    }
    // Originals come first, so that it is the copy that goes.
    order.sort_unstable();
    let (mut seen, mut is_copy) = (HashSet::default(), vec![false; files.len()]);
    for (is_scored, index) in order {
        let file = &files[index];
        if is_scored && is_in_output(file) {
            is_copy[index] = true;
            continue;
        }
        let mut has_news = false;
        for row in read(file).into_iter().flatten() {
            match row {
                Ok(row) if row.skip.is_some() => {}
                Ok(row) => has_news |= contents(&row).filter(|&hash| seen.insert(hash)).count() > 0,
                Err(_) => has_news = true,
            }
        }
        is_copy[index] = is_scored && !has_news;
    }
    let (copies, kept): (Vec<_>, Vec<_>) = files.into_iter().zip(is_copy).partition(|file| file.1);
    if let Some((first, _)) = copies.first() {
        progress.notice(&format!(
            "Left out {} file(s) that are scored copies of others in the folder, such as {}",
            copies.len(),
            first.name()
        ));
    }
    kept.into_iter().map(|(file, _)| file).collect()
}

/// A hash for the row's text, for that text in its locales, and for each cell of the user's own.
fn contents(row: &Row) -> impl Iterator<Item = u64> {
    let hasher = FixedState::default();
    let text = hasher.hash_one((&row.source, &row.mt));
    let locales = row.pair.map(|pair| hasher.hash_one((text, pair)));
    let cells = (row.other.iter())
        .filter(|(name, cell)| !OURS.contains(&&**name) && !cell.as_str().is_empty())
        .map(move |(_, cell)| hasher.hash_one((text, cell.as_str())));
    [text].into_iter().chain(locales).chain(cells)
}
