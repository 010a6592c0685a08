use mtqe_core::{Segment, Side};
use mtqe_text::is_unspaced;

use crate::context::Context;
use crate::rule::{Description, Example, Place, Report, Rule, Setup};

pub(crate) const DESCRIPTION: Description = Description {
    name: "edge-spaces",
    finds: "A space or line break at the start or end of one side only. This is a warning. \
        Scripts that use no spaces may drop one, and French may put one before its punctuation.",
    why: "Programs join strings, and the words then run together or stand apart.",
    example: Example::new("Total: ", "Summe:", "Summe: "),
};

pub(crate) fn prepare(_: &Setup) -> Option<impl Rule + use<>> {
    Some(check)
}

fn check(context: &Context, report: &mut Report) {
    if context.text.source.trim().is_empty() {
        return;
    }
    let starts = context
        .text
        .map(|text| 0..text.len() - text.trim_start().len());
    let ends = context.text.map(|text| text.trim_end().len()..text.len());
    let words = context.text.map(|text| text.trim());
    let first = words.map(|words| words.chars().next());
    let last = words.map(|words| words.chars().next_back());
    for (edge, spaces, Segment { source, mt }) in [("starts", starts, first), ("ends", ends, last)]
    {
        let (side, subject, inner) = match (spaces.source.is_empty(), spaces.mt.is_empty()) {
            (false, true) => (Side::Source, "The source", mt),
            (true, false) => (Side::Mt, "The translation", source),
            _ => continue,
        };
        let needs_none = |c: char| {
            is_unspaced(c)
                || matches!(c, '、'..='〿' | '！'..='～')
                || (edge == "starts" && ":;!?".contains(c))
        };
        let range = spaces.side(side).clone();
        if context.text.side(side)[range.clone()].contains('\n') || !inner.is_some_and(needs_none) {
            let message =
                format!("{subject} alone {edge} with a space or a line break; make the two agree.");
            report.warning(Place::Text(side, range), message);
        }
    }
}
