//! One pass over a text that finds all of its markup.

use std::cell::OnceCell;
use std::ops::Range;

use crate::code::{self, Code, Ends};
use crate::placeholder::{Placeholder, Syntax};
use crate::reading::{Reading, Span};
use crate::selection::{self, Braces, Selection};
use crate::{entity, printf, variable};

/// The codes, placeholders and selections of a text, each in the order in which they start.
#[derive(Clone, Debug, Default)]
pub struct Markup<'a> {
    text: &'a str,
    codes: Vec<Code<'a>>,
    placeholders: Vec<Placeholder<'a>>,
    selections: Vec<Selection<'a>>,
    pub(crate) spans: Vec<Span<'a>>,
}

impl<'a> Markup<'a> {
    /// Finds the markup in `text`. What is not well formed is left as prose.
    pub fn of(text: &'a str) -> Self {
        let markup = Self {
            text,
            ..Self::default()
        };
        if !text
            .bytes()
            .fold(false, |found, byte| found | may_start(byte))
        {
            return markup;
        }
        Scanner {
            markup,
            gaps: Vec::new(),
            braces: OnceCell::new(),
            ends: OnceCell::new(),
            has_escapes: OnceCell::new(),
        }
        .run()
    }

    /// The text that it is of.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The tags and inline codes.
    pub fn codes(&self) -> &[Code<'a>] {
        &self.codes
    }

    /// The placeholders, with those in attributes and in every branch of a selection.
    pub fn placeholders(&self) -> &[Placeholder<'a>] {
        &self.placeholders
    }

    /// The selections, with nested ones.
    pub fn selections(&self) -> &[Selection<'a>] {
        &self.selections
    }

    /// The byte ranges of all that is syntax and not words. They do not overlap.
    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.spans.iter().map(|span| span.range.clone())
    }

    /// Leaves the placeholders of one syntax in the prose, for a caller who knows that `%1` or `$1`
    /// is an amount here.
    pub fn doubt(&mut self, syntax: Syntax) {
        let mut starts = Vec::new();
        for found in self
            .placeholders
            .iter_mut()
            .filter(|found| found.syntax == syntax)
        {
            found.is_certain = false;
            starts.push(found.range.start);
        }
        self.spans
            .retain(|span| starts.binary_search(&span.range.start).is_err());
    }
}

fn may_start(byte: u8) -> bool {
    matches!(
        byte,
        b'<' | b'{' | b'%' | b'$' | b'&' | b'#' | b'\\' | b'[' | b'_'
    )
}

struct Scanner<'a> {
    markup: Markup<'a>,
    /// The syntax still to come of the selections that are open, the nearest last.
    gaps: Vec<Gap<'a>>,
    braces: OnceCell<Braces>,
    ends: OnceCell<Ends<'a>>,
    has_escapes: OnceCell<bool>,
}

/// A selection's syntax after one of its branches.
struct Gap<'a> {
    range: Range<usize>,
    /// The argument that `#` stands for in that branch.
    count: Option<&'a str>,
}

