//! Makes what training rows lack and users' jobs have: gross failures, names and short strings.

use std::ops::Range;

use mtqe_learn::mean;
use mtqe_text::pieces::MAX_TOKENS;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::edits;
use crate::form::{Form, Sentence, Shape};
use crate::memory::Lexicon;
use crate::network::TAGS;
use crate::sample::{Origin, Sample};

/// A shorter translation is not damaged, since the result could as well be a right one.
const LEAST_WORDS: usize = 4;
/// One damaged sentence is made for so many given ones, within [`ROUNDS`],
const GIVEN_PER_ROUND: usize = 10;
const ROUNDS: (usize, usize) = (800, 2000);
/// but no more than this many for each.
const ROUNDS_PER_GIVEN: usize = 4;
/// The kinds of damage take turns in this order.
const FAILURES: [Failure; 10] = {
    use Failure::*;
    [
        Copied, HalfCopied, Unrelated, Unrelated, Unrelated, Cut, Cut, Cut, Looping, Looping,
    ]
};

#[derive(Clone, Copy, PartialEq)]
enum Failure {
    Copied,
    /// Translated at first, then copied.
    HalfCopied,
    /// Another row's translation.
    Unrelated,
    Cut,
    Looping,
}

/// Damaged sentences and fragments, made from `given`. `folds` has the fold of each row.
pub(crate) fn synthesise<'a>(
    given: &[Sample<'a>],
    folds: &[usize],
    lexicon: &Lexicon,
    random: &mut ChaCha8Rng,
) -> Vec<Sample<'a>> {
    let count = (given.len() / GIVEN_PER_ROUND)
        .clamp(ROUNDS.0, ROUNDS.1)
        .min(ROUNDS_PER_GIVEN * given.len());
    let mut made = Vec::new();
    for round in 0..count {
        let Some(sample) = given.choose(random) else {
            break;
        };
        // From the same fold, so that the memory that describes the result has seen neither row.
        let others = given
            .iter()
            .cycle()
            .skip(random.random_range(0..given.len()));
        let mut others = others.take(given.len());
        let other =
            others.find(|other| folds[other.row] == folds[sample.row] && other.row != sample.row);
        if sample.sentence.mt.len() >= LEAST_WORDS {
            let (failure, other) = (FAILURES[round % FAILURES.len()], other.unwrap_or(sample));
            let mt = damage(failure, &sample.sentence, &other.sentence, random);
            made.push(Sample {
                other_row: (failure == Failure::Unrelated).then_some(other.row),
                ..damaged(sample, &mt[..mt.len().min(MAX_TOKENS)])
            });
        }
        let fragment = match round % 2 {
            0 => name(sample, random),
            _ => phrase(sample, lexicon, random),
        };
        if round % 4 == 0 {
            made.extend(false_name(sample, random));
        }
        if let Some(fragment) = fragment {
            // A short string left in the source language, as a contrast to the names.
            let Sentence {
                source, mt, text, ..
            } = &fragment.sentence;
            let is_translated = |form: &Form| mt.iter().all(|other| other.stem != form.stem);
            if round % 4 == 1 && source.iter().all(is_translated) {
                made.push(untranslated(sample, &text.source));
            }
            made.push(fragment);
        }
    }
    made.retain(|sample| sample.sentence.score_by_rule.is_none());
    made
}

/// The translation of `sentence` with `failure`.
fn damage<'a>(
    failure: Failure,
    sentence: &Sentence<'a>,
    other: &Sentence<'a>,
    random: &mut ChaCha8Rng,
) -> Vec<&'a str> {
    let (source, mt) = (&sentence.text.source, &sentence.text.mt);
    let share: f32 = random.random_range(0.15..0.65);
    let part = |len: usize| ((len as f32 * share) as usize).max(1);
    let is_closed = sentence.mt.last().is_some_and(|form| !form.is_word());
    let closing = &mt[mt.len() - usize::from(is_closed && random.random())..];
    match failure {
        Failure::Copied => source.clone(),
        Failure::HalfCopied => [&mt[..part(mt.len())], &source[part(source.len())..]].concat(),
        Failure::Unrelated => other.text.mt.clone(),
        Failure::Cut => [&mt[..part(mt.len())], closing].concat(),
        Failure::Looping => {
            let longest = if random.random_bool(0.2) {
                mt.len()
            } else {
                LEAST_WORDS
            };
            let period = random.random_range(1..=longest);
            let end = if random.random_bool(0.3) {
                mt.len()
            } else {
                random.random_range(period..=mt.len())
            };
            let times = random.random_range(5..=30usize).div_ceil(period);
            let rest = if random.random() { &mt[end..] } else { closing };
            [&mt[..end], &mt[end - period..end].repeat(times), rest].concat()
        }
    }
}

