use std::ops::Range;

use mtqe_core::Side;
use mtqe_markup::VARIABLE;

use crate::context::Context;
use crate::rule::{Description, Example, Place, Report, Rule, Setup, quote};

pub(crate) const DESCRIPTION: Description = Description {
    name: "doubled-words",
    finds: "A word written twice in a row, where the source repeats none. This is a warning. \
        Grammar's own pairs, such as `die die` and `nous nous`, pass, and languages that form \
        words by doubling are left alone.",
    why: "Engines stutter, and readers notice.",
    example: Example::new(
        "Close the window.",
        "Schließen Sie das Fenster Fenster.",
        "Schließen Sie das Fenster.",
    ),
};

/// Languages that double words for plurals, adverbs or stress.
const REDUPLICATING: &[&str] = &[
    "af", "az", "bn", "fil", "gu", "he", "hi", "id", "ja", "km", "kn", "ko", "lo", "ml", "mr",
    "ms", "ne", "pa", "sw", "ta", "te", "th", "tr", "ur", "vi", "yo", "zh",
];

/// The words that a language's grammar puts twice in a row.
fn grammatical(language: &str) -> &'static [&'static str] {
    match language {
        "de" => &["die", "der", "das", "den", "dem", "sie", "ihr"],
        "en" => &["had", "that", "is"],
        "fr" => &["nous", "vous", "faire", "en"],
        "nl" => &[
            "dat", "die", "het", "je", "ze", "zijn", "in", "op", "aan", "van", "voor",
        ],
        "da" | "nb" | "nn" | "no" | "sv" => &[
            "det", "de", "den", "der", "for", "för", "om", "på", "til", "i", "var", "så", "med",
        ],
        "es" | "pt" => &["se", "para", "como"],
        "ro" => &["care", "ai", "mai", "a"],
        "hu" => &["az", "ki", "meg"],
        _ => &[],
    }
}

pub(crate) fn prepare(setup: &Setup) -> Option<impl Rule + use<>> {
    let language = setup.pair.target().code();
    let allowed = grammatical(language);
    (!REDUPLICATING.contains(&language)).then_some(move |context: &Context, report: &mut Report| {
        let prose = context.prose.mt.as_str();
        let mut found = doubled(prose).filter(|(word, _)| !allowed.contains(word));
        if let Some((word, range)) = found.next()
            && doubled(
                &context
                    .prose
                    .source
                    .as_str()
                    .replace([',', '-'], " ")
                    .replace("  ", " "),
            )
            .next()
            .is_none()
        {
            let message = format!("{} is written twice; remove one.", quote(word));
            report.warning(Place::Prose(Side::Mt, range), message);
        }
    })
}

/// Each word that repeats the one before it, with the place of both.
fn doubled(prose: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    let (mut previous, mut next_start) = ("", 0);
    prose.split(' ').filter_map(move |token| {
        let (first, start) = (std::mem::replace(&mut previous, token), next_start);
        next_start += token.len() + 1;
        let word = token.get(..first.len())?;
        // Only the first of the two may start a sentence.
        let is_same = word.eq_ignore_ascii_case(first)
            && (word == first || !word.starts_with(char::is_uppercase));
        let is_word = || {
            !word.is_empty()
                && word != VARIABLE
                && word.chars().all(char::is_alphabetic)
                && token[word.len()..].chars().all(|c| ".,;:!?".contains(c))
        };
        (is_same && is_word()).then(|| (word, start - first.len() - 1..start + word.len()))
    })
}
