//! The language models of section 3.2.3.

use std::collections::BTreeSet;

use mtqe_core::Stage;
use mtqe_features::rare_threshold;
use mtqe_lm::{LanguageModel, NgramModel, SentenceScore};
use mtqe_store::Stored;
use mtqe_text::is_punctuation;
use serde::{Deserialize, Serialize};

use super::{Analyser, Corpus, common_words, estimate};
use crate::Error;
use crate::preprocess::Prepared;

const ORDER: usize = 4;

/// Stands in for a web-scale English model.
#[derive(Serialize, Deserialize)]
pub(crate) struct EnglishLm(NgramModel);

/// Stands in for a web-scale German model.
#[derive(Serialize, Deserialize)]
pub(crate) struct GermanLm {
    model: NgramModel,
    rare_threshold: f32,
}

/// The German inputs of [`mtqe_features::WebLm`].
#[derive(Serialize, Deserialize)]
pub(crate) struct GermanScores {
    pub(crate) whole: Vec<f32>,
    pub(crate) split: Vec<f32>,
    pub(crate) unpunctuated: Vec<f32>,
    pub(crate) unigrams: Vec<f32>,
    pub(crate) rare_threshold: f32,
}

impl Analyser for EnglishLm {
    type Analysis = Vec<f32>;
    const STAGE: Stage = Stage::ModellingLanguage;

    fn fit(corpus: &Corpus) -> Result<Self, Error> {
        let sources = (corpus.rows.iter()).map(|row| (row.private, &row.segment.original.source));
        let general = corpus.english.iter().map(|sentence| (None, sentence));
        let sentences = (sources.chain(general))
            .map(|(private, sentence)| (private, corpus.preprocessor.english(sentence).tokens));
        Ok(Self(estimate(ORDER, sentences)?))
    }

    fn analyse(&self, segments: &[&Prepared]) -> Result<Vec<Vec<f32>>, Error> {
        score_english(&self.0, segments)
    }

    fn validate(&self) -> Result<(), String> {
        self.0.validate()
    }
}

impl Analyser for GermanLm {
    type Analysis = GermanScores;
    const STAGE: Stage = Stage::ModellingLanguage;

    fn fit(corpus: &Corpus) -> Result<Self, Error> {
        let post_edits = (corpus.rows.iter()).filter_map(|row| Some((row.private, row.post_edit?)));
        let general = corpus.german.iter().map(|sentence| (None, &sentence[..]));
        let sentences = (post_edits.chain(general))
            .map(|(private, sentence)| (private, corpus.preprocessor.german(sentence).tokens));
        let model = estimate(ORDER, sentences)?;
        Ok(Self {
            rare_threshold: fit_rare_threshold(&model, corpus)?,
            model,
        })
    }

    fn analyse(&self, segments: &[&Prepared]) -> Result<Vec<GermanScores>, Error> {
        score_german(&self.model, self.rare_threshold, segments)
    }

    fn validate(&self) -> Result<(), String> {
        self.model.validate()
    }
}

pub(crate) fn fit_rare_threshold(model: &dyn LanguageModel, corpus: &Corpus) -> Result<f32, Error> {
    let translations = (corpus.rows.iter()).map(|row| (row.private, &row.segment.mt.tokens));
    let types: BTreeSet<&str> = common_words(translations).flatten().collect();
    Ok(rare_threshold(unigrams(model, types)?))
}

pub(crate) fn score_english(
    model: &dyn LanguageModel,
    segments: &[&Prepared],
) -> Result<Vec<Vec<f32>>, Error> {
    word_scores(model, segments.iter().map(|segment| &segment.source.tokens))
}

pub(crate) fn score_german(
    model: &dyn LanguageModel,
    rare_threshold: f32,
    segments: &[&Prepared],
) -> Result<Vec<GermanScores>, Error> {
    let tokens = || segments.iter().map(|segment| &segment.mt.tokens);
    let whole = word_scores(model, tokens())?;
    let split = word_scores(model, segments.iter().map(|segment| &segment.mt_split))?;
    let words = tokens().map(|tokens| tokens.iter().filter(|token| !is_punctuation(token)));
    let unpunctuated = word_scores(model, words)?;
    let mut unigrams = unigrams(model, tokens().flatten().map(String::as_str))?.into_iter();
    let rows = whole.into_iter().zip(split).zip(unpunctuated).zip(tokens());
    let scores = rows.map(|(((whole, split), unpunctuated), tokens)| GermanScores {
        whole,
        split,
        unpunctuated,
        unigrams: unigrams.by_ref().take(tokens.len()).collect(),
        rare_threshold,
    });
    Ok(scores.collect())
}

fn word_scores<'a>(
    model: &dyn LanguageModel,
    sentences: impl Iterator<Item: IntoIterator<Item = &'a String>>,
) -> Result<Vec<Vec<f32>>, Error> {
    let flatten = |sentence: &SentenceScore| {
        let words = sentence.words.iter().chain([&sentence.end]);
        words.map(|word| word.log10_prob).collect()
    };
    Ok(model
        .score(&sentences.collect())?
        .iter()
        .map(flatten)
        .collect())
}

fn unigrams<'a>(
    model: &dyn LanguageModel,
    words: impl IntoIterator<Item = &'a str>,
) -> Result<Vec<f32>, Error> {
    let scores = model.unigrams(&words.into_iter().collect::<Vec<_>>())?;
    Ok(scores.iter().map(|word| word.log10_prob).collect())
}
