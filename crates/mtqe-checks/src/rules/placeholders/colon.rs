//! Laravel's `:name`. A colon is also punctuation, so only the source's are believed.

use std::collections::HashSet;

use mtqe_core::Side;

use crate::context::Context;
use crate::rule::{Place, Report, quote};

pub(super) fn check(context: &Context, report: &mut Report) {
    let (source, mt) = (context.prose.source.as_str(), context.prose.mt.as_str());
    let mut kept = None;
    for (at, name) in names(source) {
        let before = source[..at].chars().next_back();
        let stands_alone = before.is_none_or(|c| " \n\"'“„«(".contains(c));
        if !stands_alone || name.len() < 2 || !name.starts_with(|c: char| c.is_ascii_lowercase()) {
            continue;
        }
        // `:Name` and `:NAME` give the same value with capitals.
        let kept: &HashSet<_> =
            kept.get_or_insert_with(|| names(mt).map(|(_, it)| it.to_lowercase()).collect());
        if !kept.contains(&name.to_lowercase()) {
            let range = at..at + ":".len() + name.len();
            let message = format!(
                "The placeholder {} is missing or broken; write it as in the source.",
                quote(&source[range.clone()])
            );
            report.error(Place::Prose(Side::Source, range), message);
        }
    }
}

/// The place of each colon, and the name that follows it.
fn names(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices(':').map(|(at, _)| {
        let rest = &text[at + 1..];
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        (at, &rest[..end.unwrap_or(rest.len())])
    })
}
