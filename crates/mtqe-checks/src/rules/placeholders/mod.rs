mod plural;
mod printf;
mod selection;

use std::borrow::Cow;
use std::ops::Range;

use mtqe_core::{Segment, Side};
use mtqe_markup::{Markup, Placeholder, Syntax};

use self::plural::Plurals;
use crate::context::{Context, is_percent_first};
use crate::difference::{Difference, Repeats, differences};
use crate::rule::{Description, Example, Place, Report, Rule, Setup, quote};

pub(crate) const DESCRIPTION: Description = Description {
    name: "placeholders",
    finds: "A placeholder that is lost, added, renamed, retyped or broken. \
        It reads printf as C, Python, Java, Objective-C, Go and Qt write it, strftime, `{0}`, \
        `{name:>8}`, `{{name}}`, `${name}`, `%{name}`, `%NAME%`, `$name`, `$1`, Fluent and ICU messages. \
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

/// `$USD` is no variable, but `$HOME` is.
const CURRENCY_LETTERS: usize = 3;

pub(crate) fn prepare(setup: &Setup) -> Option<impl Rule + use<>> {
    let plurals = Segment::new(setup.pair.source(), setup.pair.target()).map(|&it| Plurals::of(it));
    Some(move |context: &Context, report: &mut Report| check(&plurals, context, report))
}

/// A placeholder, as it is compared.
struct Item<'a> {
    range: Range<usize>,
    written: &'a str,
    syntax: Syntax,
    /// The argument's name or number. One that takes the next argument has that one's number.
    argument: Cow<'a, str>,
    /// What must not change of how the value is shown.
    format: Cow<'a, str>,
    is_unnumbered: bool,
}

fn check(plurals: &Segment<Plurals>, context: &Context, report: &mut Report) {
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

fn items<'a>(context: &Context<'a>, side: Side, doubtful: Doubtful) -> Vec<Item<'a>> {
    let markup = context.markup.side(side);
    let is_icu = !context.markup.source.selections().is_empty();
    // printf counts its arguments from 1, and braces from 0.
    let (mut next_printf, mut next_braces) = (1.., 0..);
    let mut items = Vec::new();
    for found in markup
        .placeholders()
        .iter()
        .filter(|found| doubtful.counts(side, markup.text(), found))
    {
        let written = &markup.text()[found.range.clone()];
        let mut item = Item {
            range: found.range.clone(),
            written,
            syntax: found.syntax,
            argument: found.argument.into(),
            format: found.format.into(),
            is_unnumbered: found.argument.is_empty(),
        };
        let number = |next: Option<usize>| Cow::from(next.unwrap_or_default().to_string());
        match found.syntax {
            Syntax::Printf if doubtful.printf == printf::Mode::Date && item.is_unnumbered => {
                continue;
            }
            // glibc's error message takes no argument.
            Syntax::Printf if found.format == "m" => {
                (item.argument, item.is_unnumbered) = ("m".into(), false)
            }
            Syntax::Printf => {
                item.format = printf::type_of(found.format).into();
                // `%1s` for `%1$s` has lost a sign, and has not gained a width.
                if side == Side::Mt
                    && doubtful.has_positions
                    && item.is_unnumbered
                    && found.format.starts_with(|c| matches!(c, '1'..='9'))
                {
                    item.format = found.format.into();
                }

                if item.is_unnumbered {
                    item.argument = number(next_printf.next());
                }
            }
            Syntax::Count => item.syntax = Syntax::Braces,
            Syntax::Braces => {
                item.format = braces_format(found.format, is_icu);
                if item.is_unnumbered {
                    item.argument = number(next_braces.next());
                }
            }
            Syntax::Fluent => item.argument = fluent_variable(found.argument).into(),
            _ => item.format = found.format.replace(' ', "").into(),
        }
        // Python, .NET, Ruby and the shell take padding for a part of the name.
        let forbids_padding = matches!(
            found.syntax,
            Syntax::Braces | Syntax::Template("${" | "%{" | "$(")
        );
        if forbids_padding && !is_icu && (written.contains("{ ") || written.ends_with(" }")) {
            item.format += " ";
        }
        items.push(item);
    }
    items
}

