//! Training, from rows to a model and its held-out predictions.

use mtqe_core::{Example, HeldOut, Progress, Stage, Steps};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::damage::synthesise;
use crate::encoder::Encoder;
use crate::error::Error;
use crate::evidence::Evidence;
use crate::form::SentencePair;
use crate::held_out::HeldOutSamples;
use crate::memory::{Lexicon, Memory};
use crate::model::WordModel;
use crate::network::Sequence;
use crate::options::{MIN_ROWS, Options};
use crate::privacy::Privacy;
use crate::reader::Reader;
use crate::recipe::Recipe;
use crate::sample::{Sample, TrainingSet, folds_of};
use crate::scoring::Scoring;

const MEMORY_FOLDS: usize = 10;

/// A model, and how it did on rows that it was not fitted on.
pub struct Trained {
    /// The model.
    pub model: WordModel,
    /// The rows that it learnt from: those that are not scored by rule.
    pub rows: usize,
    /// A quarter or more of those rows. Each is predicted by one tagger, one guard and a blend that
    /// were all fitted without it. The whole model, with all its networks, does a little better.
    pub held_out: Vec<HeldOut>,
}

impl WordModel {
    /// Trains on `rows` of tokens, with the joined evidence of `readers`. The same rows and options
    /// give the same model on any number of threads.
    pub fn train(
        rows: &[Example<Vec<&str>>],
        options: &Options,
        readers: &[&dyn Reader],
        progress: &dyn Progress,
    ) -> Result<Trained, Error> {
        Self::train_without(&[], rows, options, readers, progress)
    }

    /// The same for an ablation: neither training nor prediction sees the `left_out` evidence.
    pub fn train_without(
        left_out: &[Evidence],
        rows: &[Example<Vec<&str>>],
        options: &Options,
        readers: &[&dyn Reader],
        progress: &dyn Progress,
    ) -> Result<Trained, Error> {
        let total = 1 + usize::from(options.memory) * 2 * MEMORY_FOLDS;
        let steps = Steps::start(Stage::CountingEdits, total, progress)?;
        let set = TrainingSet::new(rows, &steps)?;
        let recipe = Recipe::new(set.usable.len(), !readers.is_empty());
        let memory_folds = set.folds(MEMORY_FOLDS, options.seed)?;
        let network_folds = set.folds(recipe.folds, !options.seed)?;
        let TrainingSet {
            mut samples,
            labels,
            ratio,
            usable,
            ..
        } = set;
        let tagged = samples.iter().filter(|sample| sample.tags.is_some());
        let scores_words = tagged.count() >= MIN_ROWS / 2;

        let mut random = ChaCha8Rng::seed_from_u64(options.seed);
        let privacy = Privacy::new(options);
        let lexicon = Lexicon::fit(samples.iter(), privacy, &steps)?;
        samples.extend(synthesise(&samples, &memory_folds, &lexicon, &mut random));
        steps.advance()?;
        let memory = options.memory.then(|| {
            let folds = folds_of(samples.iter(), &memory_folds)?;
            Memory::fit(lexicon, &samples, &folds, privacy, &mut random, &steps)
        });
        let (encoder, sequences) = Encoder::fit(
            ratio,
            memory.transpose()?,
            &samples,
            privacy,
            left_out,
            readers,
            progress,
        )?;

        let encoded: Vec<(&Sample, &Sequence)> = samples.iter().zip(&sequences).collect();
        let steps = Steps::start(Stage::Fitting, recipe.epochs(), progress)?;
        let (taggers, guards) =
            recipe.fit(&encoder, &encoded, &network_folds, options.seed, &steps)?;
        let held_out =
            HeldOutSamples::predict(&taggers, &guards, &encoded, &network_folds, &steps)?;
        let scoring_without = |fold| {
            Scoring::new(
                held_out.blend(fold, scores_words),
                usable.len(),
                scores_words,
            )
        };

        let mut predictions = Vec::new();
        for fold in 0..taggers.members.len() {
            steps.proceed()?;
            let (scoring, mut outputs) = (scoring_without(Some(fold)), held_out.outputs(fold));
            let in_fold = usable.iter().filter(|&&row| network_folds[row] == fold);
            predictions.extend(in_fold.map(|&index| HeldOut {
                index,
                label: labels[index],
                prediction: scoring.combine(
                    &SentencePair::all_of(&rows[index].segment, ratio),
                    &mut outputs,
                ),
            }));
        }
        predictions.sort_by_key(|row| row.index);
        Ok(Trained {
            model: WordModel {
                encoder,
                taggers,
                guards,
                scoring: scoring_without(None),
            },
            rows: usable.len(),
            held_out: predictions,
        })
    }
}
