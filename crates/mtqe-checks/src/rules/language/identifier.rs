//! Tells languages of one script apart.
//!
//! Each function word and each word with a special letter is a vote for the languages that have
//! it. Only if the expected language does not win is `whatlang` asked, which takes far longer.

use std::sync::LazyLock;

use foldhash::HashMap;
use icu_locale::exemplar_chars::ExemplarCharacters;
use mtqe_language::Language;
use unicode_normalization::UnicodeNormalization;
use unicode_script::Script;
use whatlang::{Detector, Lang};

use crate::vocabulary::function_words;
use crate::words::{Case, Key, Word, is_cited};

/// The languages that have a list of function words, by script.
#[rustfmt::skip]
const LANGUAGES: [(Script, &[(&str, Lang)]); 4] = [
    (Script::Latin, &[
        ("af", Lang::Afr), ("az", Lang::Aze), ("ca", Lang::Cat), ("cs", Lang::Ces), ("da", Lang::Dan),
        ("de", Lang::Deu), ("en", Lang::Eng), ("es", Lang::Spa), ("et", Lang::Est), ("fi", Lang::Fin),
        ("fr", Lang::Fra), ("hr", Lang::Hrv), ("hu", Lang::Hun), ("id", Lang::Ind), ("it", Lang::Ita),
        ("lt", Lang::Lit), ("lv", Lang::Lav), ("nb", Lang::Nob), ("nl", Lang::Nld), ("pl", Lang::Pol),
        ("pt", Lang::Por), ("ro", Lang::Ron), ("sk", Lang::Slk), ("sl", Lang::Slv), ("sv", Lang::Swe),
        ("tl", Lang::Tgl), ("tr", Lang::Tur), ("vi", Lang::Vie),
    ]),
    (Script::Cyrillic, &[
        ("be", Lang::Bel), ("bg", Lang::Bul), ("mk", Lang::Mkd), ("ru", Lang::Rus), ("sr", Lang::Srp),
        ("uk", Lang::Ukr),
    ]),
    (Script::Arabic, &[("ar", Lang::Ara), ("fa", Lang::Pes), ("ur", Lang::Urd)]),
    (Script::Devanagari, &[("hi", Lang::Hin), ("mr", Lang::Mar), ("ne", Lang::Nep)]),
];
/// Languages that pass for a listed one.
const ALIASES: [(&str, &str); 5] = [
    ("bs", "hr"),
    ("cnr", "hr"),
    ("fil", "tl"),
    ("ms", "id"),
    ("sr", "hr"),
];
/// Languages that are seldom the wrong one, and are named only with more votes than the others.
const RARER: [&str; 8] = ["af", "az", "be", "ca", "mk", "mr", "ne", "tl"];
/// Romanian is often typed with the cedillas of Turkish.
const ROMANIAN_VARIANTS: [char; 2] = ['ş', 'ţ'];
/// The letters of all four scripts are below this code point.
const LETTERS: usize = 0x2000;

/// A longer run of words that both sides have is a copy.
const MOST_CHANCE_WORDS: usize = 3;
/// Fewer words are too few to tell.
const LEAST_WORDS: usize = 3;
/// The same, for a text in which no word votes.
const LEAST_WORDS_FOR_TIE: usize = 5;
/// Another language needs this much of: its lead in votes + CONFIDENCE_VOTES · whatlang's confidence
/// in it against the expected language, from −1 to 1.
const LEAST_EVIDENCE: f64 = 2.0;
const CONFIDENCE_VOTES: f64 = 2.0;

/// A bit for each language of one script.
type Set = u32;

static FAMILIES: [LazyLock<Family>; 4] = [
    LazyLock::new(|| Family::new(0)),
    LazyLock::new(|| Family::new(1)),
    LazyLock::new(|| Family::new(2)),
    LazyLock::new(|| Family::new(3)),
];

/// For each script that the expected language is known in, its family and its place there.
pub(super) struct Identifier(Vec<(&'static Family, usize)>);

/// The languages of one script.
struct Family {
    script: Script,
    languages: &'static [(&'static str, Lang)],
    function_words: HashMap<Key, Set>,
    /// By code point, for small letters outside ASCII.
    alphabets: Vec<Set>,
}

impl Identifier {
    pub(super) fn new(language: &Language) -> Self {
        let alias = ALIASES.iter().find(|(code, _)| *code == language.code());
        let is_it = |code| code == language.code() || alias.is_some_and(|alias| alias.1 == code);
        let places = LANGUAGES
            .iter()
            .zip(&FAMILIES)
            .filter_map(|((_, languages), family)| {
                let place = languages.iter().position(|(code, _)| is_it(*code))?;
                Some((&**family, place))
            });
        Self(places.collect())
    }

    /// The name of the language that `text` is in, if that is clearly not the expected one.
    pub(super) fn other(&self, text: &str, words: &[Word]) -> Option<&'static str> {
        self.other_lang(text, words).map(Lang::eng_name)
    }

    pub(super) fn other_lang(&self, text: &str, words: &[Word]) -> Option<Lang> {
        (self.0.iter()).find_map(|(family, expected)| family.other(*expected, text, words))
    }
}

