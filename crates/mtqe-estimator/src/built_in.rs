//! The model that ships with the crate, and how a trained network becomes one like it.

use mtqe_core::HeldOut;
use mtqe_multilingual::Judgement;
use mtqe_text::Tokenization;

use crate::error::Error;
use crate::estimator::Estimator;
use crate::info::{Info, Pretrained};
use crate::intervals::Intervals;
use crate::kind::Kind;
use crate::kinds::multilingual::{Multilingual, Parts, prediction};
use crate::kinds::{Model, Reader};

/// What [`Estimator::from_network`] needs beside the network.
#[derive(Clone, Copy, Debug)]
pub struct Provenance<'a> {
    /// The encoder that it was trained on.
    pub encoder: &'a mtqe_data::ModelSource,
    /// The lessons that it learnt from.
    pub rows: usize,
    /// The seed of its training.
    pub seed: u64,
    /// A sentence whose risk is above this is taken to have an error of meaning.
    pub limit: f32,
    /// Judgements and true HTER of rows from several teams, each judged by a network that saw no row
    /// of that team. Intervals from these include the spread between teams.
    pub unseen: &'a [(Judgement, f64)],
}

impl Estimator {
    /// The `neural` model that ships with the crate, for every pair that LaBSE covers.
    ///
    /// [`Scorer::pair`](crate::Scorer::pair) names the pair, which is English to German otherwise.
    /// That pair is also read by T5.
    #[cfg(feature = "built-in")]
    pub fn built_in() -> Result<Self, Error> {
        use mtqe_store::Stored;

        use crate::kinds::multilingual::Mixed;

        /// The English-German word model's share, chosen on the dev rows of its two sets.
        const SHARE: f64 = 0.5;
        let mut all = Self::multilingual()?;
        let german = Self::from_bytes(include_bytes!("../models/en-de.mtqe"))?;
        if let (Model::Multilingual(model, readers), Model::Neural(words, t5)) =
            (&mut all.model, german.model)
        {
            let mixed = Mixed {
                model: words.into(),
                share: SHARE,
            };
            model.0.specialist = Some((german.info.pair, mixed));
            readers.splice(..0, t5);
            all.info.pretrained.splice(..0, german.info.pretrained);
        }
        Ok(all)
    }

    /// The built-in model without T5. Its [`Meaning`](crate::Meaning) is the same.
    #[cfg(feature = "built-in")]
    pub fn multilingual() -> Result<Self, Error> {
        Ok(mtqe_store::Stored::from_bytes(include_bytes!(
            "../models/multilingual.mtqe"
        ))?)
    }

    /// An estimator for every covered pair, from a network of your own.
    pub fn from_network(
        network: mtqe_multilingual::Model,
        provenance: &Provenance,
    ) -> Result<Self, Error> {
        let Provenance {
            encoder,
            limit,
            unseen,
            ..
        } = *provenance;
        let held_out = |(index, (judgement, label)): (usize, &(Judgement, f64))| HeldOut {
            index,
            label: *label,
            prediction: prediction(judgement, limit),
        };
        let held_out: Vec<_> = unseen.iter().enumerate().map(held_out).collect();
        let (intervals, held_out) =
            Intervals::fit(&held_out, |index| unseen[index].0.p_bad.mt.len())?;
        let info = Info {
            kind: Kind::Neural,
            pair: "en-de".parse().expect("it is a pair"),
            is_multilingual: true,
            is_adapted: false,
            pretrained: vec![Pretrained::new(encoder, network.encoder())],
            tokenization: Tokenization::Raw,
            seed: provenance.seed,
            training_rows: provenance.rows,
            word_scores: true,
            held_out,
            keeps_rare_text: false,
        };
        let parts = Parts {
            network: network.into(),
            limit,
            specialist: None,
            adapter: None,
            own: None,
        };
        let readers = vec![Reader::encoder_at(encoder.to_string())];
        Ok(Self {
            info,
            intervals,
            model: Model::Multilingual(Multilingual(Box::new(parts)), readers),
            downloads: Default::default(),
        })
    }
}
