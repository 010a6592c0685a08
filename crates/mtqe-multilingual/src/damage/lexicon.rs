//! What a corpus tells of one language's words.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use mtqe_encoder::Encoder;
use mtqe_text::is_unspaced;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::Text;
use super::rules::Rules;
use crate::alignment::{dot, norm};

/// A word that is more than one token in this many is a function word, if it is short too.
const FUNCTION_WORD_ONE_IN: usize = 500;
const FUNCTION_WORD_CHARS: usize = 6;
/// A near neighbour is the nearest of so many words. The nearest of all is mostly a synonym.
const NEIGHBOUR_DRAWS: usize = 150;

pub(super) struct Lexicon<'a> {
    pub(super) rules: Rules,
    pub(super) texts: Vec<&'a Text>,
    /// Each content word's place in `words`.
    places: HashMap<&'a [String], usize>,
    /// Content words and their embeddings, of length 1.
    words: Vec<(&'a [String], Vec<f32>)>,
    /// The runs of capitalised words that are never in lower case.
    pub(super) names: Vec<&'a [String]>,
    capitalised: HashSet<&'a str>,
    /// The content words that come between a token and another content word, as adjectives do.
    pub(super) modifiers: HashMap<&'a str, Vec<&'a String>>,
}

impl<'a> Lexicon<'a> {
    pub(super) fn new(encoder: &Encoder, code: &str, texts: Vec<&'a Text>) -> Self {
        let (mut counts, mut total) = (BTreeMap::<&[String], usize>::new(), 0);
        for Text { tokens, .. } in &texts {
            total += tokens.len();
            candidates(tokens).for_each(|word| *counts.entry(&tokens[word]).or_default() += 1);
        }
        let is_content = |word: &[String], count: usize| match word {
            [word] => {
                count * FUNCTION_WORD_ONE_IN < total.max(5000)
                    || word.chars().count() > FUNCTION_WORD_CHARS
            }
            // Graphemes that come together once may be the ends of two words.
            _ => count > 1,
        };
        let embed = |word: &'a [String]| {
            let embedding = encoder.embed(&word.concat());
            let length = norm(&embedding);
            (
                word,
                embedding.into_iter().map(|value| value / length).collect(),
            )
        };
        let content = counts
            .into_iter()
            .filter(|&(word, count)| is_content(word, count));
        let words: Vec<_> = content.map(|(word, _)| embed(word)).collect();

        let tokens = || {
            texts
                .iter()
                .flat_map(|text| &text.tokens)
                .map(String::as_str)
        };
        let seen: HashSet<&str> = tokens().collect();
        let later = texts.iter().flat_map(|text| text.tokens.iter().skip(1));
        let is_name = |word: &&str| {
            word.starts_with(char::is_uppercase)
                && word.len() > 2
                && !seen.contains(&*word.to_lowercase())
        };
        let mut lexicon = Self {
            rules: Rules::of(code),
            places: (words
                .iter()
                .enumerate()
                .map(|(place, (word, _))| (*word, place)))
            .collect(),
            words,
            capitalised: later.map(String::as_str).filter(is_name).collect(),
            names: Vec::new(),
            modifiers: HashMap::new(),
            texts: Vec::new(),
        };
        for Text { tokens, .. } in &texts {
            let names = lexicon.names_in(tokens);
            lexicon
                .names
                .extend(names.into_iter().map(|name| &tokens[name]));
            for run in tokens.windows(3) {
                let is_plain = |at: usize| lexicon.places.contains_key(&run[at..=at]);
                if is_plain(1) && is_plain(2) && run[1].starts_with(char::is_lowercase) {
                    lexicon.modifiers.entry(&run[0]).or_default().push(&run[1]);
                }
            }
        }
        Self { texts, ..lexicon }
    }

    pub(super) fn words_in(&self, tokens: &[String]) -> Vec<Range<usize>> {
        let is_known = |word: &Range<usize>| self.places.contains_key(&tokens[word.clone()]);
        candidates(tokens).filter(is_known).collect()
    }

    pub(super) fn names_in(&self, tokens: &[String]) -> Vec<Range<usize>> {
        let places: Vec<usize> = (0..tokens.len())
            .filter(|&at| self.capitalised.contains(&*tokens[at]))
            .collect();
        let runs = places.chunk_by(|a, b| a + 1 == *b);
        runs.map(|run| run[0]..run[0] + run.len()).collect()
    }

    /// Another word of the same case. If `is_near`, it is close in the embedding table.
    pub(super) fn other_word(
        &self,
        word: &[String],
        is_near: bool,
        random: &mut ChaCha8Rng,
    ) -> Option<&'a [String]> {
        let own = &self.words[*self.places.get(word)?].1;
        let stem = |word: &[String]| {
            word.concat()
                .to_lowercase()
                .chars()
                .take(3)
                .collect::<String>()
        };
        let is_capital = |word: &[String]| word[0].starts_with(char::is_uppercase);
        let draws = (0..if is_near { NEIGHBOUR_DRAWS } else { 8 })
            .filter_map(|_| self.words.choose(random));
        let mut fitting = draws.filter(|(other, _)| {
            is_capital(other) == is_capital(word) && stem(other) != stem(word)
        });
        let chosen = match is_near {
            true => fitting.max_by(|a, b| dot(own, &a.1).total_cmp(&dot(own, &b.1))),
            false => fitting.next(),
        };
        chosen.map(|(other, _)| *other)
    }
}

/// What may be a word: a token of letters, or a few graphemes of a script without spaces.
fn candidates(tokens: &[String]) -> impl Iterator<Item = Range<usize>> {
    let is_han = |token: &String| token.starts_with(|c| ('\u{3400}'..='\u{9FFF}').contains(&c));
    // Japanese writes its endings in hiragana.
    let is_syllable = move |token: &String| {
        token.starts_with(|c: char| {
            is_unspaced(c) && c.is_alphabetic() && !('ぁ'..='ゟ').contains(&c)
        }) && !is_han(token)
    };
    (0..tokens.len()).filter_map(move |at| {
        let token = &tokens[at];
        let least = if token.starts_with(|c| c < '\u{530}') {
            4
        } else {
            2
        };
        let run = |length: usize, fits: &dyn Fn(&String) -> bool| {
            tokens
                .get(at..at + length)?
                .iter()
                .all(fits)
                .then_some(at..at + length)
        };
        match token.starts_with(is_unspaced) {
            true => run(2, &is_han).or_else(|| run(4, &is_syllable)),
            false => (token.starts_with(char::is_alphabetic) && token.chars().count() >= least)
                .then_some(at..at + 1),
        }
    })
}
