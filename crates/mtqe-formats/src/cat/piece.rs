//! A text as runs of characters and inline codes, and its words alone.

use super::native::Native;

#[derive(Clone, Debug)]
pub(super) enum Piece {
    Text(String),
    Code(Box<Code>),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Code {
    pub(super) part: Part,
    /// It is one end of an element that holds text, so it nests well.
    pub(super) is_element: bool,
    /// What the file calls it on both sides.
    pub(super) id: Option<String>,
    /// The names under which a start waits for its end, or under which an end looks for it.
    pub(super) links: Vec<String>,
    /// The id of the code that XLIFF 2 says it repeats.
    pub(super) copy_of: Option<String>,
    pub(super) native: Native,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Part {
    #[default]
    Whole,
    Start,
    End,
}

impl Piece {
    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Code(_) => None,
        }
    }
}

/// The text without its codes, trimmed, with each run of XML white space as one space. Phrase
/// `has_text_tags`, such as `{1>bold<1}`.
pub(super) fn words<'a>(
    pieces: impl IntoIterator<Item = &'a Piece>,
    has_text_tags: bool,
) -> String {
    let mut text = String::new();
    for piece in pieces {
        let found = match piece {
            Piece::Text(found) if has_text_tags => &without_text_tags(found),
            Piece::Text(found) => found,
            Piece::Code(code) if code.native.equivalent.as_deref() == Some(" ") => " ",
            Piece::Code(_) => "",
        };
        push_spaced(&mut text, found);
    }
    text.trim().to_owned()
}

/// Appends `more`, with each run of XML white space as one space.
pub(super) fn push_spaced(text: &mut String, more: &str) {
    for character in more.chars() {
        if !character.is_ascii_whitespace() {
            text.push(character);
        } else if !text.ends_with(' ') {
            text.push(' ');
        }
    }
}

/// Drops `{1}`, `{1>` and `<1}`, and the formatting tags that have letters for a number.
fn without_text_tags(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some(at) = rest.find(['{', '<']) {
        text.push_str(&rest[..at]);
        let (opener, inside) = rest[at..].split_at(1);
        let after = inside.trim_start_matches(|c: char| c.is_ascii_digit() || "biuj^_".contains(c));
        let is_tag = after.len() < inside.len()
            && (after.starts_with('}') || opener == "{" && after.starts_with('>'));
        if is_tag {
            rest = &after[1..];
        } else {
            text.push_str(opener);
            rest = inside;
        }
    }
    text + rest
}
