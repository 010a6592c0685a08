//! A `tu` of TMX, which may hold any number of languages.

use std::collections::BTreeSet;

use mtqe_language::Language;

use super::edit::Slot;
use super::inline::Inline;
use super::notes::{Place, Style};
use super::segment::{Found, Parsed, Segment};
use super::traces::Traces;
use crate::history::{History, Origin, State};
use crate::language::{Declared, declared_language, keep_nearest};
use crate::xml::Element;
use crate::{Languages, Problem};

/// Picks one language pair from each unit of a file.
#[derive(Default)]
pub(super) struct Memory {
    expected: Option<Languages>,
    /// Take a unit's only two variants for the expected pair, whatever their languages.
    takes_any_two: bool,
    count: usize,
    /// The source language that the last unit declared, and every other language seen.
    source: Option<Language>,
    others: BTreeSet<String>,
    has_pair: bool,
}

#[derive(Clone, Copy)]
struct Variant<'a> {
    element: &'a Element<'a>,
    tag: &'a str,
    language: Option<Language>,
}

impl Memory {
    pub(super) fn new(expected: Option<&Languages>, takes_any_two: bool) -> Self {
        Self {
            expected: expected.copied(),
            takes_any_two,
            ..Self::default()
        }
    }

    /// One segment for each chosen variant of the target language, with its `prop` in its `tuv`.
    pub(super) fn read(
        &mut self,
        unit: &Element,
        ancestors: &[Element],
        inline: Inline,
        traces: &mut Traces,
    ) -> Vec<Parsed> {
        self.count += 1;
        let of_header = || ancestors[0].child("header")?.attribute("srclang");
        let original = unit.attribute("srclang").or_else(of_header);
        let original = original
            .filter(|tag| !tag.starts_with('*'))
            .and_then(declared_language);
        let variants: Vec<_> = unit.children("tuv").map(Variant::new).collect();
        let (source, targets) = self.choose(&variants, original);
        self.has_pair |= source.is_some() && !targets.is_empty();
        self.source = original.or(source.and_then(|source| source.language));
        let others = variants.iter().filter(|variant| !variant.is(source));
        self.others
            .extend(others.map(|variant| variant.tag.to_lowercase()));

        let pieces = |variant: Option<Variant>| {
            inline.pieces(variant.and_then(|found| found.element.child("seg")))
        };
        let source_pieces = pieces(source);
        let id = unit
            .attribute("tuid")
            .map_or_else(|| self.count.to_string(), str::to_owned);
        let mut parse = |target: Option<Variant>| {
            let parent = target.map_or(unit, |target| target.element);
            traces.search(parent);
            let found = Found {
                id: match target {
                    Some(target) if targets.len() > 1 => format!("{id}#{}", target.tag),
                    _ => id.clone(),
                },
                line: unit.line,
                source: &source_pieces,
                target: &pieces(target),
                barred: None,
                history: history([parent, unit]),
                limits: None,
            };
            let [source, target] = [source, target].map(|side| side?.language);
            // A unit that was translated from another language does not declare this pair.
            let declared = match original
                .filter(|original| source.is_none_or(|source| source.code() != original.code()))
            {
                Some(original) => Declared {
                    source: Some(original),
                    target: source,
                },
                None => Declared { source, target },
            };
            Parsed {
                segments: vec![Segment::new(found, inline)],
                place: Place::new(
                    Style::Tmx,
                    parent,
                    Slot::at(parent.child("seg").unwrap_or(parent).span.start),
                ),
                locks_whole: false,
                declared,
            }
        };
        if targets.is_empty() {
            return vec![parse(None)];
        }
        targets.iter().map(|&target| parse(Some(target))).collect()
    }

    /// Refuses a file that has translations, but none in the expected pair.
    pub(super) fn require_pair(&self) -> Result<(), Problem> {
        match self.expected {
            Some(expected) if !self.has_pair && !self.others.is_empty() => {
                let source = self.source.map_or("any language".into(), String::from);
                let others = Vec::from_iter(self.others.iter().map(String::as_str)).join(", ");
                Err(expected.mismatch(format_args!("{source} to {others}")))
            }
            _ => Ok(()),
        }
    }

    /// The source, and the translations. `original` is the declared source language.
    fn choose<'a>(
        &self,
        variants: &[Variant<'a>],
        original: Option<Language>,
    ) -> (Option<Variant<'a>>, Vec<Variant<'a>>) {
        let is_free = self.takes_any_two && variants.len() == 2;
        let expected = self
            .expected
            .filter(|_| !is_free)
            .map(|expected| expected.pair);
        let mut sources = variants.to_vec();
        if let Some(wanted) = expected.map(|pair| *pair.source()).or(original) {
            keep_nearest(&mut sources, &wanted, |variant| variant.language);
        }
        let exact = sources.iter().find(|variant| variant.language == original);
        let source = exact
            .or(sources.first())
            .or(variants.first().filter(|_| is_free))
            .copied();

        let mut targets = variants.to_vec();
        targets.retain(|variant| !variant.is(source));
        let of_source = source
            .and_then(|source| source.language)
            .map(|language| language.bare());
        let mut found = targets
            .iter()
            .filter_map(|variant| Some(variant.language?.bare()));
        let first_other = found.find(|&language| Some(language) != of_source);
        if let Some(wanted) = expected.map(|pair| *pair.target()).or(first_other) {
            keep_nearest(&mut targets, &wanted, |variant| variant.language);
        }
        (source, targets)
    }
}

impl<'a> Variant<'a> {
    fn new(element: &'a Element<'a>) -> Self {
        // TMX 1.1 has `lang` for `xml:lang`.
        let tag = element.attribute("xml:lang").or(element.attribute("lang"));
        Self {
            element,
            tag: tag.unwrap_or_default(),
            language: tag.and_then(declared_language),
        }
    }

    fn is(&self, other: Option<Variant>) -> bool {
        other.is_some_and(|other| std::ptr::eq(self.element, other.element))
    }
}

/// TMX has no state or origin of its own. Trados exports a segment's state as a property.
fn history(holders: [&Element; 2]) -> History {
    let property = |names: &[&str]| {
        let mut properties = holders.iter().flat_map(|holder| holder.children("prop"));
        let found = properties.find(|property| {
            let kind = property
                .attribute("type")
                .unwrap_or_default()
                .to_lowercase();
            names.contains(&kind.trim_start_matches("x-"))
        });
        found.map(Element::text).unwrap_or_default()
    };
    // An export from a memory calls every unit's origin `TM`, so only a match's type tells.
    History {
        state: State::of(&property(&["confirmationlevel", "state", "status"])),
        origin: Origin::of(&property(&["match-type", "matchtype", "state-qualifier"])),
        is_typed: false,
    }
}
