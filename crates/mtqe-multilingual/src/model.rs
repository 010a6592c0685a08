//! A trained ensemble, and how it is run.

use std::collections::HashMap;

use mtqe_core::{Cancelled, Progress, Segment, Stage, Steps};
use mtqe_encoder::Encoder;
use mtqe_learn::{Halves, Scaler};
use mtqe_store::Stored;
use mtqe_text::hter_by_rule;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::evidence::{MEASURES, Piece, input_width};
use crate::judgement::{Judgement, Opinion};
use crate::network::{Batch, Layers, OUTPUTS, TAGS, WIDTH, sizes};
use crate::pieces::{pieces, tokens_of};

/// The segments whose states are held at once, for each thread.
const BLOCK: usize = 64;
/// The pairs that a thread runs the networks on at a time.
const BATCH: usize = 8;

/// Judges translations between any two languages of its encoder.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    /// The content of the encoder that it was trained on.
    pub(crate) encoder: String,
    pub(crate) scaler: Scaler,
    /// Each network's matrices.
    pub(crate) members: Vec<Vec<Halves>>,
}

impl Model {
    /// One judgement for each segment of tokens, in order. None depends on the other segments or on
    /// the number of threads.
    pub fn judge(
        &self,
        encoder: &Encoder,
        segments: &[Segment<Vec<&str>>],
        progress: &dyn Progress,
    ) -> Result<Vec<Judgement>, Error> {
        if encoder.content() != self.encoder || input_width(encoder.width()) != self.scaler.width()
        {
            return Err(Error::WrongEncoder);
        }
        let steps = Steps::start(Stage::Scoring, segments.len(), progress)?;
        let layers: Vec<Layers> = self
            .members
            .iter()
            .map(|member| Layers::new(member))
            .collect();
        let mut judgements = Vec::with_capacity(segments.len());
        for block in segments.chunks(BLOCK * rayon::current_num_threads()) {
            let places: Vec<_> = block
                .par_iter()
                .map(|segment| pieces(encoder, segment))
                .collect();
            let (mut pairs, mut known) = (Vec::new(), HashMap::new());
            for (segment, places) in block.iter().zip(&places) {
                for pair in places.iter().map(|place| tokens_of(segment, place)) {
                    if hter_by_rule(pair.source, pair.mt).is_none() {
                        known.entry(pair).or_insert_with(|| {
                            pairs.push(pair);
                            pairs.len() - 1
                        });
                    }
                }
            }
            let opinions = self.opinions(encoder, &layers, &pairs, &steps)?;
            for (segment, places) in block.iter().zip(places) {
                let opinion = |place: &_| Some(&opinions[*known.get(&tokens_of(segment, place))?]);
                judgements.push(Judgement::new(
                    segment,
                    places,
                    opinion,
                    self.summary_width(),
                ));
            }
            steps.advance_by(block.len())?;
        }
        Ok(judgements)
    }

    /// The [`Encoder::content`] that it needs.
    pub fn encoder(&self) -> &str {
        &self.encoder
    }

    /// The length of a [`Judgement::summary`].
    pub fn summary_width(&self) -> usize {
        self.scaler.width() + self.members.len() * WIDTH
    }

    /// One long segment has many pairs, so these too are taken a block at a time.
    fn opinions(
        &self,
        encoder: &Encoder,
        layers: &[Layers],
        pairs: &[Segment<&[&str]>],
        progress: &dyn Progress,
    ) -> Result<Vec<Opinion>, Error> {
        let mut opinions = Vec::with_capacity(pairs.len());
        for block in pairs.chunks(2 * BLOCK * rayon::current_num_threads()) {
            let pieces = Piece::encode_all(encoder, block, progress)?;
            let run = |batch| progress.proceed().map(|()| self.run(layers, batch));
            let batches: Vec<_> = pieces
                .par_chunks(BATCH)
                .map(run)
                .collect::<Result<_, Cancelled>>()?;
            opinions.extend(batches.into_iter().flatten());
        }
        Ok(opinions)
    }

    fn run(&self, layers: &[Layers], pieces: &[Piece]) -> Vec<Opinion> {
        let batch = Batch::new(&pieces.iter().collect::<Vec<_>>(), &self.scaler);
        let passes: Vec<_> = layers
            .iter()
            .map(|layers| layers.forward(&batch, |_| ()))
            .collect();
        let mean = |value: &dyn Fn(usize) -> f32| mtqe_learn::mean((0..passes.len()).map(value));
        let width = self.scaler.width();
        let opinion = |(pair, piece): (usize, &Piece)| {
            let texts = Segment::new(&batch.texts[2 * pair], &batch.texts[2 * pair + 1]);
            let tags = |row: usize| -> [f32; TAGS] {
                std::array::from_fn(|tag| mean(&|member| passes[member].tags[row][tag]))
            };
            let outputs: [f32; OUTPUTS] =
                std::array::from_fn(|at| mean(&|member| passes[member].outputs[pair][at]));
            let rows = texts.source.start..texts.mt.end;
            let mut summary = vec![0.0; width];
            for row in batch.inputs[rows.start * width..rows.end * width].chunks_exact(width) {
                (summary.iter_mut().zip(row)).for_each(|(sum, x)| *sum += x / rows.len() as f32);
            }
            summary.extend(
                passes
                    .iter()
                    .flat_map(|pass| &pass.summary[pair * WIDTH..][..WIDTH]),
            );
            let tags = texts.map(|rows| (*rows).clone().map(tags).collect());
            Opinion::new(piece, outputs, &tags, summary)
        };
        pieces.iter().enumerate().map(opinion).collect()
    }
}

impl Stored for Model {
    const KIND: &'static str = "multilingual model";
    const VERSION: u32 = 1;

    fn validate(&self) -> Result<(), String> {
        let sizes = sizes(self.scaler.width());
        let fits = |member: &Vec<Halves>| {
            member.len() == sizes.len()
                && (member.iter().zip(sizes))
                    .all(|(matrix, (rows, columns))| matrix.is_finite_of(rows * columns))
        };
        let is_sound = self.scaler.is_sound()
            && self.scaler.width() > MEASURES
            && !self.members.is_empty()
            && self.members.iter().all(fits);
        is_sound.then_some(()).ok_or_else(|| {
            "its multilingual model has a number out of range, or parts that do not fit".into()
        })
    }
}
