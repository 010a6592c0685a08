use mtqe_core::{MaxLength, Side};

use crate::context::Context;
use crate::rule::{Description, Example, Place, Report, Rule, Setup};

pub(crate) const DESCRIPTION: Description = Description {
    name: "length",
    finds: "A translation over the limit that its file states, such as XLIFF's `maxwidth`. \
        Codes do not count, and placeholders count as they are written.",
    why: "The text is cut off on the screen, or does not fit its field.",
    example: Example {
        max_length: Some(MaxLength::Chars(12)),
        ..Example::new("Save settings", "Einstellungen speichern", "Speichern")
    },
};

pub(crate) fn prepare(_: &Setup) -> Option<impl Rule + use<>> {
    Some(check)
}

fn check(context: &Context, report: &mut Report) {
    let (limit, unit, size): (_, _, fn(char) -> usize) = match context.max_length {
        None => return,
        Some(MaxLength::Bytes(limit)) => (limit, "bytes", char::len_utf8),
        Some(MaxLength::Chars(limit)) => (limit, "characters", |_| 1),
    };
    // Only one branch of a selection is ever shown.
    let is_prose = !context.markup.mt.selections().is_empty();
    let (text, codes) = match is_prose {
        true => (context.prose.mt.as_str(), &[][..]),
        false => (context.text.mt, context.markup.mt.codes()),
    };
    let mut codes = codes.iter().peekable();
    let (mut length, mut excess) = (0, None);
    for (at, c) in text.char_indices() {
        while codes.next_if(|code| code.range.end <= at).is_some() {}
        if codes.peek().is_none_or(|code| code.range.start > at) {
            length += size(c);
            excess = excess.or((length > limit).then_some(at..text.len()));
        }
    }
    if let Some(excess) = excess {
        let place = if is_prose { Place::Prose } else { Place::Text };
        let message =
            format!("The translation has {length} {unit}, and the limit is {limit}; shorten it.");
        report.error(place(Side::Mt, excess), message);
    }
}
