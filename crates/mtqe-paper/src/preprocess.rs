//! Section 4.1: masking, punctuation clean-up and compound splitting.

use mtqe_compound::Splitter;
use mtqe_core::Side;
use mtqe_text::{Rewritten, mask_addresses, remove_redundant_punctuation};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Preprocessing;
use crate::segment::{Tokenised, pick};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Preprocessor {
    pub(crate) steps: Preprocessing,
    pub(crate) splitter: Splitter,
}

/// A segment before and after preprocessing.
pub(crate) struct Prepared<'a> {
    pub(crate) original: &'a Tokenised,
    pub(crate) source: Rewritten,
    pub(crate) mt: Rewritten,
    /// `mt` with its compounds split, for the language model. The parser's treebank splits none,
    /// and agreement with a pseudo-reference predicts HTER better on whole words.
    pub(crate) mt_split: Vec<String>,
}

impl Preprocessor {
    pub(crate) fn prepare<'a>(&self, segments: &'a [Tokenised]) -> Vec<Prepared<'a>> {
        let prepare = |original: &'a Tokenised| {
            let mt = self.german(&original.mt);
            Prepared {
                original,
                source: self.english(&original.source),
                mt_split: self.split(&mt.tokens),
                mt,
            }
        };
        segments.par_iter().map(prepare).collect()
    }

    pub(crate) fn english(&self, tokens: &[String]) -> Rewritten {
        match self.steps.mask_addresses {
            true => mask_addresses(tokens),
            false => Rewritten::unchanged(tokens),
        }
    }

    pub(crate) fn german(&self, tokens: &[String]) -> Rewritten {
        let masked = self.english(tokens);
        match self.steps.clean_punctuation {
            true => masked.then(remove_redundant_punctuation),
            false => masked,
        }
    }

    fn split(&self, tokens: &[String]) -> Vec<String> {
        if !self.steps.split_compounds {
            return tokens.to_vec();
        }
        let mut split = Vec::with_capacity(tokens.len());
        for token in tokens {
            // A noun's parts are nouns, which a language model knows only with their capital.
            let is_noun = token.starts_with(char::is_uppercase);
            split.extend(self.splitter.split(token).iter().map(|part| match is_noun {
                true => mtqe_text::capitalize_first(part.text),
                false => part.text.to_owned(),
            }));
        }
        split
    }
}

/// One side's preprocessed tokens, which are what the parser reads.
pub(crate) fn tokens<'a>(side: Side, segments: &'a [Prepared]) -> Vec<&'a [String]> {
    let tokens = |segment: &'a Prepared| &pick(side, &segment.source, &segment.mt).tokens[..];
    segments.iter().map(tokens).collect()
}
