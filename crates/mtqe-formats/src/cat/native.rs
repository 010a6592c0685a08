//! What an inline code stands for in the original document.

use std::collections::HashMap;

use mtqe_markup::Prose;

use crate::xml::{Element, Node};

/// The longest native code that a row shows.
const SHOWN_CHARS: usize = 60;
/// How much of a native code tells it from others. One definition may be referred to many times.
const KEPT_CHARS: usize = 400;
/// What word processors and `ctype` call a break, or a character inside a word.
const NAMES: [(&[&str], &str); 3] = [
    (
        &[
            "lb",
            "pb",
            "cb",
            "br",
            "cr",
            "tab",
            "par",
            "line",
            "linebreak",
            "nbsp",
        ],
        " ",
    ),
    (
        &["nobreakhyphen", "nonbreakinghyphen", "nbhyphen", "hyphen"],
        "-",
    ),
    (&["softhyphen", "optionalhyphen", "shy", "wbr"], "\u{ad}"),
];

/// Native codes that a file defines apart from their uses, by id: the start's, then the end's.
pub(super) type Definitions = HashMap<String, [Native; 2]>;

#[derive(Clone, Debug, Default)]
pub(super) struct Native {
    /// The native code, or else whatever says what kind of code it is.
    pub(super) identity: String,
    /// Whether `identity` is native code, and short.
    pub(super) is_shown: bool,
    /// The text that a reader sees in its place.
    pub(super) equivalent: Option<String>,
}

impl Native {
    pub(super) fn new(code: &str) -> Self {
        let identity: String = code.chars().take(KEPT_CHARS).collect();
        Self {
            is_shown: !code.trim().is_empty()
                && identity.chars().count() <= SHOWN_CHARS
                && !identity.contains(char::is_control),
            equivalent: reading(&identity),
            identity,
        }
    }

    /// The code that `element` holds. A `sub` in it is a text of its own, which is translated.
    pub(super) fn inside(element: &Element) -> Self {
        let texts = element.nodes.iter().filter_map(|node| match node {
            Node::Text(text) => Some(&**text),
            Node::Element(_) => None,
        });
        match &*texts.collect::<String>() {
            // memoQ's bold, italics and underlining, which only `ctype` tells apart.
            "{}" => Self::hidden(element.attribute("ctype").unwrap_or_default()),
            code => Self::new(code),
        }
    }

    pub(super) fn hidden(identity: &str) -> Self {
        Self {
            identity: identity.to_owned(),
            ..Self::default()
        }
    }

    /// Adds what a code's attributes say of it: its `kind`, and the text `equivalent` to it.
    pub(super) fn described(mut self, kind: Option<&str>, equivalent: Option<&str>) -> Self {
        let name = kind.and_then(|kind| kind.rsplit(['-', ':']).next());
        let of_kind = || named(name?).or_else(|| reading(&format!("<{} a=\"\">", name?)));
        self.equivalent = self.equivalent.or_else(of_kind);
        match equivalent {
            None => self,
            Some("") => Self {
                equivalent: self.equivalent.or(Some(String::new())),
                ..self
            },
            // Many tools put the native code here, as in `equiv-text="{{ name }}"`.
            Some(code) if code.contains(['<', '{', '%', '$', '[', '\\']) => {
                let given = Self::new(code);
                match self.identity.is_empty() {
                    true => Self {
                        equivalent: self.equivalent.or(given.equivalent),
                        ..given
                    },
                    false => self,
                }
            }
            Some(text) => Self {
                equivalent: Some(if text.trim().is_empty() { " " } else { text }.to_owned()),
                ..self
            },
        }
    }

    /// The text of a code that only stands for a character inside a word.
    pub(super) fn as_character(&self) -> Option<&str> {
        match self.equivalent.as_deref()? {
            "\u{ad}" | "\u{200b}" | "\u{2060}" => Some(""),
            text @ ("-" | "\u{2010}" | "\u{2011}" | "'" | "’") => Some(text),
            text if text.chars().count() == 1 && text.chars().all(char::is_alphabetic) => {
                // A letter that was written as an entity, and not a one-letter stand-in.
                self.identity.starts_with('&').then_some(text)
            }
            _ => None,
        }
    }

    /// Whether both are known and differ, with no attribute in which a translation could differ.
    pub(super) fn differs_from(&self, other: &Self) -> bool {
        let is_fixed =
            |code: &str| !code.is_empty() && !code.contains("alt=") && !code.contains("title=");
        self.identity != other.identity && is_fixed(&self.identity) && is_fixed(&other.identity)
    }

    /// The name of a tag, or all of any other code.
    pub(super) fn name(&self) -> &str {
        tag_name(&self.identity).unwrap_or(&self.identity)
    }
}

/// What a reader sees of native code that is a break, a block or one character.
fn reading(code: &str) -> Option<String> {
    // memoQ wraps the document's own code, as in `<mq:ch val="-"/>`.
    let wrapped = code.strip_prefix("<mq:").and_then(|tag| {
        let (value, _) = tag.split_once(" val=\"")?.1.split_once('"')?;
        Some(html_escape::decode_html_entities(value))
    });
    let code = wrapped.as_deref().unwrap_or(code);
    let name = match code.trim_end() {
        "\\-" => "softhyphen",
        "\\_" => "nobreakhyphen",
        other => tag_name(other).or(other.strip_prefix('\\')).unwrap_or(""),
    };
    if let Some(text) = named(name.rsplit(':').next().unwrap_or(name)) {
        return Some(text);
    }
    let text = match code.starts_with(['<', '&', '\\']) {
        // Between brackets, only a break leaves a space.
        true => Prose::of(&format!("({code})"))
            .as_str()
            .replace(['(', ')'], ""),
        false => code.to_owned(),
    };
    match text.chars().count() {
        1.. if text.trim().is_empty() => Some(" ".into()),
        1 => Some(text),
        _ => None,
    }
}

fn named(name: &str) -> Option<String> {
    let is_named = |known: &&str| known.eq_ignore_ascii_case(name);
    let found = NAMES.iter().find(|(names, _)| names.iter().any(is_named));
    found.map(|(_, text)| (*text).to_owned())
}

fn tag_name(code: &str) -> Option<&str> {
    let tag = code.trim_start().strip_prefix('<')?.trim_start_matches('/');
    tag.split([' ', '/', '>']).next()
}
