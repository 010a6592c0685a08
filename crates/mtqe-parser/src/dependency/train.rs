//! The averaged structured perceptron with early update (Collins and Roark, 2004).

use mtqe_core::Cancelled;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::Model;
use super::beam::{Beam, Gold};
use super::features::{GROUPS, Rows, View, Words};
use super::scorer::Layout;
use super::state::{Action, States, oracle};
use crate::Settings;
use crate::steps::Steps;
use crate::treebank::Treebank;
use crate::weights::{Perceptron, Weights};

const CELLS_PER_WORD: usize = 64;

/// A cell and the change to it.
type Update = (u32, i16);

struct Example {
    words: Words,
    actions: Vec<Action>,
}

impl Model {
    /// Trains on the treebank's trees with `tags` in place of its own. An epoch is a step.
    pub(crate) fn train(
        treebank: &Treebank,
        tags: &[Vec<u8>],
        settings: &Settings,
        steps: &Steps,
    ) -> Result<Self, Cancelled> {
        let mut examples: Vec<_> = (treebank.trees.iter().zip(tags))
            .map(|(tree, tags)| Example {
                words: Words::new(&tree.forms, tags),
                actions: oracle(&tree.heads, &tree.labels),
            })
            .collect();
        let words: usize = tags.iter().map(Vec::len).sum();
        let mut perceptron = Perceptron::new(words * CELLS_PER_WORD);
        let mut random = ChaCha8Rng::seed_from_u64(settings.seed);
        let labels = treebank.labels.len();
        for _ in 0..settings.parser_epochs {
            examples.shuffle(&mut random);
            // One at a time: parsing several in parallel with stale weights costs accuracy.
            for example in &examples {
                steps.proceed()?;
                let search = Search {
                    weights: perceptron.current(),
                    layout: Layout { labels },
                    beam_width: settings.beam_width,
                };
                for (cell, change) in search.updates(example) {
                    perceptron.update(cell, change);
                }
                perceptron.finish_step();
            }
            steps.finish_one()?;
        }
        Ok(Self {
            labels: treebank.labels.clone(),
            beam_width: settings.beam_width,
            weights: perceptron.averaged(),
        })
    }
}

/// Parses training sentences with the weights as they stand.
struct Search<'a> {
    weights: &'a Weights,
    layout: Layout,
    beam_width: usize,
}

impl Search<'_> {
    /// Updates as soon as the correct state leaves the beam, then searches on from that state, so
    /// that the end of a long sentence is learnt too.
    fn updates(&self, Example { words, actions }: &Example) -> Vec<Update> {
        let mut beam = Beam::new(words, self.weights, self.layout.labels, self.beam_width);
        let mut updates = Vec::new();
        let mut state = 0;
        for &action in actions {
            beam.advance(Some(Gold { state, action }));
            state = beam.find(state, action).unwrap_or_else(|| {
                let gold = beam.states.apply(state, action);
                self.correct(words, &beam.states, gold, beam.best().state, &mut updates);
                beam.restart(gold);
                gold
            });
        }
        self.correct(words, &beam.states, state, beam.best().state, &mut updates);
        updates
    }

    /// Rewards the transitions to `gold` and penalises those to `rival`, back to where they part.
    fn correct(
        &self,
        words: &Words,
        states: &States,
        mut gold: usize,
        mut rival: usize,
        updates: &mut Vec<Update>,
    ) {
        let mut rows = Rows::default();
        while gold != rival {
            for (state, change) in [(&mut gold, 1), (&mut rival, -1)] {
                let reached = states.get(*state);
                *state = reached.previous;
                let view = View::new(words, states, *state);
                for group in GROUPS {
                    view.extract(group, self.weights, &mut rows);
                }
                let (move_cell, label_cell) = self.layout.cells(reached.action);
                let mut push = |row, cell| updates.push((row + cell as u32, change));
                if let Some(cell) = label_cell {
                    rows.labels.iter().for_each(|&row| push(row, cell));
                }
                let all = rows.moves.drain(..).chain(rows.labels.drain(..));
                all.for_each(|row| push(row, move_cell));
            }
        }
    }
}
