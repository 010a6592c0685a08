//! ICU's and Fluent's selections: their keywords, their keys, and what each branch holds.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use mtqe_core::{Segment, Side};
use mtqe_markup::{Branch, Markup, Selection};

use super::item::{Item, fluent_variable};
use super::plural::{CATEGORIES, Categories, Plurals, exact_number};
use crate::context::Context;
use crate::rule::{Place, Report, quote};

/// The most placeholders of a branch, and branches of a source, that one branch is compared with.
const MAX_COMPARED: usize = 64;

/// A branch as short as this may be a plural ending, which other languages do without.
const MAX_SUFFIX_BYTES: usize = 3;

/// The arguments that `markup` chooses by.
pub(super) fn arguments<'a>(markup: &Markup<'a>) -> HashSet<&'a str> {
    markup.selections().iter().map(argument).collect()
}

fn argument<'a>(selection: &Selection<'a>) -> &'a str {
    fluent_variable(selection.argument)
}

/// Says whether the selections are sound enough for their placeholders to be compared.
pub(super) fn check(
    plurals: &Segment<Plurals>,
    context: &Context,
    items: &Segment<Vec<Item>>,
    report: &mut Report,
) -> bool {
    let selections = context.markup.map(Markup::selections);
    if selections.source.is_empty() && selections.mt.is_empty() {
        return true;
    }
    let mut sources: HashMap<&str, Vec<&Selection>> = HashMap::new();
    for selection in selections.source.iter().rev() {
        sources
            .entry(argument(selection))
            .or_default()
            .push(selection);
    }
    check_arguments(plurals, context, &items.source, report);
    if report.has_error() {
        return false;
    }
    let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
    for item in &items.mt {
        places
            .entry(&item.argument)
            .or_default()
            .push(item.range.start);
    }
    for mt in selections.mt {
        // A language with more forms repeats a nested selection more often.
        let source = sources
            .get_mut(argument(mt))
            .and_then(|rest| match rest[..] {
                [last] => Some(last),
                _ => rest.pop(),
            });
        let pair = Pair {
            source,
            mt,
            plurals,
        };
        if pair.check_syntax(report) {
            pair.check_keys(report);
            pair.check_branches(&items.source, &places, report);
        }
    }
    check_apostrophes(context, &items.mt, report);
    !report.has_error()
}

fn check_arguments(
    plurals: &Segment<Plurals>,
    context: &Context,
    source: &[Item],
    report: &mut Report,
) {
    let chosen_by = context.markup.map(arguments);
    let shown: HashSet<&str> = source.iter().map(|item| &*item.argument).collect();
    for selection in context.markup.mt.selections() {
        let name = argument(selection);
        // Fluent lets a language choose by an attribute of its own terms.
        if !chosen_by.source.contains(name) && !shown.contains(name) && !name.starts_with('-') {
            let message = format!(
                "The source has no argument {}; use the source's name.",
                quote(name)
            );
            report.error(Place::Text(Side::Mt, head(selection)), message);
        }
    }
    let is_renamed = report.has_error();
    for selection in context.markup.source.selections() {
        let name = argument(selection);
        let is_needless = is_plural(selection)
            && categories(&plurals.mt, selection).is_invariant()
            && selection
                .branches
                .iter()
                .all(|branch| exact_number(branch.key).is_none_or(|n| n == 1));
        if !is_renamed && !is_needless && !chosen_by.mt.contains(name) && !name.starts_with('-') {
            let message = format!(
                "The choice by {} is missing or broken; keep its syntax, and translate only its branches.",
                quote(name)
            );
            report.error(Place::Text(Side::Source, head(selection)), message);
        }
    }
}

