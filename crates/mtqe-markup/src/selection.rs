//! ICU's `plural` and `select`, and Fluent's select expressions.

use std::collections::HashMap;
use std::ops::Range;

use nom::Parser;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{char, digit1, multispace0, space0};
use nom::combinator::opt;
use nom::sequence::delimited;

use crate::{Parsed, code, variable};

/// A choice between wordings by the value of an argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection<'a> {
    /// Its bytes in the text, with its braces.
    pub range: Range<usize>,
    /// What is chosen by.
    pub argument: &'a str,
    /// ICU's keyword as it is written, which should be `plural`, `selectordinal` or `select`.
    /// Fluent has none.
    pub keyword: Option<&'a str>,
    /// The digits after ICU's `offset:`.
    pub offset: Option<&'a str>,
    /// The wordings. There is at least one.
    pub branches: Vec<Branch<'a>>,
}

/// One wording of a [`Selection`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch<'a> {
    /// The value that chooses it, such as `one`, `=0` or `female`.
    pub key: &'a str,
    /// The key's bytes in the text.
    pub key_range: Range<usize>,
    /// The wording's bytes in the text.
    pub body: Range<usize>,
    /// Whether it is ICU's `other`, or has Fluent's `*`.
    pub is_default: bool,
}

impl<'a> Selection<'a> {
    /// The default branch, or the last if none is marked.
    pub fn default_branch(&self) -> &Branch<'a> {
        let marked = self.branches.iter().find(|branch| branch.is_default);
        marked.unwrap_or(&self.branches[self.branches.len() - 1])
    }
}

/// Where each `{` of a text closes. With it, nested selections are read without recursion.
pub(crate) struct Braces(HashMap<usize, usize>);

impl Braces {
    pub(crate) fn of(text: &str) -> Self {
        let (mut open, mut pairs, mut resume) = (Vec::new(), HashMap::new(), 0);
        for (at, _) in text.match_indices(['{', '}', '<', '\'']) {
            let rest = &text[at..];
            if at < resume {
                continue;
            } else if let Some(code) = code::phrase(text, at) {
                resume = code.range.end;
            } else if rest.starts_with("'{'") || rest.starts_with("'}'") {
                resume = at + "'{'".len();
            } else if rest.starts_with('{') {
                open.push(at);
            } else if rest.starts_with('}') {
                pairs.extend(open.pop().map(|start| (start, at)));
            }
        }
        Self(pairs)
    }

    fn close(&self, open: usize) -> Option<usize> {
        self.0.get(&open).copied()
    }
}

/// Whether `input` starts as a selection does.
pub(crate) fn has_head(input: &str) -> bool {
    icu_head(input).is_ok() || fluent_head(input).is_ok()
}

/// The selection at `text[at..]`.
pub(crate) fn parse<'a>(text: &'a str, at: usize, braces: &Braces) -> Option<Selection<'a>> {
    let close = braces.close(at)?;
    let text = &text[..close];
    let (argument, keyword, offset, branches) = match icu_head(&text[at..]) {
        Ok((rest, (argument, keyword, offset))) => (
            argument,
            Some(keyword),
            offset,
            icu_branches(text, rest, braces)?,
        ),
        Err(_) => {
            let (rest, argument) = fluent_head(&text[at..]).ok()?;
            (argument, None, None, fluent_branches(text, rest, braces)?)
        }
    };
    (!branches.is_empty()).then_some(Selection {
        range: at..close + 1,
        argument,
        keyword,
        offset,
        branches,
    })
}

fn icu_head(input: &str) -> Parsed<'_, (&str, &str, Option<&str>)> {
    let word = || delimited(multispace0, key, (multispace0, char(',')));
    let offset = (multispace0, tag("offset:"), multispace0, digit1).map(|parts| parts.3);
    (char('{'), word(), word(), opt(offset))
        .map(|(_, argument, keyword, offset)| (argument, keyword, offset))
        .parse(input)
}

fn key(input: &str) -> Parsed<'_, &str> {
    take_while1(|c: char| !c.is_whitespace() && !"{}[],".contains(c)).parse(input)
}

/// Reads the branches in `rest`, which is the end of `text`.
fn icu_branches<'a>(text: &'a str, mut rest: &'a str, braces: &Braces) -> Option<Vec<Branch<'a>>> {
    let mut branches = Vec::new();
    loop {
        rest = rest.trim_start();
        if rest.is_empty() {
            return Some(branches);
        }
        let start = text.len() - rest.len();
        let (after, key) = key(rest).ok()?;
        let open = text.len() - after.trim_start().len();
        let close = braces.close(open)?;
        branches.push(Branch {
            key,
            key_range: start..start + key.len(),
            body: open + 1..close,
            is_default: key == "other",
        });
        rest = text.get(close + 1..)?;
    }
}

fn fluent_head(input: &str) -> Parsed<'_, &str> {
    let arrow = (multispace0, tag("->"), multispace0);
    delimited((char('{'), multispace0), variable::fluent_expression, arrow).parse(input)
}

/// Reads the branches in `rest`, which is the end of `text`. Tables put them on one line.
fn fluent_branches<'a>(text: &'a str, rest: &str, braces: &Braces) -> Option<Vec<Branch<'a>>> {
    let mut branches: Vec<Branch> = Vec::new();
    let mut at = text.len() - rest.len();
    let has_lines = rest.contains('\n');
    while let Some(next) = text.get(at..)?.chars().next() {
        let may_start = branches.is_empty()
            || (matches!(next, '[' | '*') && {
                let before = text[..at].trim_end_matches([' ', '\t']);
                !has_lines || before.ends_with('\n')
            });
        let mut head = (
            opt(char('*')),
            char('['),
            space0,
            key,
            space0,
            char(']'),
            multispace0,
        );
        match may_start.then(|| head.parse(&text[at..])) {
            Some(Ok((body, (star, _, space, key, ..)))) => {
                let start = at + usize::from(star.is_some()) + 1 + space.len();
                at = text.len() - body.len();
                branches.push(Branch {
                    key,
                    key_range: start..start + key.len(),
                    body: at..at,
                    is_default: star.is_some(),
                });
            }
            _ => {
                at = braces.close(at).unwrap_or(at) + next.len_utf8();
                let body = &mut branches.last_mut()?.body;
                if !next.is_whitespace() {
                    body.end = at;
                }
            }
        }
    }
    Some(branches)
}
