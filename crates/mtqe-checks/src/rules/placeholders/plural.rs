//! Which numbers each of a language's plural categories covers.

use icu_plurals::{PluralCategory, PluralRules};
use mtqe_language::Language;

pub(super) const CATEGORIES: [(&str, PluralCategory); 6] = [
    ("zero", PluralCategory::Zero),
    ("one", PluralCategory::One),
    ("two", PluralCategory::Two),
    ("few", PluralCategory::Few),
    ("many", PluralCategory::Many),
    ("other", PluralCategory::Other),
];

/// The rules repeat with the last two digits. Categories beyond, such as French's for millions and
/// Czech's for fractions, are allowed but not asked for.
const MAX_COUNT: usize = 200;

/// The categories of one language.
pub(super) struct Plurals {
    pub(super) cardinal: Categories,
    pub(super) ordinal: Categories,
}

/// Each category that the language has, with its whole numbers up to [`MAX_COUNT`].
pub(super) struct Categories(Vec<(&'static str, Vec<usize>)>);

impl Plurals {
    pub(super) fn of(language: &Language) -> Self {
        let locale = (&language.identifier()).into();
        Self {
            cardinal: Categories::of(PluralRules::try_new_cardinal(locale).ok()),
            ordinal: Categories::of(PluralRules::try_new_ordinal(locale).ok()),
        }
    }
}

impl Categories {
    fn of(rules: Option<PluralRules>) -> Self {
        let numbers = |&(name, category): &(&'static str, PluralCategory)| {
            let rules = rules.as_ref()?;
            let covered = (0..=MAX_COUNT).filter(|&n| rules.category_for(n) == category);
            rules
                .categories()
                .any(|own| own == category)
                .then(|| (name, covered.collect()))
        };
        Self(CATEGORIES.iter().filter_map(numbers).collect())
    }

    /// Whether the language words every count alike.
    pub(super) fn is_invariant(&self) -> bool {
        self.0.len() <= 1
    }

    /// The numbers that choose `key`, if it is one of the language's categories.
    pub(super) fn numbers(&self, key: &str) -> Option<&[usize]> {
        let found = self.0.iter().find(|(name, _)| *name == key);
        found.map(|(_, numbers)| numbers.as_slice())
    }

    /// The categories that `keys` leave to the default, each with a number that shows it.
    pub(super) fn missing(&self, keys: &[&str]) -> Vec<(&'static str, usize)> {
        let exact: Vec<usize> = keys.iter().filter_map(|key| exact_number(key)).collect();
        let absent = self
            .0
            .iter()
            .filter(|(name, _)| *name != "other" && !keys.contains(name));
        let uncovered = |(name, numbers): &(&'static str, Vec<usize>)| {
            Some((
                *name,
                *numbers.iter().find(|number| !exact.contains(number))?,
            ))
        };
        absent.filter_map(uncovered).collect()
    }
}

/// The number of ICU's `=1` or Fluent's `1`.
pub(super) fn exact_number(key: &str) -> Option<usize> {
    key.strip_prefix('=').unwrap_or(key).parse().ok()
}
