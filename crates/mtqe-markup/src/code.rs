//! Tags of HTML and XML, and the inline codes of XLIFF, TMX and Phrase.

use std::collections::HashMap;
use std::ops::Range;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{take_while, take_while_m_n, take_while1};
use nom::character::complete::{char, digit1, multispace0, multispace1};
use nom::combinator::{opt, recognize};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded};

use crate::Parsed;
use crate::reading::Reading;

/// Names that are tags even when they are alone and bare. `<input>` or `<table>` may be a word.
const NEVER_WORDS: &[&str] = &[
    "a",
    "b",
    "i",
    "u",
    "s",
    "p",
    "g",
    "br",
    "hr",
    "em",
    "strong",
    "span",
    "div",
    "li",
    "ul",
    "ol",
    "tt",
    "pre",
    "sub",
    "sup",
    "td",
    "tr",
    "th",
    "dd",
    "dt",
    "dl",
    "kbd",
    "wbr",
    "img",
    "small",
    "big",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "blockquote",
    "tbody",
    "thead",
];

/// HTML's elements that have no end tag.
const VOID: &[&str] = &[
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];

const BLOCKS: &[&str] = &[
    "address",
    "article",
    "aside",
    "blockquote",
    "body",
    "br",
    "button",
    "caption",
    "dd",
    "div",
    "dl",
    "dt",
    "figcaption",
    "footer",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hr",
    "li",
    "nav",
    "ol",
    "option",
    "p",
    "para",
    "pre",
    "section",
    "summary",
    "table",
    "td",
    "th",
    "title",
    "tr",
    "ul",
];

/// Elements whose content is not prose.
const NATIVE: &[&str] = &["ph", "bpt", "ept", "it", "ut", "script", "style"];

/// Empty elements that stand for one end of a pair, or for nothing visible.
const UNSEEN: &[&str] = &[
    "bx", "ex", "bpt", "ept", "sc", "ec", "sm", "em", "it", "mrk", "wbr",
];

/// A tag or an inline code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code<'a> {
    /// Its bytes in the text, with any native code and the end tag after that.
    pub range: Range<usize>,
    /// The element's name, or the `1` of Phrase's `{1>`. It is `!--` for a comment, and `%` for a
    /// template's `{% tag %}`.
    pub name: &'a str,
    /// Its part in a pair of tags.
    pub role: Role,
    /// The native code that it holds, as in `<ph id="1">{0}</ph>`.
    pub content: &'a str,
    attributes: &'a str,
}

/// What a [`Code`] is as XML. So `<bx/>` and `<bpt>…</bpt>` are whole, though they have partners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// `<b>`, `{1>`.
    Open,
    /// `</b>`, `<1}`.
    Close,
    /// `<br>`, `<x id="1"/>`, `<ph id="1">{0}</ph>`.
    Whole,
}

impl<'a> Code<'a> {
    /// Its attributes' names and values, as written.
    pub fn attributes(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let mut rest = self.attributes;
        std::iter::from_fn(move || {
            let found;
            (rest, found) = attribute(rest).ok()?;
            Some(found)
        })
    }

    /// The value of one attribute, as written.
    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        let found = self
            .attributes()
            .find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value)
    }

    pub(crate) fn reading(&self) -> Reading<'a> {
        let equivalent = self
            .attribute("equiv-text")
            .or_else(|| self.attribute("equiv"));
        match equivalent {
            Some(text) => Reading::Text(html_escape::decode_html_entities(text)),
            None if self.is_one_of(BLOCKS) || self.holds_block() => Reading::Break,
            None if self.role == Role::Whole && !self.is_one_of(UNSEEN) => Reading::Gap,
            None => Reading::Nothing,
        }
    }

    /// Whether its native code is a block's tag, as in `<ept id="1">&lt;/p&gt;</ept>`.
    fn holds_block(&self) -> bool {
        let native = self
            .content
            .strip_prefix("&lt;")
            .or(self.content.strip_prefix('<'));
        let name = native.and_then(|native| name(native.trim_start_matches('/')).ok());
        name.is_some_and(|(_, name)| is_one_of(name, BLOCKS))
    }

    fn is_one_of(&self, names: &[&str]) -> bool {
        is_one_of(self.name, names)
    }

    fn bare(range: Range<usize>, name: &'a str, role: Role) -> Self {
        Self {
            range,
            name,
            role,
            content: "",
            attributes: "",
        }
    }
}

fn is_one_of(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Where the last of each closing mark of a text starts, so that no search for one is in vain.
pub(crate) struct Ends<'a> {
    tags: HashMap<&'a str, usize>,
    comment: Option<usize>,
    statement: Option<usize>,
}

