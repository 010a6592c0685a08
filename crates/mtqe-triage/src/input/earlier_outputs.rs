//! Keeps a folder's segments from being counted twice where it also holds their scored copies.
//!
//! Our scores in a file are not reason enough to leave it out: a CAT file comes back from its
//! editor with our notes in it. Most of its segments must also be in the folder's other files.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;
use mtqe_core::Progress;
use mtqe_formats::Reader;

use super::files::Found;

/// `files`, without the scored copies of others among them. A file that `read` cannot open stays,
/// so that its fault is reported when its turn comes.
pub(super) fn leave_out(
    files: Vec<Found>,
    read: impl Fn(&Found) -> Option<Reader>,
    progress: &dyn Progress,
) -> Vec<Found> {
    if files.len() < 2 {
        return files;
    }
    let is_scored = |file| read(file).is_some_and(|reader| reader.has_our_scores());
    let mut order: Vec<_> = files.iter().map(is_scored).zip(0..).collect();
    if !order.iter().any(|&(is_scored, _)| is_scored) {
        return files;
    }
    // Originals come first, so that it is the copy that goes.
    order.sort_unstable();
    let (mut seen, mut is_copy) = (HashSet::default(), vec![false; files.len()]);
    for (is_scored, index) in order {
        let rows = fingerprints(&files[index], &read);
        let repeated = (rows.iter()).filter(|row| row.iter().any(|hash| seen.contains(hash)));
        is_copy[index] = is_scored && 2 * repeated.count() > rows.len();
        seen.extend(rows.into_iter().flatten());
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

/// Two hashes for each row: of its text, and of its source in a file of this name, which still
/// matches once the job has been translated again.
fn fingerprints(file: &Found, read: impl Fn(&Found) -> Option<Reader>) -> Vec<[u64; 2]> {
    let hasher = FixedState::default();
    let name = file.path.file_prefix();
    let rows = read(file).into_iter().flatten().flatten();
    rows.map(|row| {
        let text = hasher.hash_one((&row.source, &row.mt));
        [text, hasher.hash_one((name, &row.source))]
    })
    .collect()
}
