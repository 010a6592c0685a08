//! Words as hashes, which is all that a model keeps of them.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use mtqe_core::Segment;
use mtqe_text::pieces::{Place, pair_up, windows};
use mtqe_text::{hter_by_rule, is_punctuation, is_quote};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

/// A lower-case word up to this long is usually a function word, and is a class of its own.
const SHORT_WORD: usize = 4;
/// The first letters of a word that are its stem, and the last that are its ending.
const STEM: usize = 5;
const ENDING: usize = 2;
/// The first letters that are its prefix, and the last that are its suffix.
const PREFIX: usize = 4;
const SUFFIX: usize = 3;
/// The accents of the Latin, Greek and Cyrillic scripts.
const ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36F}';

/// A sentence of a segment, with its translation.
pub(crate) struct SentencePair<'a> {
    pub(crate) place: Place,
    /// The pair itself, or the windows of a long one.
    pub(crate) windows: Vec<Sentence<'a>>,
}

impl<'a> SentencePair<'a> {
    /// Those of a segment. `ratio` is the usual length of a translation over its source's.
    pub(crate) fn all_of(Segment { source, mt }: &Segment<Vec<&'a str>>, ratio: f32) -> Vec<Self> {
        let sentence = |window: Place| Sentence::new(&source[window.source], &mt[window.mt]);
        let pair = |place| Self {
            windows: windows(&place).map(sentence).collect(),
            place,
        };
        pair_up(source, mt, ratio).into_iter().map(pair).collect()
    }
}

/// A source and its translation, short enough to be read as one sequence.
pub(crate) struct Sentence<'a> {
    pub(crate) text: Segment<Vec<&'a str>>,
    pub(crate) source: Vec<Form>,
    pub(crate) mt: Vec<Form>,
    /// The score from 0 to 1, where it takes no model to tell.
    pub(crate) score_by_rule: Option<f32>,
}

impl<'a> Sentence<'a> {
    pub(crate) fn new(source: &[&'a str], mt: &[&'a str]) -> Self {
        Self {
            text: Segment::new(source.to_vec(), mt.to_vec()),
            source: Form::of_all(source),
            mt: Form::of_all(mt),
            score_by_rule: hter_by_rule(source, mt).map(|hter| hter as f32 / 100.0),
        }
    }

    /// Whether the translation has the words of its source.
    pub(crate) fn is_copy(&self) -> bool {
        let word = |form: &Form| form.word;
        self.source.iter().map(word).eq(self.mt.iter().map(word))
    }

    /// The network's positions: each word of the translation, then its end.
    pub(crate) fn positions(&self) -> usize {
        self.mt.len() + 1
    }
}

/// What is known of a word without its context.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Form {
    /// The word in lower case. All styles of quotation mark are one word.
    pub(crate) word: u64,
    /// Its first letters, which inflected forms share.
    pub(crate) stem: u64,
    /// A stand-in for its part of speech: a short word itself, or else its shape and ending.
    pub(crate) class: u64,
    /// Fewer first letters, without their accents, which related words of two languages share.
    pub(crate) prefix: u64,
    pub(crate) suffix: u64,
    /// A bit for the hash of each two letters in a row, without their accents.
    pub(crate) letter_pairs: u128,
    pub(crate) shape: Shape,
    pub(crate) chars: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// In lower case, or in a script that has no case.
    Lower,
    Capitalised,
    /// With a capital after its first letter, as acronyms and many product names are.
    InnerCapital,
    WithDigit,
    Punctuation,
    Symbol,
    /// Past either end of the sentence.
    Edge,
}

impl Form {
    const EDGE: Self = Self {
        word: 0,
        stem: 0,
        class: 0,
        prefix: 0,
        suffix: 0,
        letter_pairs: 0,
        shape: Shape::Edge,
        chars: 0,
    };

    pub(crate) fn of_all(tokens: &[&str]) -> Vec<Self> {
        tokens.iter().map(|token| Self::new(token)).collect()
    }

    /// The form `offset` places from `position`, which may be outside the sentence.
    pub(crate) fn near(forms: &[Self], position: usize, offset: isize) -> &Self {
        forms
            .get(position.wrapping_add_signed(offset))
            .unwrap_or(&Self::EDGE)
    }

    fn new(token: &str) -> Self {
        let lower = if is_quote(token) {
            "\"".into()
        } else {
            token.to_lowercase()
        };
        let chars = lower.chars().count();
        let at = |chars| offset(&lower, chars);
        let hash = |text: &str| xxh3_64(text.as_bytes());
        let (word, shape) = (hash(&lower), Shape::of(token));
        let class = match shape {
            Shape::WithDigit | Shape::InnerCapital => mix(&[shape as u64]),
            _ if chars < SHORT_WORD => word,
            Shape::Lower if chars == SHORT_WORD => word,
            _ => mix(&[shape as u64, hash(&lower[at(chars - ENDING)..])]),
        };
        let plain = without_accents(&lower);
        let letters = plain.chars().map(u64::from);
        let bit = |(first, second)| 1 << (mix(&[first, second]) % u64::from(u128::BITS));
        Self {
            word,
            stem: hash(&lower[..at(STEM)]),
            class,
            prefix: hash(&plain[..offset(&plain, PREFIX)]),
            suffix: hash(&lower[at(chars.saturating_sub(SUFFIX))..]),
            letter_pairs: letters
                .clone()
                .zip(letters.skip(1))
                .map(bit)
                .fold(0, |all, bit: u128| all | bit),
            shape,
            chars,
        }
    }

    /// Whether it is short enough to be a class of its own, as function words and signs are.
    pub(crate) fn is_short(&self) -> bool {
        self.class == self.word
    }

    pub(crate) fn is_word(&self) -> bool {
        !matches!(self.shape, Shape::Punctuation | Shape::Symbol | Shape::Edge)
    }
}

impl Shape {
    fn of(token: &str) -> Self {
        if token.contains(char::is_numeric) {
            Self::WithDigit
        } else if token
            .split('-')
            .any(|part| part.chars().skip(1).any(char::is_uppercase))
        {
            Self::InnerCapital
        } else if token.starts_with(char::is_uppercase) {
            Self::Capitalised
        } else if token.contains(char::is_alphabetic) {
            Self::Lower
        } else if is_punctuation(token) || is_quote(token) {
            Self::Punctuation
        } else {
            Self::Symbol
        }
    }
}

/// The bytes of the first `chars` of `text`, or of all of it.
fn offset(text: &str, chars: usize) -> usize {
    text.char_indices()
        .nth(chars)
        .map_or(text.len(), |(at, _)| at)
}

fn without_accents(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    text.nfd().filter(|c| !ACCENTS.contains(c)).nfc().collect()
}

/// The hash of a sequence of hashes. Model files depend on it.
pub(crate) fn mix(parts: &[u64]) -> u64 {
    parts.iter().fold(0x243F_6A88_85A3_08D3, |hash, part| {
        let product = u128::from(hash ^ part) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    })
}

/// The characters of `forms`, each with one more for its space.
pub(crate) fn length(forms: &[Form]) -> f32 {
    forms.iter().map(|form| form.chars + 1).sum::<usize>() as f32
}
