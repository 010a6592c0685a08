#![doc = include_str!("../README.md")]

mod direction;
mod error;
mod file;
#[cfg(feature = "online")]
mod online;
#[cfg(feature = "t5")]
mod t5;

pub use direction::Direction;
pub use error::Error;
pub use file::TranslationFile;
pub use mtqe_core::{Cancelled, Fault, Progress, Silent, Stage};
#[cfg(feature = "t5")]
pub use mtqe_data::{Hub, ModelFiles, ModelSource};
pub use mtqe_language::LanguagePair;
#[cfg(feature = "online")]
pub use online::{Online, OnlineError, Service};
#[cfg(feature = "t5")]
pub use t5::{Rows, ScoreOptions, Scored, SourceSubword, T5, TargetSubword};

/// A machine translation system for one direction.
pub trait Translator: Send + Sync {
    /// Translates raw (not tokenised) sentences: one translation for each, in order.
    fn translate(&self, sentences: &[&str], progress: &dyn Progress) -> Result<Vec<String>, Error>;

    /// Names the system, for cache keys: it changes whenever the model or the file does.
    fn identity(&self) -> String;
}
