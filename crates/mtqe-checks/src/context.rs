//! What every rule reads of a segment, computed once.

use std::cell::OnceCell;

use mtqe_core::{MaxLength, Segment};
use mtqe_language::{Language, LanguagePair};
use mtqe_markup::{Markup, Prose, Syntax};
use mtqe_numbers::Mismatch;

use crate::address::{self, Address};
use crate::words::{self, Word};

pub(crate) struct Context<'a> {
    pub(crate) pair: LanguagePair,
    /// The full text, with its markup.
    pub(crate) text: Segment<&'a str>,
    pub(crate) markup: Segment<Markup<'a>>,
    /// The words alone. Each variable reads as [`mtqe_markup::VARIABLE`].
    pub(crate) prose: Segment<Prose<'a>>,
    /// The addresses and product codes in the prose, in order.
    pub(crate) addresses: Segment<Vec<Address>>,
    /// The words of the prose that are outside addresses, in order.
    pub(crate) words: Segment<Vec<Word>>,
    pub(crate) max_length: Option<MaxLength>,
    /// The faults of numbers and units, found by the first of the two rules to run.
    pub(crate) mismatches: OnceCell<Vec<Mismatch>>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        pair: LanguagePair,
        text: Segment<&'a str>,
        max_length: Option<MaxLength>,
    ) -> Self {
        let mut markup = text.map(|text| Markup::of(text));
        doubt_amounts(pair, &mut markup);
        let prose = markup.map(Prose::from);
        let addresses = prose.map(|prose| address::find(prose.as_str()));
        let words = words::of_segment(&prose, &addresses);
        Self {
            pair,
            text,
            markup,
            prose,
            addresses,
            words,
            max_length,
            mismatches: OnceCell::new(),
        }
    }
}

/// Whether the language writes 5% as `%5`.
pub(crate) fn is_percent_first(language: &Language) -> bool {
    matches!(language.code(), "tr" | "eu" | "ku")
}

/// Tells the amounts `%1` and `$1` from placeholders by the other side.
fn doubt_amounts(pair: LanguagePair, markup: &mut Segment<Markup>) {
    for syntax in [Syntax::Qt, Syntax::Dollar] {
        let has = markup.map(|side| {
            side.placeholders()
                .iter()
                .any(|found| found.syntax == syntax)
        });
        if has.mt && !has.source {
            markup.mt.doubt(syntax);
        } else if has.source && !has.mt {
            let mt = markup.mt.text();
            let is_amount = match syntax {
                Syntax::Qt => is_percent_first(pair.source()),
                // Only some languages write a price as a split placeholder looks.
                _ => !mt.contains("$ 1") || matches!(pair.target().code(), "nl" | "pt"),
            };
            if is_amount && mt.contains('1') {
                markup.source.doubt(syntax);
            }
        }
    }
}
