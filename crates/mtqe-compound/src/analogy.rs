//! Splits that the counts alone miss, by analogy with the compounds in the training text.

use std::ops::Range;

use crate::Splitter;

const MIN_LETTERS: usize = 4;
/// Where both parts are known, one of them must be in so many compounds.
const MIN_COMPOUNDS_OF_EITHER: u32 = 2;
/// Where only one is, it must be in so many, and in twice as many if it has the fewest letters.
const MIN_COMPOUNDS_OF_ONE: u32 = 5;
/// A more frequent word with an unknown part is more likely a name or a simple word.
const MAX_COUNT_WITH_UNKNOWN_PART: u32 = 3;

impl Splitter {
    /// The best cut of a case-folded noun in two, the first part without its filler.
    pub(crate) fn split_by_analogy(&self, folded: &str) -> Option<Vec<Range<usize>>> {
        let letters = folded.chars().count();
        let least = MIN_LETTERS.max(self.settings.min_letters);
        let is_rare = self.counts.get(folded).total() <= MAX_COUNT_WITH_UNKNOWN_PART;
        let cuts = folded.char_indices().enumerate();
        let cuts = cuts.filter(|&(before, _)| before >= least && letters - before >= least);
        // Two known parts beat one. Then more compounds win, or a longer known part.
        let ranked = cuts.filter_map(|(before, (at, _))| {
            let (first, last) = folded.split_at(at);
            let (starts, ends) = self.counts.compounds_with(first, last);
            let is_first_known =
                starts > 0 || self.modifier_count(first, true, &mut String::new()) > 0;
            if starts.max(ends) >= MIN_COMPOUNDS_OF_EITHER && is_first_known && self.can_end(last) {
                return Some((true, starts.saturating_add(ends) as usize, at));
            }
            let sides = [(starts, before), (ends, letters - before)].into_iter();
            let known = sides.filter(|&(compounds, own)| {
                let needed = MIN_COMPOUNDS_OF_ONE * if own > MIN_LETTERS { 1 } else { 2 };
                is_rare && compounds >= needed && letters - own > MIN_LETTERS
            });
            Some((false, known.map(|(_, own)| own).max()?, at))
        });
        let (.., at) = ranked.max()?;
        Some(vec![0..self.stem(&folded[..at]).len(), at..folded.len()])
    }

    /// A noun, or one that a verb gives, as `saugen` gives `Sauger`.
    fn can_end(&self, part: &str) -> bool {
        let is_verb = |stem| self.counts.get(&format!("{stem}en")).lower > 0;
        self.counts.get(part).as_noun() > 0 || part.strip_suffix("er").is_some_and(is_verb)
    }

    /// `part`, without a filler if it is then a more frequent noun.
    fn stem<'a>(&self, part: &'a str) -> &'a str {
        let fillers = self.settings.fillers.iter();
        let stems = fillers.filter_map(|filler| part.strip_suffix(filler.as_str()));
        let stems = stems.filter(|stem| stem.chars().count() >= self.settings.min_letters.max(1));
        // Of equals the last wins, which is the whole part.
        (stems
            .chain([part])
            .max_by_key(|stem| self.counts.get(stem).as_noun()))
        .unwrap_or(part)
    }
}
