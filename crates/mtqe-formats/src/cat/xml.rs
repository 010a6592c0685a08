//! Walks a document and builds a small tree, with byte positions, for one unit at a time.
//!
//! A DOCTYPE is never read, so no entity is expanded and no other file is opened.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use quick_xml::XmlVersion;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};

use crate::{Error, Problem, limits};

pub(super) struct Element<'a> {
    /// The namespace prefix with its colon, or nothing.
    pub(super) prefix: &'a str,
    pub(super) name: &'a str,
    pub(super) line: u64,
    /// From the start tag to the end tag, both included.
    pub(super) span: Range<usize>,
    /// Where the end tag starts, if there is one.
    pub(super) content_end: Option<usize>,
    pub(super) attributes: Vec<(String, String)>,
    pub(super) nodes: Vec<Node<'a>>,
}

pub(super) enum Node<'a> {
    Text(Cow<'a, str>),
    Element(Element<'a>),
}

impl<'a> Element<'a> {
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(key, _)| key == name);
        found.map(|(_, value)| &**value)
    }

    /// An attribute in a vendor's namespace, whatever its prefix.
    pub(super) fn vendor_attribute(&self, name: &str) -> Option<&str> {
        let is_named = |key: &str| key.split_once(':').is_some_and(|(_, local)| local == name);
        let found = self.attributes.iter().find(|(key, _)| is_named(key));
        found.map(|(_, value)| &**value)
    }

    pub(super) fn elements(&self) -> impl Iterator<Item = &Element<'a>> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    /// The children called `name`, whatever their prefix.
    pub(super) fn children(&self, name: &str) -> impl Iterator<Item = &Element<'a>> {
        self.elements().filter(move |child| child.name == name)
    }

    /// The first child called `name` that has this element's prefix.
    pub(super) fn child(&self, name: &str) -> Option<&Element<'a>> {
        self.elements()
            .find(|child| child.name == name && child.prefix == self.prefix)
    }

    /// The outermost descendants that pass `test`.
    pub(super) fn find_all(&self, test: &impl Fn(&Element) -> bool) -> Vec<&Element<'a>> {
        let search = |child| {
            if test(child) {
                vec![child]
            } else {
                Element::find_all(child, test)
            }
        };
        self.elements().flat_map(search).collect()
    }
}

