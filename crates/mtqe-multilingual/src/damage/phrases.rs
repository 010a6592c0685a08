//! Mines single words and their translations, which stand for the labels of an interface.

use std::collections::BTreeMap;

use mtqe_core::{Progress, Segment, Side};
use mtqe_encoder::{Encoded, Encoder};
use mtqe_text::{capitalize_first, is_unspaced};
use rayon::prelude::*;

use super::{Text, Translations, encode};
use crate::Error;
use crate::alignment::Alignment;

/// A pair of words is taken for a translation if they are matched in so many sentences.
const LEAST_MATCHES: usize = 3;
/// A word has a group of at most so many translations.
const MAX_LANGUAGES: usize = 7;

/// For English words of `corpus`, the word that each is most often matched with in each language.
pub fn phrases(
    encoder: &Encoder,
    corpus: &[Translations],
    progress: &dyn Progress,
) -> Result<Vec<Translations>, Error> {
    let encoded = encode(encoder, corpus, progress)?;
    let found: Vec<(Text, Text)> = (corpus.par_iter().zip(&encoded))
        .flat_map_iter(|(texts, encoded)| matches(texts, encoded))
        .collect();
    let mut counts = BTreeMap::<_, (usize, &Text, &Text)>::new();
    for (english, other) in &found {
        let key = (&english.tokens, other.language.code(), &other.tokens);
        counts.entry(key).or_insert((0, english, other)).0 += 1;
    }
    let counts: Vec<_> = counts
        .into_values()
        .filter(|entry| entry.0 >= LEAST_MATCHES)
        .collect();
    let group = |(index, of_word): (usize, &[(usize, &Text, &Text)])| {
        let languages = of_word.chunk_by(|a, b| a.2.language.code() == b.2.language.code());
        let mut best: Vec<_> = languages
            .filter_map(|all| all.iter().max_by_key(|entry| entry.0))
            .collect();
        let turn = index % best.len();
        best.rotate_left(turn);
        let others = best.into_iter().take(MAX_LANGUAGES).map(|entry| entry.2);
        let mut texts: Translations = [of_word[0].1].into_iter().chain(others).cloned().collect();
        // Most labels start with a capital.
        for text in texts.iter_mut().filter(|_| index % 4 > 0) {
            text.tokens[0] = capitalize_first(&text.tokens[0]);
        }
        texts
    };
    Ok(counts
        .chunk_by(|a, b| a.1.tokens == b.1.tokens)
        .enumerate()
        .map(group)
        .collect())
}

/// The English words of one group, each with a word that is its mutual match and is not a copy.
fn matches(texts: &[Text], encoded: &[Encoded]) -> Vec<(Text, Text)> {
    let Some(at) = texts.iter().position(Text::is_english) else {
        return Vec::new();
    };
    let (english, mut found) = (&texts[at], Vec::new());
    for (other, states) in texts
        .iter()
        .zip(encoded)
        .filter(|(text, _)| !text.is_english())
    {
        let alignment = Alignment::new(Segment::new(&encoded[at], states));
        for (subword, span) in encoded[at].spans.iter().enumerate() {
            let [word] = &english.tokens[span.clone()] else {
                continue;
            };
            let is_plain = word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_lowercase());
            if !is_plain || !alignment.is_mutual(Side::Source, subword) {
                continue;
            }
            let best = alignment.best.source[subword];
            let mut place = states.spans[best].clone();
            // A word of Chinese is several subwords, which all match the English one.
            let is_same_word = |near: &usize| {
                alignment.best.mt[*near] == subword
                    && (other.tokens[states.spans[*near].clone()].first()).is_some_and(|token| {
                        token.starts_with(is_unspaced) && token.starts_with(char::is_alphabetic)
                    })
            };
            for near in (0..best).rev().take_while(is_same_word) {
                place.start = states.spans[near].start;
            }
            for near in (best + 1..states.spans.len()).take_while(is_same_word) {
                place.end = states.spans[near].end;
            }
            let tokens = other.tokens[place].to_vec();
            if tokens.concat().to_lowercase() != *word
                && tokens.concat().starts_with(char::is_alphabetic)
            {
                let text = |of: &Text, tokens| Text { tokens, ..*of };
                found.push((text(english, vec![word.clone()]), text(other, tokens)));
            }
        }
    }
    found
}
