//! Entities, and what is wrong with XML in words that say how to mend it.

use std::borrow::Cow;

use quick_xml::errors::{Error, IllFormedError};
use quick_xml::escape::EscapeError;
use quick_xml::events::BytesRef;

const BARE_AMPERSAND: &str = "an `&` starts no entity (write `&amp;`)";
/// The most of a name that a message quotes.
const NAME_CHARS: usize = 40;

/// The text of a character reference or a named entity, or else why it has none.
pub(super) fn resolve(reference: &BytesRef) -> Result<Cow<'static, str>, String> {
    let name: String = reference.chars().take(NAME_CHARS).collect();
    match reference.resolve_char_ref() {
        Ok(Some(character)) => Ok(character.to_string().into()),
        Ok(None) => entity(&name)
            .map(Cow::Borrowed)
            .ok_or_else(|| unknown(&name)),
        Err(_) if is_surrogate(&name) => Err(format!(
            "`&{name};` is half of a UTF-16 surrogate pair, and no character (write the character \
             itself, or one reference to it)"
        )),
        Err(_) => Err(format!("`&{name};` refers to no character")),
    }
}

/// HTML's table, which is sorted, has XML's five entities too.
pub(super) fn entity(name: &str) -> Option<&'static str> {
    let table = &html_escape::NAMED_ENTITIES;
    let found = table.binary_search_by_key(&name.as_bytes(), |(name, _)| name);
    found.ok().map(|index| table[index].1)
}

/// The parser's own message names only the class of an error.
pub(super) fn cause(error: &Error) -> String {
    match error {
        Error::IllFormed(IllFormedError::UnclosedReference)
        | Error::Escape(EscapeError::UnterminatedEntity(_)) => BARE_AMPERSAND.into(),
        Error::Escape(EscapeError::UnrecognizedEntity(_, name)) => unknown(name),
        Error::IllFormed(error) => error.to_string(),
        Error::Syntax(error) => error.to_string(),
        Error::Escape(error) => error.to_string(),
        other => other.to_string(),
    }
}

pub(super) fn shorten(name: &str) -> String {
    name.chars().take(NAME_CHARS).collect()
}

fn unknown(name: &str) -> String {
    if name.is_empty() || name.contains(char::is_whitespace) {
        return BARE_AMPERSAND.into();
    }
    format!(
        "`&{};` is not an entity of XML or HTML, and a DTD is never read (write the text itself)",
        shorten(name)
    )
}

fn is_surrogate(reference: &str) -> bool {
    let digits = reference.trim_start_matches('#');
    let code = match digits.strip_prefix('x') {
        Some(hex) => u32::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    code.is_ok_and(|code| (0xd800..0xe000).contains(&code))
}
