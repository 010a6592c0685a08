//! Sentences of different lengths as one matrix with no padding.

use std::ops::Range;

use mtqe_learn::Packing;

use super::shape::{EMBEDDING, Shape};

/// The most positions in a batch.
pub(super) const BATCH_ROWS: usize = 672;

/// What the network reads of one sentence. Each field has a row for each position.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sequence {
    pub(crate) len: usize,
    /// Standardised features.
    pub(crate) features: Vec<f32>,
    /// A pretrained model's standardised states, in units of [`STATE_STEP`].
    pub(crate) states: Vec<i8>,
    /// Rows of the embedding table.
    pub(crate) symbols: Vec<u32>,
}

/// The standard deviations that one unit of a stored state stands for.
pub(crate) const STATE_STEP: f32 = 1.0 / 32.0;

/// Some sequences, with the fields of their [`Packing`].
pub(super) struct Batch<'a> {
    pub(super) sequences: Vec<&'a Sequence>,
    /// The rows of each position.
    pub(super) positions: Vec<Range<usize>>,
    /// The sequence and the position in each row.
    pub(super) rows: Vec<(usize, usize)>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(sequences: Vec<&'a Sequence>) -> Self {
        let lengths: Vec<usize> = sequences.iter().map(|sequence| sequence.len).collect();
        let Packing { positions, rows } = Packing::new(&lengths);
        Self {
            sequences,
            positions,
            rows,
        }
    }

    /// Each row's features, of which a shape may take only the first, then its states.
    pub(super) fn inputs(&self, shape: &Shape) -> Vec<f32> {
        let mut inputs = Vec::with_capacity(self.rows.len() * shape.inputs());
        for &(index, position) in &self.rows {
            let sequence = self.sequences[index];
            let width = sequence.features.len() / sequence.len;
            inputs.extend(&sequence.features[position * width..][..shape.features]);
            let states = &sequence.states[position * shape.states..][..shape.states];
            inputs.extend(states.iter().map(|&state| f32::from(state) * STATE_STEP));
        }
        inputs
    }

    /// Each row's symbols.
    pub(super) fn symbols(&self, shape: &Shape) -> Vec<u32> {
        let of_row = |&(index, position): &(usize, usize)| {
            &self.sequences[index].symbols[position * shape.slots..][..shape.slots]
        };
        self.rows.iter().flat_map(of_row).copied().collect()
    }
}

/// The embeddings of `symbols`, one after the other.
pub(super) fn embed(table: &[f32], symbols: &[u32]) -> Vec<f32> {
    let (table, _) = table.as_chunks::<EMBEDDING>();
    let rows: Vec<_> = symbols
        .iter()
        .map(|&symbol| table[symbol as usize])
        .collect();
    rows.into_flattened()
}

/// Cuts `sequences` into runs of at most `rows` positions, or of one longer sequence.
pub(super) fn spans<'a>(
    sequences: impl Iterator<Item = &'a Sequence>,
    rows: usize,
) -> Vec<Range<usize>> {
    let (mut spans, mut taken): (Vec<Range<usize>>, _) = (Vec::new(), 0);
    for (index, sequence) in sequences.enumerate() {
        taken += sequence.len;
        match spans.last_mut() {
            Some(span) if taken <= rows => span.end += 1,
            _ => {
                spans.push(index..index + 1);
                taken = sequence.len;
            }
        }
    }
    spans
}
