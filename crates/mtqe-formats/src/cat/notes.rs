//! Our notes: their text, their place in a unit, and the splice that puts them there.

use std::ops::Range;

use quick_xml::escape::escape;

use crate::Score;
use crate::xml::Element;

/// An element that holds a score, and the attribute that marks it as ours.
pub(super) struct Markup {
    pub(super) name: &'static str,
    pub(super) mark: (&'static str, &'static str),
    pub(super) more_attributes: &'static str,
}

/// Where a unit's notes go.
pub(super) struct Place {
    markup: &'static Markup,
    prefix: String,
    at: usize,
    /// The notes of an earlier run.
    stale: Vec<Range<usize>>,
    pub(super) list: List,
}

/// XLIFF 2 keeps notes in a `notes` element, which may not be empty.
pub(super) enum List {
    /// The format has none, or it holds other notes and stays.
    Settled,
    /// It has to be made.
    Missing,
    /// It holds only our notes, and goes with the last of them.
    OnlyOurs(Range<usize>),
}

/// Bytes of the document, and what takes their place.
pub(super) type Edit = (Range<usize>, String);

impl Place {
    /// New notes go to the position `at`. Old ones are among the children of `parent`.
    pub(super) fn new(markup: &'static Markup, parent: &Element, at: usize) -> Self {
        let (key, value) = markup.mark;
        let ours = parent
            .children(markup.name)
            .filter(|note| note.attribute(key) == Some(value));
        Self {
            markup,
            prefix: parent.prefix.to_owned(),
            at,
            stale: ours.map(|note| note.span.clone()).collect(),
            list: List::Settled,
        }
    }

    pub(super) fn stale_notes(&self) -> usize {
        self.stale.len()
    }

    pub(super) fn edit(&self, notes: &[String], edits: &mut Vec<Edit>) {
        if let (List::OnlyOurs(list), []) = (&self.list, notes) {
            return edits.push((list.clone(), String::new()));
        }
        edits.extend(self.stale.iter().map(|note| (note.clone(), String::new())));
        if notes.is_empty() {
            return;
        }
        let Markup {
            name,
            mark: (key, value),
            more_attributes,
        } = self.markup;
        let prefix = &self.prefix;
        let element = |text: &String| {
            let text = escape(text);
            format!("<{prefix}{name} {key}=\"{value}\"{more_attributes}>{text}</{prefix}{name}>")
        };
        let mut text: String = notes.iter().map(element).collect();
        if matches!(self.list, List::Missing) {
            text = format!("<{prefix}notes>{text}</{prefix}notes>");
        }
        edits.push((self.at..self.at, text));
    }
}

/// The text of a note. It names the `segment` where a unit has several.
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

/// Applies edits that do not overlap.
pub(super) fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let mut edited = String::with_capacity(text.len());
    let mut copied = 0;
    for (range, replacement) in &edits {
        edited.extend([&text[copied..range.start], replacement]);
        copied = range.end;
    }
    edited + &text[copied..]
}
