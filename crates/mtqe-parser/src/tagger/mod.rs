//! The tagger: two greedy averaged-perceptron passes. The first drafts tags from right to left,
//! so that the second, from left to right, sees tags on both sides of a word.

mod features;
mod lexicon;

use std::ops::Range;

use mtqe_core::Cancelled;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::features::{Context, Token};
use self::lexicon::Lexicon;
use crate::Settings;
use crate::steps::Steps;
use crate::treebank::Treebank;
use crate::weights::{LANES, Perceptron, Weights, best};

const CELLS_PER_WORD: usize = 16;
/// By how many updates the correct tag must win in training.
const MARGIN: i16 = 20;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tagger {
    pub(crate) tags: Vec<String>,
    lexicon: Lexicon,
    draft: Weights,
    revision: Weights,
}

/// A training sentence, with the tags of the pass before, if there was one.
struct Example<'a> {
    tokens: Vec<Token>,
    draft: Option<Vec<u8>>,
    gold: &'a [u8],
}

impl Tagger {
    /// The steps that [`train`](Self::train) takes.
    pub(crate) fn steps(settings: &Settings) -> usize {
        2 * (settings.folds + 1)
    }

    /// Returns the tagger and jack-knifed tags: each sentence's come from weights that were
    /// trained on the other folds, so they are as faulty as the tags of new text.
    pub(crate) fn train(
        treebank: &Treebank,
        settings: &Settings,
        steps: &Steps,
    ) -> Result<(Self, Vec<Vec<u8>>), Cancelled> {
        let trees = &treebank.trees;
        // Folds are runs of sentences, because a document repeats its rare words.
        let edge = |fold| fold * trees.len() / settings.folds;
        let folds: Vec<_> = (0..settings.folds).map(|f| edge(f)..edge(f + 1)).collect();
        let mut examples = Vec::new();
        for fold in &folds {
            let lexicon = Lexicon::of(trees[..fold.start].iter().chain(&trees[fold.end..]));
            examples.extend(trees[fold.clone()].iter().map(|tree| Example {
                tokens: Token::all(&tree.forms, &lexicon),
                draft: None,
                gold: &tree.tags,
            }));
        }
        let classes = treebank.tags.len();
        let (draft, drafts) = jackknife(&examples, &folds, classes, settings, steps)?;
        for (example, tags) in examples.iter_mut().zip(drafts) {
            example.draft = Some(tags);
        }
        let (revision, tags) = jackknife(&examples, &folds, classes, settings, steps)?;
        let tagger = Self {
            tags: treebank.tags.clone(),
            lexicon: Lexicon::of(trees),
            draft,
            revision,
        };
        Ok((tagger, tags))
    }

    /// Each form's index into [`tags`](Self::tags).
    pub(crate) fn tag(&self, forms: &[&str]) -> Vec<u8> {
        let tokens = Token::all(forms, &self.lexicon);
        let draft = run_pass(&self.draft, self.tags.len(), &tokens, None);
        run_pass(&self.revision, self.tags.len(), &tokens, Some(&draft))
    }
}

fn run_pass(weights: &Weights, classes: usize, tokens: &[Token], draft: Option<&[u8]>) -> Vec<u8> {
    let mut context = Context::new(tokens, draft);
    let mut rows = Vec::new();
    let mut scores = vec![0; classes.next_multiple_of(LANES)];
    while context.next_rows(weights, &mut rows) {
        scores.fill(0);
        weights.add_rows(&rows, &mut scores);
        context.decide(best(&scores[..classes]) as u8);
    }
    context.into_tags()
}

/// Trains one pass on all examples, and tags each fold with a pass trained without it.
fn jackknife(
    examples: &[Example],
    folds: &[Range<usize>],
    classes: usize,
    settings: &Settings,
    steps: &Steps,
) -> Result<(Weights, Vec<Vec<u8>>), Cancelled> {
    let train_without = |fold: &Range<usize>| {
        steps.proceed()?;
        let others = examples[..fold.start].iter().chain(&examples[fold.end..]);
        let weights = train_pass(others.collect(), classes, settings);
        steps.finish_one().map(|()| weights)
    };
    let tag_fold = |fold: &Range<usize>| {
        let weights = train_without(fold)?;
        let tag = move |e: &Example| run_pass(&weights, classes, &e.tokens, e.draft.as_deref());
        Ok(examples[fold.clone()].iter().map(tag).collect())
    };
    let (weights, tags) = rayon::join(
        || train_without(&(0..0)),
        || {
            folds
                .par_iter()
                .map(tag_fold)
                .collect::<Result<Vec<Vec<_>>, Cancelled>>()
        },
    );
    Ok((weights?, tags?.concat()))
}

fn train_pass(mut examples: Vec<&Example>, classes: usize, settings: &Settings) -> Weights {
    let words: usize = examples.iter().map(|example| example.gold.len()).sum();
    let mut perceptron = Perceptron::new(words * CELLS_PER_WORD);
    let mut random = ChaCha8Rng::seed_from_u64(settings.seed);
    let mut rows = Vec::new();
    let mut scores = vec![0i16; classes.next_multiple_of(LANES)];
    for _ in 0..settings.tagger_epochs {
        examples.shuffle(&mut random);
        for example in &examples {
            let mut context = Context::new(&example.tokens, example.draft.as_deref());
            while context.next_rows(perceptron.current(), &mut rows) {
                // Dropout of a quarter, so that weak features learn to stand in for strong ones.
                let mut kept = random.random::<u64>() | random.random::<u64>();
                rows.retain(|_| {
                    kept = kept.rotate_right(1);
                    kept & 1 == 1
                });
                scores.fill(0);
                perceptron.current().add_rows(&rows, &mut scores);
                let gold = usize::from(example.gold[context.position()]);
                context.decide(best(&scores[..classes]) as u8);
                scores[gold] = scores[gold].saturating_sub(MARGIN);
                let rival = best(&scores[..classes]);
                if rival != gold {
                    for &row in &rows {
                        perceptron.update(row + gold as u32, 1);
                        perceptron.update(row + rival as u32, -1);
                    }
                }
            }
            perceptron.finish_step();
        }
    }
    perceptron.averaged()
}
