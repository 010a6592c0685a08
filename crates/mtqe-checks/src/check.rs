//! The list of checks.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::rule::{Description, Rule, Setup};
use crate::rules;

/// Declares each check by its variant and its module, which has `DESCRIPTION` and `prepare`.
macro_rules! checks {
    ($($variant:ident => $module:ident,)*) => {
        /// One of the checks.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Check {
            $(#[doc = concat!("The check of ", stringify!($module), ".")] $variant,)*
        }

        impl Check {
            /// Every check, in the order in which findings are reported.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// What it finds and why, with an example.
            pub fn description(self) -> &'static Description {
                match self {
                    $(Self::$variant => &rules::$module::DESCRIPTION,)*
                }
            }

            /// Its rule, unless it has nothing to do with this setup.
            pub(crate) fn prepare(self, setup: &Setup) -> Option<Arc<dyn Rule>> {
                match self {
                    $(Self::$variant => Some(Arc::new(rules::$module::prepare(setup)?)),)*
                }
            }
        }
    };
}

checks! {
    Empty => empty,
    Numbers => numbers,
    Units => units,

    Placeholders => placeholders,
    Codes => codes,
    Addresses => addresses,
    Characters => characters,
    Language => language,
    Sentences => sentences,
    Meaning => meaning,
    Names => names,
    Terms => terms,
    Length => length,
    Consistency => consistency,
    SwappedCodes => swapped_codes,
    Brackets => brackets,
    DoubledWords => doubled_words,
    EdgeSpaces => edge_spaces,
    EndPunctuation => end_punctuation,
}

impl Check {
    /// Its name, as findings give it and [`FromStr`] reads it.
    pub fn name(self) -> &'static str {
        self.description().name
    }
}

impl fmt::Display for Check {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Check {
    type Err = UnknownCheck;

    fn from_str(name: &str) -> Result<Self, UnknownCheck> {
        let found = Self::ALL
            .iter()
            .find(|check| check.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| UnknownCheck(name.to_owned()))
    }
}

/// A name that is no [`Check`]'s.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no check named `{}`; the checks are {}", .0, names())]
pub struct UnknownCheck(pub String);

fn names() -> String {
    let names: Vec<_> = Check::ALL.iter().map(|check| check.name()).collect();
    names.join(", ")
}
