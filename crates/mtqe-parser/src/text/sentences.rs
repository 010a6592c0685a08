//! Cuts a paragraph's words into sentences.

use std::collections::HashSet;

use mtqe_core::{Cancelled, Progress};
use serde::{Deserialize, Serialize};

use super::Token;
use super::classifier::{Classifier, shape};
use super::layout::Paragraph;
use crate::hash::{mix, normalised, of_chars};

type Features = [u64; 20];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct SentenceCutter(Classifier);

impl SentenceCutter {
    pub(super) fn train(
        paragraphs: &[Paragraph],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self, Cancelled> {
        let mut examples = Vec::new();
        for Paragraph { sentences, .. } in paragraphs {
            let starts: HashSet<usize> = sentences
                .iter()
                .map(|tokens| tokens[0].range.start)
                .collect();
            let tokens = sentences.concat();
            walk(&tokens, |at, features| {
                let is_cut = starts.contains(&tokens[at].range.start);
                examples.push((features, is_cut));
                is_cut
            });
        }
        Classifier::train(examples, seed, progress).map(Self)
    }

    pub(super) fn cut(&self, mut tokens: Vec<Token>) -> Vec<Vec<Token>> {
        let mut starts = Vec::from_iter((!tokens.is_empty()).then_some(0));
        walk(&tokens, |at, features| {
            let is_cut = self.0.cuts(&features);
            starts.extend(is_cut.then_some(at));
            is_cut
        });
        let mut sentences = Vec::from_iter(
            starts
                .into_iter()
                .rev()
                .map(|start| tokens.split_off(start)),
        );
        sentences.reverse();
        sentences
    }
}

/// Asks `is_cut` of each word but the first whether it starts a sentence. An answer shapes the
/// features after it.
fn walk(tokens: &[Token], mut is_cut: impl FnMut(usize, Features) -> bool) {
    let words = Vec::from_iter(tokens.iter().map(|token| of_chars(normalised(&token.form))));
    let ends = |token: &Token| {
        [token.form.chars().next(), token.form.chars().last()].map(|end| end.map_or(0, shape))
    };
    let shapes = Vec::from_iter(tokens.iter().map(|token| mix(0, ends(token))));
    let is_spaced = |at: usize| {
        u64::from(
            tokens
                .get(at)
                .is_none_or(|next| next.range.start > tokens[at - 1].range.end),
        )
    };
    let mut start = 0;
    for at in 1..tokens.len() {
        // The words of a contraction stay together.
        if tokens[at].range == tokens[at - 1].range {
            continue;
        }
        let window = |values: &[u64]| -> [u64; 5] {
            std::array::from_fn(|i| {
                (at + i)
                    .checked_sub(2)
                    .and_then(|i| values.get(i))
                    .map_or(0, |&value| value)
            })
        };
        // The gap is between the second and the third.
        let ([w0, w1, w2, w3, _], [s0, s1, s2, s3, s4]) = (window(&words), window(&shapes));
        let size = |count: usize| u64::from(count.min(32).ilog2());
        let (space, length, left) = (is_spaced(at), size(at - start), size(tokens.len() - at));
        let features = [
            mix(0, [space]),
            mix(0, [w1]),
            mix(0, [w1, space]),
            mix(0, [w2, s2]),
            mix(0, [w1, s2, space]),
            mix(0, [s1, w2, s2]),
            mix(0, [w1, w2]),
            mix(0, [w0, w1]),
            mix(0, [w2, s2, w3]),
            mix(0, [w2, s2, s3]),
            mix(0, [s2, w3]),
            mix(0, [s1, s2]),
            mix(0, [s0, s1, s2]),
            mix(0, [s1, s2, s3]),
            mix(0, [s1, s2, s3, s4]),
            mix(0, [s1, s2, space, is_spaced(at + 1)]),
            mix(
                0,
                [s0, s1, u64::from(at > 1 && is_spaced(at - 1) == 1), space],
            ),
            mix(0, [length, s1, s2]),
            mix(0, [left, s1, s2]),
            mix(0, [words[start], length, s1]),
        ];
        if is_cut(at, features) {
            start = at;
        }
    }
}
