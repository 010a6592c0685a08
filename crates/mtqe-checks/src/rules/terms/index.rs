//! Finds which of many terms a text has. A wrong hit makes a false alarm, so it is strict.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;

use super::grammar::{Form, Grammar, letters, without_ending};
use crate::words::Key;

/// The fewest letters of a term that is looked for at the start or the end of a word.
const LEAST_PART: usize = 4;
/// The fewest letters of the other part of a compound.
const LEAST_OTHER_PART: usize = 3;
/// A shorter term may be in a compound by chance, as `Werk` is in `Werkzeug`.
const LEAST_TELLING_PART: usize = 7;
/// A longer word is not taken apart, which bounds the cost.
const MOST_WORD_BYTES: usize = 120;
/// The most letters that inflection takes off a term.
const MOST_DROPPED: usize = 3;
/// A term in capitals with no more letters is an acronym: `IT` is not `it`.
const MOST_ACRONYM_LETTERS: usize = 4;

/// A trie over the stems of the terms' words.
pub(super) struct Index {
    pub(super) grammar: Grammar,
    /// Each term's words. A term's number is its place here.
    terms: Vec<Vec<Form>>,
    /// From a node and a stem to the next node. The root is 0.
    nodes: HashMap<(usize, Key), usize>,
    /// The same from a node and a word's `root`, which several stems may share.
    by_root: HashMap<(usize, Key), Vec<usize>>,
    /// The terms that end at a node.
    ends: HashMap<usize, Vec<usize>>,
    /// The terms of one word, by its text.
    parts: HashMap<Key, usize>,
}

/// A term in a text.
#[derive(Clone)]
pub(super) struct Hit {
    pub(super) term: usize,
    pub(super) words: Range<usize>,
    pub(super) fit: Fit,
    /// The letters of the term.
    pub(super) letters: usize,
}

/// How a text has a term, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Exact,
    Inflected,
    Compound,
    /// In a compound, and perhaps by chance.
    Chance,
}

impl Index {
    pub(super) fn new(grammar: Grammar) -> Self {
        Self {
            grammar,
            terms: Vec::new(),
            nodes: HashMap::default(),
            by_root: HashMap::default(),
            ends: HashMap::default(),
            parts: HashMap::default(),
        }
    }

    /// Adds a term unless it is there, and gives its number. It is `None` for one with no words.
    pub(super) fn insert(&mut self, term: &str) -> Option<usize> {
        let forms = self.grammar.forms(term);
        if forms.is_empty() {
            return None;
        }
        let mut node = 0;
        for form in &forms {
            let (parent, new) = (node, self.nodes.len() + 1);
            node = *self
                .nodes
                .entry((parent, Key::of(&form.stem)))
                .or_insert(new);
            if let Some(root) = self.root(form).filter(|&root| root != form.stem) {
                let nodes = self.by_root.entry((parent, Key::of(root))).or_default();
                nodes.extend(Some(node).filter(|node| !nodes.contains(node)));
            }
        }
        let ends = self.ends.entry(node).or_default();
        let is_same = |(a, b): (&Form, &Form)| a.text == b.text && is_acronym(a) == is_acronym(b);
        if let Some(&known) = ends
            .iter()
            .find(|&&known| self.terms[known].iter().zip(&forms).all(is_same))
        {
            return Some(known);
        }
        let number = self.terms.len();
        ends.push(number);
        if let [form] = &forms[..]
            && self.grammar.has_compounds
            && !is_acronym(form)
        {
            self.parts.insert(Key::of(&form.text), number);
        }
        self.terms.push(forms);
        Some(number)
    }

    /// Every term in `text`, overlapping or not.
    pub(super) fn find(&self, text: &[Form]) -> Vec<Hit> {
        let mut hits = Vec::new();
        if self.terms.is_empty() {
            return hits;
        }
        // The terms that are under way: each one's node and first word.
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (at, word) in text.iter().enumerate() {
            open.push((0, at));
            let keys = self.keys(word);
            let mut next = Vec::new();
            for (node, start) in open {
                for edge in keys.iter().map(|&key| (node, key)) {
                    let nodes = self
                        .by_root
                        .get(&edge)
                        .into_iter()
                        .flatten()
                        .chain(self.nodes.get(&edge));
                    next.extend(nodes.map(|&node| (node, start)));
                }
            }
            next.sort_unstable();
            next.dedup();
            open = next;
            for &(node, start) in &open {
                for &term in self.ends.get(&node).into_iter().flatten() {
                    let words = start..at + 1;
                    hits.extend(
                        self.fit(&self.terms[term], &text[words.clone()])
                            .map(|fit| self.hit(term, words, fit)),
                    );
                }
            }
            for term in self.parts_of(word) {
                let is_telling = letters(&self.terms[term][0].text) >= LEAST_TELLING_PART;
                hits.push(self.hit(
                    term,
                    at..at + 1,
                    if is_telling {
                        Fit::Compound
                    } else {
                        Fit::Chance
                    },
                ));
            }
        }
        hits
    }

