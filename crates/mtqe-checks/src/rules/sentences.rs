//! A sentence that is missing, added, repeated or copied, and a translation of the wrong length.

mod length;
mod pairing;
mod repeats;

use std::ops::Range;

use mtqe_core::{Segment, Side};
use mtqe_text::{ends_sentence, is_quote, split_sentences, tokenize};

use self::length::Scale;
use crate::context::Context;
use crate::rule::{Description, Example, Place, Report, Rule, Setup, quote};
use crate::vocabulary::{Role, Vocabulary};
use crate::words::{Case, Word};

pub(crate) const DESCRIPTION: Description = Description {
    name: "sentences",
    finds: "One sentence of several that is missing, added, repeated or left untranslated, and a \
        translation that is far too short or too long for its source. Sentences are paired by \
        their lengths, numbers, names and punctuation, so merged and split sentences pass. Thai \
        and Lao mark no sentence ends, so there only the whole length tells. A wrong sentence of \
        the right length takes a model to find: `mtqe score` adds the model's finding of one grossly \
        wrong sentence under this check.",
    why: "A score is a mean over the segment, so one lost warning in a paragraph hardly moves it.",
    example: Example::new(
        "Switch the pump off. Wait until the housing has cooled down. Remove the filter.",
        "Schalten Sie die Pumpe aus. Entfernen Sie den Filter.",
        "Schalten Sie die Pumpe aus. Warten Sie, bis das Gehäuse abgekühlt ist. Entfernen Sie den Filter.",
    ),
};

/// Languages that end a sentence with a space.
const UNMARKED: [&str; 2] = ["lo", "th"];
/// A shorter piece, in letters of English, is a list's number or an abbreviation, and no sentence.
const LEAST_LENGTH: f32 = 6.0;
/// The longest word before a full stop and a number that is taken for an abbreviation: `Sept. 2`.
const MOST_ABBREVIATION_CHARS: usize = 4;
/// What goes on with a sentence after a quotation in Korean and Japanese.
const QUOTATIVES: [&str; 5] = ["라고", "라며", "고", "하고", "と"];
/// The standard deviations by which a length may be off: that of a translation, that of one
/// sentence of several, and that of a paragraph whose sentences cannot be paired.
const MOST_DEVIATION: f32 = 3.6;
const MOST_SENTENCE_DEVIATION: f32 = 4.0;
const MOST_UNMARKED_DEVIATION: f32 = 2.1;

pub(crate) fn prepare(setup: &Setup) -> Option<impl Rule + use<>> {
    let languages = Segment::new(setup.pair.source(), setup.pair.target());
    Some(Sentences {
        scales: languages.map(|language| Scale::of(language)),
        vocabulary: (languages.source.code() != languages.mt.code())
            .then(|| Vocabulary::new(setup.pair)),
        are_marked: !UNMARKED.contains(&languages.source.code())
            && !UNMARKED.contains(&languages.mt.code()),
    })
}

struct Sentences {
    scales: Segment<Scale>,
    /// It is `None` for a pair of one language, where copies are right.
    vocabulary: Option<Vocabulary>,
    are_marked: bool,
}

/// A sentence of either side.
struct Sentence<'a> {
    /// Its bytes in the prose.
    range: Range<usize>,
    text: &'a str,
    words: &'a [Word],
    /// In letters of English.
    length: f32,
}

impl Rule for Sentences {
    fn check(&self, context: &Context, report: &mut Report) {
        let prose = context.prose.map(|prose| prose.as_str());
        let has_several = |text: &str| {
            text.trim_end_matches(|c: char| !c.is_alphanumeric())
                .contains(ends_sentence)
        };
        if let Some(range) = repeats::stutter(prose, &context.words) {
            let message = format!(
                "{} is repeated; remove it.",
                quote(&prose.mt[range.clone()])
            );
            return report.error(Place::Prose(Side::Mt, range), message);
        }
        let mut is_paragraph = false;
        if has_several(prose.source) || has_several(prose.mt) {
            let [source, mt] = Side::BOTH.map(|side| self.split(context, side));
            is_paragraph = source.len().max(mt.len()) > 1;
            let sentences = Segment::new(&source[..], &mt[..]);
            if is_paragraph
                && (self.check_copies(prose.mt, sentences, report)
                    || self.check_pairs(sentences, report))
            {
                return;
            }
        }
        let lengths = Segment::new(
            self.scales.source.length(prose.source),
            self.scales.mt.length(prose.mt),
        );
        let limit = if is_paragraph && !self.are_marked {
            MOST_UNMARKED_DEVIATION
        } else {
            MOST_DEVIATION
        };
        if length::deviation(lengths, &self.scales).abs() > limit {
            report.error(
                Place::Prose(Side::Mt, 0..prose.mt.len()),
                misfit("The translation", lengths),
            );
        }
    }
}

