//! Finds each segment of a file from before editing in the file from after it.

use std::collections::{HashMap, VecDeque};

use mtqe_language::LanguagePair;
use mtqe_markup::Prose;

use crate::Skip;
use crate::history::{Origin, State};
use crate::row::Entry;

/// What a segment is known by.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Key<'a> {
    document: Option<&'a str>,
    pair: Option<LanguagePair>,
    id: &'a str,
    source: &'a str,
}

/// The entries of `before` with their post-edits, and then those that are only in `after`.
pub(super) fn pair(mut before: Vec<Entry>, after: Vec<Entry>) -> Vec<Entry> {
    let partners = partners(&before, &after);
    let marks_mt = before
        .iter()
        .any(|entry| entry.history.origin == Origin::Mt);
    let is_open = |entry: &Entry| entry.row.skip.is_none() && entry.history.state < State::Approved;
    let has_open = before.iter().any(is_open);
    let mut after: Vec<_> = after.into_iter().map(Some).collect();
    for (entry, partner) in before.iter_mut().zip(partners) {
        let history = &mut entry.history;
        let is_persons = match history.origin {
            Origin::Memory => false,
            Origin::Person => true,
            Origin::Unknown if history.state == State::Approved && has_open => true,
            _ => history.is_typed,
        };
        if history.origin == Origin::Pretranslation && marks_mt {
            history.origin = Origin::Memory;
        }
        let mut skip = is_persons.then_some(Skip::NotMt);
        match partner.and_then(|(at, is_same)| Some((after[at].take()?, is_same))) {
            Some((_, false)) => skip = Some(Skip::SourceChanged),
            Some((edited, true)) if edited.had_our_lock => skip = Some(Skip::Locked),
            Some((edited, true)) => {
                entry.state_before =
                    Some(std::mem::replace(&mut history.state, edited.history.state));
                if matches!(history.origin, Origin::Unknown | Origin::Pretranslation) {
                    history.origin = edited.history.origin;
                }
                // Segments are often locked once they have been edited.
                let has_text = !Prose::of(&edited.row.mt).as_str().trim().is_empty();
                if edited.row.skip.is_none() || edited.row.skip == Some(Skip::Locked) && has_text {
                    entry.post_edit = Some(edited.row.mt);
                }
            }
            None => {}
        }
        entry.row.skip = entry.row.skip.or(skip);
    }
    for mut entry in after.into_iter().flatten() {
        entry.row.skip.get_or_insert(Skip::NoMt);
        before.push(entry);
    }
    before
}

/// For each of `before`, its place in `after`, and whether its source is still the same.
fn partners(before: &[Entry], after: &[Entry]) -> Vec<Option<(usize, bool)>> {
    // Surest first: tools reorder and rename documents, and renumber units.
    let rounds: [fn(Key) -> Key; 5] = [
        |key| key,
        |key| Key {
            document: None,
            pair: None,
            ..key
        },
        |key| Key { id: "", ..key },
        |key| Key {
            source: key.source,
            ..Key::default()
        },
        |key| Key {
            id: key.id,
            ..Key::default()
        },
    ];
    let letters = |entry: &Entry| -> String {
        Prose::of(&entry.row.source)
            .as_str()
            .split_whitespace()
            .collect()
    };
    let sources = [before, after].map(|side| side.iter().map(letters).collect::<Vec<_>>());
    let [first, second] = [(before, &sources[0]), (after, &sources[1])]
        .map(|(side, sources)| side.iter().zip(sources).map(key).collect::<Vec<_>>());

    let mut partners = vec![None; before.len()];
    let mut is_taken = vec![false; after.len()];
    for reduce in rounds {
        let mut waiting: HashMap<_, VecDeque<_>> = HashMap::new();
        for (at, &key) in second.iter().enumerate().filter(|&(at, _)| !is_taken[at]) {
            waiting.entry(reduce(key)).or_default().push_back(at);
        }
        for (partner, &key) in partners.iter_mut().zip(&first) {
            // A file of several languages has each source several times.
            let fits = |&mut at: &mut usize| {
                let both = key.pair.zip(second[at].pair);
                both.is_none_or(|(one, other)| one.bare() == other.bare())
            };
            if partner.is_none()
                && let Some(at) = waiting
                    .get_mut(&reduce(key))
                    .and_then(|found| found.pop_front_if(fits))
            {
                is_taken[at] = true;
                *partner = Some((at, key.source == second[at].source));
            }
        }
    }
    partners
}

fn key<'a>((entry, source): (&'a Entry, &'a String)) -> Key<'a> {
    let place = entry.place.as_ref();
    Key {
        document: place.and_then(|(document, _)| document.as_deref()),
        pair: entry.row.pair,
        id: place.map_or(entry.row.id.as_str(), |(_, id)| id),
        source,
    }
}
