//! The words and signs of one language that bear on quantities. `data/README.md` describes the lists.

use foldhash::HashMap;

use crate::chars::{Class, class, fold, is_hangul, is_letter};
use crate::units::Units;
use crate::value::Value;

const LISTS: [&str; 4] = [
    include_str!("../data/numerals.txt"),
    include_str!("../data/units.txt"),
    include_str!("../data/context.txt"),
    include_str!("../data/relations.txt"),
];

/// A numeral of this many bytes is taken as a stem, with no `*`. Shorter ones begin too many other words.
const STEM_BYTES: usize = 4;

/// A trie of phrases, by folded character.
pub(crate) struct Lexicon {
    edges: HashMap<(u32, char), u32>,
    /// The entries that end at each node. The root is node 0.
    nodes: Vec<Vec<Entry>>,
}

pub(crate) struct Entry {
    pub(crate) meaning: Meaning,
    /// The word has other meanings too.
    pub(crate) is_weak: bool,
    /// The word is an ordinal, which idioms use too.
    pub(crate) is_ordinal: bool,
    /// More letters may follow.
    is_stem: bool,
    /// The spelling, where its capitals matter.
    cased: Option<Box<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    Numeral(Value),
    /// Multiplies by this power of ten.
    Scale(i32),
    Month(u8),
    Unit(Units),
    /// A unit that stands before its number.
    UnitBefore(Units),
    /// The years to add to one of this era.
    Era(u64),
    And,
    Of,
    To,
    Per,
    Minus,
    Am,
    Pm,
    Clock,
    ClockBefore,
    MonthAfter,
    MonthBefore,
    HalfTo,
    HalfPast,
    Discount,
    Decade,
    DecadeBefore,
    Ordinal,
    Label,
    /// A particle that is written as a part of the next word.
    Proclitic,
    /// Begins as a listed word does, and means nothing here.
    Nothing,
}

/// A phrase found in a text.
#[derive(Clone, Copy)]
pub(crate) struct Hit<'a> {
    pub(crate) end: usize,
    /// Whether a word ends where it does.
    pub(crate) is_whole: bool,
    entries: &'a [Entry],
    /// A bit for each of the entries that fits the text.
    fitting: u32,
}

/// The keys and words that the lists have for a language, or for all under `*`.
pub(crate) fn listed(language: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = LISTS.iter().flat_map(|list| list.lines());
    let lines = lines.filter_map(|line| line.split_once(' '));
    (lines.filter(move |(codes, _)| codes.split(',').any(|code| code == language)))
        .flat_map(|(_, fields)| fields.split(' '))
        .filter_map(|field| field.split_once('='))
        .flat_map(|(key, words)| words.split(',').map(move |word| (key, word)))
}

impl Lexicon {
    pub(crate) fn new(language: &str) -> Self {
        let mut lexicon = Self {
            edges: HashMap::default(),
            nodes: vec![Vec::new()],
        };
        for (key, word) in listed("*").chain(listed(language)) {
            if let Some(meaning) = Meaning::of_key(key) {
                lexicon.add(word, meaning);
            }
        }
        lexicon
    }

    /// Adds a word in the notation of the lists.
    pub(crate) fn add(&mut self, word: &str, meaning: Meaning) {
        let phrase = word
            .trim_start_matches(['~', '^'])
            .trim_end_matches(['*', '!'])
            .replace('_', " ");
        let mut node = 0;
        for c in phrase.chars() {
            let fresh = self.nodes.len() as u32;
            node = *self.edges.entry((node, fold(c))).or_insert(fresh);
            if node == fresh {
                self.nodes.push(Vec::new());
            }
        }
        let is_long_numeral = matches!(meaning, Meaning::Numeral(_))
            && phrase.len() >= STEM_BYTES
            && phrase.chars().count() > 2;
        let entry = Entry {
            meaning,
            is_weak: word.starts_with('~'),
            is_ordinal: word.starts_with('^'),
            is_stem: word.ends_with('*') || (is_long_numeral && !word.ends_with('!')),
            cased: phrase.contains(char::is_uppercase).then(|| phrase.into()),
        };
        let entries = &mut self.nodes[node as usize];
        let is_same = |old: &Entry| {
            (old.meaning, old.is_stem, &old.cased) == (meaning, entry.is_stem, &entry.cased)
        };
        if !entries.iter().any(is_same) {
            entries.push(entry);
        }
    }

