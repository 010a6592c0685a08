use std::ops::Range;

use mtqe_core::Side;
use mtqe_language::Language;

use crate::context::Context;
use crate::rule::{Description, Example, Place, Report, Rule, Setup, quote};

pub(crate) const DESCRIPTION: Description = Description {
    name: "end-punctuation",
    finds: "A full stop, question mark, colon or ellipsis that ends one side only. This is a warning. \
        Each script's own marks count, such as `。`, `।`, `؟` and Greek's `;`. Thai needs none.",
    why: "A question turns into a statement, or the translation was cut short.",
    example: Example::new("Delete the file?", "Datei löschen.", "Datei löschen?"),
};

/// Closing marks, which languages put on either side of the stop, and marks of direction.
const CLOSERS: &str = "\"'”“’‘»«›‹)]）」』】》\u{200b}\u{200e}\u{200f}\u{202c}";

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    /// A full stop or an exclamation mark, which languages trade for each other.
    Stop,
    Question,
    Colon,
    Ellipsis,
}

pub(crate) fn prepare(setup: &Setup) -> Option<impl Rule + use<>> {
    // Thai and Lao end no sentence with a mark, and Armenian marks a question on one of its words.
    let has_marks =
        |language: &Language| !matches!(language.script(), Some("Thai" | "Laoo" | "Tibt" | "Armn"));
    (has_marks(setup.pair.source()) && has_marks(setup.pair.target())).then_some(check)
}

fn check(context: &Context, report: &mut Report) {
    let prose = context.prose.map(|prose| prose.as_str());
    let source = ending(prose.source, context.pair.source());
    let mt = ending(prose.mt, context.pair.target());
    let (side, range, subject) = match (source, mt) {
        (Some((meant, _)), Some((mark, _))) if meant == mark => return,
        (_, Some((_, range)))
            if is_abbreviation(&prose.mt[..range.end]) && !prose.source.ends_with('?') =>
        {
            return;
        }
        (Some((_, range)), None) if is_abbreviation(&prose.source[..range.end]) => return,
        (Some((_, range)), _) => (Side::Source, range, "The source"),
        (None, Some((_, range))) => (Side::Mt, range, "The translation"),
        (None, None) => return,
    };
    let mark = quote(&prose.side(side)[range.clone()]);
    let message = format!("{subject} alone ends with {mark}; make the two agree.");
    report.warning(Place::Prose(side, range), message);
}

fn ending(prose: &str, language: &Language) -> Option<(Mark, Range<usize>)> {
    let words = prose.trim_end_matches(|c: char| c.is_whitespace() || CLOSERS.contains(c));
    let (at, last) = words.char_indices().next_back()?;
    let mark = match last {
        '.' if words.ends_with("...") => return Some((Mark::Ellipsis, at - 2..words.len())),
        '…' | '⋯' => Mark::Ellipsis,
        '。' if words.ends_with("か。") => Mark::Question,
        '.' | '!' | '。' | '．' | '｡' | '！' | '।' | '॥' | '۔' | '።' | '។' | '။' => {
            Mark::Stop
        }
        '?' | '？' | '؟' | '\u{37e}' | '፧' => Mark::Question,
        ';' if language.script() == Some("Grek") => Mark::Question,
        ':' | '：' => Mark::Colon,
        _ => return None,
    };
    Some((mark, at..words.len()))
}

/// Whether `text` ends as `U.S.`, `z. B.`, `2027 г.` and the ordinal `3.` do.
fn is_abbreviation(text: &str) -> bool {
    let word = text
        .strip_suffix('.')
        .and_then(|text| text.rsplit([' ', '.']).next());
    word.is_some_and(|word| word.chars().count() == 1 && word != mtqe_markup::VARIABLE)
}
