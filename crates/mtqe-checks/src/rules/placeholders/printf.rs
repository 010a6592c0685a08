//! What is particular to strings with percent signs.

use mtqe_core::Side;
use mtqe_markup::{Markup, Placeholder, Syntax};

use crate::context::Context;
use crate::difference::{Difference, Repeats, differences, stray_marks};
use crate::rule::{Place, Report, quote};

/// The conversions of strftime that printf lacks, or all but never uses.
const DATE_SIGNS: &str = "YyHMIBbAa";

/// strftime's conversions for each field that a date must keep.
const DATE_FIELDS: [&str; 6] = ["YyG", "mbBh", "de", "HIkl", "M", "S"];

/// strftime's conversions that stand for several fields.
const WHOLE_DATES: &str = "cxXDFTRr";

/// What the source's percent signs are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// There is no directive, or some are percentages.
    Text,
    /// Each starts a directive or is doubled, so each of the translation's must too.
    Format,
    /// They make a date, whose fields may be reordered.
    Date,
}

impl Mode {
    pub(super) fn of(context: &Context) -> Self {
        let source = &context.markup.source;
        let text = source.text();
        let mut real = directives(source).filter(|found| !is_percentage(text, found));
        let is_date = |found: &Placeholder| {
            found.argument.is_empty() && found.format.ends_with(|c| DATE_SIGNS.contains(c))
        };
        if real.clone().any(is_date) && real.clone().all(|found| found.format != "s") {
            Self::Date
        } else if (real.next().is_some() || text.contains("%%")) && bare_signs(source).is_empty() {
            Self::Format
        } else {
            Self::Text
        }
    }

    /// Whether a doubtful directive is one.
    pub(super) fn counts(self, side: Side, text: &str, found: &Placeholder) -> bool {
        self == Self::Format && (side == Side::Source || !is_percentage(text, found))
    }
}

fn directives<'a>(markup: &'a Markup) -> impl Iterator<Item = &'a Placeholder<'a>> + Clone {
    markup
        .placeholders()
        .iter()
        .filter(|found| found.syntax == Syntax::Printf)
}

/// Whether a doubtful directive is more likely a percent sign and the start of a word.
fn is_percentage(text: &str, found: &Placeholder) -> bool {
    let before = &text[..found.range.start];
    let before = before.strip_suffix([' ', '\u{a0}']).unwrap_or(before);
    let follows_amount = before.ends_with(|c: char| c.is_numeric() || c == '}');
    !found.is_certain && (follows_amount || found.format.contains(' '))
}

/// The percent signs that are not doubled and start no directive.
fn bare_signs(markup: &Markup) -> Vec<usize> {
    let real = directives(markup).filter(|found| !is_percentage(markup.text(), found));
    let starts: Vec<usize> = real.map(|found| found.range.start).collect();
    let mut signs = stray_marks(markup, &['%']);
    signs.retain(|at| starts.binary_search(at).is_err());
    signs
}

/// A directive without its flags and width, which a translator may adapt.
pub(super) fn type_of(format: &str) -> String {
    let conversion = format.trim_start_matches(|c: char| !c.is_ascii_alphabetic() && c != '@');
    let size = &format[..format.len() - conversion.len()];
    // A star takes an argument, and a number's precision changes its value.
    let stars = "*".repeat(size.matches('*').count());
    let precision = size.find('.').filter(|_| !conversion.ends_with('s'));
    let precision = precision.map_or("", |at| size[at..].split('*').next().unwrap_or(""));
    // No translator means these flags: `% s` is a split `%s`, and `%-s` starts a compound.
    let flag = if size.contains(' ') || size == "-" {
        "!"
    } else {
        ""
    };
    match conversion.strip_suffix('i') {
        Some(length) => [flag, &stars, precision, length, "d"].concat(),
        None => [flag, &stars, precision, conversion].concat(),
    }
}

pub(super) fn check(context: &Context, mode: Mode, report: &mut Report) {
    match mode {
        Mode::Text => {}
        Mode::Date => check_date(context, report),
        Mode::Format => {
            if let Some(&at) = bare_signs(&context.markup.mt).first() {
                let message = "This “%” starts no placeholder; write “%%” for a percent sign.";
                report.error(Place::Text(Side::Mt, at..at + 1), message);
            }
        }
    }
}

fn check_date(context: &Context, report: &mut Report) {
    let ends_in =
        |found: &Placeholder, letters: &str| found.format.ends_with(|c| letters.contains(c));
    if directives(&context.markup.mt).any(|found| ends_in(found, WHOLE_DATES)) {
        return;
    }
    let fields = context.markup.map(|markup| {
        let field = |found| {
            DATE_FIELDS
                .iter()
                .position(|letters| ends_in(found, letters))
        };
        directives(markup)
            .filter_map(|found| Some((field(found)?, found)))
            .collect()
    });
    for difference in differences(
        &fields,
        Repeats::Ignore,
        |&(field, _)| field,
        |&(field, _)| field,
    ) {
        if let Difference::Lost((_, found)) = difference {
            let written = quote(&context.text.source[found.range.clone()]);
            let message = format!("The date's field {written} is missing; put it back.");
            report.error(Place::Text(Side::Source, found.range.clone()), message);
        }
    }
}
