//! Placeholders between marks, such as `{name}` and `${name}`, and `$1`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while_m_n, take_while1};
use nom::character::complete::{char, digit1, multispace0, one_of, satisfy};
use nom::combinator::{not, opt, peek, recognize, verify};
use nom::sequence::{delimited, preceded};

use crate::Parsed;
use crate::placeholder::{Placeholder, Syntax};

/// Marks that may hold an expression. An opening mark comes before those that it starts with.
const TEMPLATES: [(&str, &str); 10] = [
    ("{{{", "}}}"),
    ("{{", "}}"),
    ("${", "}"),
    ("%{", "}"),
    ("#{", "}"),
    ("$t(", ")"),
    ("$(", ")"),
    ("\\(", ")"),
    ("<%=", "%>"),
    ("[[", "]]"),
];

/// The most characters in an expression, which keeps the search for its end linear.
const MAX_EXPRESSION_CHARS: usize = 120;

const ICU_TYPES: [&str; 6] = ["number", "date", "time", "spellout", "ordinal", "duration"];

/// What editors put in braces.
const REMARKS: [&str; 2] = ["sic", "sic!"];

type Parts<'a> = (Syntax, &'a str, &'a str);

/// The placeholder at `text[at..]`.
pub(crate) fn parse(text: &str, at: usize) -> Option<Placeholder<'_>> {
    let mut any = alt((
        template,
        fluent,
        braces,
        enclosed,
        underscored,
        field,
        dollar,
        shell,
    ));
    let (rest, (syntax, argument, format)) = any.parse(&text[at..]).ok()?;
    // `Ke$ha` and `US$mn` are words.
    if syntax == Syntax::Shell && text[..at].ends_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let is_doubtful = match syntax {
        // `$USD` may be a currency or a share.
        Syntax::Shell => !argument.contains(char::is_lowercase),
        // Wikis and Markdown put words between these.
        _ => matches!(syntax, Syntax::Dollar | Syntax::Template("[[" | "__")),
    };
    Some(Placeholder {
        range: at..text.len() - rest.len(),
        syntax,
        argument,
        format,
        is_certain: !is_doubtful && !REMARKS.contains(&argument),
    })
}

/// A variable's name. Any script is allowed, so that a translated name is seen as one.
pub(crate) fn name(input: &str) -> Parsed<'_, &str> {
    let first = satisfy(|c| c.is_alphanumeric() || c == '_');
    let rest = take_while(|c: char| c.is_alphanumeric() || "_.-[]".contains(c));
    recognize((first, rest)).parse(input)
}

/// Text with no braces, up to one of `ends`.
fn expression<'a>(ends: &str) -> impl Parser<&'a str, Output = &'a str, Error = ()> {
    take_while_m_n(0, MAX_EXPRESSION_CHARS, move |c| {
        !matches!(c, '{' | '}' | '\n') && !ends.contains(c)
    })
}

fn template(input: &str) -> Parsed<'_, Parts<'_>> {
    let marks = TEMPLATES.iter().find(|(open, _)| input.starts_with(open));
    let &(open, close) = marks.ok_or(nom::Err::Error(()))?;
    let inside = verify(expression(&close[..1]), |inside: &str| {
        inside.contains(char::is_alphanumeric)
    });
    delimited(tag(open), inside, tag(close))
        .map(|inside: &str| {
            let (name, filters) = inside.split_at(inside.find(['|', ',']).unwrap_or(inside.len()));
            (Syntax::Template(open), name.trim(), filters.trim())
        })
        .parse(input)
}

/// A Fluent variable, term or call of a function.
pub(crate) fn fluent_expression(input: &str) -> Parsed<'_, &str> {
    let call = || (char('('), expression(")"), char(')'));
    let function = take_while1(|c: char| c.is_ascii_uppercase());
    let letter = peek(satisfy(char::is_alphabetic));
    alt((
        recognize((one_of("$-"), letter, name, opt(call()))),
        recognize((function, call())),
    ))
    .parse(input)
}

fn fluent(input: &str) -> Parsed<'_, Parts<'_>> {
    delimited(
        (char('{'), multispace0),
        fluent_expression,
        (multispace0, char('}')),
    )
    .map(|inside: &str| {
        // A term's parameters, such as its case, belong to the language.
        let term = inside.split('(').next().filter(|_| inside.starts_with('-'));
        (Syntax::Fluent, term.unwrap_or(inside), "")
    })
    .parse(input)
}

fn braces(input: &str) -> Parsed<'_, Parts<'_>> {
    let icu_type = verify(name, |name: &str| ICU_TYPES.contains(&name));
    let alignment = recognize((opt(char('-')), digit1));
    let format = alt((
        recognize((
            char(','),
            multispace0,
            alt((icu_type, alignment)),
            expression(""),
        )),
        recognize((one_of(":!"), not(char(' ')), expression(""))),
        tag(""),
    ));
    let spaced =
        (multispace0, name, multispace0, format).map(|(_, name, _, format)| (name, format));
    let bare = recognize(opt((one_of(":!"), expression(" ")))).map(|format| ("", format));
    delimited(char('{'), alt((spaced, bare)), char('}'))
        .map(|(name, format): (&str, &str)| (Syntax::Braces, name, format.trim_end()))
        .parse(input)
}

/// `%NAME%`, `%user_name%` and `$NAME$`.
fn enclosed(input: &str) -> Parsed<'_, Parts<'_>> {
    let mark = if input.starts_with('%') { "%" } else { "$" };
    let word = take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_');
    // `%s_%d`, `%dx%d` and `%lld%%` are printf's.
    let is_name = |name: &str| {
        name.len() > 3 && name.starts_with(char::is_alphabetic) && !name.ends_with('_')
    };
    let (rest, name) = delimited(tag(mark), verify(word, is_name), tag(mark)).parse(input)?;
    not(satisfy(|c| c.is_ascii_alphanumeric())).parse(rest)?;
    Ok((rest, (Syntax::Template(mark), name, "")))
}

fn underscored(input: &str) -> Parsed<'_, Parts<'_>> {
    let name = take_while_m_n(1, MAX_EXPRESSION_CHARS, char::is_alphanumeric);
    let (rest, name) = delimited(tag("__"), name, tag("__")).parse(input)?;
    Ok((rest, (Syntax::Template("__"), name, "")))
}

/// `[FIRST_NAME]`. Without an underscore it may be a key or a word, as `[OK]` is.
fn field(input: &str) -> Parsed<'_, Parts<'_>> {
    let word = take_while1(|c: char| c.is_uppercase() || c.is_ascii_digit() || c == '_');
    let name = verify(word, |name: &str| name.trim_matches('_').contains('_'));
    let (rest, name) = delimited(char('['), name, char(']')).parse(input)?;
    Ok((rest, (Syntax::Template("["), name, "")))
}

fn shell(input: &str) -> Parsed<'_, Parts<'_>> {
    let rest =
        take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_' || matches!(c, 'À'..='ɏ'));
    let name = recognize((satisfy(|c| c.is_ascii_alphabetic()), rest));
    let (rest, name) = preceded(char('$'), name).parse(input)?;
    Ok((rest, (Syntax::Shell, name, "")))
}

fn dollar(input: &str) -> Parsed<'_, Parts<'_>> {
    let (rest, digit) = preceded(char('$'), recognize(one_of("123456789"))).parse(input)?;
    not((opt(one_of(".,")), digit1)).parse(rest)?;
    not(satisfy(|c| c.is_ascii_alphabetic())).parse(rest)?;
    Ok((rest, (Syntax::Dollar, digit, "")))
}