impl<'a> Scanner<'a> {
    fn run(mut self) -> Markup<'a> {
        let text = self.markup.text;
        let mut at = 0;
        loop {
            let limit = self.gaps.last().map_or(text.len(), |gap| gap.range.start);
            if let Some(skipped) = text.as_bytes()[at..limit]
                .iter()
                .position(|&b| may_start(b))
            {
                at += skipped;
                at = self.read(&text[..limit], at).unwrap_or(at + 1);
            } else if let Some(gap) = self.gaps.pop() {
                at = self.span(gap.range, Reading::Nothing);
            } else {
                self.believe_numbered(Syntax::Qt, &["1"]);
                self.believe_numbered(Syntax::Dollar, &["1", "2"]);
                return self.markup;
            }
        }
    }

    /// Reads the markup at `text[at..]`, if there is any, and says where to go on.
    fn read(&mut self, text: &'a str, at: usize) -> Option<usize> {
        let (whole, input) = (self.markup.text, &text[at..]);
        match input.as_bytes() {
            [b'&', ..] => {
                let (length, meaning) = entity::reference(input)?;
                Some(self.span(at..at + length, Reading::Text(meaning)))
            }
            [b'\\', b'n' | b'r' | b't', ..] => {
                let is_escape = *self.has_escapes.get_or_init(|| entity::has_escapes(whole));
                is_escape.then(|| self.span(at..at + 2, Reading::Break))
            }
            [b'%', b'%', ..] => Some(self.span(at..at + 2, Reading::Text("%".into()))),
            [b'<' | b'{', ..] => (self.selection(text, at))
                .or_else(|| self.code(text, at))
                .or_else(|| self.placeholder(text, at)),
            [b'#', ..] if let Some(argument) = self.count() => Some(self.keep(Placeholder {
                range: at..at + 1,
                syntax: Syntax::Count,
                argument,
                format: "",
                is_certain: true,
            })),
            _ => self.placeholder(text, at),
        }
    }

    fn selection(&mut self, text: &'a str, at: usize) -> Option<usize> {
        if !selection::has_head(&text[at..]) {
            return None;
        }
        let whole = self.markup.text;
        let found = selection::parse(whole, at, self.braces.get_or_init(|| Braces::of(whole)))?;
        if found.range.end > text.len() {
            return None;
        }
        let is_plural = found.keyword.is_some_and(|keyword| keyword != "select");
        let count = is_plural.then_some(found.argument).or(self.count());
        let mut end = found.range.end;
        for branch in found.branches.iter().rev() {
            let range = branch.body.end..end;
            self.gaps.push(Gap { range, count });
            end = branch.body.start;
        }
        self.markup.selections.push(found);
        Some(self.span(at..end, Reading::Nothing))
    }

    fn count(&self) -> Option<&'a str> {
        self.gaps.last()?.count
    }

    fn code(&mut self, text: &'a str, at: usize) -> Option<usize> {
        let whole = self.markup.text;
        let code = code::parse(text, at, self.ends.get_or_init(|| Ends::of(whole)))?;
        let end = self.span(code.range.clone(), code.reading());
        // A program fills in attributes too. The native code of a CAT tool's code is its own affair.
        let mut inner = if code.content.is_empty() { at + 1 } else { end };
        while let Some(skipped) = text[inner..end].find(['%', '{', '$']) {
            inner += skipped;
            let found = placeholder_at(&text[..end], inner).filter(|found| found.is_certain);
            let length = if text[inner..].starts_with("%%") {
                2
            } else {
                1
            };
            inner = found
                .as_ref()
                .map_or(inner + length, |found| found.range.end);
            self.markup.placeholders.extend(found);
        }
        self.markup.codes.push(code);
        Some(end)
    }

    fn placeholder(&mut self, text: &'a str, at: usize) -> Option<usize> {
        Some(self.keep(placeholder_at(text, at)?))
    }

    fn keep(&mut self, placeholder: Placeholder<'a>) -> usize {
        let range = placeholder.range.clone();
        if placeholder.is_certain {
            self.span(range.clone(), Reading::Variable);
        }
        self.markup.placeholders.push(placeholder);
        range.end
    }

    fn span(&mut self, range: Range<usize>, reading: Reading<'a>) -> usize {
        let end = range.end;
        self.markup.spans.push(Span { range, reading });
        end
    }

    /// Takes numbered forms for placeholders, not amounts, if they count up from all of `first`.
    fn believe_numbered(&mut self, syntax: Syntax, first: &[&str]) {
        let Markup {
            placeholders,
            spans,
            ..
        } = &mut self.markup;
        let has = |number| {
            placeholders
                .iter()
                .any(|p| p.syntax == syntax && p.argument == number)
        };
        if !first.iter().copied().all(has) {
            return;
        }
        for found in placeholders
            .iter_mut()
            .filter(|found| found.syntax == syntax)
        {
            found.is_certain = true;
            spans.push(Span {
                range: found.range.clone(),
                reading: Reading::Variable,
            });
        }
        spans.sort_by_key(|span| span.range.start);
    }
}

fn placeholder_at(text: &str, at: usize) -> Option<Placeholder<'_>> {
    variable::parse(text, at).or_else(|| printf::parse(text, at))
}
