//! What the networks make of the rows that they left out.

use mtqe_core::{Cancelled, Progress};
use rayon::prelude::*;

use crate::blend::Blend;
use crate::model::BATCH;
use crate::network::{Ensemble, Sequence};
use crate::recipe::member_without;
use crate::sample::{Origin, Sample};
use crate::scoring::Outputs;

/// For each fold that a tagger left out, the outputs and the true score of its given samples.
pub(crate) struct HeldOutSamples(Vec<Vec<(Outputs, f32)>>);

impl HeldOutSamples {
    /// `folds` has the fold of each row.
    pub(crate) fn predict(
        taggers: &Ensemble,
        guards: &Ensemble,
        encoded: &[(&Sample, &Sequence)],
        folds: &[usize],
        progress: &dyn Progress,
    ) -> Result<Self, Cancelled> {
        let of_fold = |fold: usize| {
            let (scores, sequences): (Vec<f32>, Vec<&Sequence>) = (encoded.iter())
                .filter(|(sample, _)| sample.origin == Origin::Given && folds[sample.row] == fold)
                .map(|&(sample, sequence)| (sample.score, sequence))
                .unzip();
            let mut outputs = Vec::new();
            for batch in sequences.chunks(BATCH) {
                progress.proceed()?;
                let [taggers, guards] = [taggers, guards].map(|ensemble| {
                    ensemble.predict_by(member_without(fold, ensemble.members.len()), batch)
                });
                let both = taggers.into_iter().zip(guards);
                outputs.extend(both.map(|(taggers, guards)| Outputs { taggers, guards }));
            }
            Ok(outputs.into_iter().zip(scores).collect())
        };
        let folds = (0..taggers.members.len()).into_par_iter();
        folds.map(of_fold).collect::<Result<_, _>>().map(Self)
    }

    /// The blend that is fitted on every fold but `left_out`.
    pub(crate) fn blend(&self, left_out: Option<usize>, has_tags: bool) -> Blend {
        let kept = (0..self.0.len()).filter(|&fold| Some(fold) != left_out);
        let (outputs, scores): (Vec<_>, Vec<_>) = (kept.flat_map(|fold| &self.0[fold]))
            .map(|(outputs, score)| (&outputs.taggers, *score))
            .unzip();
        Blend::fit(&outputs, &scores, has_tags)
    }

    /// The outputs of a fold's samples, in the order of their rows.
    pub(crate) fn outputs(&self, fold: usize) -> impl Iterator<Item = &Outputs> {
        self.0[fold].iter().map(|(outputs, _)| outputs)
    }
}
