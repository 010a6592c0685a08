//! The kinds of damage, each as one edit of a text.

use std::ops::Range;

use mtqe_core::Harm;
use mtqe_text::{capitalize_first, is_punctuation, is_unspaced};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::lexicon::Lexicon;
use super::rules::Rewrite;

/// Tokens `old` become `new`.
pub(super) struct Edit {
    pub(super) old: Range<usize>,
    pub(super) new: Vec<String>,
    pub(super) harm: Harm,
}

pub(super) struct Damager<'a, 'b> {
    pub(super) lexicon: &'a Lexicon<'a>,
    pub(super) tokens: &'a [String],
    pub(super) random: &'b mut ChaCha8Rng,
}

impl Edit {
    fn new(old: Range<usize>, new: &[String], harm: Harm) -> Option<Self> {
        let new = new.to_vec();
        Some(Self { old, new, harm })
    }

    pub(super) fn apply(&self, tokens: &[String]) -> Vec<String> {
        let mut edited = [
            &tokens[..self.old.start],
            &self.new,
            &tokens[self.old.end..],
        ]
        .concat();
        // A lost capital would give the damage away.
        if let Some(first) = edited
            .first_mut()
            .filter(|_| tokens[0].starts_with(char::is_uppercase))
        {
            *first = capitalize_first(first);
        }
        edited
    }
}

impl Damager<'_, '_> {
    /// Some error of meaning. A kind that does not fit the text gives way to another.
    pub(super) fn any(&mut self) -> Option<Edit> {
        type Kind<'a, 'b> = fn(&mut Damager<'a, 'b>) -> Option<Edit>;
        let kinds: [(Kind, u32); 8] = [
            (Self::negate, 12),
            (Self::contrast, 24),
            (Self::rename, 16),
            (Self::drop_word, 18),
            (Self::drop_phrase, 9),
            (Self::add_word, 10),
            (Self::swap_word, 14),
            (Self::reorder, 2),
        ];
        (0..8).find_map(|_| kinds.choose_weighted(self.random, |kind| kind.1).ok()?.0(self))
    }

    /// Takes away the text's one negation.
    pub(super) fn affirm(&mut self) -> Option<Edit> {
        let found = self.matches(&self.lexicon.rules.affirming);
        let shared = found.first()?.0.end - 1;
        let is_alone = found.iter().all(|(place, _)| place.contains(&shared));
        self.rewrite(&found, Harm::Negation).filter(|_| is_alone)
    }

    /// A failure of the whole engine, for a text that translates `source`.
    pub(super) fn gross(&mut self, source: &[String]) -> Edit {
        let (tokens, share) = (self.tokens, self.random.random_range(0.2..0.7));
        let part = |text: &[String]| ((text.len() as f32 * share) as usize).max(1);
        let (all, tail) = (0..tokens.len(), part(tokens)..tokens.len());
        let (old, new, harm) = match self
            .random
            .random_range(0..if tokens.len() < 4 { 3 } else { 8 })
        {
            0 | 1 => (all, source.to_vec(), Harm::Other),
            2 | 3 => {
                let others = self.lexicon.texts.choose_multiple(self.random, 4);
                let other = others.min_by_key(|other| other.tokens.len().abs_diff(tokens.len()));
                (
                    all,
                    other.map_or(source, |other| &other.tokens).to_vec(),
                    Harm::Other,
                )
            }
            4 => (tail, source[part(source)..].to_vec(), Harm::Other),
            5 | 6 => (tail, Vec::new(), Harm::Unmatched),
            _ => {
                let period = self.random.random_range(1..=4.min(tail.start));
                let repeated = tokens[tail.start - period..tail.start]
                    .iter()
                    .cloned()
                    .cycle();
                let count = period * self.random.random_range(4..24_usize).div_ceil(period);
                (
                    tail.start..tail.start,
                    repeated.take(count).collect(),
                    Harm::Unmatched,
                )
            }
        };
        Edit { old, new, harm }
    }

    fn negate(&mut self) -> Option<Edit> {
        let rules = &self.lexicon.rules;
        let found = self.matches(&rules.negating);
        let is_affirmative = self.matches(&rules.affirming).is_empty();
        self.rewrite(&found, Harm::Negation)
            .filter(|_| is_affirmative)
    }

    fn contrast(&mut self) -> Option<Edit> {
        let mut found = self.matches(&self.lexicon.rules.contrasting);
        // Prepositions have too many uses, except as all of a label.
        let is_telling = |place: &Range<usize>| self.tokens[place.start].len() > 3;
        if self.tokens.len() > 3 && self.random.random_bool(0.85) {
            found.retain(|(place, _)| is_telling(place) && self.tokens[place.start] != "from");
        }
        self.rewrite(&found, Harm::Other)
    }

