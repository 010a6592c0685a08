use mtqe_core::{Finding, Harm, Segment, Severity, Side, Suspect};

use crate::context::Context;
use crate::rule::{Description, Example, Report, Rule, Setup, quote};

pub(crate) const DESCRIPTION: Description = Description {
    name: "meaning",
    finds: "A sentence that probably says something else than its source: a negation, a name, \
        words left out or added, or a wrong word. It is the one check that is learnt, by the \
        [built-in model](built-in-model.md#the-meaning-check), and it needs that model's encoder. \
        Its place and its kind are the model's best guess. In a segment that a person has approved \
        it is a warning.",
    why: "One word can reverse a warning and still take next to no editing, so no threshold on \
        effort holds it.",
    example: Example::new(
        "The charger is not suitable for outdoor use.",
        "Das Ladegerät ist für den Außenbereich geeignet.",
        "Das Ladegerät ist nicht für den Außenbereich geeignet.",
    ),
};

/// It takes a model, so no [`Checker`](crate::Checker) runs it.
pub(crate) fn prepare(_: &Setup) -> Option<impl Rule + use<>> {
    None::<fn(&Context, &mut Report)>
}

/// The finding of the `meaning` check for words of `segment` that a model suspects.
pub fn meaning_finding(segment: Segment<&str>, suspect: &Suspect) -> Finding {
    let Suspect { side, place, .. } = suspect.clone();
    let words = segment
        .side(side)
        .chars()
        .skip(place.start)
        .take(place.len());
    let words = quote(&words.collect::<String>());
    let message = match (suspect.harm, side) {
        (Harm::Negation, Side::Source) => format!("The negation at {words} may be lost"),
        (Harm::Negation, Side::Mt) => format!("A negation may be added or lost at {words}"),
        (Harm::Name, _) => format!("The name {words} may not be the same on both sides"),
        (Harm::Unmatched, Side::Source) => format!("{words} may be left out"),
        (Harm::Unmatched, Side::Mt) => format!("{words} may have no counterpart in the source"),
        (Harm::Other, Side::Source) => format!("{words} may be mistranslated"),
        (Harm::Other, Side::Mt) => format!("{words} may not mean what the source says"),
    };
    Finding {
        check: DESCRIPTION.name,
        severity: Severity::Error,
        message: format!("{message}; compare the sentence with its source."),
        side,
        start: place.start,
        end: place.end,
    }
}