fn damaged<'a>(sample: &Sample<'a>, mt: &[&'a str]) -> Sample<'a> {
    let (tags, score) = edits::targets(mt, &sample.sentence.text.mt);
    Sample {
        sentence: Sentence::new(&sample.sentence.text.source, mt),
        origin: Origin::Damaged,
        row: sample.row,
        source_id: sample.source_id,
        other_row: None,
        post_edit: None,
        tags: Some(tags),
        score,
    }
}

/// A run of names that the translation took over from the source and the editor kept.
fn name<'a>(sample: &Sample<'a>, random: &mut ChaCha8Rng) -> Option<Sample<'a>> {
    let Sentence {
        source, mt, text, ..
    } = &sample.sentence;
    let is_kept = |at: usize| {
        source.iter().any(|form| form.word == mt[at].word)
            && sample.tags.as_ref().is_none_or(|tags| tags[at][0] == 0.0)
    };
    let words = &text.mt[capitalised_run(mt, is_kept, random)?];
    let tags = sample
        .tags
        .as_ref()
        .map(|_| vec![[0.0; TAGS]; words.len() + 1]);
    Some(fragment(sample, Sentence::new(words, words), tags, 0.0))
}

/// Words that look like a name but were translated, as menu items are, left untranslated.
fn false_name<'a>(sample: &Sample<'a>, random: &mut ChaCha8Rng) -> Option<Sample<'a>> {
    let Sentence {
        source, mt, text, ..
    } = &sample.sentence;
    let targets = mt.iter().chain(sample.post_edit.iter().flatten());
    let is_translated = |at: usize| targets.clone().all(|form| form.stem != source[at].stem);
    let words = &text.source[capitalised_run(source, is_translated, random)?];
    Some(untranslated(sample, words))
}

fn untranslated<'a>(of: &Sample, words: &[&'a str]) -> Sample<'a> {
    let (tags, score) = edits::targets(words, &[]);
    Sample {
        origin: Origin::Damaged,
        ..fragment(of, Sentence::new(words, words), Some(tags), score)
    }
}

/// A run of words that are `wanted` and not in lower case. A longer one is likelier.
fn capitalised_run(
    forms: &[Form],
    wanted: impl Fn(usize) -> bool,
    random: &mut ChaCha8Rng,
) -> Option<Range<usize>> {
    let is_in_run =
        |&at: &usize| forms[at].is_word() && forms[at].shape != Shape::Lower && wanted(at);
    let places: Vec<usize> = (0..forms.len()).filter(is_in_run).collect();
    let runs: Vec<_> = places.chunk_by(|a, b| a + 1 == *b).collect();
    let run = runs.choose_weighted(random, |run| run.len()).ok()?;
    Some(run[0]..run[0] + run.len())
}

/// Up to five words of the translation, with the source words that they alone are linked to.
fn phrase<'a>(
    sample: &Sample<'a>,
    lexicon: &Lexicon,
    random: &mut ChaCha8Rng,
) -> Option<Sample<'a>> {
    let Sentence {
        source, mt, text, ..
    } = &sample.sentence;
    let links = lexicon.links(source, mt);
    let source_of = |words: &Range<usize>| {
        let linked: Vec<usize> = links
            .get(words.clone())?
            .iter()
            .copied()
            .collect::<Option<_>>()?;
        let span = *linked.iter().min()?..linked.iter().max()? + 1;
        let inside = links
            .iter()
            .flatten()
            .filter(|link| span.contains(link))
            .count();
        let is_phrase = inside == words.len() && span.len() <= words.len() + 1;
        (is_phrase && mt[words.clone()].iter().all(Form::is_word)).then_some(span)
    };
    let (span, words) = (0..5).find_map(|_| {
        let start = random.random_range(0..mt.len());
        let words = start..start + random.random_range(1..=5);
        Some((source_of(&words)?, words))
    })?;
    let tags = (sample.tags.as_ref()).map(|tags| [&tags[words.clone()], &[[0.0; TAGS]]].concat());
    let edited =
        |tags: &Vec<[f32; TAGS]>| mean(tags[..words.len()].iter().map(|tags| tags[1] + tags[2]));
    let score = tags.as_ref().map_or(sample.score, edited);
    Some(fragment(
        sample,
        Sentence::new(&text.source[span], &text.mt[words]),
        tags,
        score,
    ))
}

fn fragment<'a>(
    of: &Sample,
    sentence: Sentence<'a>,
    tags: Option<Vec<[f32; TAGS]>>,
    score: f32,
) -> Sample<'a> {
    Sample {
        sentence,
        origin: Origin::Fragment,
        row: of.row,
        source_id: of.source_id,
        other_row: None,
        post_edit: None,
        tags,
        score,
    }
}
