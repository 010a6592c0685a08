//! The search for the split whose parts are most frequent.

use std::ops::Range;

use mtqe_store::Stored;
use serde::{Deserialize, Serialize};

use crate::counts::{Counts, fold_case, has_capital, is_hyphen, is_word};

/// The search is quadratic in a word's length.
const MAX_WORD_BYTES: usize = 100;
const MAX_PARTS: usize = 5;
/// Strings of up to this many letters turn up by chance, as abbreviations and foreign words.
const SHORT_LETTERS: usize = 4;
/// Divides the mean for each part after the second, as short words are frequent and would win.
const EXTRA_PART_DIVISOR: f64 = 10.0;
/// A word this many times more frequent than its `-en` form is a particle, such as `unter`.
const PARTICLE_RATIO: u32 = 4;

/// Splits compounds into words that it has counted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Splitter {
    pub(crate) counts: Counts,
    pub(crate) settings: Settings,
}

/// What may be a part of a compound.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The fewest letters in a part.
    pub min_letters: usize,
    /// The fewest occurrences of a part of up to four letters. A longer one needs only one.
    pub min_short_count: u32,
    /// The lower-case letters that may join two parts, as `s` does in `Arbeitsplatz`.
    pub fillers: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            min_letters: 3,
            min_short_count: 3,
            fillers: ["s", "es", "n", "en"].map(String::from).to_vec(),
        }
    }
}

/// One part of a word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part<'a> {
    /// The part as the word spells it, without its filler or hyphen.
    pub text: &'a str,
    /// Its bytes in the word.
    pub range: Range<usize>,
}

/// The last parts of a word.
struct Tail {
    parts: Vec<Range<usize>>,
    log_counts: f64,
}

impl Splitter {
    /// Counts `tokens`: cased running text, with its punctuation as tokens of its own.
    pub fn train(tokens: impl IntoIterator<Item = impl AsRef<str>>, settings: &Settings) -> Self {
        let mut splitter = Self::train_without_analogy(tokens, settings);
        let ends = |noun: &str| {
            let parts = splitter.split_by_counts(noun)?;
            Some([&noun[..parts[1].start], &noun[parts.last()?.start..]].map(str::to_owned))
        };
        let nouns = splitter
            .counts
            .nouns()
            .filter(|noun| noun.len() <= MAX_WORD_BYTES);
        for [first, last] in Vec::from_iter(nouns.filter_map(ends)) {
            splitter.counts.add_compound(&first, &last);
        }
        splitter
    }

    /// The same for Koehn and Knight's rule alone, under which every part is a word of the text.
    pub fn train_without_analogy(
        tokens: impl IntoIterator<Item = impl AsRef<str>>,
        settings: &Settings,
    ) -> Self {
        Self {
            counts: Counts::of(tokens),
            settings: settings.clone(),
        }
    }

