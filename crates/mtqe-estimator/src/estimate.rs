//! What comes out of an estimator.

use mtqe_core::{Part, Prediction, Segment, Side, Word};
use mtqe_eval::Interval;
use mtqe_text::char_ranges;
use serde::{Deserialize, Serialize};

use crate::text::Tokens;

/// How much editing a translation is expected to need. Places count the characters of the text as
/// it was given, markup included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The expected HTER, from 0 to 100.
    pub hter: f64,
    /// The lower end of the 80% interval.
    pub low: f64,
    /// The upper end of the 80% interval.
    pub high: f64,
    /// Every word of the translation, in order, if the model gives word scores.
    pub words: Option<Vec<Word>>,
    /// Each sentence with its own HTER, if a word-level model found more than one.
    #[serde(default)]
    pub sentences: Vec<Part>,
}

impl Estimate {
    /// Puts a `prediction` for the `tokens` of `text` back into that text.
    pub(crate) fn new(
        text: Segment<&str>,
        tokens: &Tokens,
        prediction: Prediction,
        Interval { low, high }: Interval,
    ) -> Self {
        let words = prediction.p_bad.map(|p_bad| {
            let places = char_ranges(text.mt, tokens.mt.iter().map(|token| token.range.clone()));
            let word = |(place, p_bad): (std::ops::Range<usize>, f32)| Word {
                start: place.start,
                end: place.end,
                p_bad,
            };
            places.into_iter().zip(p_bad).map(word).collect()
        });
        let [sources, translations] = Side::BOTH.map(|side| {
            let bytes = |part: &Part| match &tokens.side(side)[part.place.side(side).clone()] {
                [] => 0..0,
                [only] => only.range.clone(),
                [first, .., last] => first.range.start..last.range.end,
            };
            char_ranges(text.side(side), prediction.parts.iter().map(bytes))
        });
        let sentence = |((source, mt), part): ((_, _), &Part)| Part {
            place: Segment { source, mt },
            hter: part.hter,
        };
        let places = sources.into_iter().zip(translations);
        Self {
            hter: prediction.hter,
            low,
            high,
            words,
            sentences: places.zip(&prediction.parts).map(sentence).collect(),
        }
    }
}
