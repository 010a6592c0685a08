//! A text in the wrong language or script, or one that was left untranslated.

mod han;
mod identifier;
mod job;
mod script;

use foldhash::HashSet;
use mtqe_core::Side;
use mtqe_language::Language;
use unicode_script::Script;

use self::identifier::Identifier;
pub use self::job::identify_pair;
use self::script::Writing;
use crate::context::Context;
use crate::rule::{Description, Example, Place, Report, Rule, Setup, quote};
use crate::vocabulary::{Role, Vocabulary};
use crate::words::{Case, Word, is_cited, span};

pub(crate) const DESCRIPTION: Description = Description {
    name: "language",
    finds: "A translation in another language or script than the pair's, or left untranslated, and \
        a source that is not in the source language. Simplified and Traditional Chinese, or Latin \
        and Cyrillic Serbian, are told apart only if the tag gives a script or a region. Within \
        one script it knows 40 languages, and it is silent on others and where a string is too \
        short to tell. A copy of the source, exact or reworded, is an error if it has ordinary words, a warning if it \
        may be a name, and right if it has only codes, acronyms and words of both languages.",
    why: "The reader cannot read it. A model of effort may still score it well, since a copy or a \
        related language keeps the source's shape.",
    example: Example::new(
        "You can close the window now.",
        "Vous pouvez maintenant fermer la fenêtre.",
        "Sie können das Fenster jetzt schließen.",
    ),
};

/// A copied run with fewer words that are not capitalised is taken for a title or a set phrase.
const LEAST_RUN_WORDS: usize = 4;
/// The same, for a run in quotation marks or brackets, or one with no function word.
const LEAST_LONG_RUN_WORDS: usize = 8;
/// A near copy has this many words of the source language for each that may be of the target's.
const SOURCE_WORDS_PER_UNKNOWN: usize = 4;

pub(crate) fn prepare(setup: &Setup) -> Option<impl Rule + use<>> {
    let (source, target) = (setup.pair.source(), setup.pair.target());
    Some(Languages {
        source: Expected::new(source),
        target: Expected::new(target),
        vocabulary: Vocabulary::new(setup.pair),
        may_copy: source.code() == target.code(),
    })
}

struct Languages {
    source: Expected,
    target: Expected,
    vocabulary: Vocabulary,
    may_copy: bool,
}

/// How to tell that a text is in one language.
struct Expected {
    language: Language,
    writing: Option<Writing>,
    identifier: Identifier,
}

impl Rule for Languages {
    fn check(&self, context: &Context, report: &mut Report) {
        let (source, words) = (context.prose.source.as_str(), &context.words.source);
        if let Some(found) = self.source.other(source, words, &self.vocabulary) {
            let message = format!(
                "The source seems to be {found}, which is not the source language; check the language pair, and that source and translation are not swapped."
            );
            report.error(Place::Prose(Side::Source, span(words)), message);
        }

        let (mt, words) = (context.prose.mt.as_str(), &context.words.mt);
        if let Some(found) = self.target.other(mt, words, &self.vocabulary) {
            let message = format!(
                "The translation seems to be {found}; translate it into the target language."
            );
            return report.error(Place::Prose(Side::Mt, span(words)), message);
        }
        let is_copy = words.iter().all(|word| word.is_shared || word.is_number());
        if is_copy && !self.may_copy && self.check_copy(mt, words, report) {
            return;
        }
        if let Some(writing) = &self.target.writing {
            for range in writing.strays(mt, words, self.source.writing.as_ref()) {
                let message = format!(
                    "{} is in another script than the target language's; translate or transcribe it.",
                    quote(&mt[range.clone()])
                );
                report.error(Place::Prose(Side::Mt, range), message);
            }
        }
        if !is_copy && !self.may_copy {
            self.check_runs(context, report);
            if !report.has_error() && self.is_near_copy(mt, words) {
                let message = "The translation is still in the source language; translate it.";
                report.error(Place::Prose(Side::Mt, span(words)), message);
            }
        }
    }
}

