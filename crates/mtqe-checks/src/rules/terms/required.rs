//! Finds one required term in a translation. A miss makes a false alarm, so it is lenient.

use std::ops::Range;

use mtqe_text::is_unspaced;

use super::compound::is_built_on;
use super::grammar::{Form, Grammar, is_vowel, letters, without_ending};

/// A shorter root counts only as the start or the end of a compound.
const LEAST_INNER_ROOT: usize = 4;
/// Languages in which a root's last consonant seldom changes, and the fewest letters that must be
/// left without it there and elsewhere.
const STEADY: [&str; 10] = ["ca", "da", "de", "en", "es", "fr", "it", "nb", "nl", "sv"];
const LEAST_STEADY_ROOT: usize = 6;
const LEAST_CHANGING_ROOT: usize = 4;
/// The most letters of an article or a preposition inside a term, which may change: `de`, `du`.
const MOST_LINK_LETTERS: usize = 3;

/// The particles of separable verbs, without accents, the longest first.
const GERMAN_PARTICLES: &str = "zusammen zuruck herunter weiter durch hinzu hoch fest fort frei nach auf aus bei dar ein her hin los mit vor weg ab an um zu";
const DUTCH_PARTICLES: &str =
    "terug samen door over voor vast aan bij mee toe uit weg af in na om op";

/// A translation that a glossary asks for.
pub(super) struct Required {
    /// As the glossary writes it.
    pub(super) text: String,
    words: Vec<Part>,
    /// For what may be a separable verb, its particle and the consonants of its root.
    separable: Option<(String, String)>,
}

/// A word of the term.
struct Part {
    form: Form,
    /// What its inflected forms may start with.
    roots: Vec<String>,
}

impl Required {
    pub(super) fn new(text: &str, grammar: &Grammar) -> Self {
        // A Japanese verb or adjective inflects in its last hiragana.
        let root = text.trim_end_matches(|c| ('ぁ'..='ゖ').contains(&c));
        let forms = grammar.forms(if root.is_empty() { text } else { root });
        let separable = if let [verb] = &forms[..] {
            separate(&verb.text, grammar)
        } else {
            None
        };
        let words = forms.into_iter().map(|form| Part {
            roots: roots(&form, grammar),
            form,
        });
        Self {
            text: text.to_owned(),
            words: words.collect(),
            separable,
        }
    }

    /// Whether the translation has it. A term that has only signs is looked for as it is.
    pub(super) fn is_in(&self, mt: &str, forms: &[Form], grammar: &Grammar) -> bool {
        if self.words.is_empty() {
            return mt.contains(&self.text);
        }
        (0..forms.len()).any(|start| self.at(forms, start, grammar).is_some())
            || self.is_separated(forms)
    }

    /// The words that it takes up in `text`, if it starts at word `start`.
    pub(super) fn at(
        &self,
        text: &[Form],
        start: usize,
        grammar: &Grammar,
    ) -> Option<Range<usize>> {
        let mut end = start;
        for (index, part) in self.words.iter().enumerate() {
            let is_inner = index > 0 && index + 1 < self.words.len();
            let is_spaced = !part.form.text.starts_with(is_unspaced);
            let is_link = |word: &Form| {
                is_inner
                    && is_spaced
                    && letters(&part.form.text).max(letters(&word.text)) <= MOST_LINK_LETTERS
            };
            // An article may come between two words.
            let reach = 1 + usize::from(index > 0 && is_spaced);
            end += 1 + text[end..]
                .iter()
                .take(reach)
                .position(|word| part.is_used(word, grammar) || is_link(word))?;
        }
        Some(start..end)
    }

    /// The most words that it can take up.
    pub(super) fn most_words(&self) -> usize {
        2 * self.words.len()
    }

    pub(super) fn letters(&self) -> usize {
        self.words.iter().map(|part| letters(&part.form.text)).sum()
    }

    pub(super) fn is_exactly(&self, words: &[Form]) -> bool {
        self.words
            .iter()
            .map(|part| &part.form.text)
            .eq(words.iter().map(|word| &word.text))
    }

