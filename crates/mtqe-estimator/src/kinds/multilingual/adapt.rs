//! Adapts the built-in model to a user's post-edits.

use std::collections::HashSet;
use std::sync::Arc;

use mtqe_core::{HeldOut, Progress, Stage, Steps};
use mtqe_multilingual::Adapter;
use mtqe_store::Fingerprint;
use mtqe_words::MIN_ROWS;

use super::{Mixed, Multilingual, Parts, SEGMENTS_AT_ONCE, mix};
use crate::error::Error;
use crate::kinds::fitted::Fitted;
use crate::kinds::{Reader, words};
use crate::settings::Settings;
use crate::text::Labelled;

/// With fewer rows, a word model adds too little for the minutes that it takes.
const WORD_MODEL_ROWS: usize = 2000;
/// The bounds of a word model's share. Its held-out rows are each predicted by one network, which
/// understates the ensemble.
const SHARES: (f64, f64) = (0.3, 0.9);

impl Multilingual {
    pub(in crate::kinds) fn adapt(
        start: &Self,
        rows: &[Labelled],
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Fitted<(Self, Vec<Reader>)>, Error> {
        let pair = settings.pair.bare();
        let has_word_model = rows.len() >= WORD_MODEL_ROWS || settings.pretrained.is_some();
        let specialist = start.0.specialist.clone();
        let mut parts = Parts {
            // A word model of the user's own reads with T5 itself.
            specialist: specialist.filter(|(own, _)| *own == pair && !has_word_model),
            adapter: None,
            own: None,
            ..Parts::clone(&start.0)
        };
        let wants_t5 = has_word_model || parts.specialist.is_some();
        let (readers, pretrained) = Reader::choose(settings, wants_t5, progress)?;

        let segments: Vec<_> = rows.iter().map(|row| &row.segment).collect();
        let steps = Steps::start(Stage::Reading, rows.len(), progress)?;
        let (mut judgements, mut predictions, mut states) = (Vec::new(), Vec::new(), Vec::new());
        for block in segments.chunks(SEGMENTS_AT_ONCE) {
            let (judged, predicted) = parts.start(block, pair, &readers, &steps)?;
            if let Some(encoder) = readers
                .last()
                .and_then(Reader::encoder)
                .filter(|_| has_word_model)
            {
                // While these are held, the word model's reading encodes nothing again.
                for (segment, judgement) in block.iter().map(|one| words::of(one)).zip(&judged) {
                    let places = judgement
                        .sentences
                        .iter()
                        .map(|sentence| sentence.place.clone());
                    let sides =
                        places.flat_map(|at| [&segment.source[at.source], &segment.mt[at.mt]]);
                    states.push(encoder.encode_tokens(&sides.collect::<Vec<_>>(), &steps)?);
                }
            }
            judgements.extend(judged);
            predictions.extend(predicted);
            steps.advance_by(block.len())?;
        }

        let is_usable = |&index: &usize| predictions[index].expected_error.is_some();
        let usable: Vec<usize> = (0..rows.len()).filter(is_usable).collect();
        let source = |&index: &usize| Fingerprint::of(&words::of(segments[index]).source);
        let sources: Vec<_> = usable.iter().map(source).collect();
        if let found @ ..MIN_ROWS = HashSet::<_>::from_iter(&sources).len() {
            return Err(Error::TooFewRows { found });
        }
        let started: Vec<_> = (usable
            .iter()
            .map(|&at| (&judgements[at], predictions[at].hter)))
        .collect();
        let labels: Vec<f64> = usable.iter().map(|&index| rows[index].hter).collect();
        let (adapter, corrected) = Adapter::fit(&started, &labels, &sources, progress)?;
        parts.adapter = Some(adapter);
        (usable.iter().zip(corrected)).for_each(|(&index, hter)| predictions[index].hter = hter);
        let held_out = |index: usize| HeldOut {
            index,
            label: rows[index].hter,
            prediction: predictions[index].clone(),
        };

        let held_out = if has_word_model {
            let own = words::train(rows, settings, &readers, progress)?;
            let mut both: Vec<_> = own.held_out.iter().map(|row| held_out(row.index)).collect();
            let share = best_share(&both, &own.held_out);
            (both.iter_mut().zip(own.held_out))
                .for_each(|(into, own)| mix(&mut into.prediction, own.prediction, share));
            let model = Arc::from(own.model);
            parts.own = Some(Mixed { model, share });
            both
        } else {
            usable.iter().copied().map(held_out).collect()
        };
        Ok(Fitted {
            model: (Self(Box::new(parts)), readers),
            pretrained,
            rows: usable.len(),
            held_out,
        })
    }
}

/// The s in [`SHARES`] that minimises `Σ (label - a - s (b - a))²`.
fn best_share(a: &[HeldOut], b: &[HeldOut]) -> f64 {
    let (mut product, mut square) = (0.0, f64::EPSILON);
    for (a, b) in a.iter().zip(b) {
        let gap = b.prediction.hter - a.prediction.hter;
        product += gap * (a.label - a.prediction.hter);
        square += gap * gap;
    }
    (product / square).clamp(SHARES.0, SHARES.1)
}
