mod colon;
mod item;
mod plural;
mod printf;
mod selection;

use mtqe_core::{Segment, Side};
use mtqe_markup::{Markup, Syntax};

use self::item::{Doubtful, Item, items};
use self::plural::Plurals;
use crate::context::Context;
use crate::difference::{Difference, Repeats, differences, stray_marks};
use crate::rule::{Description, Example, Place, Report, Rule, Setup, quote};

pub(crate) const DESCRIPTION: Description = Description {
    name: "placeholders",
    finds: "A placeholder that is lost, added, renamed, retyped or broken. \
        It reads printf as C, Python, Java, Objective-C, Go and Qt write it, strftime, `{0}`, \
        `{name:>8}`, `{{name}}`, `${name}`, `%{name}`, `%NAME%`, `$name`, `$1`, `:name`, `[FIRST_NAME]`, `\\(name)`, Fluent and ICU messages. \
        Placeholders with no number must keep the order of their types, and a format string may \
        not gain a bare `%`.\n\n\
        A selection must keep its keyword, its keys and its default, and a plural must have the \
        target language's categories. A branch may leave out the count only if it stands for one \
        number: German's `one` does, but Russian's also covers 21.",
    why: "The program crashes, or shows raw syntax or the wrong value.",
    example: Example::new(
        "You have {count} new messages.",
        "Sie haben {Anzahl} neue Nachrichten.",
        "Sie haben {count} neue Nachrichten.",
    ),
};

/// How many placeholders are searched for a moved one, which only picks the wording.
const MAX_MOVED: usize = 32;

pub(crate) fn prepare(setup: &Setup) -> Option<impl Rule + use<>> {
    let plurals = Segment::new(setup.pair.source(), setup.pair.target()).map(|&it| Plurals::of(it));
    Some(move |context: &Context, report: &mut Report| check(&plurals, context, report))
}

fn check(plurals: &Segment<Plurals>, context: &Context, report: &mut Report) {
    colon::check(context, report);
    let has_any = |markup: &Markup| markup.placeholders().len() + markup.selections().len() > 0;
    if !has_any(&context.markup.source)
        && !has_any(&context.markup.mt)
        && !context.text.source.contains("%%")
    {
        return;
    }
    let doubtful = Doubtful::of(context);
    let items = Segment::new(
        items(context, Side::Source, doubtful),
        items(context, Side::Mt, doubtful),
    );
    if selection::check(plurals, context, &items, report) {
        compare(context, &items, report);
    }
    // A broken placeholder leaves its marks behind, and has been reported as lost.
    if !report.has_error() {
        printf::check(context, doubtful.printf, report);
        check_braces(context, &items.source, report);
    }
}

fn compare(context: &Context, items: &Segment<Vec<Item>>, report: &mut Report) {
    let repeats = Repeats::of(&context.markup);
    let found = differences(
        items,
        repeats,
        |item| (item.syntax, &item.argument, &item.format),
        |_| (),
    );
    let chosen_by = selection::arguments(&context.markup.source);
    for difference in found {
        match difference {
            Difference::Lost(item) => report_lost(item, report),
            // A language may need the count where the source only chose by it.
            Difference::Added(item) if chosen_by.contains(&*item.argument) => {}
            Difference::Added(item) => report.error(
                Place::Text(Side::Mt, item.range.clone()),
                format!(
                    "The placeholder {} is not in the source, or not as often; remove it.",
                    quote(item.written)
                ),
            ),
            Difference::Changed(old, new) => {
                let (was, is) = (quote(old.written), quote(new.written));
                let is_moved = new.is_unnumbered
                    && items
                        .mt
                        .iter()
                        .take(MAX_MOVED)
                        .any(|item| item.written == old.written);
                let message = match is_moved {
                    true => format!(
                        "{is} stands where the program puts the value of {was}; keep the source's order, or number the placeholders."
                    ),
                    false => {
                        format!("The placeholder {was} has become {is}; write it as in the source.")
                    }
                };
                report.error(Place::Text(Side::Mt, new.range.clone()), message);
            }
        }
    }
    check_numbering(items, report);
}

fn report_lost(item: &Item, report: &mut Report) {
    let message = format!(
        "The placeholder {} is missing or broken; write it as in the source.",
        quote(item.written)
    );
    report.error(Place::Text(Side::Source, item.range.clone()), message);
}

/// C and Python refuse `%2$s %s` and `{1} {}`.
fn check_numbering(items: &Segment<Vec<Item>>, report: &mut Report) {
    for syntax in [Syntax::Printf, Syntax::Braces] {
        let mixed = items.map(|items| {
            let mut all = items.iter().filter(|item| item.syntax == syntax);
            let is_numbered = |item: &Item| {
                !item.is_unnumbered && item.argument.starts_with(|c: char| c.is_ascii_digit())
            };
            let has_numbered = all.clone().any(is_numbered);
            all.find(|item| has_numbered && item.is_unnumbered)
        });
        if let (None, Some(item)) = (mixed.source, mixed.mt) {
            let message = format!(
                "{} has no number, but other placeholders have; number all or none.",
                quote(item.written)
            );
            report.error(Place::Text(Side::Mt, item.range.clone()), message);
        }
    }
}

fn check_braces(context: &Context, source: &[Item], report: &mut Report) {
    if source.iter().any(|item| item.written.ends_with('}'))
        || !context.markup.source.selections().is_empty()
    {
        let strays = context
            .markup
            .map(|markup| stray_marks(markup, &['{', '}']));
        if let Some(&at) = strays.mt.get(strays.source.len()) {
            let message = format!(
                "This {} is part of no placeholder; remove it, or mend the placeholder.",
                quote(&context.text.mt[at..=at])
            );
            report.error(Place::Text(Side::Mt, at..at + 1), message);
        }
    }
}
