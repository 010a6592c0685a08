use std::collections::HashMap;

use mtqe_core::Side;
use mtqe_markup::{Code, Markup, Role};

use super::codes::identity;
use crate::context::Context;
use crate::difference::Repeats;
use crate::rule::{Description, Example, Place, Report, Rule, Setup, quote};

pub(crate) const DESCRIPTION: Description = Description {
    name: "swapped-codes",
    finds: "Codes in another order than the source's. This is a warning.",
    why: "The target's word order may ask for it, but it may also swap two values or links.",
    example: Example::new(
        r#"Copy from <x id="1"/> to <x id="2"/>."#,
        r#"Von <x id="2"/> nach <x id="1"/> kopieren."#,
        r#"Von <x id="1"/> nach <x id="2"/> kopieren."#,
    ),
};

pub(crate) fn prepare(_: &Setup) -> Option<impl Rule + use<>> {
    Some(check)
}

fn starts<'a>(markup: &'a Markup) -> impl Iterator<Item = &'a Code<'a>> {
    markup
        .codes()
        .iter()
        .filter(|code| code.role != Role::Close)
}

fn check(context: &Context, report: &mut Report) {
    if starts(&context.markup.mt).nth(1).is_none()
        || Repeats::of(&context.markup) == Repeats::Ignore
    {
        return;
    }
    // The place in the source of each code that is there once.
    let mut places = HashMap::new();
    for code in starts(&context.markup.source) {
        let place = places.entry(identity(code, false));
        place
            .and_modify(|place| *place = None)
            .or_insert(Some(code.range.start));
    }
    let placed = starts(&context.markup.mt)
        .filter_map(|code| Some(((*places.get(&identity(code, false))?)?, code)));
    let placed: Vec<_> = placed.collect();
    if let Some([(_, first), (_, second)]) = placed.array_windows().find(|[a, b]| a.0 > b.0) {
        let [one, other] = [first, second].map(|code| quote(&context.text.mt[code.range.clone()]));
        let message = format!(
            "{one} comes before {other}, unlike in the source; check that each is in its place."
        );
        report.warning(Place::Text(Side::Mt, first.range.clone()), message);
    }
}
