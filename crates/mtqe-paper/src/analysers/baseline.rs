//! Our own 17 baseline features (section 3.2.1), on the original tokens like the organisers'.

use mtqe_align::TranslationTable;
use mtqe_core::Stage;
use mtqe_features::{Baseline, Frequencies};
use mtqe_lm::{LanguageModel, NgramModel};
use mtqe_store::Stored;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Analyser, Corpus, estimate};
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
        let pairs = corpus.training_pairs();
        let (frequencies, table) = if corpus.is_private() {
            let sources = pairs
                .iter()
                .filter_map(|pair| Some((pair.row?, pair.source)));
            (
                Frequencies::of_private(&Vec::from_iter(sources)),
                TranslationTable::train_private(&pairs, &corpus.progress)?,
            )
        } else {
            let plain = pairs.iter().map(|pair| (pair.source, pair.target));
            (
                Frequencies::new(&Vec::from_iter(pairs.iter().map(|pair| pair.source))),
                TranslationTable::train(plain, &corpus.progress)?,
            )
        };
        Ok(Self {
            english: estimate(LM_ORDER, pairs.iter().map(|pair| (pair.row, pair.source)))?,
            german: estimate(LM_ORDER, pairs.iter().map(|pair| (pair.row, pair.target)))?,
            frequencies,
            table,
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
