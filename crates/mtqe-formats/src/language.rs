//! The languages that a file is expected to be in, and those that it declares.

use std::fmt;

use mtqe_core::Side;
use mtqe_language::{Language, LanguagePair};

use crate::error::{Error, Problem};
use crate::language_names::language_in;
use crate::row::{Row, Skip};

/// The languages to read a file in.
///
/// They choose among the variants of a TMX file and the columns of a table, by region too where
/// they have one. A file that declares only other languages is refused with
/// [`Problem::Languages`], unless they are [`overriding`](Self::overriding).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Languages {
    pub(crate) pair: LanguagePair,
    pub(crate) overrides: bool,
}

impl Languages {
    /// Takes two language tags. Text that is none stands for a language that no file declares.
    pub fn new(source: &str, target: &str) -> Self {
        let parse = |tag: &str| {
            let language = tag.parse().ok().or_else(|| language_in(tag));
            language.unwrap_or_else(|| "und".parse().expect("`und` is a tag"))
        };
        LanguagePair::new(parse(source), parse(target)).into()
    }

    /// Reads a file in these languages whatever it declares. A notice says where they differ.
    pub fn overriding(self) -> Self {
        Self {
            overrides: true,
            ..self
        }
    }

    /// Whether `declared` names no other language. Regions play no part.
    pub(crate) fn admit(&self, declared: Declared) -> bool {
        self.sides(declared)
            .all(|(given, found)| given.code() == found.code())
    }

    pub(crate) fn mismatch(&self, declared: impl fmt::Display) -> Problem {
        Problem::Languages {
            declared: declared.to_string(),
            expected: self.to_string(),
        }
    }

    /// Each language that was given, beside the one that is declared.
    fn sides(&self, declared: Declared) -> impl Iterator<Item = (Language, Language)> {
        let given = [*self.pair.source(), *self.pair.target()];
        let sides = given.into_iter().zip([declared.source, declared.target]);
        sides.filter_map(|(given, found)| Some((given, found?)))
    }
}

impl From<LanguagePair> for Languages {
    fn from(pair: LanguagePair) -> Self {
        Self {
            pair,
            overrides: false,
        }
    }
}

impl fmt::Display for Languages {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pair.fmt(formatter)
    }
}

/// What a file says of a row's languages.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Declared {
    pub(crate) source: Option<Language>,
    pub(crate) target: Option<Language>,
}

impl Declared {
    fn pair(self) -> Option<LanguagePair> {
        Some(LanguagePair::new(self.source?, self.target?))
    }
}

impl fmt::Display for Declared {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.source, self.target) {
            (Some(source), Some(target)) => write!(formatter, "{source} to {target}"),
            (Some(source), None) => write!(formatter, "the source language {source}"),
            (None, Some(target)) => write!(formatter, "the target language {target}"),
            (None, None) => formatter.write_str("no language"),
        }
    }
}

/// Holds each row of a file to the expected languages.
#[derive(Default)]
pub(crate) struct Declarations {
    expected: Option<Languages>,
    has_expected: bool,
    /// The first declaration that differs, and its line.
    first_other: Option<(Declared, u64)>,
}

impl Declarations {
    pub(crate) fn new(expected: Option<&Languages>) -> Self {
        Self {
            expected: expected.copied(),
            ..Self::default()
        }
    }

    /// Gives `row` its pair, or skips it for being in another. It was `declared` on `line`.
    pub(crate) fn apply(&mut self, declared: Declared, line: u64, row: &mut Row) {
        row.pair = declared.pair();
        let Some(expected) = self.expected else {
            row.lone_language = match (declared.source, declared.target) {
                (Some(source), None) => Some((Side::Source, source)),
                (None, Some(target)) => Some((Side::Mt, target)),
                _ => None,
            };
            return;
        };
        // A region on one side counts even where the other side is not declared.
        if declared != Declared::default() {
            let source = declared.source.unwrap_or(*expected.pair.source());
            let target = declared.target.unwrap_or(*expected.pair.target());
            row.pair = Some(LanguagePair::new(source, target));
        }
        let mut differs = !expected.admit(declared);
        if expected.overrides {
            for (given, found) in expected.sides(declared) {
                let is_replaced = given != found && given != found.bare();
                row.pair = row.pair.filter(|_| !is_replaced);
                differs |= is_replaced && found != found.bare();
            }
        } else if differs {
            row.skip = Some(Skip::OtherPair);
        }
        self.has_expected |= !differs;
        if differs {
            self.first_other.get_or_insert((declared, line));
        }
    }

    /// Says that a declaration was overridden, if one was.
    pub(crate) fn notice(&self, name: &str) -> Option<String> {
        let expected = self.expected.filter(|expected| expected.overrides)?;
        let (declared, _) = self.first_other?;
        Some(format!(
            "{name}: read as {expected}, which overrides what the file declares ({declared})"
        ))
    }

    /// Refuses a file whose rows so far are all in other languages.
    pub(crate) fn require_expected(&self, name: &str) -> Result<(), Error> {
        match (self.expected, self.first_other) {
            (Some(expected), Some((declared, line)))
                if !expected.overrides && !self.has_expected =>
            {
                Err(expected.mismatch(declared).at(name, line))
            }
            _ => Ok(()),
        }
    }
}

/// The language of a tag in a file, unless the tag is one of those that name none.
pub(crate) fn declared_language(tag: &str) -> Option<Language> {
    let language = tag.parse::<Language>().ok().or_else(|| language_in(tag));
    language.filter(|language| !matches!(language.code(), "und" | "mul" | "zxx"))
}

/// Keeps the `candidates` in the language `wanted`. If it has a region or a script, only the
/// nearest stay.
pub(crate) fn keep_nearest<T>(
    candidates: &mut Vec<T>,
    wanted: &Language,
    language_of: impl Fn(&T) -> Option<Language>,
) {
    let nearness = |candidate: &T| {
        let found = language_of(candidate).filter(|found| found.code() == wanted.code())?;
        Some((*wanted != wanted.bare()).then(|| {
            (
                found.script() == wanted.script(),
                found.region() == wanted.region(),
                found.region().is_none(),
            )
        }))
    };
    let best = candidates.iter().filter_map(nearness).max();
    candidates.retain(|candidate| best.is_some() && nearness(candidate) == best);
}
