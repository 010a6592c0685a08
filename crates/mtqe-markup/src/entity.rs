//! Character references, and escapes written with a backslash.

use std::borrow::Cow;

use nom::Parser;
use nom::character::complete::{alphanumeric1, char};
use nom::combinator::{opt, recognize};

use crate::Parsed;

/// The length and the meaning of the reference that `input` starts with.
pub(crate) fn reference(input: &str) -> Option<(usize, Cow<'_, str>)> {
    let parsed: Parsed<_> =
        recognize((char('&'), opt(char('#')), alphanumeric1, char(';'))).parse(input);
    let (_, written) = parsed.ok()?;
    let meaning = html_escape::decode_html_entities(written);
    (meaning != written).then_some((written.len(), meaning))
}

/// Whether the backslashes of `text` are escapes. In a path they also precede other letters.
pub(crate) fn has_escapes(text: &str) -> bool {
    let has_drive = text.match_indices(":\\").any(|(at, _)| {
        let before = text[..at].strip_suffix(|c: char| c.is_ascii_alphabetic());
        before.is_some_and(|before| !before.ends_with(char::is_alphanumeric))
    });
    let mut escaped = text.split('\\').skip(1);
    !has_drive && escaped.all(|rest| rest.starts_with(['n', 'r', 't', '(', '"', '\'']))
}
