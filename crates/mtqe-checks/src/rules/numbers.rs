use std::borrow::Cow;

use mtqe_core::{Segment, Severity, Side};
use mtqe_numbers::{Mismatch, MismatchKind, Numbers};

use crate::address::{Address, Kind};
use crate::context::Context;
use crate::rule::{Description, Example, Place, Report, Rule, Setup, quote};

pub(crate) const DESCRIPTION: Description = Description {
    name: "numbers",
    finds: "A number, date or time that is lost, added or changed, or has lost or gained its sign. \
        Values are compared, not spellings, so `1,500` may become `1.500`, `3 million` `300万`, `5` `fünf` and `3:30 pm` `15 h 30`. \
        It also finds two values that changed places between their units, in a ratio or in `from 10 to 20`, a changed `<` or `≤`, the lost zeros of `0042`, and a copy that the target locale reads as another value, such as `1,500` or `03/04/2027` in German. \
        Any other copy in a foreign form is a warning, or an error where it is the whole segment. \
        Give the pair its regions, as in `en-GB:de-CH`, where they write numbers or dates in their own way.",
    why: "A wrong dose, price or deadline reads fluently and takes one keystroke to mend, so no score of effort shows it.",
    example: Example::new(
        "The maximum daily dose is 2.5 mg.",
        "Die maximale Tagesdosis beträgt 25 mg.",
        "Die maximale Tagesdosis beträgt 2,5 mg.",
    ),
};

pub(crate) fn prepare(setup: &Setup) -> Option<impl Rule + use<>> {
    Some(rule(setup, |kind| !kind.is_of_unit()))
}

/// The rule that reports some kinds of mismatch.
pub(super) fn rule(setup: &Setup, reports: fn(MismatchKind) -> bool) -> impl Rule + use<> {
    let numbers = Numbers::shared(setup.pair);
    move |context: &Context, report: &mut Report| {
        let mismatches = context
            .mismatches
            .get_or_init(|| compare(&numbers, context));
        for mismatch in mismatches.iter().filter(|mismatch| reports(mismatch.kind)) {
            let side = if mismatch.place.mt.is_some() {
                Side::Mt
            } else {
                Side::Source
            };
            let place = Place::Prose(side, mismatch.place.side(side).clone().unwrap_or_default());
            match mismatch.severity {
                Severity::Error => report.error(place, message(mismatch, context)),
                Severity::Warning => report.warning(place, message(mismatch, context)),
            }
        }
    }
}

/// The mismatches outside addresses and product codes, which have their own check.
fn compare(numbers: &Numbers, context: &Context) -> Vec<Mismatch> {
    let [source, mt] = Side::BOTH.map(|side| {
        without_addresses(
            context.prose.side(side).as_str(),
            context.addresses.side(side),
        )
    });
    let mut mismatches = numbers.compare(Segment::new(&source, &mt)).mismatches;
    // Product codes are read, since the 3 of "Q3" may become "third".
    mismatches.retain(|mismatch| {
        Side::BOTH.into_iter().any(|side| {
            let Some(place) = mismatch.place.side(side) else {
                return false;
            };
            let addresses = context.addresses.side(side);
            let next =
                addresses.get(addresses.partition_point(|address| address.range.end < place.end));
            next.is_none_or(|address| address.range.start > place.start)
        })
    });
    mismatches
}

/// The prose with every byte of its addresses, but for product codes and identifiers, replaced.
fn without_addresses<'a>(prose: &'a str, addresses: &[Address]) -> Cow<'a, str> {
    let mut prose = Cow::Borrowed(prose);
    for address in addresses
        .iter()
        .filter(|address| !matches!(address.kind, Kind::ProductCode | Kind::Identifier))
    {
        let filler = "_".repeat(address.range.len());
        prose.to_mut().replace_range(address.range.clone(), &filler);
    }
    prose
}

fn message(mismatch: &Mismatch, context: &Context) -> String {
    let [source, mt] = Side::BOTH.map(|side| {
        let place = mismatch.place.side(side).clone().unwrap_or_default();
        quote(&context.prose.side(side).as_str()[place])
    });
    match mismatch.kind {
        MismatchKind::Lost => {
            format!("The source's {source} is missing from the translation; restore it.")
        }
        MismatchKind::Added => {
            format!("The translation has {mt}, which is not in the source; remove or correct it.")
        }
        MismatchKind::Changed => {
            format!("The translation has {mt} where the source has {source}; correct the value.")
        }
        MismatchKind::Sign => {
            format!("The translation has {mt} where the source has {source}; correct the sign.")
        }
        MismatchKind::Swapped => format!(
            "The translation has {mt} where the source has {source}; two values have changed places, so swap them back."
        ),
        MismatchKind::Misread => format!(
            "{mt} is copied from the source, and has another value in the target language; write it as that language does, or give the pair its regions."
        ),
        MismatchKind::Foreign => {
            format!("{source} is left in the source's form; write it as the target language does.")
        }
        MismatchKind::UnitChanged => format!(
            "The translation has {mt} where the source has {source}; restore the unit, or convert the value too."
        ),
        MismatchKind::UnitLost => {
            format!("The translation has {mt} where the source has {source}; restore the unit.")
        }
        MismatchKind::UnitAdded => {
            format!("The translation has {mt} where the source has {source}; remove the unit.")
        }
        MismatchKind::Converted => format!(
            "{source} is converted to {mt}; make sure that a conversion is wanted, and exact enough."
        ),
    }
}