    /// The longest phrase that starts at a byte and ends with a word, or is a stem.
    pub(crate) fn find(&self, text: &str, start: usize) -> Option<Hit<'_>> {
        self.longest(text, start, |entry, is_whole| is_whole || entry.is_stem)
    }

    /// The longest phrase that starts at a byte and fits, given whether a word ends with it.
    pub(crate) fn longest(
        &self,
        text: &str,
        start: usize,
        fits: impl Fn(&Entry, bool) -> bool,
    ) -> Option<Hit<'_>> {
        let (mut node, mut best) = (0, None);
        for (offset, c) in text[start..].char_indices() {
            let Some(&next) = self.edges.get(&(node, fold(c))) else {
                break;
            };
            node = next;
            let entries = &self.nodes[node as usize][..];
            if entries.is_empty() {
                continue;
            }
            let end = start + offset + c.len_utf8();
            // Korean writes its particles on to any word, a Latin one too.
            let goes_on = |next: char| is_letter(next) && !is_hangul(next);
            let is_whole =
                class(c) != Class::Letter || is_hangul(c) || !text[end..].starts_with(goes_on);
            let with_case = |cased: Option<&str>| {
                let fitting = (0..u32::BITS)
                    .zip(entries)
                    .filter(|(_, entry)| entry.cased.as_deref() == cased && fits(entry, is_whole));
                fitting.fold(0, |bits, (bit, _)| bits | 1 << bit)
            };
            let fitting = match with_case(Some(&text[start..end])) {
                0 => with_case(None),
                exact => exact,
            };
            if fitting != 0 {
                best = Some(Hit {
                    end,
                    is_whole,
                    entries,
                    fitting,
                });
            }
        }
        best
    }
}

impl<'a> Hit<'a> {
    pub(crate) fn entries(self) -> impl Iterator<Item = &'a Entry> {
        let fitting = (0..u32::BITS)
            .zip(self.entries)
            .filter(move |(bit, _)| self.fitting >> bit & 1 == 1);
        fitting.map(|(_, entry)| entry)
    }
}

impl Meaning {
    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::Numeral(_) | Self::Scale(_))
    }

    fn of_key(key: &str) -> Option<Self> {
        let numbered = |prefix| key.strip_prefix(prefix)?.parse::<u16>().ok();
        Some(match key {
            "and" => Self::And,
            "of" => Self::Of,
            "to" => Self::To,
            "per" => Self::Per,
            "minus" => Self::Minus,
            "am" => Self::Am,
            "pm" => Self::Pm,
            "clock" => Self::Clock,
            "<clock" => Self::ClockBefore,
            "nth-month" => Self::MonthAfter,
            "<nth-month" => Self::MonthBefore,
            "<half-to" => Self::HalfTo,
            "<half-past" => Self::HalfPast,
            "discount" => Self::Discount,
            "decade" => Self::Decade,
            "<decade" => Self::DecadeBefore,
            "ordinal" => Self::Ordinal,
            "<label" => Self::Label,
            "proclitic" => Self::Proclitic,
            "not" => Self::Nothing,
            _ if key.starts_with(|c: char| c.is_ascii_digit()) => {
                let decimals = key
                    .split_once('.')
                    .map_or(0, |(_, decimals)| decimals.len());
                Self::Numeral(Value::of_digits(crate::chars::digits(key), decimals)?)
            }
            _ => (numbered("e").map(|power| Self::Scale(power.into())))
                .or_else(|| Some(Self::Month(numbered("M")?.try_into().ok()?)))
                .or_else(|| Some(Self::Era(numbered("<era")?.into())))
                .or_else(|| Units::named(key.strip_prefix('<')?).map(Self::UnitBefore))
                .or_else(|| Units::named(key).map(Self::Unit))?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_of_the_lists_is_understood() {
        for line in LISTS.iter().flat_map(|list| list.lines()) {
            for field in line.split(' ').skip(1) {
                let (key, words) = field.split_once('=').expect(field);
                assert!(
                    Meaning::of_key(key).is_some()
                        || ["style", "regions", "years", "from-to"].contains(&key)
                        || key.strip_prefix('/').and_then(Units::named).is_some(),
                    "{field}"
                );
                assert!(
                    words
                        .split(',')
                        .all(|word| !word.is_empty() && !word.contains('=')),
                    "{field}"
                );
            }
        }
    }
}
