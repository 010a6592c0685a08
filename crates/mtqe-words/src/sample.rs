//! Training rows as sentences with their targets.

use std::collections::HashMap;

use mtqe_core::{Cancelled, Example, Progress};
use mtqe_eval::Folds;
use mtqe_learn::mean;
use mtqe_metrics::hter;
use mtqe_text::pieces::{Place, characters, pair_up, windows};
use rayon::prelude::*;

use crate::edits;
use crate::error::Error;
use crate::form::{Form, Sentence, mix};
use crate::network::TAGS;
use crate::options::MIN_ROWS;

type Row<'a> = Example<Vec<&'a str>>;

/// The rows, checked and cut into samples.
pub(crate) struct TrainingSet<'a> {
    pub(crate) samples: Vec<Sample<'a>>,
    pub(crate) labels: Vec<f64>,
    pub(crate) ratio: f32,
    /// The rows that gave a sample, and the [`Sample::source_id`] of each.
    pub(crate) usable: Vec<usize>,
    sources: Vec<u32>,
}

impl<'a> TrainingSet<'a> {
    pub(crate) fn new(rows: &[Row<'a>], progress: &dyn Progress) -> Result<Self, Error> {
        let labels: Vec<Option<f64>> = (rows.par_iter())
            .map(|row| progress.proceed().map(|()| label(row)))
            .collect::<Result<_, _>>()?;
        let labels: Vec<f64> = (labels.into_iter().enumerate())
            .map(|(index, label)| label.ok_or(Error::Unlabelled { index }))
            .collect::<Result<_, _>>()?;
        let segments = rows.iter().map(|row| &row.segment);
        let translated =
            segments.filter(|segment| !segment.mt.is_empty() && !segment.source.is_empty());
        let ratio = mean(
            translated.map(|segment| (characters(&segment.mt) / characters(&segment.source)).ln()),
        )
        .exp();
        let samples: Vec<Vec<Sample>> = (rows.par_iter().enumerate())
            .map(|(index, row)| {
                progress
                    .proceed()
                    .map(|()| samples(index, row, labels[index], ratio))
            })
            .collect::<Result<_, Cancelled>>()?;
        let mut samples: Vec<Sample> = samples.into_iter().flatten().collect();
        let (mut usable, mut sources, mut ids) = (Vec::new(), Vec::new(), HashMap::new());
        for pieces in samples.chunk_by_mut(|a, b| a.row == b.row) {
            let forms = pieces.iter().flat_map(|piece| &piece.sentence.source);
            let hash = mix(&forms.map(|form| form.word).collect::<Vec<_>>());
            let next = ids.len() as u32;
            let id = *ids.entry(hash).or_insert(next);
            pieces.iter_mut().for_each(|piece| piece.source_id = id);
            usable.push(pieces[0].row);
            sources.push(id);
        }
        match ids.len() {
            found @ ..MIN_ROWS => Err(Error::TooFewRows { found }),
            _ => Ok(Self {
                samples,
                labels,
                ratio,
                usable,
                sources,
            }),
        }
    }

    /// The fold of each row. Rows with equal sources share one.
    pub(crate) fn folds(&self, count: usize, seed: u64) -> Result<Vec<usize>, Error> {
        let mut of_row = vec![0; self.labels.len()];
        for (&row, &fold) in self
            .usable
            .iter()
            .zip(Folds::new(&self.sources, count, seed)?.assignment())
        {
            of_row[row] = fold;
        }
        Ok(of_row)
    }
}

/// A sentence to learn from.
pub(crate) struct Sample<'a> {
    pub(crate) sentence: Sentence<'a>,
    pub(crate) origin: Origin,
    /// The row that it is from, or was made from.
    pub(crate) row: usize,
    /// The number of that row's source, from 0. Rows with equal sources share it.
    pub(crate) source_id: u32,
    /// The row whose translation it has in place of its own, if that is its damage.
    pub(crate) other_row: Option<usize>,
    pub(crate) post_edit: Option<Vec<Form>>,
    /// The tags of each position.
    pub(crate) tags: Option<Vec<[f32; TAGS]>>,
    /// The HTER, from 0 to 1.
    pub(crate) score: f32,
}

impl Sample<'_> {
    /// The rows that it has text from.
    pub(crate) fn rows(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.row).chain(self.other_row)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A row, or a piece of a long one.
    Given,
    /// A few words of a row, which stand for the names and short strings that users score.
    Fragment,
    /// A row with a gross failure put in. Its targets measure the damage alone.
    Damaged,
}

/// The folds of `samples`, given the fold of each row.
pub(crate) fn folds_of<'a>(
    samples: impl Iterator<Item = &'a Sample<'a>>,
    of_row: &[usize],
) -> Result<Folds, Error> {
    let assignment: Vec<usize> = samples.map(|sample| of_row[sample.row]).collect();
    Ok(assignment.try_into()?)
}

/// The HTER of a row, from 0 to 100.
fn label(row: &Row) -> Option<f64> {
    let computed = || Some(hter(&row.segment.mt, row.post_edit.as_ref()?));
    row.hter
        .or_else(computed)
        .filter(|label| (0.0..=100.0).contains(label))
}

/// The pieces of row `index` that no rule scores.
fn samples<'a>(index: usize, row: &Row<'a>, label: f64, ratio: f32) -> Vec<Sample<'a>> {
    let (source, mt) = (&row.segment.source, &row.segment.mt);
    let cut = |target| -> Vec<Place> {
        pair_up(source, target, ratio)
            .iter()
            .flat_map(windows)
            .collect()
    };
    let pieces = cut(mt);
    let is_whole = pieces.len() == 1;
    let mut edited_pieces = HashMap::new();
    match &row.post_edit {
        Some(post_edit) if is_whole => edited_pieces.extend([(0..source.len(), &post_edit[..])]),
        Some(post_edit) => edited_pieces.extend(
            cut(post_edit)
                .into_iter()
                .map(|piece| (piece.source, &post_edit[piece.mt])),
        ),
        None => {}
    }
    let sample = |piece: &Place| {
        let sentence = Sentence::new(&source[piece.source.clone()], &mt[piece.mt.clone()]);
        // Where the editor cut the sentences differently, the piece has only the row's label.
        let post_edit = edited_pieces.get(&piece.source).copied();
        let (tags, score) = post_edit
            .map(|edited| edits::targets(&sentence.text.mt, edited))
            .unzip();
        Sample {
            sentence,
            origin: Origin::Given,
            row: index,
            source_id: 0,
            other_row: None,
            post_edit: post_edit.map(Form::of_all),
            tags,
            score: score.filter(|_| !is_whole).unwrap_or(label as f32 / 100.0),
        }
    };
    let samples = pieces.iter().map(sample);
    samples
        .filter(|sample| sample.sentence.score_by_rule.is_none())
        .collect()
}
