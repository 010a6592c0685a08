//! T5's view of a translation, word by word.

use std::ops::Range;

use mtqe_core::{Progress, Segment};
use mtqe_learn::mean;
use mtqe_text::{Detokenized, capitalize_first, detokenize, is_quote};
use mtqe_translate::{ScoreOptions, Scored, T5, TargetSubword};
use rayon::prelude::*;

use crate::error::Error;
use crate::reader::{Reader, Reading};

/// A source subword that never gets this share of the attention is probably not translated.
const NEGLECTED: f32 = 0.15;
/// T5 reads no more of a token.
const TOKEN_BYTES: usize = 64;

impl Reader for T5 {
    fn read(
        &self,
        sentences: &[&Segment<Vec<&str>>],
        progress: &dyn Progress,
    ) -> Result<Vec<Reading>, Error> {
        let read = || {
            let texts: Vec<_> = (sentences.par_iter())
                .map(|sentence| Ok((text(self, &sentence.source)?, text(self, &sentence.mt)?)))
                .collect::<Result<_, mtqe_translate::Error>>()?;
            let pairs: Vec<_> = texts
                .iter()
                .map(|(source, mt)| (&*source.text, &*mt.text))
                .collect();
            let options = ScoreOptions {
                layers: vec![self.layers().div_ceil(2)],
                ..ScoreOptions::default()
            };
            self.score_with(&pairs, &options, progress, |index, scored| {
                reading(&scored, &texts[index].1.ranges)
            })
        };
        read().map_err(|error: mtqe_translate::Error| Error::reader(error.fault(), error))
    }
}

/// `tokens` as natural text, which is the same whether they came from raw or tokenised text.
fn text(t5: &T5, tokens: &[&str]) -> Result<Detokenized, mtqe_translate::Error> {
    let mut longest = TOKEN_BYTES;
    loop {
        // Only the likes of an inline image have tokens so long that T5 cannot take them whole.
        let plain = tokens.iter().map(|&token| match token {
            "'" | "’" => "'",
            _ if is_quote(token) => "\"",
            _ => &token[..token.ceil_char_boundary(longest)],
        });
        let mut joined = detokenize(&plain.collect::<Vec<_>>());
        joined.text = capitalize_first(&joined.text);
        let is_short = joined.text.is_ascii() && joined.text.len() < T5::MAX_SUBWORDS / 2;
        if is_short || longest == 0 || t5.subwords(&joined.text)?.len() <= T5::MAX_SUBWORDS {
            return Ok(joined);
        }
        longest /= 2;
    }
}

/// `words` are the bytes of each word in the scored text.
fn reading(scored: &Scored, words: &[Range<usize>]) -> Reading {
    let (target, end) = (&scored.target, scored.target.len() - 1);
    // A subword can hold several tokens, as `).` does, and then counts for each.
    let subwords = words.iter().map(|word| {
        let first = target[..end].partition_point(|subword| subword.span.end <= word.start);
        let past = target[..end].partition_point(|subword| subword.span.start < word.end);
        first..past.max(first + 1)
    });
    let of_sentence = sentence_measures(scored);
    let mut reading = Reading::default();
    for subwords in subwords.chain(std::iter::once(end..end + 1)) {
        reading
            .measures
            .extend(word_measures(scored, subwords.clone()));
        reading.measures.extend(of_sentence);
        // The last layer says what T5 expected here, and a middle one what it made of the word.
        reading.states.extend(scored.states.row(subwords.start));
        reading
            .states
            .extend(scored.layer_states[0].row(subwords.end.min(end)));
    }
    reading
}

fn word_measures(scored: &Scored, subwords: Range<usize>) -> [f32; 16] {
    let before = subwords.start.checked_sub(1).map(|at| &scored.target[at]);
    let place = subwords.start as f32 / scored.target.len() as f32;
    let word = &scored.target[subwords];
    let first = &word[0];
    let attended = first.attended.unwrap_or(0);
    let jump = attended as f32 - before.and_then(|before| before.attended).unwrap_or(0) as f32;
    let nearby = scored
        .source
        .iter()
        .skip(attended.saturating_sub(1))
        .take(3);
    [
        surprise(first),
        word.iter()
            .map(|subword| -subword.log_probability)
            .sum::<f32>()
            .max(0.0)
            .ln_1p(),
        word[1..].iter().map(surprise).fold(0.0, f32::max),
        first.log_probability.exp(),
        first.margin.ln_1p(),
        word.iter()
            .map(|subword| subword.margin)
            .sum::<f32>()
            .ln_1p(),
        f32::from(word.iter().all(|subword| subword.margin == 0.0)),
        first.entropy,
        mean(word.iter().map(|subword| subword.entropy)),
        (word.len() as f32).ln(),
        first.attention,
        first.source_share,
        jump.signum() * jump.abs().ln_1p(),
        (attended as f32 / scored.source.len().max(1) as f32 - place).abs(),
        scored
            .source
            .get(attended)
            .map_or(0.0, |subword| subword.coverage.ln_1p()),
        mean(nearby.map(|subword| subword.peak)),
    ]
}

fn sentence_measures(scored: &Scored) -> [f32; 7] {
    let (target, source) = (scored.target.iter(), scored.source.iter());
    [
        mean(target.clone().map(surprise)),
        mean(target.clone().map(|subword| subword.margin.ln_1p())),
        mean(target.clone().map(|subword| subword.entropy)),
        target.clone().next_back().map_or(0.0, surprise),
        mean(source.clone().map(|subword| subword.peak)),
        mean(
            source
                .clone()
                .map(|subword| f32::from(subword.peak < NEGLECTED)),
        ),
        (target.len() as f32 / (source.len() + 1) as f32).ln(),
    ]
}

fn surprise(subword: &TargetSubword) -> f32 {
    (-subword.log_probability).max(0.0).ln_1p()
}
