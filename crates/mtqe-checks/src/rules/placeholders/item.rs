//! Brings the placeholders of every syntax to one form.

use std::borrow::Cow;
use std::ops::Range;

use mtqe_core::Side;
use mtqe_markup::{Placeholder, Syntax};

use super::printf;
use crate::context::{Context, is_percent_first};

/// `$USD` is no variable, but `$HOME` is.
const CURRENCY_LETTERS: usize = 3;

/// A placeholder, as it is compared.
pub(super) struct Item<'a> {
    pub(super) range: Range<usize>,
    pub(super) written: &'a str,
    pub(super) syntax: Syntax,
    /// The argument's name or number. One that takes the next argument has that one's number.
    pub(super) argument: Cow<'a, str>,
    /// What must not change of how the value is shown.
    pub(super) format: Cow<'a, str>,
    pub(super) is_unnumbered: bool,
}

pub(super) fn items<'a>(context: &Context<'a>, side: Side, doubtful: Doubtful) -> Vec<Item<'a>> {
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
pub(super) struct Doubtful {
    pub(super) printf: printf::Mode,
    /// Whether the source's printf placeholders are all numbered.
    has_positions: bool,
    has_qt: bool,
    has_dollar: bool,
    /// Whether the source has such a form as `[FIRST_NAME]`. A usage line's `[FILE]` may become one.
    has_field: bool,
    /// Whether the source has such a form as `[[name]]` or `__name__`.
    has_bare_name: bool,
    /// A lone `$1` is a price, unless it has gone from the translation with its digit.
    has_lost_dollar: bool,
}

impl Doubtful {
    pub(super) fn of(context: &Context) -> Self {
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
            has_field: has(Syntax::Template("[")),
            has_bare_name: source.iter().any(|found| {
                is_bare_name(found) && !found.argument.starts_with(char::is_uppercase)
            }),
            has_lost_dollar: !is_price,
        }
    }

    fn counts(self, side: Side, text: &str, found: &Placeholder) -> bool {
        match found.syntax {
            Syntax::Template("[") => self.has_field,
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
pub(super) fn fluent_variable(expression: &str) -> &str {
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
