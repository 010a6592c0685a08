use mtqe_numbers::MismatchKind;

use super::numbers;
use crate::rule::{Description, Example, Rule, Setup};

pub(crate) const DESCRIPTION: Description = Description {
    name: "units",
    finds: "A unit or currency that was changed, lost or added beside an unchanged number. \
        Symbols and words count alike, in any script, so `mg` may become `Milligramm`, `мг` or `毫克`. \
        The denominator of `5 ml/h` must stay, as a unit or as a word such as `hourly`. \
        A right conversion, such as 5 miles to 8 km, is a warning.",
    why: "10 g for 10 mg is a thousand times the dose, and 49 € for $49 another price.",
    example: Example::new(
        "The recommended dose is 10 mg per day.",
        "Die empfohlene Dosis beträgt 10 g pro Tag.",
        "Die empfohlene Dosis beträgt 10 mg pro Tag.",
    ),
};

pub(crate) fn prepare(setup: &Setup) -> Option<impl Rule + use<>> {
    Some(numbers::rule(setup, MismatchKind::is_of_unit))
}
