//! A `tu` of TMX, which may hold any number of languages.

use std::collections::BTreeSet;

use super::inline::Inline;
use super::notes::{Markup, Place};
use super::xml::Element;
use super::{Parsed, Segment};
use crate::language::declared_language;
use crate::{Languages, Problem};

const PROP: Markup = Markup {
    name: "prop",
    mark: ("type", "x-mtqe"),
    more_attributes: "",
};

/// Picks one language pair from the units of a file.
pub(super) struct Memory<'a> {
    expected: Option<&'a Languages>,
    count: usize,
    /// The source language that the last unit declared, and every other language seen.
    source: Option<String>,
    others: BTreeSet<String>,
    has_pair: bool,
}

impl<'a> Memory<'a> {
    pub(super) fn new(expected: Option<&'a Languages>) -> Self {
        Self {
            expected,
            count: 0,
            source: None,
            others: BTreeSet::new(),
            has_pair: false,
        }
    }

    /// One segment for each regional variant of the target language, with its `prop` in its `tuv`.
    pub(super) fn read(
        &mut self,
        unit: &Element,
        ancestors: &[Element],
    ) -> Result<Vec<Parsed>, Problem> {
        self.count += 1;
        let of_header = || ancestors[0].child("header")?.attribute("srclang");
        let declared = unit.attribute("srclang").or_else(of_header);
        let declared = declared.filter(|tag| !tag.eq_ignore_ascii_case("*all*"));
        let variants: Vec<_> = unit.children("tuv").collect();
        let source_language = match (self.expected, declared) {
            (Some(expected), _) => expected.pair.source().code().to_owned(),
            (None, declared) => language_of(
                declared
                    .or(variants.first().map(|first| tag(first)))
                    .unwrap_or_default(),
            ),
        };
        let (sources, mut targets): (Vec<&Element>, Vec<_>) = variants
            .iter()
            .partition(|variant| language_of(tag(variant)) == source_language);
        self.source = declared.map(str::to_owned);
        self.others
            .extend(targets.iter().map(|variant| tag(variant).to_lowercase()));
        let target_language = match self.expected {
            Some(expected) => Some(expected.pair.target().code().to_owned()),
            None => targets.first().map(|first| language_of(tag(first))),
        };
        targets.retain(|variant| Some(language_of(tag(variant))) == target_language);
        let exact = sources
            .iter()
            .find(|variant| declared.is_some_and(|to| to.eq_ignore_ascii_case(tag(variant))));
        let source = exact.or(sources.first()).copied();
        self.has_pair |= source.is_some() && !targets.is_empty();

        let text = |variant: Option<&Element>| {
            Inline::default().text(variant.and_then(|found| found.child("seg")))
        };
        let id = unit
            .attribute("tuid")
            .map_or_else(|| self.count.to_string(), str::to_owned);
        let parse = |target: Option<&Element>| {
            let id = match target {
                Some(target) if targets.len() > 1 => format!("{id}#{}", tag(target)),
                _ => id.clone(),
            };
            let parent = target.unwrap_or(unit);
            let at = parent.child("seg").unwrap_or(parent).span.start;
            let segment = Segment::new(id, unit.line, text(source), text(target), None, false);
            (vec![segment], Place::new(&PROP, parent, at))
        };
        if targets.is_empty() {
            return Ok(vec![parse(None)]);
        }
        Ok(targets.iter().map(|target| parse(Some(target))).collect())
    }

    /// Refuses a file that has translations, but none in the expected pair.
    pub(super) fn finish(self) -> Result<(), Problem> {
        match self.expected {
            Some(expected) if !self.has_pair && !self.others.is_empty() => {
                let others = Vec::from_iter(self.others).join(", ");
                Err(expected.mismatch(format!("{} to {others}", self.source.unwrap_or_default())))
            }
            _ => Ok(()),
        }
    }
}

/// TMX 1.1 has `lang` for `xml:lang`.
fn tag<'a>(variant: &'a Element) -> &'a str {
    variant
        .attribute("xml:lang")
        .or(variant.attribute("lang"))
        .unwrap_or_default()
}

fn language_of(tag: &str) -> String {
    declared_language(tag).map_or_else(String::new, |language| language.code().to_owned())
}
