//! Where a translation came from and how far its editing got, in the words of every dialect.

use crate::language_names::words;

/// Engines that an origin may name without saying that they are MT.
const ENGINES: [&str; 10] = [
    "amazon",
    "chatgpt",
    "deepl",
    "gemini",
    "google",
    "gpt",
    "microsoft",
    "modernmt",
    "openai",
    "systran",
];

/// What a file records of one translation.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct History {
    pub(crate) state: State,
    pub(crate) origin: Origin,
    /// A person has typed in it since it came from its origin.
    pub(crate) is_typed: bool,
}

/// How far editing has got, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum State {
    Rejected,
    New,
    Draft,
    #[default]
    Unknown,
    /// XLIFF's own `translated`, which engines write as well as people.
    Translated,
    /// Confirmed by its editor.
    Confirmed,
    /// Signed off.
    Approved,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    #[default]
    Unknown,
    Mt,
    /// A translation memory, an earlier version, or a repetition.
    Memory,
    /// Filled in before the job, from either of those two.
    Pretranslation,
    /// Typed, or copied from the source.
    Person,
}

impl State {
    pub(crate) fn of(name: &str) -> Self {
        let name = name.to_lowercase();
        match &*words(name.strip_prefix("x-").unwrap_or(&name)).concat() {
            name if name.contains("rejected") => Self::Rejected,
            "new" | "initial" | "needstranslation" | "notstarted" | "nottranslated"
            | "untranslated" | "unspecified" => Self::New,
            "draft"
            | "pretranslated"
            | "machinetranslated"
            | "assembledfromfragments"
            | "partiallyedited"
            | "unconfirmed"
            | "notconfirmed"
            | "pending"
            | "todo" => Self::Draft,
            name if name.starts_with("needs") => Self::Draft,
            "translated" => Self::Translated,
            "confirmed" | "manuallyconfirmed" | "postedited" | "accepted" | "done" => {
                Self::Confirmed
            }
            "final"
            | "signedoff"
            | "reviewed"
            | "proofread"
            | "approved"
            | "approvedtranslation"
            | "approvedsignoff"
            | "translationapproved"
            | "reviewer1confirmed"
            | "reviewer2confirmed" => Self::Approved,
            _ => Self::Unknown,
        }
    }

    pub(crate) fn known(self) -> Option<Self> {
        (self != Self::Unknown).then_some(self)
    }
}

impl Origin {
    /// An origin is free text, such as `MT`, `machine-trans`, `exact-match` or `memsource-tm`.
    pub(crate) fn of(name: &str) -> Self {
        let name = name.to_lowercase();
        let words = words(&name);
        let has = |names: &[&str]| words.iter().any(|word| names.contains(word));
        let starts = |start: &str| words.iter().any(|word| word.starts_with(start));
        if has(&["no", "not", "rejected"]) {
            Self::Unknown
        } else if has(&["mt", "nmt", "amt", "llm"]) || starts("machine") || starts("automat") {
            Self::Mt
        } else if has(&["tm", "memory", "translationmemory", "ice", "cm", "match"])
            || has(&[
                "leveraged",
                "propagated",
                "aligned",
                "assembled",
                "repetition",
            ])
            || ["fuzzy", "exact", "assembledfrom"].into_iter().any(starts)
        {
            Self::Memory
        } else if has(&ENGINES) {
            Self::Mt
        } else if has(&["pretranslated"]) {
            Self::Pretranslation
        } else if has(&["interactive", "human", "manual", "source", "nt"]) {
            Self::Person
        } else {
            Self::Unknown
        }
    }

    pub(crate) fn known(self) -> Option<Self> {
        (self != Self::Unknown).then_some(self)
    }
}
