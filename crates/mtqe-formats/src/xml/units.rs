//! Walks a document and builds a small tree, with byte positions, for one unit at a time.
//!
//! A DOCTYPE is never read, so no entity is expanded and no other file is opened.

use std::borrow::Cow;

use quick_xml::XmlVersion;
use quick_xml::errors::{Error as XmlError, IllFormedError};
use quick_xml::events::{BytesStart, Event};

use super::element::{Element, Node};
use super::malformed::{self, shorten};
use crate::{Error, Problem, limits};

/// The parts of a unit that hold one text on each side. A second would be passed over unseen.
const SINGLE: [(&str, &[&str]); 3] = [
    ("trans-unit", &["source", "seg-source", "target"]),
    ("segment", &["source", "target"]),
    ("tuv", &["seg"]),
];

/// The elements of a format that matter.
pub(crate) struct Vocabulary {
    /// Its name in a message.
    pub(crate) formats: &'static str,
    pub(crate) roots: &'static [&'static str],
    pub(crate) units: &'static [&'static str],
    /// Elements that units refer to. They are given as units are.
    pub(crate) shared: &'static [&'static str],
}

/// The units of a document.
pub(crate) struct Units<'a> {
    text: &'a str,
    name: &'a str,
    vocabulary: &'a Vocabulary,
    reader: quick_xml::Reader<&'a [u8]>,
    /// The length of the byte-order mark, which the reader does not see.
    offset: usize,
    open: Vec<Element<'a>>,
    /// The depth of the unit that is being built.
    unit_depth: Option<usize>,
    /// The name of the root element, once it is met.
    root: Option<&'a str>,
    /// A position and its line.
    counted: (usize, u64),
}

impl<'a> Units<'a> {
    pub(crate) fn new(text: &'a str, name: &'a str, vocabulary: &'a Vocabulary) -> Self {
        let body = text.trim_start_matches('\u{feff}');
        Self {
            text,
            name,
            vocabulary,
            reader: quick_xml::Reader::from_str(body),
            offset: text.len() - body.len(),
            open: Vec::new(),
            unit_depth: None,
            root: None,
            counted: (0, 1),
        }
    }

    pub(crate) fn root(&self) -> Option<&str> {
        self.root
    }

    /// The elements around the last unit, the root first. Their only children are headers.
    pub(crate) fn ancestors(&self) -> &[Element<'a>] {
        &self.open
    }

