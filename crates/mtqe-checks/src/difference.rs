//! What one side has and the other lacks.

use std::collections::HashMap;
use std::hash::Hash;

use mtqe_core::Segment;
use mtqe_markup::Markup;

/// Whether an item must occur as often on both sides.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Repeats {
    Count,
    /// As in a plural, whose branches repeat their items more often in some languages.
    Ignore,
}

/// An item with no equal on the other side.
pub(crate) enum Difference<'a, T> {
    Lost(&'a T),
    Added(&'a T),
    /// The source's item, and what seems to stand for it.
    Changed(&'a T, &'a T),
}

/// Compares items by `key`. A lost item and an added one of one `family` count as a change.
pub(crate) fn differences<'a, T, K: Hash + Eq, F: Hash + Eq>(
    items: &'a Segment<Vec<T>>,
    repeats: Repeats,
    key: impl Fn(&'a T) -> K,
    family: impl Fn(&'a T) -> F,
) -> Vec<Difference<'a, T>> {
    if items.source.iter().map(&key).eq(items.mt.iter().map(&key)) {
        return Vec::new();
    }
    let unmatched = |these: &'a [T], those: &'a [T]| -> Vec<&'a T> {
        let mut spare: HashMap<K, usize> = HashMap::new();
        for item in those {
            *spare.entry(key(item)).or_default() += 1;
        }
        let lacks_match = |item: &&'a T| {
            let count = spare.entry(key(item)).or_default();
            let is_lacking = *count == 0;
            *count = match repeats {
                Repeats::Count => count.saturating_sub(1),
                Repeats::Ignore => 1,
            };
            is_lacking
        };
        these.iter().filter(lacks_match).collect()
    };
    let added = unmatched(&items.mt, &items.source);
    let mut by_family: HashMap<F, Vec<usize>> = HashMap::new();
    for (index, item) in added.iter().enumerate().rev() {
        by_family.entry(family(item)).or_default().push(index);
    }
    let mut added: Vec<_> = added.into_iter().map(Some).collect();
    let mut found = Vec::new();
    for lost in unmatched(&items.source, &items.mt) {
        let partner = by_family.get_mut(&family(lost)).and_then(Vec::pop);
        found.push(match partner.and_then(|index| added[index].take()) {
            Some(new) => Difference::Changed(lost, new),
            None => Difference::Lost(lost),
        });
    }
    found.extend(added.into_iter().flatten().map(Difference::Added));
    found
}

impl Repeats {
    pub(crate) fn of(markup: &Segment<Markup>) -> Self {
        match markup.source.selections().len() + markup.mt.selections().len() {
            0 => Self::Count,
            _ => Self::Ignore,
        }
    }
}

/// Where `marks` stand outside all markup.
pub(crate) fn stray_marks(markup: &Markup, marks: &[char]) -> Vec<usize> {
    let mut spans = markup.spans().peekable();
    let places = markup.text().match_indices(marks).map(|(at, _)| at);
    let is_outside = |at: &usize| {
        while spans.next_if(|span| span.end <= *at).is_some() {}
        spans.peek().is_none_or(|span| span.start > *at)
    };
    places.filter(is_outside).collect()
}
