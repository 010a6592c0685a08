//! From the networks' outputs for each sentence to what is said of a segment.

use std::ops::Range;

use mtqe_core::{Harm, Segment, Side, Suspect};
use mtqe_learn::{mean, sigmoid};
use mtqe_text::hter_by_rule;
use mtqe_text::pieces::Place;

use crate::alignment::dot;
use crate::evidence::Piece;
use crate::network::{
    EDITED, ERROR, HTER, NAME, NEGATION, OUTPUTS, RATING, RISK, TAGS, UNMATCHED, WRONG,
};
use crate::pieces::tokens_of;

/// A suspect takes in the neighbours that are at least this share as likely to be wrong.
const NEIGHBOUR_SHARE: f32 = 0.5;
/// A sentence's HTER is a mix, by these shares, of the network's own figure and the mean chance of
/// an edit on each side. They were chosen on dev.
const HTER_SHARES: [f32; 3] = [0.5, 0.15, 0.35];
/// The ratings of a right copy and of an empty translation.
const RATINGS_BY_RULE: (f32, f32) = (1.0, -3.0);

/// What the model says of a segment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Judgement {
    /// The HTER that a team of average habits would show, from 0 to 100.
    pub hter: f64,
    /// The model's own guess at how far off that is. It is `None` where rules gave the score.
    pub expected_error: Option<f64>,
    /// How people would rate it, in standard deviations. Higher is better.
    pub rating: f32,
    /// The probability that any of its sentences has an error of meaning.
    pub risk: f32,
    /// For each token, the probability that it, or its translation, is edited.
    pub p_bad: Segment<Vec<f32>>,
    /// Its pairs of sentences, of which there is at least one.
    pub sentences: Vec<Sentence>,
    /// The mean of what the networks read and made of it, for an [`Adapter`](crate::Adapter).
    pub summary: Vec<f32>,
}

/// A sentence and its translation.
#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    /// Its tokens on each side.
    pub place: Segment<Range<usize>>,
    /// Its own HTER, from 0 to 100.
    pub hter: f64,
    /// The tokens that are likeliest to be wrong, unless a rule scored it.
    pub suspect: Option<Suspect>,
}

/// What the networks make of one pair of sentences.
pub(crate) struct Opinion {
    outputs: [f32; OUTPUTS],
    p_bad: Segment<Vec<f32>>,
    suspect: Suspect,
    summary: Vec<f32>,
}

impl Opinion {
    /// `tags` has the logits of each subword.
    pub(crate) fn new(
        piece: &Piece,
        outputs: [f32; OUTPUTS],
        tags: &Segment<Vec<[f32; TAGS]>>,
        summary: Vec<f32>,
    ) -> Self {
        let of_tokens = Segment::new(Side::Source, Side::Mt).map(|&side| {
            let mut subwords = vec![Vec::new(); piece.tokens.side(side).len()];
            for (span, logits) in piece.encoded.side(side).spans.iter().zip(tags.side(side)) {
                (subwords[span.clone()].iter_mut())
                    .for_each(|token| token.push(logits.map(sigmoid)));
            }
            let of_token = |subwords: &Vec<[f32; TAGS]>| {
                std::array::from_fn(|tag| mean(subwords.iter().map(|tags| tags[tag])))
            };
            subwords.iter().map(of_token).collect::<Vec<[f32; TAGS]>>()
        });
        Self {
            p_bad: of_tokens.map(|side| side.iter().map(|tags| tags[EDITED]).collect()),
            suspect: suspect(&of_tokens, sigmoid(outputs[RISK])),
            outputs,
            summary,
        }
    }
}