    fn rename(&mut self) -> Option<Edit> {
        let mut old = self
            .lexicon
            .names_in(self.tokens)
            .choose(self.random)?
            .clone();
        let mut new = *self.lexicon.names.choose(self.random)?;
        if self.random.random() {
            let at = self.random.random_range(old);
            old = at..at + 1;
            let near = self
                .lexicon
                .other_word(&self.tokens[at..=at], true, self.random);
            new = near.unwrap_or(&new[..1]);
        }
        let is_new = new.iter().all(|word| !self.tokens.contains(word));
        Edit::new(old, new, Harm::Name).filter(|_| is_new)
    }

    fn drop_word(&mut self) -> Option<Edit> {
        Edit::new(self.word()?, &[], Harm::Unmatched)
    }

    /// From a word up to the next punctuation, or for a few words.
    fn drop_phrase(&mut self) -> Option<Edit> {
        let (word, tokens) = (self.word()?, self.tokens);
        let scale = if tokens[word.start].starts_with(is_unspaced) {
            2
        } else {
            1
        };
        let start = word.start.saturating_sub(self.random.random_range(0..=2));
        let longest = scale * if self.random.random() { 12 } else { 3 };
        let limit = tokens.len().min(word.end + longest);
        let end = (word.end..limit)
            .find(|&at| is_punctuation(&tokens[at]))
            .unwrap_or(limit);
        Edit::new(start..end, &[], Harm::Unmatched).filter(|_| 3 * (end - start) < 2 * tokens.len())
    }

    fn add_word(&mut self) -> Option<Edit> {
        let at = self.word()?.start;
        let before = &self.tokens[at.checked_sub(1)?];
        let new = *self.lexicon.modifiers.get(&**before)?.choose(self.random)?;
        let edit = Edit::new(at..at, std::slice::from_ref(new), Harm::Unmatched);
        edit.filter(|_| !self.tokens.contains(new))
    }

    fn swap_word(&mut self) -> Option<Edit> {
        let (old, is_near) = (self.word()?, self.random.random_bool(0.6));
        let new = self
            .lexicon
            .other_word(&self.tokens[old.clone()], is_near, self.random)?;
        Edit::new(old, new, Harm::Other)
    }

    /// Two names change places, and with them who did what.
    fn reorder(&mut self) -> Option<Edit> {
        let (names, tokens) = (self.lexicon.names_in(self.tokens), self.tokens);
        let is_apart = |pair: &&[Range<usize>]| (2..=5).contains(&(pair[1].start - pair[0].end));
        let [first, second] = names.windows(2).find(is_apart)? else {
            return None;
        };
        let between = &tokens[first.end..second.start];
        let new = [&tokens[second.clone()], between, &tokens[first.clone()]].concat();
        Edit::new(first.start..second.end, &new, Harm::Name)
    }

    fn word(&mut self) -> Option<Range<usize>> {
        self.lexicon
            .words_in(self.tokens)
            .choose(self.random)
            .cloned()
    }

    fn matches<'r>(&self, rewrites: &'r [Rewrite]) -> Vec<(Range<usize>, &'r Rewrite)> {
        let plain = |token: &String| token.to_lowercase().replace('’', "'");
        let tokens: Vec<String> = self.tokens.iter().map(plain).collect();
        let mut found = Vec::new();
        for at in 0..tokens.len() {
            let fitting = rewrites
                .iter()
                .filter(|rewrite| tokens[at..].starts_with(&rewrite.old));
            found.extend(fitting.map(|rewrite| (at..at + rewrite.old.len(), rewrite)));
        }
        found
    }

    /// One of `found`, less the tokens that it keeps at either end.
    fn rewrite(&mut self, found: &[(Range<usize>, &Rewrite)], harm: Harm) -> Option<Edit> {
        let (place, Rewrite { old, new }) = found.choose(self.random)?;
        let is_same = |(old, new): &(&String, &String)| **old == new.to_lowercase();
        let head = old.iter().zip(new).take_while(is_same).count();
        let tail = old[head..]
            .iter()
            .rev()
            .zip(new[head..].iter().rev())
            .take_while(is_same)
            .count();
        let mut edit = Edit::new(
            place.start + head..place.end - tail,
            &new[head..new.len() - tail],
            harm,
        )?;
        if head == 0 && tail == 0 && self.tokens[place.start].starts_with(char::is_uppercase) {
            edit.new
                .iter_mut()
                .take(1)
                .for_each(|first| *first = capitalize_first(first));
        }
        Some(edit)
    }
}
