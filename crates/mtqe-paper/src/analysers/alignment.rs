//! Word alignments for text that comes with none (section 3.2.5).

use mtqe_align::Aligner;
use mtqe_core::Stage;
use mtqe_store::Stored;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Analyser, Corpus};
use crate::Error;
use crate::preprocess::Prepared;

/// `(source, translation)` links between the original tokens.
pub(crate) type Links = Vec<(usize, usize)>;

#[derive(Serialize, Deserialize)]
pub(crate) struct WordAligner(Aligner);

impl Analyser for WordAligner {
    type Analysis = Links;
    const STAGE: Stage = Stage::Aligning;

    fn fit(corpus: &Corpus) -> Result<Self, Error> {
        let pairs = corpus.all_pairs();
        let plain = pairs.iter().map(|pair| (pair.source, pair.target));
        Ok(Self(match corpus.is_private() {
            true => Aligner::train_private(&pairs, &corpus.progress)?,
            false => Aligner::train(plain, &corpus.progress)?,
        }))
    }

    fn analyse(&self, segments: &[&Prepared]) -> Result<Vec<Links>, Error> {
        let align = |segment: &&Prepared| {
            let links = self
                .0
                .align(&segment.original.source, &segment.original.mt)
                .links();
            links
                .iter()
                .map(|link| (link.source, link.target))
                .collect()
        };
        Ok(segments.par_iter().map(align).collect())
    }

    fn validate(&self) -> Result<(), String> {
        self.0.validate()
    }
}
