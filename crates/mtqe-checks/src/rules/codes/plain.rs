//! Codes that stay in the prose: BBCode, Markdown's links, written line breaks and an engine's own tokens.

use std::collections::HashSet;
use std::ops::Range;

use mtqe_core::{Segment, Side};

use crate::context::Context;
use crate::difference::{Difference, Repeats, differences};
use crate::rule::{Place, Report, quote};

/// What engines write for an unknown word, for padding and at the end of a text.
const ENGINE_TOKENS: [&str; 7] = [
    "<unk>",
    "<UNK>",
    "[UNK]",
    "<pad>",
    "<eos>",
    "<|endoftext|>",
    "<|im_end|>",
];

pub(super) fn check(context: &Context, report: &mut Report) {
    let Segment { source, mt } = context.text;
    if source.contains('[') {
        check_bbcode(context, report);
        check_links(context.text, report);
    }
    if source.contains('\\') && !report.has_error() {
        check_breaks(context, report);
    }
    if mt.contains('<') || mt.contains('[') {
        for token in ENGINE_TOKENS {
            if let Some(at) = mt.find(token).filter(|_| !source.contains(token)) {
                let message = format!(
                    "{} is left over from the engine; remove it, and look for a missing word.",
                    quote(token)
                );
                report.error(Place::Text(Side::Mt, at..at + token.len()), message);
            }
        }
    }
}

/// A word in square brackets.
struct Tag<'a> {
    range: Range<usize>,
    name: &'a str,
    closes: bool,
}

fn tags(text: &str) -> Vec<Tag<'_>> {
    let tag = |(at, _)| {
        let rest: &str = &text[at + 1..];
        let end = rest.find(['[', ']'])?;
        let name = rest[..end].split('=').next()?;
        rest[end..].starts_with(']').then(|| Tag {
            range: at..at + end + "[]".len(),
            name: name.trim_start_matches('/'),
            closes: name.starts_with('/'),
        })
    };
    text.match_indices('[').filter_map(tag).collect()
}

/// A name is a tag's only if the source opens and closes it, since editors write "[b]ut".
fn check_bbcode(context: &Context, report: &mut Report) {
    if !context.text.source.contains("[/") {
        return;
    }
    let mut tags = context.text.map(|text| tags(text));
    let [opened, closed] = [false, true].map(|closes| {
        let ends = tags.source.iter().filter(|tag| tag.closes == closes);
        ends.map(|tag| tag.name).collect::<HashSet<_>>()
    });
    let names = &opened & &closed;
    tags.source.retain(|tag| names.contains(tag.name));
    tags.mt.retain(|tag| names.contains(tag.name));
    let repeats = Repeats::of(&context.markup);
    for difference in differences(&tags, repeats, |tag| (tag.name, tag.closes), |_| ()) {
        let (side, tag, fault) = match difference {
            Difference::Lost(tag) | Difference::Changed(tag, _) => {
                (Side::Source, tag, "is missing or broken; put it back")
            }
            Difference::Added(tag) => (Side::Mt, tag, "is not in the source as often; remove it"),
        };
        let shown = quote(&context.text.side(side)[tag.range.clone()]);
        let message = format!("The code {shown} {fault}.");
        report.error(Place::Text(side, tag.range.clone()), message);
    }
}

fn check_links(text: Segment<&str>, report: &mut Report) {
    let links = |text| {
        let mut links = tags(text);
        links.retain(|tag| text[tag.range.end..].starts_with('('));
        links
    };
    // `[FILE](s)` is no link.
    let has_target = |tag: &Tag| {
        let mut target = text.source[tag.range.end..].split([')', '[']);
        target
            .next()
            .is_some_and(|it| it.contains(['/', '.', '#', '{', '%', '$', ':']))
    };
    let mut source = links(text.source).into_iter().filter(has_target);
    if let Some(lost) = source.nth(links(text.mt).len()) {
        let message = "A Markdown link is missing or split; write it as “[text](address)”, with no space between the brackets.";
        report.error(Place::Text(Side::Source, lost.range), message);
    }
}

/// A translation may break its lines elsewhere and less often.
fn check_breaks(context: &Context, report: &mut Report) {
    let Segment { source, mt } = context.text;
    let kept = mt.matches("\\n").count() + mt.matches('\n').count();
    let spans = context.markup.source.spans();
    let mut breaks = spans.filter(|span| &source[span.clone()] == "\\n");
    if let Some(lost) = breaks.nth(kept) {
        let place = Place::Text(Side::Source, lost);
        let message = "The line break “\\n” is missing; put it back.";
        match kept {
            0 => report.error(place, message),
            _ => report.warning(place, message),
        }
    }
}
