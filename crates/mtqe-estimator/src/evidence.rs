//! The kinds of evidence of a word-level model.

use mtqe_language::LanguagePair;
use serde::Serialize;

use crate::kind::Kind;
use crate::kinds::t5_knows;

/// What a `fast` or `neural` model knows of each word. [`Trainer::without`](crate::Trainer::without)
/// leaves one out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// Shape, position, length ratio, copying and repetition.
    Surface,
    /// The measures of the link to a source word. The memory and the embeddings still use the link.
    Lexicon,
    /// What the post-edits say of the word's contexts.
    Memory,
    /// The learnt vectors of the word, its class and its source word.
    Embeddings,
    /// T5's forced pass, for `neural` from English into German, French or Romanian.
    T5,
    /// LaBSE's states, for `neural`.
    Labse,
}

impl Evidence {
    /// All that a model of this kind and pair has, when it is trained from scratch.
    pub fn of(kind: Kind, pair: LanguagePair) -> Vec<Self> {
        let mut all = match kind {
            Kind::Paper => return Vec::new(),
            _ => vec![Self::Surface, Self::Lexicon, Self::Memory, Self::Embeddings],
        };
        if kind == Kind::Neural {
            all.extend(t5_knows(pair).then_some(Self::T5));
            all.push(Self::Labse);
        }
        all
    }

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Surface => "surface",
            Self::Lexicon => "lexicon",
            Self::Memory => "memory",
            Self::Embeddings => "embeddings",
            Self::T5 => "t5",
            Self::Labse => "labse",
        }
    }

    /// The same to the word model, unless it comes from a pretrained one.
    pub(crate) fn of_word_model(self) -> Option<mtqe_words::Evidence> {
        match self {
            Self::Surface => Some(mtqe_words::Evidence::Surface),
            Self::Lexicon => Some(mtqe_words::Evidence::Lexicon),
            Self::Memory => Some(mtqe_words::Evidence::Memory),
            Self::Embeddings => Some(mtqe_words::Evidence::Embeddings),
            Self::T5 | Self::Labse => None,
        }
    }
}