/// Which of the forms that may be ordinary text are placeholders here. The source decides.
#[derive(Clone, Copy)]
struct Doubtful {
    printf: printf::Mode,
    /// Whether the source's printf placeholders are all numbered.
    has_positions: bool,
    has_qt: bool,
    has_dollar: bool,
    /// Whether the source has such a form as `[[name]]` or `__name__`.
    has_bare_name: bool,
    /// A lone `$1` is a price, unless it has gone from the translation with its digit.
    has_lost_dollar: bool,
}

impl Doubtful {
    fn of(context: &Context) -> Self {
        let source = context.markup.source.placeholders();
        let has = |syntax| {
            source
                .iter()
                .any(|found| found.is_certain && found.syntax == syntax)
        };
        let is_price = context
            .text
            .mt
            .contains(|c: char| c == '1' || (c.is_numeric() && !c.is_ascii()))
            || context.text.source.contains("illion");
        Self {
            printf: printf::Mode::of(context),
            has_positions: source.iter().all(|found| !found.argument.is_empty()),
            // A lone `%2` is one too, unless the language writes percentages so.
            has_qt: has(Syntax::Qt)
                || !is_percent_first(context.pair.source())
                    && source
                        .iter()
                        .any(|found| found.syntax == Syntax::Qt && found.argument.len() == 1),
            has_dollar: has(Syntax::Dollar),
            has_bare_name: source.iter().any(|found| {
                is_bare_name(found) && !found.argument.starts_with(char::is_uppercase)
            }),
            has_lost_dollar: !is_price,
        }
    }

    fn counts(self, side: Side, text: &str, found: &Placeholder) -> bool {
        match found.syntax {
            _ if found.is_certain => true,
            Syntax::Printf => self.printf.counts(side, text, found),
            Syntax::Qt => self.has_qt,
            Syntax::Dollar => self.has_dollar || (self.has_lost_dollar && found.argument == "1"),
            Syntax::Shell => found.argument.len() > CURRENCY_LETTERS,
            // The words of a link or in bold type are translated, and a name has no spaces.
            Syntax::Template(_) => self.has_bare_name && is_bare_name(found),
            _ => false,
        }
    }
}

fn is_bare_name(found: &Placeholder) -> bool {
    !found.is_certain
        && matches!(found.syntax, Syntax::Template(_))
        && !found.argument.contains(' ')
}

/// The variable in `$n` or `NUMBER($n, style: "percent")`.
fn fluent_variable(expression: &str) -> &str {
    let from = &expression[expression.find('$').unwrap_or(0)..];
    from.split([',', ')', ' ']).next().unwrap_or(from)
}

/// A format without what a translator may adapt: its alignment, and the order of a date.
fn braces_format(format: &str, is_icu: bool) -> Cow<'_, str> {
    let format = match format.strip_prefix(',').map(str::trim_start) {
        Some(rest) => rest.trim_start_matches(|c: char| c == '-' || c.is_ascii_digit()),
        None => format,
    };
    if ["yy", "MM", "mm", "%Y", "%d", "%M"]
        .iter()
        .any(|field| format.contains(field))
    {
        "date".into()
    } else if is_icu && format == "number" {
        // It is what `#` shows.
        "".into()
    } else {
        format.replace(' ', "").into()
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

/// Where `marks` stand outside all markup.
fn stray_marks(markup: &Markup, marks: &[char]) -> Vec<usize> {
    let mut spans = markup.spans().peekable();
    let places = markup.text().match_indices(marks).map(|(at, _)| at);
    let is_outside = |at: &usize| {
        while spans.next_if(|span| span.end <= *at).is_some() {}
        spans.peek().is_none_or(|span| span.start > *at)
    };
    places.filter(is_outside).collect()
}
