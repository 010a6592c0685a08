//! A name with one part replaced, or with words added.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use mtqe_core::Side;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::context::Context;
use crate::rule::{Description, Example, Place, Report, Rule, Setup, quote};
use crate::vocabulary::{Role, Vocabulary};
use crate::words::{Case, Key, Word, span};

pub(crate) const DESCRIPTION: Description = Description {
    name: "names",
    finds: "A name of several words in which one is replaced by another, and words added to a \
        segment that is only a name. A surname after a title, as in `Dr. Okafor`, counts too. Inflected forms and translated titles pass. It is a warning \
        where the new word may be another spelling or a translation. It cannot follow a name into \
        another script.",
    why: "The translation reads well and is about somebody or something else.",
    example: Example::new(
        "The report was signed by Nora Lindgren.",
        "Der Bericht wurde von Nora Bergmann unterzeichnet.",
        "Der Bericht wurde von Nora Lindgren unterzeichnet.",
    ),
};

/// A longer run of capitalised words is a title or a heading.
const MOST_NAME_WORDS: usize = 3;
/// A longer word is no name, which bounds the cost of comparing two.
const MOST_WORD_CHARS: usize = 30;
/// A longer word before a name is more often a title or an adjective than a given name.
const MOST_GIVEN_NAME_CHARS: usize = 7;
/// The letters at the end of a name that inflection may change.
const INFLECTED_CHARS: usize = 2;
/// The letters at the start of a name by which its other forms are known.
const START_CHARS: usize = 4;
/// A source of more words, nearly all of them capitalised, is a heading.
const MOST_NAME_WORDS_ALONE: usize = 4;
/// Words with at least this share of their letters in common may be spellings of one name.
const LEAST_SIMILARITY: f64 = 0.6;
/// What stands before a surname.
const TITLES: &str = "dr dra doctor doktor docteur dott prof professor mr mrs ms miss herr herrn frau \
    m mme monsieur madame sr sra señor señora senhor senhora sig signor signora dhr heer meneer mevrouw \
    hr fru pan pani";

pub(crate) fn prepare(setup: &Setup) -> Option<impl Rule + use<>> {
    let codes = [setup.pair.source().code(), setup.pair.target().code()];
    Some(Names {
        vocabulary: Vocabulary::new(setup.pair),
        titles: TITLES.split_whitespace().map(Key::of).collect(),
        knows_titles: codes.contains(&"en"),
        is_into_turkic: matches!(codes[1], "az" | "tr"),
    })
}

struct Names {
    vocabulary: Vocabulary,
    titles: HashSet<Key>,
    /// Whether the vocabulary has the titles of one side.
    knows_titles: bool,
    /// There a common noun after a name has a capital and a possessive ending: `Van Gölü`.
    is_into_turkic: bool,
}

impl Rule for Names {
    fn check(&self, context: &Context, report: &mut Report) {
        if context
            .words
            .source
            .iter()
            .any(|word| word.is_shared && is_capitalised(word))
        {
            self.check_replaced(context, report);
            self.check_added(context, report);
        }
        if !report.has_error() {
            self.check_surnames(context, report);
        }
    }
}

impl Names {
    fn check_surnames(&self, context: &Context, report: &mut Report) {
        let (source, mt) = (context.prose.source.as_str(), context.prose.mt.as_str());
        let mut starts = None;
        let surnames = self.lone_surnames(source, &context.words.source);
        for (original, name) in surnames.zip(self.lone_surnames(mt, &context.words.mt)) {
            let (old, new) = (original.text(source), name.text(mt));
            let starts: &HashSet<_> = starts.get_or_insert_with(|| {
                context
                    .words
                    .mt
                    .iter()
                    .map(|word| start(word.text(mt)))
                    .collect()
            });
            let (folded_old, folded_new) = (fold(old), fold(new));
            if original.script != name.script
                || starts.contains(&start(old))
                || is_inflected(&folded_old, &folded_new)
            {
                continue;
            }
            let is_doubtful = is_respelt(&folded_old, &folded_new);
            report_replaced(report, name.range.clone(), [old, new], is_doubtful);
        }
    }

