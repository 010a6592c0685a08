//! Cuts a segment into the pairs of sentences that the network reads.

use mtqe_core::{Segment, Side};
use mtqe_encoder::Encoder;
use mtqe_text::pieces::{Place, characters, equal_parts, pair_up};
use mtqe_text::split_sentences;

/// A longer side is cut into windows, which bounds the cost of comparing the sides.
const MAX_SUBWORDS: usize = 400;
/// Sentences are joined only up to so many tokens.
const MAX_JOINED_TOKENS: usize = 200;

/// At least one piece, in order, with every token in exactly one.
///
/// Lengths alone place a merged or split sentence poorly, and a clause on the wrong side of a cut
/// would look left out. So only the cuts between two one-to-one pairs are kept.
pub(crate) fn pieces(encoder: &Encoder, segment: &Segment<Vec<&str>>) -> Vec<Place> {
    let Segment { source, mt } = segment;
    let ratio = characters(mt).max(1.0) / characters(source).max(1.0);
    let is_one_to_one = |pair: &Place| {
        let sentences = |side| split_sentences(&segment.side(side)[pair.side(side).clone()]).len();
        Side::BOTH.map(sentences) == [1, 1]
    };
    let (mut pairs, mut was_one_to_one) = (Vec::<Place>::new(), true);
    for pair in pair_up(source, mt, ratio) {
        let is_one_to_one = is_one_to_one(&pair);
        let is_safe_cut = std::mem::replace(&mut was_one_to_one, is_one_to_one) && is_one_to_one;
        let span =
            |last: &Place| (pair.source.end - last.source.start).max(pair.mt.end - last.mt.start);
        match pairs.last_mut() {
            Some(last) if !is_safe_cut && span(last) <= MAX_JOINED_TOKENS => {
                (last.source.end, last.mt.end) = (pair.source.end, pair.mt.end);
            }
            _ => pairs.push(pair),
        }
    }
    let windows = |pair| {
        let subwords = |side| match &segment.side(side)[Place::side(pair, side).clone()] {
            // No text has more subwords than characters.
            tokens if characters(tokens) as usize <= MAX_SUBWORDS => 1,
            tokens => encoder.count(tokens).max(1),
        };
        let longest = subwords(Side::Source).max(subwords(Side::Mt));
        equal_parts(pair, longest.div_ceil(MAX_SUBWORDS))
    };
    pairs.iter().flat_map(windows).collect()
}

pub(crate) fn tokens_of<'a>(
    segment: &'a Segment<Vec<&str>>,
    place: &Place,
) -> Segment<&'a [&'a str]> {
    Segment::new(
        &segment.source[place.source.clone()],
        &segment.mt[place.mt.clone()],
    )
}
