//! Changes to a document's text that leave every other byte as it is.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use crate::xml::Element;

/// Bytes of the document, and what takes their place.
pub(super) type Edit = (Range<usize>, String);

/// Applies `edits`. Of two that overlap, the first wins.
pub(super) fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let mut edited = String::with_capacity(text.len());
    let mut copied = 0;
    for (range, replacement) in &edits {
        if range.start >= copied {
            edited.extend([&text[copied..range.start], replacement]);
            copied = range.end;
        }
    }
    edited + &text[copied..]
}

/// Ties a lock or a flag of ours to the `texts` that it was set for.
pub(super) fn fingerprint(texts: &[&str]) -> String {
    format!("{:08x}", xxh3_64(texts.join("\0").as_bytes()) >> 32)
}

/// Where new elements go, and the tags that they need around them.
pub(super) struct Slot {
    at: Range<usize>,
    before: String,
    after: String,
}

impl Slot {
    pub(super) fn at(position: usize) -> Self {
        Self {
            at: position..position,
            before: String::new(),
            after: String::new(),
        }
    }

    /// After the content of `parent`. A `<parent/>` gets an end tag with a space in it, by which
    /// [`was_empty`] knows it.
    pub(super) fn inside(parent: &Element) -> Self {
        parent.content_end.map_or_else(
            || Self {
                at: parent.span.end - "/>".len()..parent.span.end,
                before: ">".into(),
                after: format!("</{}{} >", parent.prefix, parent.name),
            },
            Self::at,
        )
    }

    /// In a new element here.
    pub(super) fn within(mut self, name: &str, attributes: &str) -> Self {
        self.before += &format!("<{name}{attributes}>");
        self.after.insert_str(0, &format!("</{name}>"));
        self
    }

    pub(super) fn fill(&self, content: &str) -> Option<Edit> {
        let text = || [&self.before, content, &self.after].concat();
        (!content.is_empty()).then(|| (self.at.clone(), text()))
    }
}

/// Whether [`Slot::inside`] gave `element` its end tag.
pub(super) fn was_empty(element: &Element) -> bool {
    let length = element.prefix.len() + element.name.len() + "</ >".len();
    element.content_end == element.span.end.checked_sub(length)
}
