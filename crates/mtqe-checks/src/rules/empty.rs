use mtqe_core::Side;
use mtqe_markup::VARIABLE;

use crate::context::Context;
use crate::rule::{Description, Example, Place, Report, Rule, Setup};

pub(crate) const DESCRIPTION: Description = Description {
    name: "empty",
    finds: "A translation that is empty, or has only markup and punctuation where the source has words.",
    why: "The reader gets nothing.",
    example: Example::new("<b>Keep dry</b>", "<b></b>", "<b>Trocken lagern</b>"),
};

/// Fewer letters may be a word that other languages do without, as in `%d of %d` for `%d/%d`.
const MIN_LETTERS: usize = 4;

pub(crate) fn prepare(_: &Setup) -> Option<impl Rule + use<>> {
    Some(check)
}

fn check(context: &Context, report: &mut Report) {
    let is_blank = context.text.map(|text| text.trim().is_empty());
    let letters = |side| {
        let words = context
            .prose
            .side(side)
            .as_str()
            .split(|c: char| !c.is_alphanumeric());
        words.filter(|&word| word != VARIABLE).flat_map(str::chars)
    };
    let has_lost_words = || {
        letters(Side::Mt).next().is_none() && letters(Side::Source).nth(MIN_LETTERS - 1).is_some()
    };
    if !is_blank.source && (is_blank.mt || has_lost_words()) {
        let place = Place::Text(Side::Source, 0..context.text.source.len());
        report.error(place, "The translation has no text; translate the source.");
    }
}
