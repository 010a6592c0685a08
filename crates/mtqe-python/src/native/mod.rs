//! The module's members. `_native.pyi` has their types.

mod background;
mod checks;
mod error;
mod job;
mod keywords;
mod metrics;
mod model;
mod records;
mod row;

#[pyo3::pymodule(name = "_native")]
mod members {
    #[pymodule_export]
    use super::{
        checks::check,
        job::{compare, evaluate, quote, score, score_to_file, train},
        metrics::{bleu, chrf, ter},
        model::Model,
        row::{member, member_names},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_CHARS: usize = mtqe_core::MAX_SEGMENT_CHARS;
}