/// The `trans-unit`, `unit` or `tu` elements of a document.
pub(super) struct Units<'a> {
    text: &'a str,
    name: &'a str,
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
    pub(super) fn new(text: &'a str, name: &'a str) -> Self {
        let body = text.trim_start_matches('\u{feff}');
        Self {
            text,
            name,
            reader: quick_xml::Reader::from_str(body),
            offset: text.len() - body.len(),
            open: Vec::new(),
            unit_depth: None,
            root: None,
            counted: (0, 1),
        }
    }

    pub(super) fn is_tmx(&self) -> bool {
        self.root == Some("tmx")
    }

    /// The elements around the last unit, the root first. Their only children are headers.
    pub(super) fn ancestors(&self) -> &[Element<'a>] {
        &self.open
    }

    pub(super) fn next(&mut self) -> Result<Option<Element<'a>>, Error> {
        loop {
            let start = self.position();
            let step = match self.reader.read_event() {
                Ok(Event::Eof) => return self.finish().map(|()| None),
                Ok(event) => self.step(event, start),
                Err(error) => Err(malformed(error)),
            };
            match step {
                Ok(None) => {}
                Ok(unit) => return Ok(unit),
                Err(problem) => return Err(problem.at(self.name, self.line_at(start))),
            }
        }
    }

    fn step(&mut self, event: Event<'a>, start: usize) -> Result<Option<Element<'a>>, Problem> {
        match event {
            Event::Start(tag) => self.open(&tag, start)?,
            Event::Empty(tag) => {
                self.open(&tag, start)?;
                return Ok(self.close(None));
            }
            Event::End(_) => return Ok(self.close(Some(start))),
            Event::Text(text) => self.add_text(text.into_inner())?,
            Event::CData(text) => self.add_text(text.into_inner())?,
            Event::GeneralRef(reference) => self.add_text(resolve(&reference)?)?,
            _ => {}
        }
        Ok(None)
    }

    fn open(&mut self, tag: &BytesStart, start: usize) -> Result<(), Problem> {
        if self.open.len() == limits::XML_DEPTH {
            return Err(Problem::TooDeep);
        }
        let full = self
            .text
            .get(start + 1..start + 1 + tag.name().into_inner().len());
        let full = full.ok_or_else(|| malformed("a tag has no name"))?;
        let (prefix, name) = full.split_at(full.find(':').map_or(0, |colon| colon + 1));
        if self.open.is_empty() {
            if self.root.replace(name).is_some() {
                return Err(malformed("a second root element follows the first"));
            }
            if !matches!(name, "xliff" | "tmx") {
                let remedy =
                    format!("the root element is `{name}`; export the file as XLIFF or TMX");
                return Err(Problem::Unsupported(remedy));
            }
        }
        let parent = self.open.last().map_or("", |parent| parent.name);
        let is_unit = matches!(
            (parent, name),
            ("body" | "group" | "bin-unit", "trans-unit")
                | ("file" | "group", "unit")
                | ("body", "tu")
        );
        if is_unit && self.unit_depth.is_none() {
            self.unit_depth = Some(self.open.len());
        }
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(malformed)?;
            let value = attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .map_err(malformed)?;
            attributes.push((attribute.key.into_inner().to_owned(), value.into_owned()));
        }
        let line = self.line_at(start);
        self.open.push(Element {
            prefix,
            name,
            line,
            span: start..start,
            content_end: None,
            attributes,
            nodes: Vec::new(),
        });
        Ok(())
    }

    /// Returns the element if it is a unit.
    fn close(&mut self, content_end: Option<usize>) -> Option<Element<'a>> {
        let mut element = self.open.pop()?;
        element.span.end = self.position();
        element.content_end = content_end;
        if self
            .unit_depth
            .take_if(|depth| *depth == self.open.len())
            .is_some()
        {
            return Some(element);
        }
        if self.unit_depth.is_some() || element.name == "header" {
            self.open.last_mut()?.nodes.push(Node::Element(element));
        }
        None
    }

    fn add_text(&mut self, text: Cow<'a, str>) -> Result<(), Problem> {
        match self.open.last_mut() {
            Some(parent) if self.unit_depth.is_some() => parent.nodes.push(Node::Text(text)),
            None if !text.trim().is_empty() => {
                return Err(malformed("text is outside the root element"));
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Error> {
        let problem = match self.open.last() {
            Some(open) => malformed(format!(
                "the file ends inside `{}` of line {}",
                open.name, open.line
            )),
            None if self.root.is_some() => return Ok(()),
            None => Problem::Empty,
        };
        Err(problem.at(self.name, self.line_at(self.text.len())))
    }

    fn position(&self) -> usize {
        self.offset + self.reader.buffer_position() as usize
    }

    /// Positions only grow, so each byte is counted once.
    fn line_at(&mut self, position: usize) -> u64 {
        let passed = self
            .text
            .as_bytes()
            .get(self.counted.0..position)
            .unwrap_or_default();
        let ends = passed.iter().filter(|&&byte| byte == b'\n').count();
        self.counted = (position, self.counted.1 + ends as u64);
        self.counted.1
    }
}

fn resolve(reference: &BytesRef) -> Result<Cow<'static, str>, Problem> {
    if let Some(character) = reference.resolve_char_ref().map_err(malformed)? {
        return Ok(character.to_string().into());
    }
    let name: String = reference.chars().take(40).collect();
    resolve_xml_entity(&name).map(Cow::Borrowed).ok_or_else(|| {
        Problem::Unsupported(format!(
            "`&{name};` is not one of XML's five entities, and a DTD is never read; write the text itself"
        ))
    })
}

fn malformed(cause: impl Display) -> Problem {
    Problem::Xml {
        cause: cause.to_string(),
        column: 1,
    }
}