impl<'a> Ends<'a> {
    pub(crate) fn of(text: &'a str) -> Self {
        let tags = text.match_indices("</");
        Self {
            tags: tags
                .filter_map(|(at, _)| Some((end_tag(&text[at..]).ok()?.1, at)))
                .collect(),
            comment: text.rfind("-->"),
            statement: text.rfind("%}"),
        }
    }
}

/// The code at `text[at..]`.
pub(crate) fn parse<'a>(text: &'a str, at: usize, ends: &Ends) -> Option<Code<'a>> {
    let input = &text[at..];
    for (open, close, last) in [("<!--", "-->", ends.comment), ("{%", "%}", ends.statement)] {
        if let Some(inside) = input.strip_prefix(open).filter(|_| last > Some(at)) {
            let content = &inside[..inside.find(close)?];
            let range = at..at + open.len() + content.len() + close.len();
            let content = content.trim();
            return Some(Code {
                content,
                ..Code::bare(range, &open[1..], Role::Whole)
            });
        }
    }
    if let Ok((rest, name)) = end_tag(input) {
        return Some(Code::bare(at..text.len() - rest.len(), name, Role::Close));
    }
    phrase(text, at).or_else(|| element(text, at, ends))
}

fn element<'a>(text: &'a str, at: usize, ends: &Ends) -> Option<Code<'a>> {
    let attributes = recognize(many0_count(attribute));
    let mut start_tag = (
        char('<'),
        name,
        attributes,
        multispace0,
        opt(char('/')),
        char('>'),
    );
    let (rest, (_, name, attributes, _, slash, _)) = start_tag.parse(&text[at..]).ok()?;
    let end = text.len() - rest.len();
    let mut code = Code {
        attributes,
        ..Code::bare(at..end, name, Role::Open)
    };
    let last_end = ends.tags.get(name);
    let is_known = attributes.is_empty() && code.is_one_of(NEVER_WORDS);
    if slash.is_none() && last_end.is_none() && !is_known && !attributes.contains('=') {
        return None;
    }
    if slash.is_some() || (code.is_one_of(VOID) && last_end.is_none()) {
        code.role = Role::Whole;
    } else if code.is_one_of(NATIVE) && last_end.is_some_and(|&last| last >= end) {
        let (length, after) = rest.match_indices("</").find_map(|(length, _)| {
            let (after, closed) = end_tag(&rest[length..]).ok()?;
            (closed == name).then_some((length, after))
        })?;
        code.range.end = text.len() - after.len();
        (code.role, code.content) = (Role::Whole, &rest[..length]);
    }
    Some(code)
}

/// Phrase's `{1>` and `<1}`, or its `{b>` and `<b}` for formatting, at `text[at..]`.
pub(crate) fn phrase(text: &str, at: usize) -> Option<Code<'_>> {
    let name = || alt((digit1, take_while_m_n(1, 4, |c| "biu^_".contains(c))));
    let open = delimited(char('{'), name(), char('>')).map(|name| (name, Role::Open));
    let close = delimited(char('<'), name(), char('}')).map(|name| (name, Role::Close));
    let parsed: Parsed<_> = alt((open, close)).parse(&text[at..]);
    let (rest, (name, role)) = parsed.ok()?;
    Some(Code::bare(at..text.len() - rest.len(), name, role))
}

/// A name may be a number, as in react-i18next's `<0>`.
fn name(input: &str) -> Parsed<'_, &str> {
    let first = take_while1(char::is_alphanumeric);
    recognize((
        first,
        take_while(|c: char| c.is_alphanumeric() || "-_:.".contains(c)),
    ))
    .parse(input)
}

fn end_tag(input: &str) -> Parsed<'_, &str> {
    delimited((char('<'), char('/')), name, (multispace0, char('>'))).parse(input)
}

fn attribute(input: &str) -> Parsed<'_, (&str, &str)> {
    // XML allows no `<` in a value, so no tag is searched for inside another.
    let quoted = |mark| {
        delimited(
            char(mark),
            take_while(move |c| c != mark && c != '<'),
            char(mark),
        )
    };
    let bare = take_while1(|c: char| !c.is_whitespace() && !"<>".contains(c));
    let value = preceded(
        (multispace0, char('='), multispace0),
        alt((quoted('"'), quoted('\''), bare)),
    );
    preceded(
        multispace1,
        (name, opt(value).map(Option::unwrap_or_default)),
    )
    .parse(input)
}
