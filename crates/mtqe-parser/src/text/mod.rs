//! Raw text in: sentences and words as the treebank cuts them, and then their trees.

mod classifier;
#[cfg(feature = "download")]
mod download;
mod layout;
mod sentences;
mod words;

use std::collections::HashMap;
use std::ops::Range;

use mtqe_core::Progress;
use mtqe_store::Stored;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

#[cfg(feature = "download")]
pub use self::download::FetchError;
use self::layout::Paragraph;
use self::sentences::SentenceCutter;
use self::words::WordCutter;
use crate::{Accuracy, Parse, Parser, Sentence, Settings, TrainError};

/// Cuts raw text into sentences and words, and parses them. It learns all three from a treebank.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TextParser {
    words: WordCutter,
    sentences: SentenceCutter,
    parser: Parser,
}

/// A word, as the treebank would have it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// The text in `range`, unless that stands for several words, as `zum` does for `zu` and `dem`.
    pub form: String,
    /// Its bytes in the text.
    pub range: Range<usize>,
}

/// A sentence of raw text, and its tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Parsed {
    /// At least one word.
    pub words: Vec<Token>,
    /// An entry for each word.
    pub parse: Parse,
}

impl AsRef<str> for Token {
    fn as_ref(&self) -> &str {
        &self.form
    }
}

impl TextParser {
    /// Trains on `sentences`, which are in the order of their text and have `SpaceAfter=No` and
    /// their `newpar` or `newdoc` comments, as those of Universal Dependencies do.
    pub fn train(
        sentences: &[Sentence],
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Self, TrainError> {
        let parser = Parser::train(sentences, settings, progress)?;
        let paragraphs = Paragraph::all(sentences);
        Ok(Self {
            words: WordCutter::train(&paragraphs, settings.seed, progress)?,
            sentences: SentenceCutter::train(&paragraphs, settings.seed, progress)?,
            parser,
        })
    }

    /// Parses each sentence of `text`, in parallel. A blank line always ends a sentence, and any
    /// other line break is a space.
    pub fn parse(&self, text: &str) -> Vec<Parsed> {
        let parse = |words: Vec<Token>| Parsed {
            parse: self.parser.parse(&words),
            words,
        };
        self.tokenize(text).into_par_iter().map(parse).collect()
    }

    /// The words of each sentence, with no trees.
    pub fn tokenize(&self, text: &str) -> Vec<Vec<Token>> {
        let cut = |range| self.sentences.cut(self.words.cut(text, range));
        paragraphs(text)
            .into_par_iter()
            .flat_map_iter(cut)
            .collect()
    }

    /// The parser alone, for words that are cut already.
    pub fn parser(&self) -> &Parser {
        &self.parser
    }

    /// Parses the raw text of `gold`, paragraph by paragraph. Each figure is then an F1 score, in
    /// which a word counts only if it and its head are cut rightly.
    pub fn evaluate(&self, gold: &[Sentence]) -> Accuracy {
        let (mut found, mut right) = (0, [0; 3]);
        let mut annotations = gold.iter().filter(|sentence| !sentence.words.is_empty());
        for paragraph in Paragraph::all(gold) {
            let mut expected = HashMap::new();
            for (tokens, sentence) in paragraph.sentences.iter().zip(&mut annotations) {
                for (token, word) in tokens.iter().zip(&sentence.words) {
                    let head = word.head.and_then(|id| tokens.get(id.checked_sub(1)?));
                    expected.insert(place(token), (word, head.map(place)));
                }
            }
            for Parsed { words, parse } in self.parse(&paragraph.text) {
                found += words.len();
                for (index, token) in words.iter().enumerate() {
                    let Some((word, head)) = expected.get(&place(token)) else {
                        continue;
                    };
                    let attached = *head == parse.heads[index].map(|head| place(&words[head]));
                    let labelled =
                        word.deprel.split(':').next() == parse.labels[index].split(':').next();
                    right[0] += usize::from(word.upos == parse.tags[index]);
                    right[1] += usize::from(attached);
                    right[2] += usize::from(attached && labelled);
                }
            }
        }
        let words = gold
            .iter()
            .map(|sentence| sentence.words.len())
            .sum::<usize>();
        let [upos, uas, las] =
            right.map(|right| 200.0 * right as f64 / (words + found).max(1) as f64);
        Accuracy {
            words,
            upos,
            uas,
            las,
        }
    }
}

/// The form tells apart the words that share a range.
fn place(token: &Token) -> (Range<usize>, String) {
    (token.range.clone(), token.form.to_lowercase())
}

/// The stretches of `text` between blank lines.
fn paragraphs(text: &str) -> Vec<Range<usize>> {
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let (mut ranges, mut current) = (Vec::new(), start..start);
    for line in text[start..].split_inclusive('\n') {
        current.end += line.len();
        if line.trim().is_empty() {
            ranges.push(current.clone());
            current.start = current.end;
        }
    }
    ranges.push(current);
    ranges
}

impl Stored for TextParser {
    const KIND: &'static str = "text parser";
    const VERSION: u32 = 1;

    fn validate(&self) -> Result<(), String> {
        self.parser.validate()
    }
}

/// Leaves out the weights.
impl std::fmt::Debug for TextParser {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_tuple("TextParser")
            .field(&self.parser)
            .finish()
    }
}