    fn hit(&self, term: usize, words: Range<usize>, fit: Fit) -> Hit {
        Hit {
            term,
            words,
            fit,
            letters: self.terms[term]
                .iter()
                .map(|form| letters(&form.text))
                .sum(),
        }
    }

    /// `word` without its last vowels or its plural `s`. It backs up the stemmers, which give some
    /// nouns two stems. The English one needs no such help.
    fn root<'a>(&self, word: &'a Form) -> Option<&'a str> {
        let singular = word.text.strip_suffix('s').unwrap_or(&word.text);
        (self.grammar.code() != "en").then(|| without_ending(singular))
    }

    /// The stems that `word` may have.
    fn keys(&self, word: &Form) -> Vec<Key> {
        let mut stems = vec![word.stem.as_str()];
        stems.extend(self.root(word));
        if self.grammar.matches_starts() {
            for bare in self.grammar.without_clitics(&word.text) {
                let ends = bare
                    .char_indices()
                    .rev()
                    .map(|(at, _)| at)
                    .take(self.grammar.ending);
                let starts = ends
                    .map(|end| &bare[..end])
                    .filter(|start| letters(start) >= LEAST_PART);
                stems.extend(starts.chain([bare]));
            }
        }
        stems.into_iter().map(Key::of).collect()
    }

    /// How `words`, which have the stems of `term`, are that term. A stemmer also joins words
    /// that are only akin, such as `operator` and `operation`.
    fn fit(&self, term: &[Form], words: &[Form]) -> Option<Fit> {
        let mut fit = Fit::Exact;
        for (index, (term, word)) in term.iter().zip(words).enumerate() {
            if (index > 0 && word.is_apart && !term.is_apart)
                || (is_acronym(term) && !word.is_upper)
            {
                return None;
            }
            if term.text != word.text {
                self.is_inflected(&term.text, &word.text).then_some(())?;
                fit = Fit::Inflected;
            }
        }
        Some(fit)
    }

    fn is_inflected(&self, term: &str, word: &str) -> bool {
        let common_bytes = |word: &str| {
            let common = term.chars().zip(word.chars()).take_while(|(a, b)| a == b);
            common.map(|(c, _)| c.len_utf8()).sum::<usize>()
        };
        if self.grammar.code() == "en" {
            let common = common_bytes(word);
            let added = &word[common..];
            let undoubled = added.strip_prefix(|c| term.ends_with(c)).unwrap_or(added);
            let is_ending =
                |ending| matches!(ending, "" | "s" | "es" | "ies" | "d" | "ed" | "ied" | "ing");
            return matches!(&term[common..], "" | "e" | "y" | "s" | "es" | "ies")
                && (is_ending(added) || is_ending(undoubled));
        }
        let is_affixed =
            word.contains(term) && letters(word) <= letters(term) + self.grammar.ending;
        is_affixed
            || self.grammar.without_clitics(word).any(|bare| {
                let common = common_bytes(bare);
                letters(&term[common..]) <= MOST_DROPPED
                    && letters(&bare[common..]) <= self.grammar.ending
            })
    }

    /// The terms that `word` starts or ends with.
    fn parts_of(&self, word: &Form) -> Vec<usize> {
        let mut terms = Vec::new();
        if self.parts.is_empty() || word.text.len() > MOST_WORD_BYTES {
            return terms;
        }
        for (at, _) in word.text.char_indices() {
            let (head, tail) = word.text.split_at(at);
            let splits = [
                (head, tail),
                (tail, head),
                (word.stem.get(at..).unwrap_or_default(), head),
            ];
            let parts = splits.into_iter().filter(|(part, other)| {
                letters(part) >= LEAST_PART && letters(other) >= LEAST_OTHER_PART
            });
            terms.extend(parts.filter_map(|(part, _)| self.parts.get(&Key::of(part))));
        }
        terms
    }
}

/// The first hit of each term, in order, without those that overlap a longer one.
pub(super) fn longest(mut hits: Vec<Hit>, text: &[Form]) -> Vec<Hit> {
    hits.sort_by_key(|hit| {
        (
            Reverse(bytes(text, &hit.words).len()),
            hit.fit,
            Reverse(hit.letters),
        )
    });
    let mut is_taken = vec![false; text.len()];
    hits.retain(|hit| {
        let is_free = !is_taken[hit.words.clone()].contains(&true);
        if is_free {
            is_taken[hit.words.clone()].fill(true);
        }
        is_free
    });
    hits.sort_by_key(|hit| (hit.term, hit.fit == Fit::Chance, hit.words.start));
    hits.dedup_by_key(|hit| hit.term);
    hits.sort_by_key(|hit| hit.words.start);
    hits
}

/// The bytes of some of the words of `text`.
pub(super) fn bytes(text: &[Form], words: &Range<usize>) -> Range<usize> {
    text[words.start].range.start..text[words.end - 1].range.end
}

fn is_acronym(form: &Form) -> bool {
    form.is_upper && letters(&form.text) <= MOST_ACRONYM_LETTERS
}
