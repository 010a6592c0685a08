//! The words of a segment, as the checks of language, sentences, names and terms read them.

use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashSet;
use mtqe_core::Segment;
use mtqe_markup::Prose;
use mtqe_text::is_quote;
use unicode_normalization::char::is_combining_mark;
use unicode_script::{Script, UnicodeScript};

use crate::address::Address;

/// A run of digits, or of letters of one script. Where a script has no spaces it is a phrase.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    /// Its bytes in the prose.
    pub(crate) range: Range<usize>,
    pub(crate) key: Key,
    /// `Common` for digits.
    pub(crate) script: Script,
    pub(crate) case: Case,
    pub(crate) chars: usize,
    /// Whether the other side of the segment has it too, in any letter case.
    pub(crate) is_shared: bool,
}

/// A word's 64-bit FNV-1a hash in lower case, which stands for the word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Case {
    /// No capital, as in any script that has none.
    Lower,
    /// A capital and then none, or a capital alone.
    Title,
    Upper,
    /// As in `iPhone`.
    Mixed,
}

/// The words of both sides that are outside addresses.
pub(crate) fn of_segment(
    prose: &Segment<Prose>,
    addresses: &Segment<Vec<Address>>,
) -> Segment<Vec<Word>> {
    let outside = |prose: &Prose, addresses: &[Address]| {
        let mut words = scan(prose.as_str());
        let mut addresses = addresses.iter().peekable();
        words.retain(|word| {
            while addresses
                .next_if(|address| address.range.end <= word.range.start)
                .is_some()
            {}
            addresses
                .peek()
                .is_none_or(|address| word.range.end <= address.range.start)
        });
        words
    };
    let mut source = outside(&prose.source, &addresses.source);
    let mut mt = outside(&prose.mt, &addresses.mt);
    let in_source: HashSet<Key> = source.iter().map(|word| word.key).collect();
    let mut in_both = HashSet::default();
    for word in mt.iter_mut().filter(|word| in_source.contains(&word.key)) {
        word.is_shared = true;
        in_both.insert(word.key);
    }
    for word in &mut source {
        word.is_shared = in_both.contains(&word.key);
    }
    Segment::new(source, mt)
}

/// Every word of `text`. None is marked as shared.
pub(crate) fn scan(text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::with_capacity(text.len() / 5 + 1);
    for (at, c) in text.char_indices() {
        let Some(letter) = Letter::of(c) else {
            continue;
        };
        let is_mark = letter.script == Script::Inherited;
        let end = at + c.len_utf8();
        match words.last_mut() {
            Some(word) if word.range.end == at && (is_mark || word.script == letter.script) => {
                word.range.end = end;
                if !is_invisible(c) {
                    word.key = word.key.then(letter.lower);
                }
                if !is_mark {
                    word.case = word.case.then(letter.is_capital, word.chars);
                    word.chars += 1;
                }
            }
            _ if is_mark => {}
            _ => words.push(Word {
                range: at..end,
                key: Key::EMPTY.then(letter.lower),
                script: letter.script,
                case: if letter.is_capital {
                    Case::Title
                } else {
                    Case::Lower
                },
                chars: 1,
                is_shared: false,
            }),
        }
    }
    words
}

/// The bytes from the first of `words` to the last.
pub(crate) fn span(words: &[Word]) -> Range<usize> {
    let ends = words.first().zip(words.last());
    ends.map_or(0..0, |(first, last)| first.range.start..last.range.end)
}

/// Whether a quotation mark or a bracket opens just before these bytes of `text`.
pub(crate) fn is_cited(text: &str, range: &Range<usize>) -> bool {
    let before = text[..range.start].trim_end_matches([' ', '\u{A0}', '\u{202F}']);
    let last = before.char_indices().next_back();
    last.is_some_and(|(at, c)| "([（【《〈".contains(c) || is_quote(&before[at..]))
}

/// A soft hyphen or a joiner, which changes how a word is laid out and not which word it is.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{200C}' | '\u{200D}' | '\u{2060}')
}

impl Word {
    pub(crate) fn text<'a>(&self, prose: &'a str) -> &'a str {
        &prose[self.range.clone()]
    }

    pub(crate) fn is_number(&self) -> bool {
        self.script == Script::Common
    }
}

impl Key {
    const EMPTY: Self = Self(0xCBF2_9CE4_8422_2325);
    const PRIME: u64 = 0x100_0000_01B3;

    pub(crate) fn of(word: &str) -> Self {
        let lower = word
            .chars()
            .map(|c| Letter::of(c).map_or(c, |letter| letter.lower));
        lower.fold(Self::EMPTY, Self::then)
    }

    /// The key with an ending, which is in lower case.
    pub(crate) fn with(self, ending: &str) -> Self {
        ending.chars().fold(self, Self::then)
    }

    fn then(self, c: char) -> Self {
        Self((self.0 ^ u64::from(c)).wrapping_mul(Self::PRIME))
    }
}

impl Case {
    /// The case of a word of so many characters once it has one more.
    fn then(self, is_capital: bool, chars: usize) -> Self {
        match (self, is_capital) {
            (Self::Title, true) if chars == 1 => Self::Upper,
            (Self::Lower | Self::Title, false) | (Self::Upper, true) => self,
            _ => Self::Mixed,
        }
    }
}

/// A letter, a digit or a mark.
#[derive(Clone, Copy)]
struct Letter {
    /// `Common` for a digit, and `Inherited` for what belongs to the character before it.
    script: Script,
    lower: char,
    is_capital: bool,
}

impl Letter {
    /// Unicode's tables are searched once for each block of 256 characters that a job uses.
    #[inline]
    fn of(c: char) -> Option<Self> {
        /// The first four planes, which have every letter.
        static BLOCKS: [OnceLock<Vec<Option<Letter>>>; 1024] = [const { OnceLock::new() }; 1024];
        let code = u32::from(c);
        let block = BLOCKS.get(code as usize / 256)?.get_or_init(|| {
            let chars = (0..256).map(|low| char::from_u32(code / 256 * 256 + low));
            chars.map(|c| Self::look_up(c?)).collect()
        });
        block[code as usize % 256]
    }

    fn look_up(c: char) -> Option<Self> {
        let script = match c.script() {
            _ if is_combining_mark(c) || is_invisible(c) => Script::Inherited,
            _ if c.is_numeric() && !c.is_alphabetic() => Script::Common,
            _ if !c.is_alphabetic() => return None,
            // Such as the long-vowel sign of kana.
            Script::Common => Script::Inherited,
            script => script,
        };
        let lower = c.to_lowercase().next().unwrap_or(c);
        Some(Self {
            script,
            lower,
            is_capital: c.is_uppercase(),
        })
    }
}
