//! Cuts a text into its runs of digits and its listed words. All else is the gaps between them.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::chars::{Class, class, digits, is_blank, is_dash, is_letter};
use crate::lexicon::{Entry, Hit, Meaning};
use crate::locale::Locale;
use crate::units::Units;
use crate::value::Value;

/// Room for the tokens of most sentences.
const USUAL_TOKENS: usize = 16;

/// A text with its tokens. Its methods take any index, and find nothing at one that is out of range.
pub(crate) struct Tokens<'a> {
    pub(crate) text: &'a str,
    pub(crate) locale: &'a Locale,
    pub(crate) list: Vec<Token<'a>>,
}

pub(crate) struct Token<'a> {
    pub(crate) range: Range<usize>,
    pub(crate) kind: Kind<'a>,
}

pub(crate) enum Kind<'a> {
    /// The integer is `None` if it is too long.
    Digits {
        count: usize,
        integer: Option<u64>,
    },
    /// `ending` counts the letters after the listed stem.
    Word {
        hit: Hit<'a>,
        ending: usize,
    },
    Roman(u64),
    /// One character such as ½.
    Fraction(u64, u64),
    /// A raised, lowered or circled number.
    Small(u64),
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(text: &'a str, locale: &'a Locale) -> Self {
        let mut tokens = Self {
            text,
            locale,
            list: Vec::with_capacity(USUAL_TOKENS),
        };
        let mut at = 0;
        while let Some(c) = text[at..].chars().next() {
            let next = at + c.len_utf8();
            at = match class(c) {
                _ if c == ' ' => next,
                Class::Digit => tokens.push_digits(at),
                Class::Numeric => tokens.push_numeric(c, at..next),
                Class::Letter => tokens.push_word(at),
                Class::Unspaced | Class::Other => match locale.lexicon.find(text, at) {
                    Some(hit) => tokens.push(at..hit.end, Kind::Word { hit, ending: 0 }),
                    None => next,
                },
            };
        }
        tokens
    }

    fn push(&mut self, range: Range<usize>, kind: Kind<'a>) -> usize {
        let end = range.end;
        self.list.push(Token { range, kind });
        end
    }

    fn end_of(&self, start: usize, run: Class) -> usize {
        let rest = &self.text[start..];
        // Most letters are ASCII, and need no decoding.
        let plain = rest
            .bytes()
            .take_while(|byte| run == Class::Letter && byte.is_ascii_alphabetic())
            .count();
        let rest = &rest[plain..];
        start + plain + rest.find(|c| class(c) != run).unwrap_or(rest.len())
    }

    fn push_digits(&mut self, start: usize) -> usize {
        let range = start..self.end_of(start, Class::Digit);
        let text = &self.text[range.clone()];
        let integer = Value::of_digits(digits(text), 0).and_then(Value::integer);
        self.push(
            range,
            Kind::Digits {
                count: text.chars().count(),
                integer,
            },
        )
    }

    fn push_numeric(&mut self, c: char, range: Range<usize>) -> usize {
        let plain: String = c.nfkc().collect();
        let fraction = || {
            let (above, below) = plain.split_once('⁄')?;
            Some(Kind::Fraction(above.parse().ok()?, below.parse().ok()?))
        };
        let kind = (plain.parse().ok().map(Kind::Small))
            .or_else(|| roman(&plain.to_uppercase()).map(Kind::Roman))
            .or_else(fraction);
        kind.map_or(range.end, |kind| self.push(range, kind))
    }

    /// Pushes a word, or each numeral of one such as "fünfundzwanzig".
    fn push_word(&mut self, mut start: usize) -> usize {
        let (text, lexicon) = (self.text, &self.locale.lexicon);
        let word_end = self.end_of(start, Class::Letter);
        let mut found = lexicon.find(text, start);
        if self.locale.has_proclitics && found.is_none_or(|hit| hit.end < word_end) {
            found = self
                .after_proclitic(start)
                .filter(|hit| found.is_none_or(|plain| hit.end > plain.end))
                .or(found);
        }
        let is_unit = |hit: Hit| {
            hit.entries()
                .any(|entry| matches!(entry.meaning, Meaning::Unit(_)))
        };
        let follows_digits = self.list.last().is_some_and(|last| {
            matches!(last.kind, Kind::Digits { .. }) && last.range.end + 2 >= start
        });
        if !(follows_digits && found.is_some_and(is_unit))
            && let Some(value) = roman(&text[start..word_end])
        {
            return self.push(start..word_end, Kind::Roman(value));
        }
        while let Some(hit) = found {
            let is_number = hit.entries().any(|entry| entry.meaning.is_number());
            let glued = (is_number && hit.end < word_end)
                .then(|| self.glued(hit.end))
                .flatten();
            let Some((next_start, next)) = glued else {
                let end = if hit.is_whole {
                    hit.end
                } else if hit.end < word_end {
                    word_end
                } else {
                    self.end_of(hit.end, Class::Letter)
                };
                let ending = text[hit.end..end].chars().count();
                return self
                    .push(start..end, Kind::Word { hit, ending })
                    .max(word_end);
            };
            self.push(start..next_start, Kind::Word { hit, ending: 0 });
            (start, found) = (next_start, Some(next));
        }
        word_end
    }

    /// The numeral or unit that goes on from a numeral within a word, and its start.
    fn glued(&self, at: usize) -> Option<(usize, Hit<'a>)> {
        let lexicon = &self.locale.lexicon;
        let counts = |hit: &Hit| hit.entries().any(|entry| entry.meaning.is_number());
        let after_and = || {
            let and = lexicon.longest(self.text, at, |entry, _| entry.meaning == Meaning::And)?;
            Some((and.end, lexicon.find(self.text, and.end).filter(counts)?))
        };
        // A short unit or article here is a case ending, as the "s" of "tens".
        let is_unit = |hit: &Hit| {
            hit.entries()
                .any(|entry| matches!(entry.meaning, Meaning::Unit(_)))
        };
        let direct = || {
            lexicon
                .find(self.text, at)
                .filter(|hit| hit.end - at > 2 && (counts(hit) || is_unit(hit)))
        };
        after_and().or_else(|| Some((at, direct()?)))
    }

    fn after_proclitic(&self, start: usize) -> Option<Hit<'a>> {
        let lexicon = &self.locale.lexicon;
        let longest = lexicon.longest(self.text, start, |entry, _| {
            entry.meaning == Meaning::Proclitic
        })?;
        let ends = self.text[start..longest.end]
            .char_indices()
            .map(|(at, c)| start + at + c.len_utf8());
        ends.filter(|&end| self.text[end..].starts_with(is_letter))
            .filter_map(|end| lexicon.find(self.text, end))
            .max_by_key(|hit| hit.end)
    }

    pub(crate) fn range(&self, index: usize) -> Range<usize> {
        self.list
            .get(index)
            .map_or(self.text.len()..self.text.len(), |token| {
                token.range.clone()
            })
    }

    pub(crate) fn kind(&self, index: usize) -> Option<&Kind<'a>> {
        self.list.get(index).map(|token| &token.kind)
    }

    pub(crate) fn text_of(&self, index: usize) -> &'a str {
        &self.text[self.range(index)]
    }

    /// The text between a token and the one before it.
    pub(crate) fn gap(&self, index: usize) -> &'a str {
        let start = index
            .checked_sub(1)
            .map_or(0, |before| self.range(before).end);
        &self.text[start..self.range(index).start]
    }

    /// Whether no more than a space or a hyphen parts a token from the one before it.
    pub(crate) fn is_adjacent(&self, index: usize) -> bool {
        let gap = self.gap(index);
        (1..self.list.len()).contains(&index)
            && (gap.chars().all(|c| is_blank(c) && c != '\n') || matches!(gap, "-" | "‑" | "‐"))
    }

    /// Whether a dash or a tilde parts a token from the one before it.
    pub(crate) fn follows_dash(&self, index: usize) -> bool {
        let mut marks = self.gap(index).chars().filter(|c| !is_blank(*c));
        marks
            .next()
            .is_some_and(|c| is_dash(c) || matches!(c, '~' | '～' | '〜'))
            && marks.next().is_none()
    }

    /// The count and the value of a token's digits.
    pub(crate) fn digits(&self, index: usize) -> Option<(usize, u64)> {
        match self.kind(index)? {
            Kind::Digits { count, integer } => Some((*count, (*integer)?)),
            _ => None,
        }
    }

    pub(crate) fn is_digits(&self, index: usize) -> bool {
        matches!(self.kind(index), Some(Kind::Digits { .. }))
    }

    pub(crate) fn entries(&self, index: usize) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let hit = match self.kind(index) {
            Some(Kind::Word { hit, .. }) => Some(*hit),
            _ => None,
        };
        hit.into_iter().flat_map(Hit::entries)
    }

    pub(crate) fn ending(&self, index: usize) -> usize {
        match self.kind(index) {
            Some(Kind::Word { ending, .. }) => *ending,
            _ => 0,
        }
    }

    pub(crate) fn means(&self, index: usize, meaning: Meaning) -> bool {
        self.entries(index).any(|entry| entry.meaning == meaning)
    }

    /// Whether a token has a meaning, and is adjacent to the one before it.
    pub(crate) fn goes_on_with(&self, index: usize, meaning: Meaning) -> bool {
        self.means(index, meaning) && self.is_adjacent(index)
    }

    /// Whether the token before this one has a meaning, and is adjacent.
    pub(crate) fn comes_after(&self, index: usize, meaning: Meaning) -> bool {
        self.means(index.wrapping_sub(1), meaning) && self.is_adjacent(index)
    }

    pub(crate) fn units(&self, index: usize) -> Units {
        self.entries(index)
            .fold(Units::NONE, |all, entry| match entry.meaning {
                Meaning::Unit(units) => all | units,
                _ => all,
            })
    }

    /// Whether the text may have more than articles and other hints of numbers.
    pub(crate) fn may_have_number(&self) -> bool {
        self.list
            .iter()
            .enumerate()
            .any(|(index, token)| match token.kind {
                Kind::Word { hit, .. } => hit.entries().any(|entry| match entry.meaning {
                    Meaning::Month(_) => !entry.is_weak,
                    meaning => {
                        meaning.is_number()
                            && (!entry.is_weak
                                || self.units(index + 1).is_some() && self.is_adjacent(index + 1))
                    }
                }),
                Kind::Roman(_) => token.range.len() > 1,
                _ => true,
            })
    }

    /// Every unit that the text names, beside a number or not.
    pub(crate) fn all_units(&self) -> Units {
        let entries = (0..self.list.len()).flat_map(|index| self.entries(index));
        entries.fold(Units::NONE, |all, entry| match entry.meaning {
            Meaning::Unit(units) | Meaning::UnitBefore(units) => all | units,
            _ => all,
        })
    }
}

/// The value of a Roman numeral under 90, which may have a French ordinal's ending.
fn roman(word: &str) -> Option<u64> {
    const TENS: [&str; 9] = ["", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX"];
    const ONES: [&str; 10] = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"];
    // Cyrillic texts often have their own letters of the same shape.
    let latin = |c| match c {
        'Х' => Some('X'),
        'І' => Some('I'),
        _ => matches!(c, 'I' | 'V' | 'X' | 'L').then_some(c),
    };
    let ending = word.trim_start_matches(|c| latin(c).is_some());
    let is_ordinal = word.len() > ending.len() + 1 && matches!(ending, "e" | "ème" | "ᵉ");
    if word.len() == ending.len() || !(ending.is_empty() || is_ordinal) {
        return None;
    }
    let numeral: String = word.chars().map_while(latin).collect();
    (0..).zip(TENS).find_map(|(tens, start)| {
        let rest = numeral.strip_prefix(start)?;
        Some(10 * tens + ONES.iter().position(|ones| *ones == rest)? as u64)
    })
}
