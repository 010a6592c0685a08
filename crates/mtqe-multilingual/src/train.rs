//! From sets of lessons to a model.

use mtqe_core::{Progress, Segment, Side, Stage, Steps};
use mtqe_encoder::Encoder;
use mtqe_learn::Scaler;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;

use crate::evidence::{Piece, input_width};
use crate::lesson::{Lesson, Set};
use crate::network::{Row, epoch_length, fit};
use crate::pieces::{pieces, tokens_of};
use crate::{Error, Model};

/// The inputs are standardised on so many lessons.
const SCALER_LESSONS: usize = 1000;
/// An input that hardly varies is not magnified beyond this spread.
const LEAST_SPREAD: f64 = 0.02;

/// The spread of the states, beside 1 for the measures, which they would drown out.
const STATE_SPREAD: f32 = 0.3;

/// How to train.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Options {
    /// The networks, whose outputs are averaged. Each trains on one thread.
    pub members: usize,
    /// The passes over the lessons.
    pub epochs: usize,
    /// Seeds the weights and the order of the lessons.
    pub seed: u64,
}

impl Model {
    /// Trains on `sets`. The same lessons and options give the same model on any number of threads.
    ///
    /// It holds every text's states, at 25 kB a sentence, unless the encoder
    /// [keeps them on disk](Encoder::keep_states_in).
    pub fn train(
        encoder: &Encoder,
        sets: &[Set],
        options: &Options,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let mut lessons = Vec::new();
        for (index, set) in sets.iter().enumerate() {
            if !set.lessons.iter().all(has_whole_tags) {
                return Err(Error::Tags(set.name.clone()));
            }
            let has_text =
                |lesson: &&Lesson| !lesson.tokens.source.is_empty() && !lesson.tokens.mt.is_empty();
            lessons.extend(
                set.lessons
                    .iter()
                    .filter(has_text)
                    .map(|lesson| (index, lesson)),
            );
        }
        if lessons.is_empty() || options.members == 0 {
            return Err(Error::NoLessons);
        }
        let segments: Vec<Segment<Vec<&str>>> = (lessons.iter())
            .map(|(_, lesson)| {
                lesson
                    .tokens
                    .map(|side| side.iter().map(AsRef::as_ref).collect())
            })
            .collect();
        let places: Vec<_> = segments
            .par_iter()
            .map(|segment| pieces(encoder, segment))
            .collect();
        let pairs: Vec<_> = (segments.iter().zip(&places))
            .flat_map(|(segment, places)| places.iter().map(|place| tokens_of(segment, place)))
            .collect();
        let mut encoded = Piece::encode_all(encoder, &pairs, progress)?.into_iter();
        let rows: Vec<Row> = (lessons.into_iter().zip(places))
            .map(|((set, lesson), places)| Row {
                lesson,
                set,
                pieces: places.into_iter().zip(&mut encoded).collect(),
            })
            .collect();

        let scaler = fit_scaler(&rows, encoder.width());
        let total = options.members * options.epochs * epoch_length(&rows, sets);
        let steps = Steps::start(Stage::Fitting, total, progress)?;
        let member = |stream: usize| {
            let mut random = ChaCha8Rng::seed_from_u64(options.seed);
            random.set_stream(stream as u64);
            fit(&rows, sets, &scaler, options.epochs, &mut random, &steps)
        };
        let members = (0..options.members)
            .into_par_iter()
            .with_max_len(1)
            .map(member);
        Ok(Self {
            encoder: encoder.content().to_owned(),
            members: members.collect::<Result<_, _>>()?,
            scaler,
        })
    }
}

fn has_whole_tags(lesson: &Lesson) -> bool {
    let is_whole =
        |side| [0, lesson.tokens.side(side).len()].contains(&lesson.tags.side(side).len());
    Side::BOTH.into_iter().all(is_whole)
}

fn fit_scaler(rows: &[Row], width: usize) -> Scaler {
    let some = rows.par_iter().step_by(rows.len().div_ceil(SCALER_LESSONS));
    let evidence: Vec<_> = some.map(|row| row.pieces[0].1.evidence()).collect();
    let sides = evidence.iter().flat_map(|both| [&both.source, &both.mt]);
    let scaler = Scaler::fit(
        sides.map(|side| side.inputs.as_slice()),
        input_width(width),
        LEAST_SPREAD,
    );
    scaler.narrowed(2 * width, STATE_SPREAD)
}
