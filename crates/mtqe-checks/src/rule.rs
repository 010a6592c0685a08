//! What a rule is: a description, and code that reports on a [`Context`].

use std::ops::Range;
use std::sync::Arc;

use mtqe_core::{Finding, MaxLength, Severity, Side, Term};
use mtqe_language::LanguagePair;
use mtqe_text::char_ranges;

use crate::context::Context;

/// The most findings of one check in one segment. Errors are kept before warnings.
const MAX_FINDINGS: usize = 20;

/// The most characters of an item that a message quotes.
const MAX_QUOTED_CHARS: usize = 60;

/// What a check finds and why, in Markdown.
#[derive(Clone, Copy, Debug)]
pub struct Description {
    /// The check's name.
    pub name: &'static str,
    /// What it finds. The first sentence can stand alone.
    pub finds: &'static str,
    /// Why that is bad.
    pub why: &'static str,
    /// A translation that it reports, and one that it accepts.
    pub example: Example,
}

/// A source with a bad and a good translation.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    /// The languages.
    pub pair: &'static str,
    /// The source.
    pub source: &'static str,
    /// A translation that the check reports.
    pub bad: &'static str,
    /// A translation that no check reports.
    pub good: &'static str,
    /// The required terms, each a source and a target.
    pub glossary: &'static [(&'static str, &'static str)],
    /// The limit on the translation's length.
    pub max_length: Option<MaxLength>,
}

impl Example {
    /// An English-German example with no glossary and no limit.
    pub(crate) const fn new(source: &'static str, bad: &'static str, good: &'static str) -> Self {
        Self {
            pair: "en-de",
            source,
            bad,
            good,
            glossary: &[],
            max_length: None,
        }
    }
}

/// What a rule is prepared from.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub(crate) pair: LanguagePair,
    pub(crate) glossary: Arc<[Term]>,
}

/// A check, with the data of one pair. A function is one that needs none.
pub(crate) trait Rule: Send + Sync {
    fn check(&self, context: &Context, report: &mut Report);
}

impl<F: Fn(&Context, &mut Report) + Send + Sync> Rule for F {
    fn check(&self, context: &Context, report: &mut Report) {
        self(context, report);
    }
}

/// The bytes that a finding is about. A lost item's place is in the source.
#[derive(Clone, Debug)]
pub(crate) enum Place {
    /// In the full text.
    Text(Side, Range<usize>),
    /// In its prose.
    Prose(Side, Range<usize>),
}

/// What one rule has found in one segment.
#[derive(Default)]
pub(crate) struct Report(Vec<(Severity, Place, String)>);

impl Report {
    /// Holds the segment. The message quotes the item and says what to do.
    pub(crate) fn error(&mut self, place: Place, message: impl Into<String>) {
        self.0.push((Severity::Error, place, message.into()));
    }

    /// Asks for a look, and does not hold the segment.
    pub(crate) fn warning(&mut self, place: Place, message: impl Into<String>) {
        self.0.push((Severity::Warning, place, message.into()));
    }

    pub(crate) fn has_error(&self) -> bool {
        self.0
            .iter()
            .any(|(severity, ..)| *severity == Severity::Error)
    }

    /// The findings, with their places in characters of the full text.
    pub(crate) fn finish(
        mut self,
        check: &'static str,
        context: &Context,
    ) -> impl Iterator<Item = Finding> {
        self.0.sort_by_key(|(severity, ..)| *severity);
        self.0
            .into_iter()
            .take(MAX_FINDINGS)
            .map(move |(severity, place, message)| {
                let (side, bytes) = match place {
                    Place::Text(side, bytes) => (side, bytes),
                    Place::Prose(side, bytes) => (side, context.prose.side(side).original(bytes)),
                };
                let Range { start, end } = char_ranges(context.text.side(side), [bytes]).remove(0);
                Finding {
                    check,
                    severity,
                    message,
                    side,
                    start,
                    end,
                }
            })
    }
}

/// An item as a message shows it: in quotation marks, on one line, and cut if it is long.
pub(crate) fn quote(item: &str) -> String {
    let mut chars = item.chars().map(|c| if c.is_control() { ' ' } else { c });
    let shown: String = chars.by_ref().take(MAX_QUOTED_CHARS).collect();
    format!("“{shown}{}”", if chars.next().is_some() { "…" } else { "" })
}