impl Languages {
    /// Judges a translation that has only the source's words. Returns whether that is an error.
    fn check_copy(&self, mt: &str, words: &[Word], report: &mut Report) -> bool {
        let (place, copy) = (Place::Prose(Side::Mt, span(words)), quote(&mt[span(words)]));
        let role = self.vocabulary.role_of_copy(mt, words);
        match role {
            Role::Ordinary => report.error(place, format!("{copy} is left untranslated; translate it.")),
            Role::Name => report.warning(place, format!("{copy} is as in the source; translate it unless it is a name or the same in both languages.")),
            Role::Kept => {}
        }
        role == Role::Ordinary
    }

    /// Whether a translation is the source, reworded in its own language. It shares too many words
    /// with the source for the identifier, and in runs too short for `check_runs`.
    fn is_near_copy(&self, mt: &str, words: &[Word]) -> bool {
        let shared = words.iter().filter(|word| word.is_shared).count();
        if 2 * shared < words.len() || self.vocabulary.are_relatives() {
            return false;
        }
        let (mut of_source, mut unknown, mut has_grammar) = (0, 0, false);
        for (index, word) in words
            .iter()
            .enumerate()
            .filter(|(_, word)| !word.is_number())
        {
            let is_plain = index == 0 || word.case == Case::Lower;
            if word.is_shared || self.vocabulary.is_of_source(word) {
                let counts = is_plain && self.vocabulary.role(mt, word) == Role::Ordinary;
                if counts && index > 0 && is_cited(mt, &word.range) {
                    return false;
                }
                of_source += usize::from(counts);
                has_grammar |= counts && self.vocabulary.is_source_only(word);
            } else if word.script != words[0].script || self.vocabulary.is_target_function(word) {
                return false;
            } else {
                unknown += 1;
            }
        }
        has_grammar && of_source >= LEAST_RUN_WORDS.max(SOURCE_WORDS_PER_UNKNOWN * unknown)
    }

    /// Reports the long runs of words that stand in the same order in the source.
    fn check_runs(&self, context: &Context, report: &mut Report) {
        let (mt, words) = (context.prose.mt.as_str(), &context.words.mt);
        let mut shared = words
            .split(|word| !word.is_shared)
            .filter(|run| run.len() >= LEAST_RUN_WORDS)
            .peekable();
        if shared.peek().is_none() {
            return;
        }
        let neighbours: HashSet<_> = context
            .words
            .source
            .windows(2)
            .map(|pair| (pair[0].key, pair[1].key))
            .collect();
        for run in shared.flat_map(|run| run.chunk_by(|a, b| neighbours.contains(&(a.key, b.key))))
        {
            let is_plain = |word: &&Word| {
                word.case != Case::Title && self.vocabulary.role(mt, word) != Role::Kept
            };
            let plain = run.iter().filter(is_plain).count();
            let has_grammar = run.iter().any(|word| self.vocabulary.is_source_only(word));
            let is_long =
                plain >= LEAST_LONG_RUN_WORDS && (has_grammar || !self.vocabulary.are_relatives());
            if is_long || (plain >= LEAST_RUN_WORDS && has_grammar) {
                let (place, copy) = (Place::Prose(Side::Mt, span(run)), quote(&mt[span(run)]));
                if is_long || !is_cited(mt, &span(run)) {
                    report.error(place, format!("{copy} is left untranslated; translate it."));
                } else {
                    report.warning(place, format!("{copy} is as in the source; translate it unless it is a title or a quotation."));
                }
            }
        }
    }
}

impl Expected {
    fn new(language: &Language) -> Self {
        Self {
            language: *language,
            writing: Writing::of(language),
            identifier: Identifier::new(language),
        }
    }

    /// What `text` is written in, as in "in French", if that is not this language.
    fn other(&self, text: &str, words: &[Word], vocabulary: &Vocabulary) -> Option<String> {
        let writing = self.writing.as_ref()?;
        if let Some(script) = writing.other(text, words, vocabulary) {
            let is_kana = matches!(script, Script::Hiragana | Script::Katakana);
            return Some(if is_kana {
                "in Japanese".to_owned()
            } else {
                format!("in {} script", script.full_name())
            });
        }
        let name = han::other(&self.language, text, words)
            .or_else(|| self.identifier.other(text, words))?;
        Some(format!("in {name}"))
    }
}
