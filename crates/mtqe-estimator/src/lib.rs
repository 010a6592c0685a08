#![doc = include_str!("../README.md")]

#[cfg(feature = "neural")]
mod built_in;
mod error;
mod estimate;
mod estimator;
mod evidence;
mod info;
mod intervals;
mod kind;
mod kinds;
mod scorer;
mod settings;
mod text;
mod trainer;
mod version1;

#[cfg(feature = "neural")]
pub use built_in::Provenance;
pub use error::Error;
pub use estimate::Estimate;
pub use estimator::Estimator;
pub use evidence::Evidence;
pub use info::{Accuracy, Info, Pretrained};
pub use kind::{Kind, UnknownKind};
pub use mtqe_core::{
    Example, Fault, Harm, MAX_SEGMENT_CHARS, Meaning, Part, Progress, Segment, Side, Silent, Stage,
    Suspect, TooLong, Word,
};
#[cfg(any(feature = "neural", feature = "paper"))]
pub use mtqe_data::{Hub, Store};
pub use mtqe_language::LanguagePair;
#[cfg(feature = "paper")]
pub use mtqe_paper::{Resources, Translations};
pub use mtqe_store::Stored;
pub use mtqe_text::Tokenization;
pub use mtqe_words::MIN_ROWS as MIN_TRAINING_ROWS;
pub use scorer::Scorer;
pub use text::true_hter;
pub use trainer::{Start, Trainer};