    /// The parts of `word`, in order. A word that is not a compound is its own only part.
    pub fn split<'a>(&self, word: &'a str) -> Vec<Part<'a>> {
        let part = |range: Range<usize>| Part {
            text: &word[range.clone()],
            range,
        };
        let mut parts = Vec::new();
        // A range of numbers or a dash is no compound.
        if word.contains(char::is_alphabetic) {
            let mut start = 0;
            for chunk in word.split_inclusive(is_hyphen) {
                let piece = chunk.trim_end_matches(is_hyphen);
                let shifted = |range: Range<usize>| part(start + range.start..start + range.end);
                match self.split_closed(piece) {
                    Some(ranges) => parts.extend(ranges.into_iter().map(shifted)),
                    None if piece.is_empty() => {}
                    None => parts.push(shifted(0..piece.len())),
                }
                start += chunk.len();
            }
        }
        if parts.len() < 2 {
            parts.clear();
            parts.push(part(0..word.len()));
        }
        parts
    }

    fn split_closed(&self, word: &str) -> Option<Vec<Range<usize>>> {
        let shortest = self.settings.min_letters.saturating_mul(2);
        if !(shortest..=MAX_WORD_BYTES).contains(&word.len()) || !is_word(word) {
            return None;
        }
        let folded = fold_case(word);
        let whole = self.counts.get(&folded);
        let is_noun = if whole.total() == 0 {
            has_capital(word)
        } else {
            whole.capital > whole.lower
        };
        if !is_noun {
            return None;
        }
        self.split_by_counts(&folded)
            .or_else(|| self.split_by_analogy(&folded))
    }

    /// Koehn and Knight's rule: the split with the highest geometric mean of counts, if
    /// that beats the count of the whole word.
    fn split_by_counts(&self, folded: &str) -> Option<Vec<Range<usize>>> {
        let mean = |tail: &Tail| {
            let parts = tail.parts.len() as f64;
            tail.log_counts / parts - (parts - 2.0) * EXTRA_PART_DIVISOR.ln()
        };
        let tails = self.tails(folded).into_iter();
        let best = tails
            .filter(|tail| tail.parts[0].start == 0 && tail.parts.len() > 1)
            .max_by(|a, b| mean(a).total_cmp(&mean(b)))?;
        (mean(&best) > f64::from(self.counts.get(folded).total()).ln()).then_some(best.parts)
    }

    /// For each start and number of parts, the best way to cover the rest of the word.
    fn tails(&self, folded: &str) -> Vec<Tail> {
        let mut tails: Vec<Tail> = Vec::new();
        let mut scratch = String::new();
        for (start, _) in folded.char_indices().rev() {
            let mut best = [const { None::<Tail> }; MAX_PARTS];
            let head = &folded[start..];
            if let Some(log_counts) = self.log_count(head, || self.counts.get(head).as_noun()) {
                let parts = std::iter::once(start..folded.len()).collect();
                best[0] = Some(Tail { parts, log_counts });
            }
            for tail in tails.iter().filter(|tail| tail.parts.len() < MAX_PARTS) {
                let joined = &folded[start..tail.parts[0].start];
                let fillers = self.settings.fillers.iter();
                let stems = fillers.filter_map(|filler| joined.strip_suffix(filler.as_str()));
                for stem in stems.chain([joined]) {
                    let count = || self.modifier_count(stem, stem == joined, &mut scratch);
                    let Some(log_count) = self.log_count(stem, count) else {
                        continue;
                    };
                    let log_counts = log_count + tail.log_counts;
                    let slot = &mut best[tail.parts.len()];
                    if slot.as_ref().is_none_or(|old| log_counts > old.log_counts) {
                        let mut parts = tail.parts.clone();
                        parts.insert(0, start..start + stem.len());
                        *slot = Some(Tail { parts, log_counts });
                    }
                }
            }
            tails.extend(best.into_iter().flatten());
        }
        tails
    }

    /// The logarithm of `count`, if `part` is long and frequent enough.
    fn log_count(&self, part: &str, count: impl FnOnce() -> u32) -> Option<f64> {
        let letters = part.chars().count();
        let count = (letters >= self.settings.min_letters.max(1)).then(count)?;
        let least = if letters <= SHORT_LETTERS {
            self.settings.min_short_count
        } else {
            1
        };
        (count >= least.max(1)).then(|| f64::from(count).ln())
    }

    /// The count of a part before the last: a noun, or, with no filler after it, the stem of a
    /// noun in `-e` (`Schul|hof`), of a verb (`Schreib|tisch`) or of an adjective (`Groß|stadt`).
    pub(crate) fn modifier_count(&self, stem: &str, bare: bool, scratch: &mut String) -> u32 {
        let own = self.counts.get(stem);
        if !bare || stem.chars().count() <= self.settings.min_letters {
            return own.as_noun();
        }
        stem.clone_into(scratch);
        scratch.push('e');
        let clipped_noun = self.counts.get(scratch).as_noun();
        scratch.push('n');
        let inflected = self.counts.get(scratch).lower;
        if own.lower / PARTICLE_RATIO > inflected {
            return own.as_noun();
        }
        own.as_noun().max(clipped_noun).max(inflected)
    }
}

impl Stored for Splitter {
    const KIND: &'static str = "compound splitter";
    const VERSION: u32 = 1;
}
