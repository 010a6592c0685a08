//! Tells a Germanic compound or inflected form from a word that has a term's letters by chance.

use super::grammar::{is_vowel, letters};

/// The languages, and the letters of their inflections.
const ENDING_LETTERS: [(&[&str], &str); 2] = [
    (&["af", "de", "gsw", "nl"], "demnrst"),
    (&["da", "nb", "nn", "sv"], "ademnorst"),
];
const MOST_ENDING_LETTERS: usize = 5;
/// Suffixes that make another word: `Ventil`, `Ventilator`.
const SUFFIXES: [&str; 14] = [
    "abel", "al", "ant", "atie", "ation", "ativ", "ator", "ell", "eur", "ion", "ismus", "ist",
    "itat", "iv",
];
/// What may follow any root: the link of `Kontenplan`, and the suffixes of an action.
const LINKS: [&str; 3] = ["en", "ing", "ung"];
/// What a word loses before another: `Schraube`, `Schraubdeckel`.
const DROPPED: [&str; 5] = ["a", "e", "en", "n", "r"];
/// After such a root, a shorter rest that starts with a vowel is no word: `Karte`, `Kartoffel`.
const LEAST_VOWEL_PART: usize = 6;

/// Whether `word` may be built on `root`, a root of `term`. In other languages it always may.
pub(super) fn is_built_on(word: &str, root: &str, term: &str, language: &str) -> bool {
    let mut known = ENDING_LETTERS.iter();
    let Some((_, endings)) = known.find(|(codes, _)| codes.contains(&language)) else {
        return true;
    };
    let is_ending =
        |rest: &str| rest.len() <= MOST_ENDING_LETTERS && rest.chars().all(|c| endings.contains(c));
    let is_suffix = |rest: &str| {
        let mut after = SUFFIXES.iter().filter_map(|it| rest.strip_prefix(it));
        after.any(|after| matches!(after, "" | "e" | "en" | "er" | "n" | "s"))
    };
    let is_part = |rest: &str| {
        let may_follow = match term.strip_prefix(root) {
            Some("") => true,
            _ if LINKS.iter().any(|link| rest.starts_with(link)) => true,
            dropped => {
                dropped.is_none_or(|dropped| DROPPED.contains(&dropped))
                    && (!rest.starts_with(is_vowel) || letters(rest) >= LEAST_VOWEL_PART)
            }
        };
        may_follow && letters(rest) > 1 && rest.contains(is_vowel)
    };
    word.match_indices(root).any(|(at, _)| {
        let (head, rest) = (&word[..at], &word[at + root.len()..]);
        (head.is_empty() || head.contains(is_vowel))
            && !is_suffix(rest)
            && (is_ending(rest) || is_part(rest))
    })
}
