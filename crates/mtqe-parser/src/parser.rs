//! The tagger and the dependency parser as one model.

use std::fmt;
use std::ops::RangeInclusive;

use mtqe_core::Progress;
use mtqe_store::Stored;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::conllu::{Sentence, Word};
use crate::dependency::{Arc, Model};
use crate::steps::Steps;
use crate::tagger::Tagger;
use crate::treebank::{MAX_VALUES, Treebank};
use crate::{Accuracy, TrainError};

const BEAM_WIDTHS: RangeInclusive<usize> = 1..=256;
const EPOCHS: RangeInclusive<usize> = 1..=1000;
const FOLDS: RangeInclusive<usize> = 2..=100;

/// Tags and parses tokenised sentences of one language.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Parser {
    tagger: Tagger,
    model: Model,
}

/// How to train a [`Parser`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The derivations kept at each step, in training and in parsing. Time grows in proportion.
    pub beam_width: usize,
    /// The parser's passes over the treebank.
    pub parser_epochs: usize,
    /// The tagger's passes over the treebank.
    pub tagger_epochs: usize,
    /// The folds for jack-knifing the tags that the parser is trained on.
    pub folds: usize,
    /// Seeds the order of the sentences and the dropout.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            beam_width: 8,
            parser_epochs: 10,
            tagger_epochs: 8,
            folds: 5,
            seed: 0,
        }
    }
}

/// A tagged tree. Each list has one entry for each token.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parse {
    /// Part-of-speech tags, such as `VERB`, from the treebank's UPOS column.
    pub tags: Vec<String>,
    /// The index of each token's head, from 0. Exactly one token, the root, has none.
    pub heads: Vec<Option<usize>>,
    /// Relations to the head with their subtypes, such as `acl:relcl`. The root's is `root`.
    pub labels: Vec<String>,
    /// The model's score of the tree, divided by the number of tokens. It is higher for text like
    /// the treebank's, is not a probability, and is on another scale for each model.
    pub score: f64,
}

impl Parser {
    /// Trains the tagger and the parser on `sentences`. The result does not depend on the number of
    /// threads.
    pub fn train(
        sentences: &[Sentence],
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Self, TrainError> {
        settings.check()?;
        let treebank = Treebank::new(sentences)?;
        let steps = Steps::new(progress, Tagger::steps(settings) + settings.parser_epochs);
        let (tagger, tags) = Tagger::train(&treebank, settings, &steps)?;
        let model = Model::train(&treebank, &tags, settings, &steps)?;
        Ok(Self { tagger, model })
    }

    /// Tags and parses one sentence, in time linear in its length.
    pub fn parse(&self, tokens: &[impl AsRef<str>]) -> Parse {
        self.parse_forms(&tokens.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }

    /// Tags and parses sentences in parallel, keeping their order.
    pub fn parse_batch<T: AsRef<str>>(&self, sentences: &[impl AsRef<[T]> + Sync]) -> Vec<Parse> {
        let sentences = sentences.par_iter();
        sentences.map(|s| self.parse(s.as_ref())).collect()
    }

    /// Tags and parses the words of `gold`, and scores the result against its annotation.
    pub fn evaluate(&self, gold: &[Sentence]) -> Accuracy {
        let forms: Vec<_> = gold.iter().map(Sentence::forms).collect();
        Accuracy::of(gold, &self.parse_batch(&forms))
    }

    fn parse_forms(&self, forms: &[&str]) -> Parse {
        let tags = self.tagger.tag(forms);
        let (arcs, score) = self.model.parse(forms, &tags);
        let tag = |&tag: &u8| self.tagger.tags[usize::from(tag)].clone();
        let label = |arc: &Option<Arc>| match arc {
            Some(arc) => self.model.labels[usize::from(arc.label)].clone(),
            None => "root".to_owned(),
        };
        Parse {
            tags: tags.iter().map(tag).collect(),
            heads: arcs.iter().map(|arc| arc.map(|arc| arc.head)).collect(),
            labels: arcs.iter().map(label).collect(),
            score,
        }
    }
}

impl Stored for Parser {
    const KIND: &'static str = "dependency parser";
    const VERSION: u32 = 1;

    fn validate(&self) -> Result<(), String> {
        let fits = |values: &[String]| (1..=MAX_VALUES).contains(&values.len());
        if !fits(&self.tagger.tags) || !fits(&self.model.labels) {
            return Err("the number of tags or labels is out of range".into());
        }
        if !BEAM_WIDTHS.contains(&self.model.beam_width) {
            return Err("the beam width is out of range".into());
        }
        Ok(())
    }
}

/// Leaves out the millions of weights.
impl fmt::Debug for Parser {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Parser")
            .field("tags", &self.tagger.tags)
            .field("labels", &self.model.labels)
            .field("beam_width", &self.model.beam_width)
            .finish_non_exhaustive()
    }
}

impl Settings {
    fn check(&self) -> Result<(), TrainError> {
        for (name, found, range) in [
            ("beam_width", self.beam_width, BEAM_WIDTHS),
            ("parser_epochs", self.parser_epochs, EPOCHS),
            ("tagger_epochs", self.tagger_epochs, EPOCHS),
            ("folds", self.folds, FOLDS),
        ] {
            if !range.contains(&found) {
                let (min, max) = range.into_inner();
                return Err(TrainError::Setting {
                    name,
                    found,
                    min,
                    max,
                });
            }
        }
        Ok(())
    }
}

impl Parse {
    /// The parse as a CoNLL-U sentence over the `tokens` that were parsed.
    pub fn to_sentence(&self, tokens: &[impl AsRef<str>]) -> Sentence {
        let analyses = self.tags.iter().zip(&self.heads).zip(&self.labels);
        let words = (tokens.iter().zip(analyses)).map(|(form, ((tag, head), label))| Word {
            form: form.as_ref().to_owned(),
            upos: tag.clone(),
            head: Some(head.map_or(0, |head| head + 1)),
            deprel: label.clone(),
            ..Word::default()
        });
        Sentence {
            words: words.collect(),
            ..Sentence::default()
        }
    }
}
