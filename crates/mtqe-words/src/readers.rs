//! Runs a model's readers, and checks and standardises what they give.

use mtqe_core::Progress;
use mtqe_learn::Scaler;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::form::Sentence;
use crate::reader::{Reader, Reading};

/// The sentences whose states are held in single precision at once, for each thread.
const BLOCK: usize = 256;
/// More threads than this share the same blocks, which bounds the memory.
const BLOCK_THREADS: usize = 16;
/// States have any scale, so only a constant one needs a floor under its spread.
const LEAST_SPREAD: f64 = 1e-6;

/// The scaler of each reader's states. Postcard writes a list of none or one as it writes an
/// `Option`, which is what the first model files hold here.
#[derive(Serialize, Deserialize)]
pub(crate) struct ReaderScalers(Vec<Scaler>);

/// How many sentences to read at once.
pub(crate) fn block_size() -> usize {
    BLOCK * rayon::current_num_threads().min(BLOCK_THREADS)
}

impl ReaderScalers {
    /// Fits on some sentences from all over the set, so that the rest can be stored as they are read.
    pub(crate) fn fit(
        readers: &[&dyn Reader],
        sentences: &[&Sentence],
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let stride = sentences.len().div_ceil(BLOCK);
        let some: Vec<&Sentence> = sentences.iter().copied().step_by(stride).collect();
        let fit = |index| {
            let readings = read(readers, index, &some, progress)?;
            let width = readings[0].states.len() / some[0].positions();
            let states = readings.iter().map(|reading| &*reading.states);
            Ok(Scaler::fit(states, width, LEAST_SPREAD))
        };
        (0..readers.len())
            .map(fit)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// For each sentence, each reader's reading, with its states standardised.
    pub(crate) fn read(
        &self,
        readers: &[&dyn Reader],
        sentences: &[&Sentence],
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<Reading>>, Error> {
        let mut all = vec![Vec::new(); sentences.len()];
        for (index, scaler) in self.0.iter().enumerate() {
            let readings = read(readers, index, sentences, progress)?;
            (&mut all, readings, sentences)
                .into_par_iter()
                .try_for_each(|(all, mut reading, sentence)| {
                    let positions = sentence.positions();
                    if reading.states.len() != positions * scaler.width()
                        || reading.measures.len() % positions != 0
                    {
                        return Err(Error::WrongReader);
                    }
                    scaler.apply(&mut reading.states);
                    all.push(reading);
                    Ok(())
                })?;
        }
        Ok(all)
    }

    pub(crate) fn check_count(&self, readers: &[&dyn Reader]) -> Result<(), Error> {
        match (self.0.len(), readers.len()) {
            (expected, found) if expected != found => Err(Error::ReaderCount { expected, found }),
            _ => Ok(()),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The states of a position, from all readers.
    pub(crate) fn width(&self) -> usize {
        self.0.iter().map(Scaler::width).sum()
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.0.iter().all(Scaler::is_sound)
    }
}

/// One finite reading for each sentence, from reader `index`.
fn read(
    readers: &[&dyn Reader],
    index: usize,
    sentences: &[&Sentence],
    progress: &dyn Progress,
) -> Result<Vec<Reading>, Error> {
    progress.proceed()?;
    let texts: Vec<_> = sentences.iter().map(|sentence| &sentence.text).collect();
    let readings = readers[index].read(&texts, progress)?;
    if readings.len() != sentences.len() {
        return Err(Error::WrongReader);
    }
    // With no early exit, so that it is vectorised.
    let is_finite = |values: &[f32]| {
        values
            .iter()
            .fold(true, |all, value| all & value.is_finite())
    };
    if !(readings.par_iter())
        .all(|reading| is_finite(&reading.measures) && is_finite(&reading.states))
    {
        return Err(Error::NotFinite { index });
    }
    Ok(readings)
}
