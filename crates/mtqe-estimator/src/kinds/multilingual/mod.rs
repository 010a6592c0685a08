//! The built-in model, and the models that are adapted from it.
//!
//! ```text
//! start = the network's HTER, mixed with the specialist's for its pair
//! HTER  = adapter(start), mixed with that of a word model of the user's own
//! ```

mod adapt;

use std::sync::Arc;

use mtqe_core::{Meaning, Part, Prediction, Progress, Segment, Stage, Steps};
use mtqe_language::LanguagePair;
use mtqe_multilingual::{Adapter, Judgement, Sentence};
use mtqe_store::Stored;
use mtqe_words::WordModel;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{Reader, words};
use crate::error::Error;
use crate::text::Tokens;

/// So few that the encoder still has their states when the word model asks for them.
const SEGMENTS_AT_ONCE: usize = 512;

/// Stored as bytes, which a build without the `neural` kind can step over.
pub(crate) struct Multilingual(pub(crate) Box<Parts>);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Parts {
    pub(crate) network: Arc<mtqe_multilingual::Model>,
    /// A sentence whose risk is above this is taken to have an error of meaning.
    pub(crate) limit: f32,
    /// The built-in word model of one pair. It reads with T5 alone.
    pub(crate) specialist: Option<(LanguagePair, Mixed)>,
    pub(crate) adapter: Option<Adapter>,
    /// It reads with all the readers.
    pub(crate) own: Option<Mixed>,
}

/// A word model, and its share in the result.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Mixed {
    pub(crate) model: Arc<WordModel>,
    pub(crate) share: f64,
}

impl Multilingual {
    /// The last of `readers` is the encoder. Those that know `pair` are loaded.
    pub(super) fn predict(
        &self,
        segments: &[&Tokens],
        pair: LanguagePair,
        readers: &[Reader],
        progress: &dyn Progress,
    ) -> Result<Vec<Prediction>, Error> {
        let Parts { adapter, own, .. } = &*self.0;
        let steps = Steps::start(Stage::Scoring, segments.len(), progress)?;
        let mut all = Vec::with_capacity(segments.len());
        for block in segments.chunks(SEGMENTS_AT_ONCE) {
            let (judgements, mut predictions) = self.0.start(block, pair, readers, &steps)?;
            for (prediction, judgement) in predictions.iter_mut().zip(&judgements) {
                if let Some(adapter) = adapter
                    .as_ref()
                    .filter(|_| prediction.expected_error.is_some())
                {
                    prediction.hter = adapter.apply(judgement, prediction.hter);
                }
            }
            if let Some(own) = own {
                own.mix_into(&mut predictions, block, readers, &steps)?;
            }
            all.extend(predictions);
            steps.advance_by(block.len())?;
        }
        Ok(all)
    }

    pub(super) fn validate(&self, readers: &[Reader]) -> Result<(), String> {
        let Parts {
            network,
            limit,
            specialist,
            adapter,
            own,
        } = &*self.0;
        network.validate()?;
        let mixed = || specialist.iter().map(|(_, mixed)| mixed).chain(own);
        mixed().try_for_each(|mixed| mixed.model.validate())?;
        let is_sound = (0.0..=1.0).contains(limit)
            && readers.last().is_some_and(Reader::is_encoder)
            && mixed().all(|mixed| (0.0..=1.0).contains(&mixed.share))
            && adapter
                .iter()
                .all(|adapter| adapter.is_sound(network.summary_width()));
        is_sound
            .then_some(())
            .ok_or_else(|| "its parts do not fit together".into())
    }
}

impl Parts {
    /// The network's judgements, and the predictions before any adapting.
    fn start(
        &self,
        segments: &[&Tokens],
        pair: LanguagePair,
        readers: &[Reader],
        progress: &dyn Progress,
    ) -> Result<(Vec<Judgement>, Vec<Prediction>), Error> {
        let (encoder, others) = readers.split_last().expect("validation found an encoder");
        let encoder = encoder.encoder().expect("it was loaded");
        let tokens: Vec<Segment<Vec<&str>>> = segments.iter().map(|one| words::of(one)).collect();
        let judgements = self.network.judge(encoder, &tokens, progress)?;
        let mut predictions: Vec<_> =
            (judgements.iter().map(|one| prediction(one, self.limit))).collect();
        if let Some((_, specialist)) = self
            .specialist
            .as_ref()
            .filter(|(own, _)| *own == pair.bare())
        {
            specialist.mix_into(&mut predictions, segments, others, progress)?;
        }
        Ok((judgements, predictions))
    }
}

impl Mixed {
    fn mix_into(
        &self,
        predictions: &mut [Prediction],
        segments: &[&Tokens],
        readers: &[Reader],
        progress: &dyn Progress,
    ) -> Result<(), Error> {
        let own = words::predict(&self.model, segments, readers, progress)?;
        (predictions.iter_mut().zip(own)).for_each(|(into, own)| mix(into, own, self.share));
        Ok(())
    }
}

fn mix(into: &mut Prediction, other: Prediction, share: f64) {
    let mixed = |ours: f64, theirs: f64| ours + share * (theirs - ours);
    into.hter = mixed(into.hter, other.hter);
    if let Some((ours, theirs)) = into.expected_error.as_mut().zip(other.expected_error) {
        *ours = mixed(*ours, theirs);
    }
    for (ours, theirs) in into
        .p_bad
        .iter_mut()
        .flatten()
        .zip(other.p_bad.into_iter().flatten())
    {
        *ours = mixed((*ours).into(), theirs.into()) as f32;
    }
    // A word model cuts more finely.
    into.parts = other.parts;
}

pub(crate) fn prediction(judgement: &Judgement, limit: f32) -> Prediction {
    let sentences = &judgement.sentences;
    let part = |Sentence { place, hter, .. }: &Sentence| Part {
        place: place.clone(),
        hter: *hter,
    };
    let suspects = sentences
        .iter()
        .filter_map(|sentence| sentence.suspect.clone());
    Prediction {
        hter: judgement.hter,
        expected_error: judgement.expected_error,
        p_bad: Some(judgement.p_bad.mt.clone()),
        source_p_bad: Some(judgement.p_bad.source.clone()),
        parts: sentences
            .iter()
            .filter(|_| sentences.len() > 1)
            .map(part)
            .collect(),
        meaning: Some(Meaning {
            risk: judgement.risk,
            rating: judgement.rating,
            errors: suspects.filter(|suspect| suspect.risk > limit).collect(),
        }),
    }
}

impl Serialize for Multilingual {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = postcard::to_stdvec(&self.0).map_err(ser::Error::custom)?;
        serializer.serialize_bytes(&bytes)
    }
}

impl<'de> Deserialize<'de> for Multilingual {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let parts = postcard::from_bytes(&Vec::deserialize(deserializer)?);
        parts.map(Self).map_err(de::Error::custom)
    }
}