/// ICU takes an apostrophe before `{` or `#` for the start of quoted text.
fn check_apostrophes(context: &Context, items: &[Item], report: &mut Report) {
    let is_icu = context
        .markup
        .mt
        .selections()
        .iter()
        .any(|selection| selection.keyword.is_some());
    if !is_icu || context.text.source.contains("'{") || context.text.source.contains("'#") {
        return;
    }
    for item in items {
        let before = &context.text.mt[..item.range.start];
        if item.written.starts_with(['{', '#']) && before.ends_with('\'') && !before.ends_with("''")
        {
            let message = format!(
                "The apostrophe turns {} into plain text; write ’ or two apostrophes.",
                quote(item.written)
            );
            report.error(
                Place::Text(Side::Mt, item.range.start - 1..item.range.end),
                message,
            );
        }
    }
}

fn head(selection: &Selection) -> Range<usize> {
    selection.range.start..selection.branches[0].key_range.end
}

fn is_category(key: &str) -> bool {
    CATEGORIES.iter().any(|(name, _)| *name == key)
}

/// Fluent has no keyword, so its keys tell.
fn is_plural(selection: &Selection) -> bool {
    match selection.keyword {
        Some(keyword) => keyword != "select",
        None => (selection.branches.iter().take(MAX_COMPARED))
            .any(|branch| branch.key != "other" && is_category(branch.key)),
    }
}

fn categories<'a>(plurals: &'a Plurals, selection: &Selection) -> &'a Categories {
    let is_ordinal =
        selection.keyword == Some("selectordinal") || selection.argument.contains("\"ordinal\"");
    if is_ordinal {
        &plurals.ordinal
    } else {
        &plurals.cardinal
    }
}

/// A selection of the translation, and the source's by the same argument.
struct Pair<'a> {
    source: Option<&'a Selection<'a>>,
    mt: &'a Selection<'a>,
    plurals: &'a Segment<Plurals>,
}