    pub(crate) fn next(&mut self) -> Result<Option<Element<'a>>, Error> {
        loop {
            let start = self.position();
            let event = self.reader.read_event();
            match event.map_err(|error| self.unparsed(&error, start))? {
                Event::Eof => return self.finish().map(|()| None),
                event if let Some(unit) = self.step(&event, start)? => return Ok(Some(unit)),
                _ => {}
            }
        }
    }

    fn step(&mut self, event: &Event<'a>, start: usize) -> Result<Option<Element<'a>>, Error> {
        match event {
            Event::Start(tag) => self.open(tag, start)?,
            Event::Empty(tag) => {
                self.open(tag, start)?;
                return self.close(None);
            }
            Event::End(_) => return self.close(Some(start)),
            Event::Text(text) => self.add_text(text.clone().into_inner(), start)?,
            Event::CData(text) => self.add_text(text.clone().into_inner(), start)?,
            Event::GeneralRef(reference) => {
                let text = malformed::resolve(reference);
                self.add_text(text.map_err(|cause| self.malformed(cause, start))?, start)?;
            }
            _ => {}
        }
        Ok(None)
    }

    fn open(&mut self, tag: &BytesStart, start: usize) -> Result<(), Error> {
        self.counted = (start, self.line_at(start));
        let line = self.counted.1;
        if self.open.len() == limits::XML_DEPTH {
            return Err(Problem::TooDeep.at(self.name, line));
        }
        let full = self
            .text
            .get(start + 1..start + 1 + tag.name().into_inner().len());
        let full = full.filter(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'));
        let full =
            full.ok_or_else(|| self.malformed("a `<` starts no tag (write `&lt;`)", start))?;
        let (prefix, name) = full.split_at(full.find(':').map_or(0, |colon| colon + 1));
        if self.open.is_empty() {
            if self.root.replace(name).is_some() {
                return Err(self.malformed("a second root element follows the first", start));
            }
            if !self.vocabulary.roots.contains(&name) {
                let (name, formats) = (shorten(name), self.vocabulary.formats);
                let remedy = format!("the root element is `{name}`; export the file as {formats}");
                return Err(Problem::Unsupported(remedy).at(self.name, line));
            }
        }
        let is_unit = self.vocabulary.units.contains(&name) && self.is_in_body(prefix);
        let is_nested = |parent: &Element| {
            matches!(name, "segment" | "tuv") && (parent.prefix, parent.name) == (prefix, name)
        };
        if self.unit_depth.is_some() && (is_unit || self.open.last().is_some_and(is_nested)) {
            let cause = format!("a `{name}` is inside another (close the outer one first)");
            return Err(self.malformed(cause, start));
        }
        if self.unit_depth.is_none() && (is_unit || self.vocabulary.shared.contains(&name)) {
            self.unit_depth = Some(self.open.len());
        }
        let (mut attributes, mut attribute_spans) = (Vec::new(), Vec::new());
        // The reader lends out parts of the text.
        let offset = |part: &str| part.as_ptr().addr() - self.text.as_ptr().addr();
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|error| {
                self.malformed(format!("in the tag `{}`, {error}", shorten(name)), start)
            })?;
            let (key, raw) = (offset(attribute.key.into_inner()), offset(&attribute.value));
            let space = usize::from(self.text.as_bytes()[key - 1].is_ascii_whitespace());
            let raw = raw..raw + attribute.value.len();
            attribute_spans.push([key - space..raw.end + 1, raw]);
            // No entity's text refers to another, so one level is enough.
            let value =
                attribute.normalized_value_with(XmlVersion::Implicit1_0, 1, malformed::entity);
            let value = value.map_err(|error| self.malformed(malformed::cause(&error), start))?;
            attributes.push((attribute.key.into_inner().to_owned(), value.into_owned()));
        }
        self.open.push(Element {
            prefix,
            name,
            line,
            span: start..start,
            content_start: self.position(),
            content_end: None,
            attributes,
            attribute_spans,
            nodes: Vec::new(),
        });
        Ok(())
    }

    /// Whether an element with `prefix` would be the format's own here, and not part of a
    /// skeleton, of a vendor's extension or of a text.
    fn is_in_body(&self, prefix: &str) -> bool {
        let is_own = |prefix: &str| prefix.is_empty() || prefix == self.open[0].prefix;
        let holds_other = |open: &Element| {
            !is_own(open.prefix)
                || matches!(
                    open.name,
                    "header" | "skeleton" | "source" | "target" | "seg"
                )
        };
        !self.open.is_empty() && is_own(prefix) && !self.open.iter().any(holds_other)
    }

    /// Returns the element if it is a unit.
    fn close(&mut self, content_end: Option<usize>) -> Result<Option<Element<'a>>, Error> {
        let Some(mut element) = self.open.pop() else {
            return Ok(None);
        };
        element.span.end = self.position();
        element.content_end = content_end;
        let single = SINGLE.iter().filter(|(parent, _)| *parent == element.name);
        for name in single.flat_map(|(_, children)| *children) {
            let mut own = element
                .children(name)
                .filter(|child| child.prefix == element.prefix);
            if let Some(second) = own.nth(1) {
                let cause = format!("a `{}` has a second `{name}`", element.name);
                return Err(self.malformed(cause, second.span.start));
            }
        }
        if self
            .unit_depth
            .take_if(|depth| *depth == self.open.len())
            .is_some()
        {
            return Ok(Some(element));
        }
        let is_kept = self.unit_depth.is_some() || element.name == "header";
        if let Some(parent) = self.open.last_mut().filter(|_| is_kept) {
            parent.nodes.push(Node::Element(element));
        }
        Ok(None)
    }

    fn add_text(&mut self, text: Cow<'a, str>, start: usize) -> Result<(), Error> {
        match self.open.last_mut() {
            Some(parent) if self.unit_depth.is_some() => parent.nodes.push(Node::Text(text)),
            None if !text.trim().is_empty() => {
                return Err(self.malformed("text is outside the root element", start));
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(&self) -> Result<(), Error> {
        let end = self.text.len();
        match self.open.last() {
            Some(Element { name, line, .. }) => {
                let cause = format!("the file ends inside `{}` of line {line}", shorten(name));
                Err(self.malformed(cause, end))
            }
            None if self.root.is_some() => Ok(()),
            None => Err(Problem::Empty.at(self.name, self.line_at(end))),
        }
    }

    fn unparsed(&self, error: &XmlError, start: usize) -> Error {
        match (error, self.open.last()) {
            // The fault is mostly at the start tag, as with HTML's `<br>`.
            (XmlError::IllFormed(IllFormedError::MismatchedEndTag { found, .. }), Some(open)) => {
                let (name, found, line) = (shorten(open.name), shorten(found), self.line_at(start));
                let cause = format!(
                    "`<{name}>` is not closed before the `</{found}>` on line {line} (close it, \
                     or write `&lt;{name}>` if it is text)"
                );
                self.malformed(cause, open.span.start)
            }
            _ => self.malformed(malformed::cause(error), start),
        }
    }

    fn malformed(&self, cause: impl Into<String>, position: usize) -> Error {
        let before = self.text.get(self.offset..position).unwrap_or_default();
        let in_line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let problem = Problem::Xml {
            cause: cause.into(),
            column: in_line.chars().count() as u64 + 1,
        };
        problem.at(self.name, self.line_at(position))
    }

    fn position(&self) -> usize {
        self.offset + self.reader.buffer_position() as usize
    }

    /// It counts on from the last start tag, so each byte is counted once.
    fn line_at(&self, position: usize) -> u64 {
        let (from, line) = Some(self.counted)
            .filter(|&(from, _)| from <= position)
            .unwrap_or((0, 1));
        let bytes = self.text.as_bytes();
        let ends_line = |&at: &usize| {
            bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')
        };
        line + (from..position.min(bytes.len())).filter(ends_line).count() as u64
    }
}
