//! Reads the quantities of one text.

mod dates;
mod figures;
mod numerals;
mod surroundings;
mod times;

use crate::quantity::{Form, Quantity};
use crate::tokens::{Kind, Tokens};

/// The quantities in the order of the text.
pub(crate) fn quantities(tokens: &Tokens) -> Vec<Quantity> {
    let mut all: Vec<Quantity> = Vec::new();
    let mut index = 0;
    while let Some(kind) = tokens.kind(index) {
        if let Some(date) = dates::in_digits(tokens, index) {
            index += date.len();
            all.extend(date);
            continue;
        }
        let single = |form, value: u64| {
            Quantity::new(tokens.range(index), index..index + 1, form, value.into())
        };
        let found = match *kind {
            Kind::Digits { .. } | Kind::Fraction(..) => times::read(tokens, index).or_else(|| {
                let figure = figures::fraction(tokens, index)
                    .unwrap_or_else(|| figures::read(tokens, index));
                Some(numerals::with_scale(tokens, figure))
            }),
            Kind::Word { .. } => {
                dates::month(tokens, index).or_else(|| numerals::in_words(tokens, index))
            }
            // One letter is more often an initial or a word.
            Kind::Roman(value) => Some(single(
                if tokens.range(index).len() > 1 {
                    Form::Roman
                } else {
                    Form::Hint
                },
                value,
            )),
            Kind::Small(value) => Some(single(Form::Code, value)),
        };
        let Some(mut quantity) = found else {
            index += 1;
            continue;
        };
        let mut next = quantity.tokens.end;
        if !quantity.is_month() {
            times::add_half_day(tokens, &mut quantity);
            next = surroundings::add(tokens, &mut quantity, all.last());
            dates::add_other_years(tokens, &mut quantity, all.last());
        }
        index = next;
        all.push(quantity);
    }
    surroundings::share_within_ranges(tokens, &mut all);
    surroundings::join_feet_and_inches(tokens, &mut all);
    dates::join_centuries(tokens, &mut all);
    dates::join(tokens, &mut all);
    all
}
