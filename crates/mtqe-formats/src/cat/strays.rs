//! Text and codes that lie between a unit's segments on one side only.
//!
//! They reach the translated document, so they join the nearest segment and are judged with it.

use std::collections::HashMap;

use super::inline::Cut;
use super::piece::{Part, Piece};

/// Moves into the segments whatever is in the gaps of one side and not in those of the other.
pub(super) fn adopt(source: &mut Cut, target: &mut Cut) {
    let [in_source, in_target] = [&*source, &*target].map(count);
    // A translation that is not finished lacks some gaps along with its segments.
    if source.segments.len() == target.segments.len() {
        adopt_unless(source, in_target);
    }
    adopt_unless(target, in_source);
}

type Counts = HashMap<(Option<Part>, String), usize>;

fn adopt_unless(cut: &mut Cut, mut shared: Counts) {
    let segments = &mut cut.segments;
    for (index, gap) in cut.gaps.iter().enumerate() {
        let mut is_stray = |piece: &&Piece| {
            let Some(key) = key(piece) else { return false };
            let left = shared.get_mut(&key).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_none()
        };
        let is_blank = |piece: &Piece| piece.text().is_none_or(|text| text.trim().is_empty());
        let next = segments.get(index);
        let prefers_next = index == 0 || next.is_some_and(|next| next.iter().all(is_blank));
        let goes_on = |piece: &Piece| {
            let is_start = matches!(piece, Piece::Code(code) if code.part == Part::Start);
            next.is_some() && (prefers_next || is_start)
        };
        let strays = gap.iter().filter(&mut is_stray).cloned();
        let (to_next, to_last): (Vec<_>, Vec<_>) = strays.partition(goes_on);
        if let Some(next) = segments.get_mut(index) {
            next.splice(..0, to_next);
        }
        if let Some(last) = index.checked_sub(1) {
            segments[last].extend(to_last);
        }
    }
}

fn count(cut: &Cut) -> Counts {
    let mut counts = Counts::new();
    for key in cut.gaps.iter().flatten().filter_map(key) {
        *counts.entry(key).or_default() += 1;
    }
    counts
}

/// What makes two pieces the same. White space has none.
fn key(piece: &Piece) -> Option<(Option<Part>, String)> {
    match piece {
        Piece::Text(text) => {
            let letters: String = text.split_whitespace().collect();
            (!letters.is_empty()).then_some((None, letters))
        }
        Piece::Code(code) => {
            let native = Some(&code.native.identity).filter(|native| !native.is_empty());
            let name = native.or(code.id.as_ref()).cloned();
            Some((Some(code.part), name.unwrap_or_default()))
        }
    }
}
