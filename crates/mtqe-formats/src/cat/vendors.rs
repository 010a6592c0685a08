//! Where each dialect of XLIFF 1.x keeps a comment, and how it locks a segment.

use std::ops::Range;

use super::edit::{Edit, Slot};
use super::lock::Lock;
use super::notes::{AUTHOR, Comment, DATE, Place, Style};
use crate::xml::Element;
use crate::{Score, Verdict};

const TRADOS: &str = "http://sdl.com/FileTypes/SdlXliff/1.0";
const MEMOQ: &str = "MQXliff";
const PHRASE: &str = "http://www.memsource.com/mxlf";

/// The prefix, with its colon, of each vendor's namespace that a file declares.
#[derive(Default)]
pub(super) struct Vendors {
    trados: Option<String>,
    memoq: Option<String>,
    phrase: Option<String>,
    /// Phrase's workflow step.
    level: u32,
}

impl Vendors {
    pub(super) fn new(root: &Element, file: &Element) -> Self {
        let prefix = |namespace| {
            let mut attributes = file.attributes.iter().chain(&root.attributes);
            attributes.find_map(|(key, value)| {
                let prefix = key.strip_prefix("xmlns:")?;
                value.starts_with(namespace).then(|| format!("{prefix}:"))
            })
        };
        let level = root.vendor_attribute("level");
        Self {
            trados: prefix(TRADOS),
            memoq: prefix(MEMOQ),
            phrase: prefix(PHRASE),
            level: level.and_then(|level| level.parse().ok()).unwrap_or(1),
        }
    }

    pub(super) fn is_any(&self) -> bool {
        self.trados.is_some() || self.memoq.is_some() || self.is_phrase()
    }

    pub(super) fn is_phrase(&self) -> bool {
        self.phrase.is_some()
    }

    /// The place of the comments of `unit`, but for those that have a [`Mark`].
    pub(super) fn place(&self, unit: &Element) -> Place {
        let child = |name| unit.children(name).next();
        let before =
            |name| child(name).map_or_else(|| Slot::inside(unit), |next| Slot::at(next.span.start));
        let (style, prefix, slot) = match (&self.memoq, &self.phrase) {
            (Some(prefix), _) => {
                let new = || before("minorversions").within(&format!("{prefix}comments"), "");
                let slot = child("comments").map_or_else(new, Slot::inside);
                (Style::MemoQ, &**prefix, slot)
            }
            // A second comment could displace a person's.
            (_, Some(prefix)) if child("comment").is_none() => {
                (Style::Phrase, &**prefix, before("tunit-metadata"))
            }
            // The schema wants notes after the target and before any vendor's element.
            _ => {
                let end = unit.child("target").unwrap_or(unit).span.end;
                (Style::Xliff1, unit.prefix, Slot::at(end))
            }
        };
        Place {
            style,
            prefix: prefix.to_owned(),
            slot,
        }
    }

    /// Where a comment of Trados's goes on the segment that `target` marks.
    pub(super) fn mark(&self, target: &Element) -> Option<Mark> {
        let trados = self.trados.as_ref().filter(|_| self.memoq.is_none())?;
        Some(Mark {
            content: target.content_start..target.content_end.filter(|_| target.name == "mrk")?,
            prefixes: [target.prefix.to_owned(), trados.clone()],
        })
    }

    /// Whether a lock is on a whole unit and not on one of its segments.
    pub(super) fn locks_units(&self) -> bool {
        self.trados.is_none() || self.memoq.is_some() || self.is_phrase()
    }

    /// The lock of a segment of `unit`, which has this `record` in Trados.
    pub(super) fn lock(&self, unit: &Element, record: Option<&Element>) -> Option<Lock> {
        let lock = Lock::default();
        Some(if let Some(prefix) = &self.memoq {
            lock.confirm(unit, &format!("{prefix}status"), "ManuallyConfirmed")
                .set(unit, &format!("{prefix}locked"), "locked")
                .set(unit, "translate", "no")
        } else if let Some(prefix) = &self.phrase {
            let level = self.level.to_string();
            lock.confirm(unit, &format!("{prefix}confirmed"), &level)
                .set(unit, &format!("{prefix}locked"), "true")
        } else if self.trados.is_some() {
            lock.confirm(record?, "conf", "Translated")
                .set(record?, "locked", "true")
        } else {
            lock.confirm(unit.child("target")?, "state", "final")
                .set(unit, "translate", "no")
        })
    }
}

/// Trados marks the text that a comment is on, and lists the comments ahead of the first `file`.
pub(super) struct Mark {
    content: Range<usize>,
    /// XLIFF's and Trados's.
    prefixes: [String; 2],
}

impl Mark {
    pub(super) fn tags(&self, comment: &Comment) -> [Edit; 2] {
        let ([xliff, trados], id) = (&self.prefixes, &comment.id);
        let Range { start, end } = self.content;
        let opening = format!(r#"<{xliff}mrk mtype="x-sdl-comment" {trados}cid="{id}">"#);
        [
            (start..start, opening),
            (end..end, format!("</{xliff}mrk>")),
        ]
    }
}

/// Trados's list of comments.
pub(super) struct Definitions {
    pub(super) slot: Slot,
    prefix: String,
}

impl Definitions {
    /// In a document that has no `doc-info` before its first `file`.
    pub(super) fn before(file: &Element) -> Self {
        let slot = Slot::at(file.span.start).within("doc-info", &format!(r#" xmlns="{TRADOS}""#));
        Self {
            slot: slot.within("cmt-defs", ""),
            prefix: String::new(),
        }
    }

    pub(super) fn inside(info: &Element) -> Self {
        let new = || Slot::inside(info).within(&format!("{}cmt-defs", info.prefix), "");
        Self {
            slot: info.child("cmt-defs").map_or_else(new, Slot::inside),
            prefix: info.prefix.to_owned(),
        }
    }

    pub(super) fn define(&self, Comment { id, text }: &Comment, score: &Score) -> String {
        let severity = match score.verdict {
            _ if score.is_held() => "High",
            Some(Verdict::Edit) => "Medium",
            _ => "Low",
        };
        let sdl = &self.prefix;
        format!(
            "<{sdl}cmt-def id=\"{id}\"><{sdl}Comments><{sdl}Comment severity=\"{severity}\" \
             user=\"{AUTHOR}\" date=\"{DATE}\" version=\"1.0\">{text}</{sdl}Comment>\
             </{sdl}Comments></{sdl}cmt-def>"
        )
    }
}
