//! Text of one code page that was read in another. It shows as characters that no word has there.

use std::ops::Range;

use encoding_rs::{
    Encoding, ISO_8859_2, MACINTOSH, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1254,
    WINDOWS_1257,
};
use icu_locale::exemplar_chars::ExemplarCharacters;
use mtqe_language::Language;

use super::{upper_half, word_around};

/// The usual mistakes: the page that a text is in, and the one that it is read in.
static MISTAKES: [(&Encoding, &Encoding); 8] = [
    (MACINTOSH, WINDOWS_1252),
    (WINDOWS_1252, MACINTOSH),
    (WINDOWS_1250, WINDOWS_1252),
    (WINDOWS_1252, WINDOWS_1250),
    (ISO_8859_2, WINDOWS_1252),
    (WINDOWS_1254, WINDOWS_1252),
    (WINDOWS_1257, WINDOWS_1252),
    (WINDOWS_1252, WINDOWS_1251),
];

/// Signs of those pages that touch no small letter in real text.
const NEVER_IN_WORDS: &str = "§†‡¤¦¨¬¯¶¸ƒˆ˜‰˚˙˘˛˝∂∑∏∫◊├┬";

/// Signs that may start or end a word, but do not stand inside one.
const NEVER_INSIDE: &str = "€£¥¢‚„‹›¡¿¹³¼½¾±÷";

/// Signs that stand inside words in some languages, and for a letter in others.
const JOINERS: &str = "—–·";

/// Accented Latin letters in a row that no Latin word has, but another script's words become.
const MIN_RUN: usize = 5;

/// The most words that are looked up in the other side.
const MAX_SEARCHES: usize = 16;

/// How much of the other side is read to tell its script.
const MAX_SAMPLE_BYTES: usize = 64;

pub(super) struct Misread {
    /// The letters that the language's own turn into by the usual mistakes, sorted.
    suspects: Vec<char>,
    /// Irish writes `na hÉireann`.
    has_inner_capitals: bool,
}

impl Misread {
    pub(super) fn of(language: &Language) -> Self {
        let mut suspects = Vec::new();
        let alphabet = ExemplarCharacters::try_new_main(&(&language.identifier()).into());
        if let Some(alphabet) = alphabet.ok().filter(|_| language.script() == Some("Latn")) {
            let is_own = |c: char| c.to_lowercase().all(|c| alphabet.contains(c));
            for (right, wrong) in MISTAKES {
                let pairs = upper_half(right).into_iter().zip(upper_half(wrong));
                let spoilt = pairs.filter(|&(meant, read)| {
                    meant.is_lowercase() && is_own(meant) && !is_own(read)
                });
                suspects.extend(spoilt.map(|(_, read)| read).filter(|&read| {
                    JOINERS.contains(read) || (read.is_alphabetic() && !"ªºµ".contains(read))
                }));
            }
            suspects.sort_unstable();
        }
        Self {
            suspects,
            has_inner_capitals: matches!(language.code(), "ga" | "gd"),
        }
    }

    /// The first such character of `text`. What `other`, the other side, has too is meant.
    pub(super) fn find(&self, text: &str, other: &str) -> Option<Range<usize>> {
        let mut searches = 0..MAX_SEARCHES;
        let mut lacks = |piece: &str| searches.next().is_some() && !other.contains(piece);
        let (mut before, mut run) = (' ', 0);
        for (at, c) in text.char_indices() {
            let previous = std::mem::replace(&mut before, c);
            run = if matches!(c, '\u{a1}'..='ÿ') && (c != previous || c.is_alphabetic()) {
                run + 1
            } else {
                0
            };
            if c.is_ascii() && c != '?' {
                continue;
            }
            let range = at..at + c.len_utf8();
            let next = text
                .as_bytes()
                .get(range.end)
                .map_or(' ', |&byte| char::from(byte));
            let (after_small, before_small) =
                (previous.is_ascii_lowercase(), next.is_ascii_lowercase());
            let is_inside = previous.is_ascii_alphabetic() && before_small;
            if (run >= MIN_RUN && c.is_alphabetic()) || matches!(c, '\u{80}'..='\u{9f}') {
                return Some(range);
            }
            let is_misread = match c {
                _ if !after_small && !before_small => false,
                '?' => is_inside && lacks("?"),
                // The Mac's `Ö`.
                '…' => before_small && previous == ' ' && lacks("…") && lacks(".."),
                _ if NEVER_IN_WORDS.contains(c) => lacks(&text[range.clone()]),
                _ if NEVER_INSIDE.contains(c) => {
                    (is_inside || (before_small && c == '€')) && lacks(&text[range.clone()])
                }
                _ if JOINERS.contains(c) => {
                    after_small
                        && before_small
                        && self.suspects.binary_search(&c).is_ok()
                        && lacks(&text[range.clone()])
                }
                'À'..='ž'
                    if c.is_uppercase()
                        && (after_small || is_inside)
                        && !self.has_inner_capitals =>
                {
                    // An accented capital starts a part of a name in camel case too.
                    !"ÄÖÜÉÅİ".contains(c) || !before_small
                }
                _ if self.suspects.binary_search(&c).is_ok() => {
                    let word = &text[word_around(text, range.clone())];
                    // A name may have gained its accents, or come from another script.
                    let is_name = word
                        .trim_start_matches(|c: char| !c.is_alphabetic())
                        .starts_with(char::is_uppercase);
                    let stem = word
                        .split(|c: char| !c.is_ascii())
                        .max_by_key(|piece| piece.len());
                    lacks(&text[range.clone()])
                        && (!is_name
                            || (is_latin(other)
                                && stem.is_none_or(|stem| stem.len() == 1 || lacks(stem))))
                }
                _ => false,
            };
            if is_misread {
                return Some(range);
            }
        }
        None
    }
}

/// Whether most of the start of `text` is ASCII.
fn is_latin(text: &str) -> bool {
    let start = &text.as_bytes()[..text.len().min(MAX_SAMPLE_BYTES)];
    start.iter().filter(|byte| byte.is_ascii()).count() * 2 > start.len()
}