impl Sentences {
    fn split<'a>(&self, context: &'a Context, side: Side) -> Vec<Sentence<'a>> {
        let (text, scale) = (context.prose.side(side).as_str(), self.scales.side(side));
        let mut words = &context.words.side(side)[..];
        let has_capitals = words.iter().any(|word| word.case == Case::Title);
        let tokens = tokenize(text);
        let mut pieces: Vec<(Range<usize>, f32)> = Vec::new();
        for piece in split_sentences(&tokens) {
            let range = tokens[piece.start].range.start..tokens[piece.end - 1].range.end;
            let length = scale.length(&text[range.clone()]);
            let goes_on = goes_on(&text[..range.start], &text[range.clone()], has_capitals);
            match pieces.last_mut() {
                Some(last) if goes_on || length.min(last.1) < LEAST_LENGTH => {
                    *last = (last.0.start..range.end, last.1 + length)
                }
                _ => pieces.push((range, length)),
            }
        }
        let sentence = |(range, length): (Range<usize>, f32)| {
            let own;
            (own, words) =
                words.split_at(words.partition_point(|word| word.range.start < range.end));
            Sentence {
                text: &text[range.clone()],
                range,
                words: own,
                length,
            }
        };
        pieces.into_iter().map(sentence).collect()
    }

    /// Reports sentences that are repeated or untranslated. Returns whether there were any.
    fn check_copies(&self, mt: &str, sentences: Segment<&[Sentence]>, report: &mut Report) -> bool {
        let mut messages = Vec::new();
        let repeated = repeats::sentences(sentences).into_iter();
        messages.extend(repeated.map(|sentence| {
            (
                sentence,
                "is repeated; remove it, or translate the sentence that belongs here",
            )
        }));
        let is_shared = |sentence: &&Sentence| sentence.words.iter().all(|word| word.is_shared);
        // A copy of the whole source is for the check of language.
        if let Some(vocabulary) = &self.vocabulary
            && !sentences.mt.iter().all(|sentence| is_shared(&sentence))
        {
            let copies = sentences
                .mt
                .iter()
                .filter(is_shared)
                .filter(|copy| vocabulary.role_of_copy(mt, copy.words) == Role::Ordinary);
            messages
                .extend(copies.map(|sentence| (sentence, "is left untranslated; translate it")));
        }
        for (sentence, message) in &messages {
            report.error(
                Place::Prose(Side::Mt, sentence.range.clone()),
                format!("The sentence {} {message}.", quote(sentence.text)),
            );
        }
        !messages.is_empty()
    }

    /// Reports sentences with no counterpart or one of the wrong length. Returns whether there were any.
    fn check_pairs(&self, sentences: Segment<&[Sentence]>, report: &mut Report) -> bool {
        if !self.are_marked {
            return false;
        }
        let mut has_fault = false;
        for group in pairing::pair(sentences, &self.scales) {
            let (side, range, message) =
                match (&sentences.source[group.source], &sentences.mt[group.mt]) {
                    ([lost], []) => (
                        Side::Source,
                        &lost.range,
                        format!(
                            "A sentence seems to be missing, most likely {}; translate it.",
                            quote(lost.text)
                        ),
                    ),
                    ([], [added]) => (
                        Side::Mt,
                        &added.range,
                        format!(
                            "A sentence seems to have no source, most likely {}; remove it.",
                            quote(added.text)
                        ),
                    ),
                    ([source], [mt]) => {
                        let lengths = Segment::new(source.length, mt.length);
                        if length::deviation(lengths, &self.scales).abs() <= MOST_SENTENCE_DEVIATION
                        {
                            continue;
                        }
                        (
                            Side::Mt,
                            &mt.range,
                            misfit(&format!("The sentence {}", quote(mt.text)), lengths),
                        )
                    }
                    _ => continue,
                };
            report.error(Place::Prose(side, range.clone()), message);
            has_fault = true;
        }
        has_fault
    }
}

/// Whether `piece` goes on with the sentence before it. The splitter knows the abbreviations of
/// few languages, and a wrong cut would look like a sentence added.
fn goes_on(before: &str, piece: &str, has_capitals: bool) -> bool {
    let before = before.trim_end();
    let is_short = |rest: &str| {
        rest.chars()
            .rev()
            .take(MOST_ABBREVIATION_CHARS + 1)
            .any(|c| !c.is_alphabetic())
    };
    let ends_quotation = before
        .char_indices()
        .next_back()
        .is_some_and(|(at, _)| is_quote(&before[at..]));
    (has_capitals && piece.starts_with(char::is_lowercase))
        || (piece.starts_with(char::is_numeric) && before.strip_suffix('.').is_some_and(is_short))
        || (ends_quotation && QUOTATIVES.iter().any(|word| piece.starts_with(word)))
}

fn misfit(subject: &str, lengths: Segment<f32>) -> String {
    let percent = 100.0 * lengths.mt / lengths.source.max(1.0);
    let remedy = if lengths.mt < lengths.source {
        "missing"
    } else {
        "added"
    };
    format!(
        "{subject} has {percent:.0}% of the length that its source calls for; look for what is {remedy}."
    )
}
