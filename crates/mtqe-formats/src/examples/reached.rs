//! Tells MT that an editor accepted as it was from MT that no editor reached.
//!
//! A state alone does not tell, since some tools never update it and some engines write
//! `translated`. So the segments that were changed show what editing does to a state in this file,
//! and an unchanged segment must show as much.

use std::ops::Range;

use mtqe_markup::Prose;

use crate::Skip;
use crate::history::State;
use crate::row::Entry;

/// A file has a habit if one in this many of its changed segments shows it.
const HABIT: usize = 3;
/// This many changed segments, all signed off, show that `translated` is the engine's state.
const LEAST_SIGNED_OFF: usize = 10;
/// With no state to go by, a run of unchanged segments was not reached if it is at least this long
/// and at most this likely.
const LEAST_RUN: usize = 20;
const CHANCE: f64 = 1e-4;

/// Skips the entries that no editor reached, and returns what the user should know of that.
///
/// Only a document is in the order of its editing. A table may be sorted, so a run in it stays.
pub(super) fn skip_unreached(entries: &mut [Entry], is_document: bool) -> Vec<String> {
    let is_changed: Vec<_> = entries.iter().map(is_changed).collect();
    let changed = entries.iter().zip(&is_changed).filter(|(_, is)| **is);
    let habit = Habit::of(&changed.map(|(entry, _)| entry).collect::<Vec<_>>());
    // Unchanged, with no state that says whether it was accepted.
    let mut is_open = Vec::new();
    for (entry, &is_changed) in entries.iter_mut().zip(&is_changed) {
        // In a table, it may be the MT that was rejected, and not the post-edit.
        let is_rejected = is_document && entry.history.state == State::Rejected;
        let is_unreached = is_rejected || !is_changed && habit.rules_out(entry);
        entry.row.skip = is_unreached.then_some(Skip::NoPostEdit);
        is_open.push(!is_changed && !is_unreached && !is_confirmed(entry));
    }

    let mut remarks = Vec::new();
    let (mut start, mut accepted) = (0, 0);
    let changed = is_changed.iter().filter(|is| **is).count();
    let total = entries.len();
    for run in is_open.chunk_by(|one, next| one == next) {
        let (length, line) = (run.len(), entries[start].row.line);
        if run[0]
            && is_at_edge(entries, start..start + length)
            && is_unlikely(length, changed, total)
        {
            let found = format!("{length} segments in a row, from line {line}, are unchanged");
            if is_document {
                for entry in &mut entries[start..start + length] {
                    entry.row.skip = Some(Skip::NoPostEdit);
                }
                remarks.push(format!(
                    "{found} and not confirmed, so no editor is taken to have reached them"
                ));
            } else if changed > 0 {
                remarks.push(format!("{found}; delete them if no editor reached them"));
            }
        } else if run[0] {
            accepted += length;
        }
        start += length;
    }
    if is_document && accepted > 0 {
        remarks.push(format!(
            "the states do not show what was confirmed, so {accepted} unchanged segment(s) count as accepted"
        ));
    }
    remarks
}

/// What editing does to a segment's state in one file.
struct Habit {
    /// The state that it leaves a segment in, at the least.
    floor: State,
    /// It raises the state that the segment had before.
    advances: bool,
}

impl Habit {
    fn of(changed: &[&Entry]) -> Self {
        let mut states: Vec<_> = changed.iter().map(|entry| entry.history.state).collect();
        states.sort_unstable_by(|one, other| other.cmp(one));
        let usual = states
            .get(states.len() / HABIT)
            .copied()
            .unwrap_or_default();
        let are_signed_off = states.len() >= LEAST_SIGNED_OFF
            && states.last() == Some(&State::Approved)
            && changed[0].state_before.is_none();
        let advanced = changed
            .iter()
            .filter(|entry| has_advanced(entry) == Some(true));
        Self {
            floor: usual.min(if are_signed_off {
                State::Confirmed
            } else {
                State::Translated
            }),
            advances: advanced.count() * HABIT > changed.len(),
        }
    }

    fn rules_out(&self, unchanged: &Entry) -> bool {
        let state = unchanged.history.state;
        let has_stayed = has_advanced(unchanged) == Some(false) && state != State::Approved;
        state < self.floor || self.advances && has_stayed
    }
}

fn has_advanced(entry: &Entry) -> Option<bool> {
    Some(entry.history.state > entry.state_before?)
}

fn is_confirmed(entry: &Entry) -> bool {
    let state = entry.history.state;
    state > State::Translated || state == State::Translated && has_advanced(entry) != Some(false)
}

/// Whether the words were edited. A row with only a label is taken as it is.
fn is_changed(entry: &Entry) -> bool {
    let words = |text| Prose::of(text).as_str().trim().to_owned();
    let mt = &entry.row.mt;
    (entry.post_edit.as_ref()).is_none_or(|edited| edited != mt && words(edited) != words(mt))
}

/// Whether a run starts or ends a document. In the middle, real jobs have long stretches of easy
/// text that needs no edit.
fn is_at_edge(entries: &[Entry], run: Range<usize>) -> bool {
    let document = |at: usize| {
        Some(
            entries
                .get(at)?
                .place
                .as_ref()
                .map(|(document, _)| document),
        )
    };
    let before = run.start.checked_sub(1).and_then(document);
    before != document(run.start) || document(run.end) != document(run.end - 1)
}

/// If each segment outside a run is changed with probability p, a file of n segments has a run of
/// k unchanged ones with probability at most n (1 - p)^k.
fn is_unlikely(run: usize, changed: usize, total: usize) -> bool {
    let p = match changed {
        0 => 1.0,
        _ => changed as f64 / (total - run) as f64,
    };
    run >= LEAST_RUN && total as f64 * (1.0 - p).powf(run as f64) < CHANCE
}
