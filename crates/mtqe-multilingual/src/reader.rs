//! The encoder's view of a translation, word by word, for a word model.

use std::sync::Arc;

use mtqe_core::{Progress, Segment};
use mtqe_encoder::{Encoder, Rows};
use mtqe_learn::mean;
use mtqe_words::{Error, Reader, Reading};
use rayon::prelude::*;

use crate::evidence::{MEASURES, Piece};

/// The places, among the measures, of the best cosine and of whether the match is mutual.
const BEST_COSINE: usize = 1;
const IS_MUTUAL: usize = 4;

/// Makes an encoder a [`Reader`] for `mtqe-words`. It has learnt nothing of its own.
#[derive(Clone, Debug)]
pub struct WordReader(pub Arc<Encoder>);

impl Reader for WordReader {
    fn read(
        &self,
        sentences: &[&Segment<Vec<&str>>],
        progress: &dyn Progress,
    ) -> Result<Vec<Reading>, Error> {
        let pairs: Vec<_> = sentences
            .iter()
            .map(|pair| pair.map(Vec::as_slice))
            .collect();
        let pieces = Piece::encode_all(&self.0, &pairs, progress);
        let pieces = pieces.map_err(|error| Error::reader(error.fault(), error))?;
        Ok(pieces
            .par_iter()
            .map(|piece| reading(piece, self.0.width()))
            .collect())
    }
}

/// Each token's mean state and measures, with what is matched of the source: near the token's own
/// match, and overall.
fn reading(piece: &Piece, width: usize) -> Reading {
    let Segment { source, mt } = piece.evidence();
    let column = |side: &Rows, measure: usize| -> Vec<f32> {
        side.iter().map(|row| row[2 * width + measure]).collect()
    };
    let cosines = column(&source.inputs, BEST_COSINE);
    let least = |values: &[f32]| values.iter().copied().fold(1.0, f32::min);
    let of_sentence = [
        mean(cosines.iter().copied()),
        least(&cosines),
        mean(column(&source.inputs, IS_MUTUAL).into_iter()),
        mean(column(&mt.inputs, BEST_COSINE).into_iter()),
    ];
    let nearby: Vec<f32> = (0..cosines.len())
        .map(|at| least(&cosines[at.saturating_sub(1)..cosines.len().min(at + 2)]))
        .collect();

    let spans = &piece.encoded.mt.spans;
    let end = spans.len() - 1;
    let mut reading = Reading::default();
    for token in 0..=piece.tokens.mt.len() {
        // The end, and a token that the tokeniser drops, get the next subword.
        let first = spans[..end].partition_point(|span| span.end <= token);
        let past = spans[..end].partition_point(|span| span.start <= token);
        let subwords = first..past.max(first + 1);
        let mut sums = vec![0.0; width + MEASURES + 1];
        for at in subwords.clone() {
            let (row, weights) = (mt.inputs.row(at), mt.weights.row(at));
            let unmatched = [crate::alignment::dot(weights, &nearby)];
            let (states, measures) = sums.split_at_mut(width);
            states
                .iter_mut()
                .zip(row)
                .for_each(|(sum, value)| *sum += value);
            let own = row[2 * width..].iter().chain(&unmatched);
            measures
                .iter_mut()
                .zip(own)
                .for_each(|(sum, value)| *sum += value);
        }
        sums.iter_mut()
            .for_each(|sum| *sum /= subwords.len() as f32);
        reading.states.extend(&sums[..width]);
        reading
            .measures
            .extend(sums[width..].iter().chain(&of_sentence));
    }
    reading
}
