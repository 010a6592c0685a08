use mtqe_core::{MaxLength, Side};

use crate::context::Context;
use crate::rule::{Description, Example, Place, Report, Rule, Setup};

pub(crate) const DESCRIPTION: Description = Description {
    name: "length",
    finds: "A translation over the limit that its file states, such as XLIFF's `maxwidth`.",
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
    let text = context.prose.mt.as_str();
    let (limit, length, unit, fits) = match context.max_length {
        None => return,
        Some(MaxLength::Bytes(limit)) => {
            (limit, text.len(), "bytes", text.floor_char_boundary(limit))
        }
        Some(MaxLength::Chars(limit)) => {
            let fits = text.chars().take(limit).map(char::len_utf8).sum();
            (limit, text.chars().count(), "characters", fits)
        }
    };
    if length > limit {
        let message =
            format!("The translation has {length} {unit}, and the limit is {limit}; shorten it.");
        report.error(Place::Prose(Side::Mt, fits..text.len()), message);
    }
}
