//! A bidirectional LSTM that gives each position the probability of each kind of edit, and the
//! sentence a score and one auxiliary output.

mod batch;
mod ensemble;
mod fit;
mod loss;
mod pass;
mod shape;
#[cfg(test)]
mod tests;

pub(crate) use self::batch::{STATE_STEP, Sequence};
pub(crate) use self::ensemble::{Ensemble, Network, Output};
pub(crate) use self::fit::Schedule;
pub(crate) use self::loss::Lesson;
pub(crate) use self::shape::{Shape, TAGS};
