//! Our comments: their text, and their markup in each format.

use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::edit::{Edit, Slot};
use crate::Score;
use crate::xml::Element;

/// The author of our comments.
pub(super) const AUTHOR: &str = "mtqe";
/// How one starts where there is no place for an author.
pub(super) const SIGNATURE: &str = "mtqe: ";
/// Trados and memoQ want a date. A fixed one gives the same file for the same job.
pub(super) const DATE: &str = "2000-01-01T00:00:00Z";

/// The text of a comment. It names the `segment` where a unit has several.
pub(super) fn describe(segment: Option<&str>, score: &Score) -> String {
    let Score {
        hter, low, high, ..
    } = score;
    let segment = segment
        .map(|name| format!("Segment {name}: "))
        .unwrap_or_default();
    let mut note = format!("{segment}HTER {hter:.1} (80% interval {low:.1} to {high:.1})");
    if let Some(verdict) = score.verdict {
        note.extend([", ", verdict.name()]);
    }
    if !score.findings.is_empty() {
        note.extend([" | ", &score.list_findings()]);
    }
    note
}

/// A comment's text, escaped, with a UUID for the dialects that need one.
pub(super) struct Comment {
    pub(super) id: String,
    pub(super) text: String,
}

/// The UUID for the segment at `index` of the document whose hash is `seed`.
pub(super) fn uuid(seed: u64, index: usize) -> String {
    let hash = xxh3_128_with_seed(&(index as u64).to_le_bytes(), seed);
    let hex = format!("{hash:032x}");
    let [a, b, c, d, e] = [0..8, 8..12, 13..16, 17..20, 20..32].map(|part| &hex[part]);
    format!("{a}-{b}-4{c}-8{d}-{e}")
}

/// Where a unit's comments go, and as what.
pub(super) struct Place {
    pub(super) style: Style,
    pub(super) prefix: String,
    pub(super) slot: Slot,
}

#[derive(Clone, Copy)]
pub(super) enum Style {
    Xliff1,
    Xliff2,
    Tmx,
    MemoQ,
    Phrase,
}

impl Place {
    /// In the vocabulary of `parent`.
    pub(super) fn new(style: Style, parent: &Element, slot: Slot) -> Self {
        Self {
            style,
            prefix: parent.prefix.to_owned(),
            slot,
        }
    }

    pub(super) fn fill(&self, comments: &[Comment]) -> Option<Edit> {
        let prefix = &self.prefix;
        let element = |name, attributes: &str, text: &str| {
            format!("<{prefix}{name} {attributes}>{text}</{prefix}{name}>")
        };
        let each = |name, attributes: &dyn Fn(&str) -> String| -> String {
            let write = |Comment { id, text }: &Comment| element(name, &attributes(id), text);
            comments.iter().map(write).collect()
        };
        self.slot.fill(&match self.style {
            _ if comments.is_empty() => return None,
            Style::Xliff1 => each("note", &|_| {
                format!(r#"from="{AUTHOR}" annotates="target""#)
            }),
            Style::Xliff2 => each("note", &|_| {
                format!(r#"category="{AUTHOR}" appliesTo="target""#)
            }),
            Style::Tmx => each("prop", &|_| format!(r#"type="x-{AUTHOR}""#)),
            Style::MemoQ => each("comment", &|id| {
                format!(
                    r#"id="{id}" creatoruser="{AUTHOR}" time="{DATE}" deleted="false" category="0" appliesto="Row" origin="User""#
                )
            }),
            // A unit has one comment, and its author is the number of an account.
            Style::Phrase => {
                let texts: Vec<_> = comments.iter().map(|comment| &*comment.text).collect();
                element(
                    "comment",
                    r#"created-at="0" created-by="" modified-at="0" modified-by="" resolved="false""#,
                    &format!("{SIGNATURE}{}", texts.join("&#10;")),
                )
            }
        })
    }
}

pub(super) fn is_ours(element: &Element) -> bool {
    let is_by_us = |name| element.attribute(name) == Some(AUTHOR);
    match element.name {
        "note" => is_by_us("from") || is_by_us("category"),
        "prop" => {
            element
                .attribute("type")
                .and_then(|kind| kind.strip_prefix("x-"))
                == Some(AUTHOR)
        }
        "Comment" => is_by_us("user"),
        // In Phrase, an editor who answers a comment writes into it.
        "comment" if element.attribute("modified-at") == Some("0") => {
            element.text().starts_with(SIGNATURE)
        }
        "comment" => is_by_us("creatoruser"),
        _ => false,
    }
}
