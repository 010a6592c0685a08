//! What every rule reads of a segment, computed once.

use mtqe_core::{MaxLength, Segment};
use mtqe_language::LanguagePair;
use mtqe_markup::{Markup, Prose};

use crate::address::{self, Address};

pub(crate) struct Context<'a> {
    pub(crate) pair: LanguagePair,
    /// The full text, with its markup.
    pub(crate) text: Segment<&'a str>,
    pub(crate) markup: Segment<Markup<'a>>,
    /// The words alone. Each variable reads as [`mtqe_markup::VARIABLE`].
    pub(crate) prose: Segment<Prose<'a>>,
    /// The addresses and product codes in the prose, in order.
    pub(crate) addresses: Segment<Vec<Address>>,
    pub(crate) max_length: Option<MaxLength>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        pair: LanguagePair,
        text: Segment<&'a str>,
        max_length: Option<MaxLength>,
    ) -> Self {
        let markup = text.map(|text| Markup::of(text));
        let prose = markup.map(Prose::from);
        let addresses = prose.map(|prose| address::find(prose.as_str()));
        Self {
            pair,
            text,
            markup,
            prose,
            addresses,
            max_length,
        }
    }
}