/// The run of tokens around the one that is likeliest to be wrong. A wrong word is marked on both
/// sides, and the translation's is the one to mend.
fn suspect(tokens: &Segment<Vec<[f32; TAGS]>>, risk: f32) -> Suspect {
    let worst = tokens.map(|side| {
        let worst = (0..side.len()).max_by(|&a, &b| side[a][WRONG].total_cmp(&side[b][WRONG]));
        worst.map_or((0, [0.0; TAGS]), |at| (at, side[at]))
    });
    let is_in_mt = worst.mt.1[WRONG] >= NEIGHBOUR_SHARE * worst.source.1[WRONG];
    let side = if is_in_mt { Side::Mt } else { Side::Source };
    let ((at, tags), tokens) = (*worst.side(side), tokens.side(side));
    let is_sound = |token: &[f32; TAGS]| token[WRONG] < NEIGHBOUR_SHARE * tags[WRONG];
    let start = tokens[..at]
        .iter()
        .rposition(is_sound)
        .map_or(0, |sound| sound + 1);
    let end = tokens[at..]
        .iter()
        .position(is_sound)
        .map_or(tokens.len(), |sound| at + sound);
    let kinds = [
        (NEGATION, Harm::Negation),
        (NAME, Harm::Name),
        (UNMATCHED, Harm::Unmatched),
    ];
    let kind = kinds.into_iter().find(|&(tag, _)| tags[tag] > 0.5);
    Suspect {
        risk,
        harm: kind.map_or(Harm::Other, |(_, harm)| harm),
        side,
        place: start..end,
    }
}

impl Judgement {
    /// `opinion` has one for each of `places` that no rule scores.
    pub(crate) fn new<'a>(
        segment: &Segment<Vec<&str>>,
        places: Vec<Place>,
        opinion: impl Fn(&Place) -> Option<&'a Opinion>,
        summary_width: usize,
    ) -> Self {
        let length = |place: &Place| place.source.len().max(place.mt.len()).max(1) as f32;
        let total: f32 = places.iter().map(length).sum();
        let mut whole = Self {
            summary: vec![0.0; summary_width],
            ..Self::default()
        };
        for place in places {
            let (share, opinion) = (length(&place) / total, opinion(&place));
            let (hter, rating, risk) = match opinion {
                Some(opinion) => whole.add(opinion, share),
                None => whole.add_by_rule(tokens_of(segment, &place)),
            };
            whole.hter = (whole.hter + f64::from(share * hter)).min(100.0);
            whole.rating += share * rating;
            whole.risk += (1.0 - whole.risk) * risk;
            let suspect = opinion.map(|Opinion { suspect, .. }| {
                let first = place.side(suspect.side).start;
                Suspect {
                    place: first + suspect.place.start..first + suspect.place.end,
                    ..*suspect
                }
            });
            whole.sentences.push(Sentence {
                place,
                hter: hter.into(),
                suspect,
            });
        }
        whole
    }

    /// Returns the sentence's HTER, rating and risk.
    fn add(&mut self, opinion: &Opinion, share: f32) -> (f32, f32, f32) {
        let Opinion { outputs, p_bad, .. } = opinion;
        *self.expected_error.get_or_insert(0.0) +=
            f64::from(share * 100.0 * sigmoid(outputs[ERROR]));
        self.p_bad.source.extend(&p_bad.source);
        self.p_bad.mt.extend(&p_bad.mt);
        (self.summary.iter_mut().zip(&opinion.summary)).for_each(|(sum, x)| *sum += share * x);
        let edited = p_bad.map(|side| mean(side.iter().copied()));
        (
            100.0
                * dot(
                    &HTER_SHARES,
                    &[sigmoid(outputs[HTER]), edited.source, edited.mt],
                ),
            outputs[RATING],
            opinion.suspect.risk,
        )
    }

    fn add_by_rule(&mut self, tokens: Segment<&[&str]>) -> (f32, f32, f32) {
        let hter = hter_by_rule(tokens.source, tokens.mt).unwrap_or(100.0) as f32;
        let (best, worst) = RATINGS_BY_RULE;
        let failure = hter / 100.0;
        self.p_bad
            .source
            .extend(tokens.source.iter().map(|_| failure));
        self.p_bad.mt.extend(tokens.mt.iter().map(|_| failure));
        (hter, best + failure * (worst - best), failure)
    }
}
