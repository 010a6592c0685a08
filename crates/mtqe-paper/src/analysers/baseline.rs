//! Our own 17 baseline features (section 3.2.1), on the original tokens like the organisers'.

use mtqe_align::TranslationTable;
use mtqe_core::Stage;
use mtqe_features::{Baseline, Frequencies};
use mtqe_lm::{LanguageModel, NgramModel};
use mtqe_store::Stored;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Analyser, Corpus};
use crate::Error;
use crate::preprocess::Prepared;

const LM_ORDER: usize = 3;

/// The training rows stand in for the corpus that the MT system was trained on.
#[derive(Serialize, Deserialize)]
pub(crate) struct BaselineModels {
    english: NgramModel,
    german: NgramModel,
    frequencies: Frequencies,
    table: TranslationTable,
}

impl Analyser for BaselineModels {
    type Analysis = Vec<f64>;
    const STAGE: Stage = Stage::ModellingLanguage;

    fn fit(corpus: &Corpus) -> Result<Self, Error> {
        let (english, german): (Vec<_>, Vec<_>) = corpus.training_pairs().unzip();
        Ok(Self {
            frequencies: Frequencies::new(&english),
            english: NgramModel::estimate(LM_ORDER, english)?,
            german: NgramModel::estimate(LM_ORDER, german)?,
            table: TranslationTable::train(corpus.training_pairs(), &corpus.progress)?,
        })
    }

    fn analyse(&self, segments: &[&Prepared]) -> Result<Vec<Vec<f64>>, Error> {
        let originals = || segments.iter().map(|segment| segment.original);
        let english = self
            .english
            .score(&originals().map(|row| &row.source).collect())?;
        let german = self
            .german
            .score(&originals().map(|row| &row.mt).collect())?;
        let values = |(row, segment): (usize, &&Prepared)| {
            let evidence = Baseline {
                source: &segment.original.source,
                mt: &segment.original.mt,
                source_lm: english[row].log10_prob(),
                mt_lm: german[row].log10_prob(),
                frequencies: &self.frequencies,
                translations: &|word, above| self.table.translations_above(word, above as f32),
            };
            evidence.values()
        };
        Ok(segments.par_iter().enumerate().map(values).collect())
    }

    fn validate(&self) -> Result<(), String> {
        self.english.validate()?;
        self.german.validate()?;
        self.table.validate()
    }
}