    /// Whether `text` has `abbrechen` as `bricht … ab`, `abgebrochen` or `abzubrechen`.
    fn is_separated(&self, text: &[Form]) -> bool {
        let Some((particle, root)) = &self.separable else {
            return false;
        };
        let is_verb = |word: &str| {
            consonants(word)
                .strip_prefix(root.as_str())
                .is_some_and(|ending| {
                    matches!(
                        ending,
                        "" | "n" | "t" | "st" | "tn" | "tt" | "d" | "dn" | "nd"
                    )
                })
        };
        let is_joined = |word: &Form| {
            let rest = word.text.strip_prefix(particle.as_str());
            rest.is_some_and(|rest| {
                ["", "ge", "zu"]
                    .iter()
                    .filter_map(|infix| rest.strip_prefix(infix))
                    .any(is_verb)
            })
        };
        let before_particle = text
            .iter()
            .rposition(|word| word.text == *particle)
            .map_or(&[][..], |at| &text[..at]);
        text.iter().any(is_joined) || before_particle.iter().any(|word| is_verb(&word.text))
    }
}

impl Part {
    fn is_used(&self, word: &Form, grammar: &Grammar) -> bool {
        let term = &self.form;
        let is_inflected = |root: &String| {
            let ending = grammar.ending.min(2 * letters(root));
            let mut endings = grammar
                .without_clitics(&word.text)
                .filter_map(|bare| bare.strip_prefix(root.as_str()));
            endings.any(|rest| letters(rest) <= ending)
        };
        let is_compound = || {
            let is_edge = letters(&term.text) > 1
                && (word.text.starts_with(&term.text)
                    || word.text.ends_with(&term.text)
                    || word.stem.ends_with(&term.text));
            is_edge
                || self
                    .roots
                    .iter()
                    .any(|root| letters(root) >= LEAST_INNER_ROOT && word.text.contains(root))
        };
        if term.text.starts_with(char::is_numeric) || letters(&term.text) == 1 {
            return word.text == term.text;
        }
        let is_base = |root: &String| is_built_on(&word.text, root, &term.text, grammar.code());
        let has_root =
            || self.roots.iter().any(is_inflected) || (grammar.has_compounds && is_compound());
        word.stem == term.stem || (has_root() && self.roots.iter().any(is_base))
    }
}

fn roots(form: &Form, grammar: &Grammar) -> Vec<String> {
    let word = match grammar.code() {
        "ar" => form.text.strip_prefix("ال").unwrap_or(&form.text),
        _ => &form.text,
    };
    let bare = without_ending(word);
    let mut roots = vec![word.to_owned(), bare.to_owned()];
    roots.extend(Some(form.stem.clone()).filter(|stem| letters(stem) >= LEAST_INNER_ROOT));
    let mut chars = bare.chars();
    if let Some(last) = chars.next_back() {
        let rest = chars.as_str();
        // The last consonant changes: `kitap`, `kitabı`.
        let least = if STEADY.contains(&grammar.code()) {
            LEAST_STEADY_ROOT
        } else {
            LEAST_CHANGING_ROOT
        };
        roots.extend(Some(rest.to_owned()).filter(|rest| letters(rest) >= least));
        // It goes with its vowel: `asiakas`, `asiakkaan`.
        roots.extend(Some(without_ending(rest).to_owned()).filter(|root| letters(root) > least));
        // The vowel before it drops out: `účet`, `účtu`.
        let before_vowel = rest
            .strip_suffix(['e', 'o', 'е', 'о'])
            .filter(|root| bare == word && letters(root) > 1);
        roots.extend(before_vowel.map(|root| format!("{root}{last}")));
    }
    // Portuguese: `ação`, `ações`.
    roots.extend(word.strip_suffix("ao").map(|root| format!("{root}oe")));
    roots.sort_unstable();
    roots.dedup();
    roots
}

fn separate(verb: &str, grammar: &Grammar) -> Option<(String, String)> {
    let particles = match grammar.code() {
        "de" => GERMAN_PARTICLES,
        "nl" => DUTCH_PARTICLES,
        _ => return None,
    };
    let root = verb.strip_suffix('n')?;
    particles.split(' ').find_map(|particle| {
        let root = consonants(root.strip_prefix(particle)?);
        (root.len() > 1).then(|| (particle.to_owned(), root))
    })
}

/// The consonants of `word`, each run of one written once. A strong verb keeps them as its vowel changes.
fn consonants(word: &str) -> String {
    let mut chars: Vec<char> = word.chars().collect();
    chars.dedup();
    chars.into_iter().filter(|&c| !is_vowel(c)).collect()
}
