//! Interpolated modified Kneser-Ney estimation (Chen and Goodman, 1998).

mod count;
mod private;
mod smooth;

use self::private::Rows;
use crate::model::Listing;
use crate::vocabulary::{END, START, Vocabulary, spelling};
use crate::{Error, MAX_ENTRIES, MAX_ORDER, NgramModel};

impl NgramModel {
    /// Estimates an interpolated modified Kneser-Ney model from tokenised `sentences`.
    ///
    /// If every sentence is too short to fill `order`, the model has a lower one.
    pub fn estimate<Sentence>(
        order: usize,
        sentences: impl IntoIterator<Item = Sentence>,
    ) -> Result<Self, Error>
    where
        Sentence: IntoIterator<Item: AsRef<str>>,
    {
        let mut estimator = KneserNey::new(order)?;
        for sentence in sentences {
            estimator.add(sentence)?;
        }
        estimator.estimate()
    }
}

/// [`NgramModel::estimate`] for text that arrives a sentence at a time.
#[derive(Clone, Debug)]
pub struct KneserNey {
    order: usize,
    vocabulary: Vocabulary,
    /// The sentences end to end, each between its markers.
    text: Vec<u32>,
    rows: Rows,
}

impl KneserNey {
    /// Starts a model whose longest n-grams have `order` words.
    pub fn new(order: usize) -> Result<Self, Error> {
        if !(1..=MAX_ORDER).contains(&order) {
            return Err(Error::Order(order));
        }
        Ok(Self {
            order,
            vocabulary: Vocabulary::new(),
            text: Vec::new(),
            rows: Rows::default(),
        })
    }

    /// Adds one sentence. Every token is an ordinary word, even `<s>` or `<unk>`.
    pub fn add(&mut self, tokens: impl IntoIterator<Item: AsRef<str>>) -> Result<(), Error> {
        let words = tokens
            .into_iter()
            .map(|token| self.vocabulary.intern(&spelling(token.as_ref())));
        self.text.push(START);
        self.text.extend(words);
        self.text.push(END);
        self.check_size()
    }

    /// Adds one sentence of a private `row`. Duplicated rows must share a number.
    ///
    /// A word or n-gram of private text counts only if three different rows have it. A rarer one is
    /// in the model just as far as [`add`](Self::add) put it there, and its occurrences go to the
    /// back-off weight of its context.
    pub fn add_private(
        &mut self,
        row: u32,
        tokens: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<(), Error> {
        let start = self.text.len();
        self.add(tokens)?;
        self.rows.assign(start..self.text.len(), row);
        Ok(())
    }

    /// The model of the sentences added.
    pub fn estimate(mut self) -> Result<NgramModel, Error> {
        self.check_size()?;
        if self.text.is_empty() {
            return Err(Error::EmptyCorpus);
        }
        let words = (self.rows).without_rare_words(self.vocabulary.into_words(), &mut self.text);
        let counts = count::adjusted_counts(self.text, &self.rows, words.len(), self.order);
        let orders = smooth::interpolate(counts);
        Ok(NgramModel::from_listing(Listing { words, orders }))
    }

    fn check_size(&self) -> Result<(), Error> {
        if self.text.len() > MAX_ENTRIES {
            Err(Error::TooLarge)
        } else {
            Ok(())
        }
    }
}
