//! From the caller's text to the tokens that a model reads.
//!
//! Raw text loses what takes no editing and would only puzzle a model: its markup, its capitals,
//! and the difference between two spellings of one number.

mod capitals;
mod german;

use std::ops::Range;
use std::sync::Arc;

use mtqe_core::{Example, Segment, TooLong};
use mtqe_language::LanguagePair;
use mtqe_markup::{Prose, VARIABLE};
use mtqe_numbers::{Match, Numbers};
use mtqe_text::{Token, Tokenization};
use rayon::prelude::*;

use crate::error::Error;

/// A segment's tokens, with their places in the caller's text.
pub(crate) type Tokens<'a> = Segment<Vec<Token<'a>>>;

pub(crate) struct Prepared<'a> {
    pub(crate) tokens: Tokens<'a>,
    /// It has no words, and its numbers, signs and placeholders are as the target writes them.
    pub(crate) is_right_copy: bool,
}

/// A training row's tokens and its HTER.
pub(crate) struct Labelled<'a> {
    pub(crate) segment: Tokens<'a>,
    pub(crate) post_edit: Option<Vec<Token<'a>>>,
    pub(crate) hter: f64,
}

pub(crate) struct Preparer {
    pair: LanguagePair,
    tokenization: Tokenization,
    numbers: Arc<Numbers>,
}

/// The HTER that `post_edit` shows `mt` to have, from 0 to 100: case-insensitive TER on their
/// words, markup aside.
pub fn true_hter(mt: &str, post_edit: &str, tokenization: Tokenization) -> f64 {
    let [mt, post_edit] = [mt, post_edit].map(|text| Words::new(text, tokenization).tokens);
    mtqe_metrics::hter(&mt, &post_edit)
}

impl Preparer {
    pub(crate) fn new(pair: LanguagePair, tokenization: Tokenization) -> Self {
        Self {
            pair,
            tokenization,
            numbers: Numbers::shared(pair),
        }
    }

    pub(crate) fn segment<'a>(&self, text: Segment<&'a str>) -> Result<Prepared<'a>, TooLong> {
        TooLong::check(text.source).and(TooLong::check(text.mt))?;
        let mut words = text.map(|text| Words::new(text, self.tokenization));
        let mut is_right_copy = false;
        if self.tokenization == Tokenization::Raw {
            let comparison = self.numbers.compare(words.map(Words::prose));
            respell_numbers(&mut words, &comparison.matches);
            is_right_copy = !comparison.has_error() && is_wordless_copy(&words);
            capitals::undo(&mut words.source.tokens, &mut words.mt.tokens, &self.pair);
        }
        Ok(Prepared {
            tokens: Segment::new(words.source.in_text(), words.mt.in_text()),
            is_right_copy,
        })
    }

    pub(crate) fn examples<'a, T: AsRef<str> + Sync>(
        &self,
        examples: &'a [Example<T>],
    ) -> Result<Vec<Labelled<'a>>, Error> {
        let label = |(index, example): (usize, &'a Example<T>)| {
            let post_edit = example.post_edit.as_ref().map(T::as_ref);
            self.example(
                index,
                example.segment.map(T::as_ref),
                post_edit,
                example.hter,
            )
        };
        // Collected first, so that the error is that of the first bad row.
        let labelled: Vec<_> = examples.par_iter().enumerate().map(label).collect();
        labelled.into_iter().collect()
    }

    fn example<'a>(
        &self,
        index: usize,
        text: Segment<&'a str>,
        post_edit: Option<&'a str>,
        label: Option<f64>,
    ) -> Result<Labelled<'a>, Error> {
        let prepare = |text| {
            self.segment(text)
                .map_err(|cause| Error::TooLong { index, cause })
        };
        let segment = prepare(text)?.tokens;
        let edited = post_edit.map(|mt| prepare(Segment { mt, ..text }));
        let post_edit = edited.transpose()?.map(|edited| edited.tokens.mt);
        let hter = match (label, &post_edit) {
            (Some(value), _) if (0.0..f64::INFINITY).contains(&value) => value,
            (Some(value), _) => return Err(Error::BadLabel { index, value }),
            (None, Some(post_edit)) => mtqe_metrics::hter(&segment.mt, post_edit),
            (None, None) => return Err(Error::Unlabelled { index }),
        };
        Ok(Labelled {
            segment,
            post_edit,
            hter: hter.min(100.0),
        })
    }
}

