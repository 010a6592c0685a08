//! Placeholders that start with a percent sign and have no closing mark.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while_m_n, take_while1};
use nom::character::complete::{char, digit0, digit1, one_of, satisfy};
use nom::combinator::{not, opt, peek, recognize};
use nom::sequence::{delimited, preceded, terminated};

use crate::Parsed;
use crate::placeholder::{Placeholder, Syntax};

/// The conversions that are common enough to be believed with no other sign.
const USUAL_CONVERSIONS: &str = "sdiufFxXcgep@SvqrT";

/// How far back the start of a URL is looked for, in bytes.
const MAX_URL_BYTES: usize = 256;

/// The printf or Qt placeholder at `text[at..]`.
pub(crate) fn parse(text: &str, at: usize) -> Option<Placeholder<'_>> {
    let (before, input) = text.split_at(at);
    let (syntax, (rest, (argument, format))) = match (directive(input), qt(input)) {
        (Ok((_, ("", format))), Ok(qt)) if !ends_as_usual(format) => (Syntax::Qt, qt),
        (Ok(directive), _) => (Syntax::Printf, directive),
        (_, qt) => (Syntax::Qt, qt.ok()?),
    };
    let is_certain = match syntax {
        // Turkish writes 5% as `%5`. The scanner believes a run of them that starts at `%1`.
        Syntax::Qt => false,
        _ => !argument.is_empty() || is_believable(before, format, rest),
    };
    (!is_url_escape(before, input)).then_some(Placeholder {
        range: at..text.len() - rest.len(),
        syntax,
        argument,
        format,
        is_certain,
    })
}

fn ends_as_usual(format: &str) -> bool {
    format.ends_with(|c| USUAL_CONVERSIONS.contains(c))
}

/// Tells a directive from a percentage: `50% off`, `20%ige`, `10%-s`, `100 %d'accord`.
fn is_believable(before: &str, format: &str, after: &str) -> bool {
    let is_number = |text: &str| text.ends_with(char::is_numeric);
    let mut next = after.trim_start_matches(['\'', '’']).chars();
    let starts_word = next.next().is_some_and(char::is_alphabetic);
    let follows_number = is_number(before.strip_suffix([' ', '\u{a0}']).unwrap_or(before));
    let is_suffix = is_number(before) && !matches!(format, "s" | "d" | "@");
    let is_word = starts_word && (follows_number || !format.ends_with(['s', 'd', '@', 'f', 'u']));
    ends_as_usual(format) && !format.contains([' ', '\'']) && !is_suffix && !is_word
}

fn is_url_escape(before: &str, input: &str) -> bool {
    let digits = input.as_bytes().get(1..3);
    digits.is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit)) && {
        let near =
            &before[before.floor_char_boundary(before.len().saturating_sub(MAX_URL_BYTES))..];
        let word = near.rsplit([' ', '\n', '"', '>']).next().unwrap_or(near);
        word.contains("://") || word.contains("www.")
    }
}

/// `%[argument][flags][width][.precision][length]conversion`, as its argument and the rest.
fn directive(input: &str) -> Parsed<'_, (&str, &str)> {
    let name = || take_while1(|c: char| c.is_alphanumeric() || "_.-".contains(c));
    let argument = alt((
        terminated(digit1, char('$')),
        delimited(char('('), name(), char(')')),
        delimited(char('['), digit1, char(']')),
        delimited(char('<'), name(), char('>')),
    ));
    let size = || alt((recognize((char('*'), opt((digit1, char('$'))))), digit0));
    let letter = || satisfy(|c| c.is_ascii_alphabetic() || c == '@');
    let length = alt((
        tag("hh"),
        tag("ll"),
        tag("I64"),
        recognize(one_of("hlLqjzt")),
    ));
    let conversion = alt((
        recognize((length, one_of("diouxXeEfFgGaAcsn"))),
        recognize(letter()),
    ));
    // Java's dates, as `%1$tY`, and Apple's references to a plural rule, as `%#@files@`.
    let date = (one_of("tT"), one_of("HIklMSLNpzZQBbhCYyjmRTrD"));
    let plural = (tag("#@"), name(), char('@'));
    let usual = (
        take_while(|c| "-+#0 '".contains(c)),
        opt(terminated(char(','), peek(one_of("d.0123456789")))),
        size(),
        opt((char('.'), size())),
        conversion,
    );
    // strftime's other digits and eras, as `%OH`.
    let local_date = (one_of("OE"), one_of("deHImMSyYbB"));
    let format = alt((
        recognize(plural),
        recognize(date),
        recognize(local_date),
        recognize(usual),
    ));
    let (rest, (argument, format)) = preceded(char('%'), (opt(argument), format)).parse(input)?;
    Ok((rest, (argument.unwrap_or(""), format)))
}

fn qt(input: &str) -> Parsed<'_, (&str, &str)> {
    let number = take_while_m_n(1, 2, |c: char| c.is_ascii_digit());
    let more_digits = (opt(one_of(".,")), digit1);
    (
        char('%'),
        recognize(opt(char('L'))),
        number,
        not(more_digits),
    )
        .map(|(_, format, number, ())| (number, format))
        .parse(input)
}
