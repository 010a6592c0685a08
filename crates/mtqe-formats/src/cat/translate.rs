//! Which of a unit's text is to be translated.

use std::collections::{BTreeMap, HashMap};

use crate::xml::{Element, Node};

/// Follows the marks that say what to translate. Of those that are open, the latest decides.
#[derive(Clone)]
pub(super) struct TranslateMarks<'a> {
    /// What holds outside any mark.
    inherited: bool,
    /// What each open mark says, by its position.
    open: BTreeMap<usize, bool>,
    /// The position of each open `sm`, by its id. Its `em` may be in a later segment.
    starts: HashMap<Option<&'a str>, usize>,
}

impl<'a> TranslateMarks<'a> {
    /// Outside any mark, the nearest `translate` attribute decides.
    pub(super) fn new(unit: &Element, ancestors: &[Element]) -> Self {
        let stated = unit
            .outwards(ancestors)
            .find_map(|element| element.attribute("translate"));
        Self {
            inherited: stated != Some("no"),
            open: BTreeMap::new(),
            starts: HashMap::new(),
        }
    }

    /// Reads the next `source` of a unit, and says whether any of its text is to be translated.
    pub(super) fn read(&mut self, source: &'a Element) -> bool {
        let mut is_translatable = false;
        for node in &source.nodes {
            is_translatable |= match node {
                Node::Text(text) => {
                    let latest = self.open.values().next_back();
                    *latest.unwrap_or(&self.inherited) && !text.trim().is_empty()
                }
                Node::Element(child) => self.read_inline(child),
            };
        }
        is_translatable
    }

    fn read_inline(&mut self, element: &'a Element) -> bool {
        let at = element.span.start;
        if element.attribute("mtype") == Some("protected") {
            self.open.insert(at, false);
        } else if let Some(translate) = element.attribute("translate") {
            self.open.insert(at, translate != "no");
        }
        let is_translatable =
            !matches!(element.name, "ph" | "bpt" | "ept" | "it" | "ut") && self.read(element);
        let closed = match element.name {
            "sm" => self.starts.insert(element.attribute("id"), at),
            "em" => self.starts.remove(&element.attribute("startRef")),
            _ => Some(at),
        };
        if let Some(closed) = closed {
            self.open.remove(&closed);
        }
        is_translatable
    }
}
