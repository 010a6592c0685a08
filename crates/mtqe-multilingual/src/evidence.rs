//! What the network reads of each subword: its state, how that differs from the state of its match
//! on the other side, and some measures.

use mtqe_core::{Progress, Segment, Side};
use mtqe_encoder::{Encoded, Encoder, Rows};
use mtqe_learn::{Factor, mean, rows};
use mtqe_nn::vector::vectorized;

use crate::alignment::{Alignment, dot, norm, other};

pub(crate) const MEASURES: usize = 26;
/// Spellings are compared up to so many characters.
const SPELLING_CHARS: usize = 16;

/// A pair of sentences, encoded.
pub(crate) struct Piece<'a> {
    pub(crate) tokens: Segment<&'a [&'a str]>,
    pub(crate) encoded: Segment<Encoded>,
}

/// The evidence of one side, with a row for each subword.
pub(crate) struct Evidence {
    /// The state, its absolute difference from the softly aligned state, and the measures.
    pub(crate) inputs: Rows,
    /// The soft alignment.
    pub(crate) weights: Rows,
}

/// The width of [`Evidence::inputs`], for states of `width`.
pub(crate) fn input_width(width: usize) -> usize {
    2 * width + MEASURES
}

impl<'a> Piece<'a> {
    pub(crate) fn encode_all(
        encoder: &Encoder,
        pairs: &[Segment<&'a [&'a str]>],
        progress: &dyn Progress,
    ) -> Result<Vec<Self>, mtqe_encoder::Error> {
        let texts: Vec<_> = pairs
            .iter()
            .flat_map(|pair| [pair.source, pair.mt])
            .collect();
        let mut encoded = encoder.encode_tokens(&texts, progress)?.into_iter();
        let piece = |&tokens| {
            let encoded = Segment::new(encoded.next()?, encoded.next()?);
            Some(Self { tokens, encoded })
        };
        Ok(pairs.iter().filter_map(piece).collect())
    }

    pub(crate) fn evidence(&self) -> Segment<Evidence> {
        let alignment = Alignment::new(self.encoded.map(|side| side));
        let weights = Segment::new(Side::Source, Side::Mt).map(|&side| alignment.weights(side));
        let [source, mt] = Side::BOTH.map(|side| self.inputs(side, &alignment, &weights));
        let evidence = |inputs, weights| Evidence { inputs, weights };
        Segment::new(evidence(source, weights.source), evidence(mt, weights.mt))
    }

    fn inputs(&self, side: Side, alignment: &Alignment, weights: &Segment<Rows>) -> Rows {
        let (own, others) = (
            alignment.states.side(side),
            alignment.states.side(other(side)),
        );
        let width = own.width();
        let mixing = rows(weights.side(side).as_slice(), others.len());
        let aligned = Factor::new(rows(others.as_slice(), width)).product(mixing, None);
        let mut inputs = Vec::with_capacity(own.len() * input_width(width));
        for (at, (state, aligned)) in own.iter().zip(aligned.chunks_exact(width)).enumerate() {
            let mut closeness = 0.0;
            vectorized(
                #[inline(always)]
                || {
                    inputs.extend_from_slice(state);
                    inputs.extend(state.iter().zip(aligned).map(|(a, b)| (a - b).abs()));
                    closeness = dot(state, aligned) / (norm(state) * norm(aligned));
                },
            );
            let of_match = match_measures(side, at, alignment, weights);
            let of_text = self.text_measures(side, at, alignment.best.side(side)[at]);
            inputs.extend([closeness].iter().chain(&of_match).chain(&of_text));
        }
        Rows::new(inputs, input_width(width))
    }

    /// What the spelling says of subword `at` of `side`, whose match is subword `best`.
    fn text_measures(&self, side: Side, at: usize, best: usize) -> [f32; 16] {
        let (own, others) = (self.encoded.side(side), self.encoded.side(other(side)));
        let (word, twin) = (self.word(side, at), self.word(other(side), best));
        let (id, span) = (own.ids[at], &own.spans[at]);
        let is_capital = |word: &str| f32::from(word.starts_with(char::is_uppercase));
        // Latin letters, accented ones too, come before Greek.
        let is_latin = |word: &str| word.starts_with(|first| first < '\u{370}');
        let start = |word: &str| -> String {
            (word
                .chars()
                .take(SPELLING_CHARS)
                .flat_map(char::to_lowercase))
            .collect()
        };
        let likeness = match (word == twin, is_latin(word) == is_latin(twin)) {
            (true, _) => 1.0,
            (false, true) => strsim::normalized_levenshtein(&start(word), &start(twin)) as f32,
            (false, false) => 0.0,
        };
        [
            f32::from(others.ids.contains(&id)),
            f32::from(self.tokens.side(other(side)).contains(&word)),
            likeness,
            f32::from(is_latin(word) == is_latin(twin)),
            is_capital(word),
            is_capital(twin),
            f32::from(word.contains(char::is_numeric)),
            f32::from(word.contains(char::is_alphabetic)),
            f32::from(at > 0 && own.spans[at - 1] == *span),
            f32::from(span.is_empty()),
            // The vocabulary is in order of frequency.
            (id as f32).ln_1p(),
            (own.ids.iter().filter(|&&other| other == id).count() as f32).ln(),
            f32::from(side == Side::Mt),
            at as f32 / own.ids.len() as f32,
            (own.ids.len() as f32).ln(),
            (own.ids.len() as f32 / others.ids.len() as f32).ln(),
        ]
    }

    /// The token that subword `at` of `side` starts in, or nothing for a mark.
    fn word(&self, side: Side, at: usize) -> &'a str {
        let tokens = &self.tokens.side(side)[self.encoded.side(side).spans[at].clone()];
        tokens.first().copied().unwrap_or_default()
    }
}

/// How well subword `at` of `side` is matched.
fn match_measures(
    side: Side,
    at: usize,
    alignment: &Alignment,
    weights: &Segment<Rows>,
) -> [f32; 9] {
    let (cosines, all_best) = (
        alignment.cosines.side(side).row(at),
        alignment.best.side(side),
    );
    let best = all_best[at];
    let rest = (0..cosines.len()).filter(|&index| index != best);
    let second = rest.map(|index| cosines[index]).fold(-1.0, f32::max);
    let of_match = alignment.cosines.side(other(side)).row(best);
    let surprise = |weight: &f32| -weight * weight.max(1e-9).ln();
    let received: f32 = weights.side(other(side)).iter().map(|row| row[at]).sum();
    let jump = best as f32 - at.checked_sub(1).map_or(0, |before| all_best[before] + 1) as f32;
    [
        cosines[best],
        cosines[best] - second,
        mean(cosines.iter().copied()),
        f32::from(alignment.is_mutual(side, at)),
        of_match[alignment.best.side(other(side))[best]] - cosines[best],
        weights.side(side).row(at).iter().map(surprise).sum(),
        received.ln_1p(),
        (best as f32 / cosines.len() as f32 - at as f32 / all_best.len() as f32).abs(),
        jump.abs().ln_1p(),
    ]
}
