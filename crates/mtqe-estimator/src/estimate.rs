//! What comes out of an estimator.

use std::ops::Range;

use mtqe_core::{Meaning, Part, Prediction, Segment, Side, Word};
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
    /// Every word of the source, with the probability that its translation is edited, from the
    /// built-in model and those that are adapted from it.
    #[serde(default)]
    pub source_words: Option<Vec<Word>>,
    /// The risk of an error of meaning, from the same models.
    #[serde(default)]
    pub meaning: Option<Meaning>,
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
        let chars = |side: Side, places: Vec<Range<usize>>| {
            let bytes = |place: Range<usize>| match &tokens.side(side)[place] {
                [] => 0..0,
                [only] => only.range.clone(),
                [first, .., last] => first.range.start..last.range.end,
            };
            char_ranges(text.side(side), places.into_iter().map(bytes))
        };
        let words = |side: Side, p_bad: Vec<f32>| {
            let places = chars(side, (0..p_bad.len()).map(|at| at..at + 1).collect());
            let word = |(Range { start, end }, p_bad)| Word { start, end, p_bad };
            let mut words: Vec<Word> = places.into_iter().zip(p_bad).map(word).collect();
            if side == Side::Source {
                // A number that was respelt is several tokens in one place.
                words.dedup_by_key(|word| (word.start, word.end));
            }
            words
        };
        let mut meaning = prediction.meaning;
        for suspect in meaning.iter_mut().flat_map(|meaning| &mut meaning.errors) {
            suspect.place = chars(suspect.side, vec![suspect.place.clone()]).remove(0);
        }
        let [sources, translations] = Side::BOTH.map(|side| {
            let places = prediction
                .parts
                .iter()
                .map(|part| part.place.side(side).clone());
            chars(side, places.collect())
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
            words: prediction.p_bad.map(|p_bad| words(Side::Mt, p_bad)),
            source_words: prediction
                .source_p_bad
                .map(|p_bad| words(Side::Source, p_bad)),
            meaning,
            sentences: places.zip(&prediction.parts).map(sentence).collect(),
        }
    }
}