    /// The names after a title that the other side lacks.
    fn lone_surnames<'a>(
        &'a self,
        text: &'a str,
        words: &'a [Word],
    ) -> impl Iterator<Item = &'a Word> {
        words.array_windows().filter_map(move |[title, name]| {
            let is_surname = !name.is_shared
                && is_capitalised(name)
                && self.titles.contains(&title.key)
                // `5 ms` and `5 m` are units.
                && (title.case == Case::Title || title.chars > 2)
                && matches!(text[title.range.end..name.range.start].trim(), "" | ".")
                && !self.titles.contains(&name.key)
                && !self.vocabulary.is_common(name);
            is_surname.then_some(name)
        })
    }

    fn check_replaced(&self, context: &Context, report: &mut Report) {
        let (source, mt) = (context.prose.source.as_str(), context.prose.mt.as_str());
        let originals: HashMap<_, _> = self.partly_shared(source, &context.words.source).collect();
        if originals.is_empty() {
            return;
        }
        let starts: HashSet<_> = context
            .words
            .mt
            .iter()
            .map(|word| start(word.text(mt)))
            .collect();
        let is_heading = is_heading(&context.words.source);
        for ((kept, changed), name) in self.partly_shared(mt, &context.words.mt) {
            let Some(original) = originals.get(&(kept, changed)) else {
                continue;
            };
            let (old, new) = (
                fold(original[changed].text(source)),
                fold(name[changed].text(mt)),
            );
            let is_elsewhere = start(&old) != start(&new) && starts.contains(&start(&old));
            if is_elsewhere || is_inflected(&old, &new) {
                continue;
            }
            let may_be_noun = match changed {
                0 => {
                    !self.knows_titles
                        || old.chars().count().max(new.chars().count()) > MOST_GIVEN_NAME_CHARS
                }
                _ => self.is_into_turkic && new.ends_with(['ı', 'i', 'u']),
            };
            let is_joined = source[original[changed].range.end..].starts_with('-');
            let is_doubtful = is_respelt(&old, &new) || may_be_noun || is_heading || is_joined;
            let names = [&source[span(original)], &mt[span(name)]];
            report_replaced(report, span(name), names, is_doubtful);
        }
    }

    /// The neighbouring words of a name of which the other side has only one. Each pair comes with
    /// the word that is kept, and the index of the other.
    fn partly_shared<'a>(
        &'a self,
        text: &'a str,
        words: &'a [Word],
    ) -> impl Iterator<Item = ((Key, usize), &'a [Word])> {
        let is_part = |word: &Word| is_capitalised(word) && !self.vocabulary.is_common(word);
        words.windows(2).filter_map(move |pair| {
            let changed = usize::from(pair[0].is_shared);
            let is_name = pair[0].is_shared != pair[1].is_shared
                && pair.iter().all(is_part)
                && matches!(
                    &text[pair[0].range.end..pair[1].range.start],
                    " " | "\u{A0}"
                );
            is_name.then(|| ((pair[1 - changed].key, changed), pair))
        })
    }

    fn check_added(&self, context: &Context, report: &mut Report) {
        let (source, mt) = (context.prose.source.as_str(), context.prose.mt.as_str());
        let name = &context.words.source;
        let is_part = |word: &Word| {
            word.is_shared
                && is_capitalised(word)
                && (word.case == Case::Mixed || self.vocabulary.role(source, word) == Role::Name)
        };
        if name.len() > MOST_NAME_WORDS || !name.iter().all(is_part) {
            return;
        }
        let is_ending = |word: &Word| mt[..word.range.start].ends_with(['\'', '’']);
        for added in context.words.mt.split(|word| word.is_shared) {
            let is_grammar =
                |word: &Word| self.vocabulary.is_target_function(word) || is_ending(word);
            if added.iter().all(is_grammar) {
                continue;
            }
            let place = Place::Prose(Side::Mt, span(added));
            let message = format!(
                "{} is added to the name {}",
                quote(&mt[span(added)]),
                quote(&source[span(name)])
            );
            if added.iter().any(|word| word.script == name[0].script) {
                report.error(place, format!("{message}; remove it."));
            } else {
                report.warning(
                    place,
                    format!(
                        "{message}; remove it unless it is a transcription or a form of address."
                    ),
                );
            }
        }
    }
}

fn report_replaced(
    report: &mut Report,
    place: Range<usize>,
    [old, new]: [&str; 2],
    is_doubtful: bool,
) {
    let place = Place::Prose(Side::Mt, place);
    let message = format!("The name {} has become {}", quote(old), quote(new));
    if is_doubtful {
        report.warning(place, format!("{message}; check that it is the same name."));
    } else {
        report.error(place, format!("{message}; restore the name."));
    }
}

fn is_capitalised(word: &Word) -> bool {
    matches!(word.case, Case::Title | Case::Mixed) && (2..=MOST_WORD_CHARS).contains(&word.chars)
}

/// Whether capitals tell nothing of names here, since every long word has one.
fn is_heading(words: &[Word]) -> bool {
    let is_plain = |word: &Word| word.case == Case::Lower && word.chars > START_CHARS;
    words.iter().filter(|word| is_capitalised(word)).count() > MOST_NAME_WORDS_ALONE
        && !words.iter().any(is_plain)
}

/// Whether the words may be two transcriptions of one name: `Putin` and `Poutine`.
fn is_respelt(a: &str, b: &str) -> bool {
    let start_alike = a.chars().next() == b.chars().next() || strsim::levenshtein(a, b) == 1;
    start_alike && strsim::normalized_levenshtein(a, b) >= LEAST_SIMILARITY
}

/// Whether one of the words is the other with another ending.
fn is_inflected(a: &str, b: &str) -> bool {
    let common = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    let shorter = a.chars().count().min(b.chars().count());
    let has_other_ending =
        a.len() != b.len() && common > INFLECTED_CHARS && common + INFLECTED_CHARS >= shorter;
    common + 1 >= shorter || has_other_ending
}

/// The first letters of a word, which its other forms share.
fn start(word: &str) -> String {
    fold(word).chars().take(START_CHARS).collect()
}

/// `word` in lower case and without accents.
fn fold(word: &str) -> String {
    word.nfd()
        .filter(|&c| !is_combining_mark(c))
        .flat_map(char::to_lowercase)
        .collect()
}
