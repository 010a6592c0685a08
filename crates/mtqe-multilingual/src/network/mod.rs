//! One network: its sizes, its passes, its loss and its fitting.

mod batch;
mod fit;
mod loss;
mod pass;
#[cfg(test)]
mod tests;

use mtqe_learn::GATES;

pub(crate) use self::batch::Batch;
pub(crate) use self::fit::{epoch_length, fit};
pub(crate) use self::loss::Row;
pub(crate) use self::pass::Layers;

/// The width of every hidden layer.
pub(crate) const WIDTH: usize = 128;

/// A subword's logits: it is edited; it is wrong in meaning; and, if so, which kind of harm it is.
pub(crate) const TAGS: usize = 5;
pub(crate) const EDITED: usize = 0;
pub(crate) const WRONG: usize = 1;
pub(crate) const NEGATION: usize = 2;
pub(crate) const NAME: usize = 3;
pub(crate) const UNMATCHED: usize = 4;

/// A pair's outputs. The rating is a number, and the others are logits.
pub(crate) const OUTPUTS: usize = 4;
pub(crate) const HTER: usize = 0;
pub(crate) const RATING: usize = 1;
pub(crate) const RISK: usize = 2;
/// The expected absolute error of the HTER.
pub(crate) const ERROR: usize = 3;

/// The rows and columns of each matrix, in the order of the forward pass. An extra row is a bias.
pub(crate) fn sizes(inputs: usize) -> [(usize, usize); 9] {
    let units = WIDTH / 2;
    let [lstm_input, recurrent] = [(WIDTH + 1, GATES * units), (units, GATES * units)];
    [
        (inputs + 1, WIDTH),
        lstm_input,
        recurrent,
        lstm_input,
        recurrent,
        (3 * WIDTH + 1, WIDTH),
        (WIDTH + 1, TAGS),
        (4 * WIDTH + 1, WIDTH),
        (WIDTH + 1, OUTPUTS),
    ]
}
