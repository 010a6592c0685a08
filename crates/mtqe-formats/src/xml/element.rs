//! An element with its content and its place in the file.

use std::borrow::Cow;
use std::ops::Range;

pub(crate) struct Element<'a> {
    /// The namespace prefix with its colon, or nothing.
    pub(crate) prefix: &'a str,
    pub(crate) name: &'a str,
    pub(crate) line: u64,
    /// From the start tag to the end tag, both included.
    pub(crate) span: Range<usize>,
    /// Where the start tag ends.
    pub(crate) content_start: usize,
    /// Where the end tag starts, if there is one.
    pub(crate) content_end: Option<usize>,
    pub(crate) attributes: Vec<(String, String)>,
    /// For each attribute, all of it with the space before it, and its value.
    pub(crate) attribute_spans: Vec<[Range<usize>; 2]>,
    pub(crate) nodes: Vec<Node<'a>>,
}

pub(crate) enum Node<'a> {
    Text(Cow<'a, str>),
    Element(Element<'a>),
}

impl<'a> Element<'a> {
    pub(crate) fn attribute(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(key, _)| key == name);
        found.map(|(_, value)| &**value)
    }

    /// An attribute in a vendor's namespace, whatever its prefix.
    pub(crate) fn vendor_attribute(&self, name: &str) -> Option<&str> {
        let is_named = |key: &str| key.split_once(':').is_some_and(|(_, local)| local == name);
        let found = self.attributes.iter().find(|(key, _)| is_named(key));
        found.map(|(_, value)| &**value)
    }

    /// Where a new attribute goes.
    pub(crate) fn attributes_end(&self) -> usize {
        let name_end = self.span.start + "<".len() + self.prefix.len() + self.name.len();
        self.attribute_spans
            .last()
            .map_or(name_end, |[whole, _]| whole.end)
    }

    pub(crate) fn elements(&self) -> impl Iterator<Item = &Element<'a>> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    /// The children called `name`, whatever their prefix.
    pub(crate) fn children(&self, name: &str) -> impl Iterator<Item = &Element<'a>> {
        self.elements().filter(move |child| child.name == name)
    }

    /// The first child called `name` that has this element's prefix.
    pub(crate) fn child(&self, name: &str) -> Option<&Element<'a>> {
        self.elements()
            .find(|child| child.name == name && child.prefix == self.prefix)
    }

    /// This element, then its `ancestors` from the nearest.
    pub(crate) fn outwards<'b>(&'b self, ancestors: &'b [Self]) -> impl Iterator<Item = &'b Self> {
        std::iter::once(self).chain(ancestors.iter().rev())
    }

    /// All the text inside it.
    pub(crate) fn text(&self) -> String {
        let text = |node: &Node| match node {
            Node::Text(text) => text.to_string(),
            Node::Element(element) => element.text(),
        };
        self.nodes.iter().map(text).collect()
    }

    /// The outermost descendants that pass `test`.
    pub(crate) fn find_all(&self, test: &impl Fn(&Element) -> bool) -> Vec<&Element<'a>> {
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
