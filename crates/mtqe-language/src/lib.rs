#![doc = include_str!("../README.md")]

mod pair;
mod tag;

pub use pair::LanguagePair;
pub use tag::Language;

/// Text that names no language or pair.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The text is not a language tag.
    #[error("`{0}` is not a language; give a code such as `de` or `pt-BR`")]
    Language(String),
    /// The text is not a language pair.
    #[error(
        "`{0}` is not a language pair; give two language codes, as in `en-de` or `en-US:pt-BR`"
    )]
    Pair(String),
}