/// One text's tokens, with their places in its prose.
struct Words<'a> {
    text: &'a str,
    /// None if the text is all prose.
    prose: Option<Prose<'a>>,
    tokens: Vec<Token<'a>>,
}

impl<'a> Words<'a> {
    fn new(text: &'a str, tokenization: Tokenization) -> Self {
        // Given tokens are kept one for one, unless a CAT file's codes stand among them.
        let may_have_markup = tokenization == Tokenization::Raw || text.contains(" id=\"");
        let prose = may_have_markup.then(|| Prose::of(text));
        let prose = prose.filter(|prose| prose.as_str() != text);
        let owned = |token: Token| Token {
            text: token.text.into_owned().into(),
            range: token.range,
        };
        let tokens = match &prose {
            Some(prose) => (tokenization.tokenize(prose.as_str()).into_iter().map(owned)).collect(),
            None => tokenization.tokenize(text),
        };
        Self {
            text,
            prose,
            tokens,
        }
    }

    fn prose(&self) -> &str {
        self.prose.as_ref().map_or(self.text, Prose::as_str)
    }

    /// The tokens that lie wholly in `bytes` of the prose and have no letter, if they fill it.
    fn figures(&self, bytes: &Range<usize>) -> Option<Range<usize>> {
        let start = self
            .tokens
            .partition_point(|token| token.range.end <= bytes.start);
        let end = self
            .tokens
            .partition_point(|token| token.range.start < bytes.end);
        let tokens = self.tokens.get(start..end)?;
        let fills = (tokens.first()?.range.start..tokens.last()?.range.end) == *bytes;
        (fills && !tokens.iter().any(has_letter)).then_some(start..end)
    }

    /// The tokens, with their places in the text as it was given.
    fn in_text(mut self) -> Vec<Token<'a>> {
        if let Some(prose) = &self.prose {
            for token in &mut self.tokens {
                token.range = prose.original(token.range.clone());
            }
        }
        self.tokens
    }
}

/// Writes each of the source's figures as the translation has rightly written it. A model then
/// sees a copy, as it does for `12`, and not a word that came from nowhere.
fn respell_numbers(words: &mut Segment<Words>, matches: &[Match]) {
    let tokens_of = |place: &Segment<Range<usize>>| {
        (words.source.figures(&place.source)).zip(words.mt.figures(&place.mt))
    };
    let spellings =
        |found: &Match| tokens_of(&found.with_unit).or_else(|| tokens_of(&found.number));
    let mut respelt: Vec<_> = matches.iter().filter_map(spellings).collect();
    if respelt.is_empty() {
        return;
    }
    respelt.sort_by_key(|(source, _)| source.start);
    let old = std::mem::take(&mut words.source.tokens);
    let mut next = 0;
    for (source, mt) in respelt {
        // Two amounts can share a currency sign.
        if source.start < next {
            continue;
        }
        words
            .source
            .tokens
            .extend_from_slice(&old[next..source.start]);
        let range = old[source.start].range.start..old[source.end - 1].range.end;
        let in_place = |token: &Token| Token {
            text: token.text.to_string().into(),
            range: range.clone(),
        };
        words
            .source
            .tokens
            .extend(words.mt.tokens[mt].iter().map(in_place));
        next = source.end;
    }
    words.source.tokens.extend_from_slice(&old[next..]);
}

fn is_wordless_copy(words: &Segment<Words>) -> bool {
    let (source, mt) = (&words.source.tokens, &words.mt.tokens);
    // Prose hides which placeholder or code stands where.
    let has_markup = words.source.prose.is_some() || words.mt.prose.is_some();
    let is_variable = |token: &Token| token.text == VARIABLE && has_markup;
    source.len() == mt.len()
        && (!has_markup || words.source.text == words.mt.text)
        && (source.iter().zip(mt))
            .all(|(source, mt)| source.text == mt.text && (!has_letter(mt) || is_variable(mt)))
}

fn has_letter(token: &Token) -> bool {
    token.text.contains(char::is_alphabetic)
}