impl Family {
    fn new(index: usize) -> Self {
        let (script, languages) = LANGUAGES[index];
        let mut family = Self {
            script,
            languages,
            function_words: HashMap::default(),
            alphabets: vec![0; LETTERS],
        };
        for (place, &(code, _)) in languages.iter().enumerate() {
            for key in function_words(code) {
                *family.function_words.entry(key).or_default() |= 1 << place;
            }
            let language: Language = code.parse().expect("the table has well-formed codes");
            let alphabet = ExemplarCharacters::try_new_main(&language.identifier().into());
            let letters = alphabet
                .iter()
                .flat_map(|set| set.code_points().iter_chars());
            for c in letters.chain(ROMANIAN_VARIANTS.into_iter().filter(|_| code == "ro")) {
                if let Some(set) = family
                    .alphabets
                    .get_mut(c as usize)
                    .filter(|_| !c.is_ascii())
                {
                    *set |= 1 << place;
                }
            }
        }
        family
    }

    fn other(&self, expected: usize, text: &str, words: &[Word]) -> Option<Lang> {
        let function = |word: &Word| {
            self.function_words
                .get(&word.key)
                .copied()
                .unwrap_or_default()
        };
        // What both sides have is a name or a copy, which says nothing of this side's language. A
        // function word may be on both by chance, unless it is a part of a title or a quotation.
        let runs = words.chunk_by(|a, b| a.is_shared == b.is_shared);
        let telling = runs.flat_map(|run| {
            let is_name = |word: &Word| word.case == Case::Title && word.range != words[0].range;
            let is_copy = run[0].is_shared
                && (run.len() > MOST_CHANCE_WORDS
                    || run.iter().any(is_name)
                    || is_cited(text, &run[0].range));
            let voters: Set = if is_copy { 1 << expected } else { Set::MAX };
            run.iter().filter(move |word| {
                word.script == self.script && (!word.is_shared || function(word) & voters != 0)
            })
        });
        let (mut votes, mut count) = ([0; Set::BITS as usize], 0);
        for word in telling.clone() {
            count += 1;
            let may_be_name = word.case == Case::Title && count > 1;
            let spelling = if may_be_name {
                0
            } else {
                self.spellers(word.text(text))
            };
            let is_letter = word.chars == 1 && (may_be_name || is_joined(text, word));
            for mut set in [if is_letter { 0 } else { function(word) }, spelling] {
                while set != 0 {
                    votes[set.trailing_zeros() as usize] += 1;
                    set &= set - 1;
                }
            }
        }
        let most: i32 = votes.into_iter().max().unwrap_or_default();
        let is_tie_open = most == 0 && count >= LEAST_WORDS_FOR_TIE;
        if count < LEAST_WORDS || (votes[expected] == most && !is_tie_open) {
            return None;
        }

        let sample: String = telling
            .flat_map(|word| word.text(text).nfc().chain([' ']))
            .collect();
        let detect = |languages: Vec<Lang>| Detector::with_allowlist(languages).detect(&sample);
        let own = self.languages[expected].1;
        let rivals = self
            .languages
            .iter()
            .zip(votes)
            .filter(|&(&(_, lang), _)| lang != own);
        let common = rivals
            .clone()
            .filter(|((code, _), _)| !RARER.contains(code));
        let most_common = common.map(|(_, votes)| votes).max().unwrap_or_default();
        let rivals = rivals.filter(|&(&(code, _), votes)| {
            if RARER.contains(&code) {
                votes > most_common
            } else {
                votes + 1 >= most
            }
        });
        let rival = detect(rivals.map(|(&(_, lang), _)| lang).collect())?.lang();
        let place = self.languages.iter().position(|&(_, lang)| lang == rival)?;
        let duel = detect(vec![own, rival])?;
        let confidence = if duel.lang() == rival {
            duel.confidence()
        } else {
            -duel.confidence()
        };
        let lead = f64::from(votes[place] - votes[expected]);
        (lead + CONFIDENCE_VOTES * confidence >= LEAST_EVIDENCE).then_some(rival)
    }

    /// The languages that have all the special letters of `word`, or none if it has no such letter.
    fn spellers(&self, word: &str) -> Set {
        if word.is_ascii() {
            return 0;
        }
        let sets = word.chars().filter_map(|c| {
            self.alphabets
                .get(c as usize)
                .copied()
                .filter(|&set| set != 0)
        });
        let set = sets.reduce(|a, b| a & b).unwrap_or_default();
        if set.count_ones() as usize == self.languages.len() {
            0
        } else {
            set
        }
    }
}

/// Whether `word` is a part of another, as in `e-mail` and `it's`.
fn is_joined(text: &str, word: &Word) -> bool {
    text[..word.range.start].ends_with(['\'', '’', '-', '.'])
        || text[word.range.end..].starts_with(['-', '.'])
}