impl Pair<'_> {
    fn is_plural(&self) -> bool {
        is_plural(self.mt) || self.source.is_some_and(is_plural)
    }

    fn source_branches(&self) -> impl Iterator<Item = &Branch<'_>> {
        self.source
            .iter()
            .flat_map(|source| &source.branches)
            .take(MAX_COMPARED)
    }

    fn check_syntax(&self, report: &mut Report) -> bool {
        let is_known = |keyword| matches!(keyword, "plural" | "select" | "selectordinal");
        let has_default =
            |selection: &Selection| selection.branches.iter().any(|branch| branch.is_default);
        let message = match (self.source, self.mt.keyword) {
            (Some(source), Some(keyword)) if source.keyword != Some(keyword) => format!(
                "The keyword {} is not the source's; write {}.",
                quote(keyword),
                quote(source.keyword.unwrap_or("->"))
            ),
            (None, Some(keyword)) if !is_known(keyword) => {
                format!(
                    "{} is no keyword; write “plural”, “select” or “selectordinal”.",
                    quote(keyword)
                )
            }
            (Some(source), _) if source.offset != self.mt.offset => {
                "The plural's offset is not the source's; keep it as it is.".to_owned()
            }
            (_, Some(_)) if !has_default(self.mt) => {
                "The choice has no branch “other”; keep its keys in English.".to_owned()
            }
            (_, None) if !has_default(self.mt) => {
                "The choice has no default branch; mark one with “*”.".to_owned()
            }
            _ => return true,
        };
        report.error(Place::Text(Side::Mt, head(self.mt)), message);
        false
    }

    fn check_keys(&self, report: &mut Report) {
        let (is_plural, own) = (self.is_plural(), categories(&self.plurals.mt, self.mt));
        let mut seen = HashSet::new();
        let mut has_bad_key = false;
        for Branch { key, key_range, .. } in &self.mt.branches {
            let place = Place::Text(Side::Mt, key_range.clone());
            let is_exact =
                exact_number(key).is_some() && key.starts_with('=') == self.mt.keyword.is_some();
            if !seen.insert(*key) {
                report.error(
                    place,
                    format!("The key {} is used twice; remove one.", quote(key)),
                );
            } else if is_plural
                && !is_category(key)
                && !is_exact
                && !self.source_branches().any(|branch| branch.key == *key)
            {
                has_bad_key = true;
                report.error(
                    place,
                    format!(
                        "{} is no plural category; keep the keys in English.",
                        quote(key)
                    ),
                );
            } else if is_plural && is_category(key) && own.numbers(key).is_none() {
                report.warning(
                    place,
                    format!(
                        "The target language never chooses {}; remove that branch.",
                        quote(key)
                    ),
                );
            }
        }
        for branch in self
            .source_branches()
            .filter(|branch| !seen.contains(branch.key))
        {
            let is_optional =
                is_plural && (is_category(branch.key) || exact_number(branch.key) == Some(1));
            if !is_optional {
                let message = format!(
                    "The branch {} is missing; keep its key as it is.",
                    quote(branch.key)
                );
                report.error(Place::Text(Side::Source, branch.key_range.clone()), message);
            }
        }
        if is_plural && !has_bad_key {
            self.check_categories(own, report);
        }
    }

    fn check_categories(&self, own: &Categories, report: &mut Report) {
        let keys: Vec<&str> = self.mt.branches.iter().map(|branch| branch.key).collect();
        let source_keys: Vec<&str> = self.source_branches().map(|branch| branch.key).collect();
        // A source that does without its own categories is worded to suit any number.
        let is_neutral = self.source.is_some_and(|source| {
            !categories(&self.plurals.source, source)
                .missing(&source_keys)
                .is_empty()
        });
        for (name, number) in own.missing(&keys) {
            let place = Place::Text(Side::Mt, head(self.mt));
            let message = format!(
                "The target language needs a branch {}, as for {number}; add it.",
                quote(name)
            );
            match is_neutral {
                true => report.warning(place, message),
                false => report.error(place, message),
            }
        }
    }

    /// Each branch must show what the source's does, unless that was moved out of the selection.
    fn check_branches(
        &self,
        source_items: &[Item],
        places: &HashMap<&str, Vec<usize>>,
        report: &mut Report,
    ) {
        let Some(default) = self.source_branches().find(|branch| branch.is_default) else {
            return;
        };
        let (is_plural, own) = (self.is_plural(), categories(&self.plurals.mt, self.mt));
        let within = |branch: &Branch| {
            let (start, end) = (branch.body.start, branch.body.end);
            let first = source_items.partition_point(|item| item.range.start < start);
            source_items[first..]
                .iter()
                .take_while(move |item| item.range.start < end)
                .take(MAX_COMPARED)
        };
        for branch in &self.mt.branches {
            let model = self
                .source_branches()
                .find(|source| source.key == branch.key)
                .unwrap_or(default);
            let is_count = |item: &&Item| is_plural && item.argument == argument(self.mt);
            // French's `one` is 0 and 1, and is commonly worded as for 1.
            let is_one_number = !branch.is_default
                && own
                    .numbers(branch.key)
                    .is_none_or(|numbers| matches!(numbers, [_] | [0, 1]));
            let count = within(default).find(is_count).filter(|_| !is_one_number);
            let is_shown = |item: &&Item| {
                let places = places.get(&*item.argument).map_or(&[][..], Vec::as_slice);
                let next = places.get(places.partition_point(|&at| at < branch.body.start));
                let is_outside = |at: &usize| !self.mt.range.contains(at);
                next.is_some_and(|at| branch.body.contains(at))
                    || places.first().is_some_and(is_outside)
                    || places.last().is_some_and(is_outside)
            };
            let mut needed = within(model).filter(|item| !is_count(item)).chain(count);
            if let Some(item) = needed.find(|item| !is_shown(item)) {
                let message = format!(
                    "The branch {} lacks the placeholder {}; put it in.",
                    quote(branch.key),
                    quote(item.written)
                );
                report.error(Place::Text(Side::Source, item.range.clone()), message);
            } else if branch.body.is_empty() && model.body.len() > MAX_SUFFIX_BYTES {
                let message = format!("The branch {} is empty; translate it.", quote(branch.key));
                report.error(Place::Text(Side::Mt, branch.key_range.clone()), message);
            }
        }
    }
}
