//! A smaller output layer for greedy decoding. Most of T5's vocabulary is English, French and
//! Romanian words, which a German translation uses only to copy them from its source.

use mtqe_nn::Rows;
use rayon::prelude::*;

use super::head::Head;
use super::network::Network;
use super::{ScoreOptions, T5};
use crate::{Error, Silent};

/// Half of the vocabulary.
const SIZE: usize = 16_384;

/// The model's states for these show which words it takes to be German.
const PROBES: [(&str, &str); 4] = [
    (
        "The old bridge was closed last week because engineers had found cracks in its foundations.",
        "Die alte Brücke wurde letzte Woche gesperrt, weil Ingenieure Risse in ihren Fundamenten gefunden hatten.",
    ),
    (
        "If you want to save your work, open the menu and choose a folder.",
        "Wenn Sie Ihre Arbeit speichern möchten, öffnen Sie das Menü und wählen Sie einen Ordner.",
    ),
    (
        "She said that the government would not raise taxes before 2030.",
        "Sie sagte, dass die Regierung die Steuern nicht vor 2030 erhöhen werde.",
    ),
    (
        "Why are the children still playing outside in the rain?",
        "Warum spielen die Kinder immer noch draußen im Regen?",
    ),
];

/// Only for a model whose output weights are its embeddings.
pub(super) struct Shortlist {
    tokens: Vec<u32>,
    is_listed: Vec<bool>,
    head: Head,
}

impl Shortlist {
    /// Lists every subword that continues a word, so that any word can still be spelt, and fills
    /// up with the word starts that have the highest mean logit in German text.
    pub(super) fn for_german(model: &T5) -> Result<Self, Error> {
        let mut total = vec![0.0; model.width()];
        for scored in model.score(&PROBES, &ScoreOptions::default(), &Silent)? {
            for state in scored.states.iter() {
                total
                    .iter_mut()
                    .zip(state)
                    .for_each(|(sum, value)| *sum += value);
            }
        }
        let rank = |token| match model.vocabulary.starts_word(token) {
            true => (model.network.tied_logit(token, &total), token),
            false => (f32::INFINITY, token),
        };
        let mut ranked: Vec<_> = (0..model.vocabulary.len() as u32)
            .into_par_iter()
            .map(rank)
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let tokens = ranked.into_iter().take(SIZE).map(|(_, token)| token);
        let (network, tokens): (_, Vec<u32>) = (&model.network, tokens.collect());
        let mut is_listed = vec![false; model.vocabulary.len()];
        tokens
            .iter()
            .for_each(|&token| is_listed[token as usize] = true);
        let head = network.tied_head(&tokens);
        Ok(Self {
            tokens,
            is_listed,
            head,
        })
    }

    /// After each state, the most probable of the listed tokens and those of its own source.
    pub(super) fn best<'a>(
        &self,
        network: &Network,
        states: &Rows,
        sources: impl Iterator<Item = &'a [u32]>,
    ) -> Vec<(f32, u32)> {
        let mut all = self.head.best(states);
        for ((best, state), source) in all.iter_mut().zip(states.iter()).zip(sources) {
            best.1 = self.tokens[best.1 as usize];
            for &token in source
                .iter()
                .filter(|&&token| !self.is_listed[token as usize])
            {
                let logit = network.tied_logit(token, state);
                if logit > best.0 {
                    *best = (logit, token);
                }
            }
        }
        all
    }
}
