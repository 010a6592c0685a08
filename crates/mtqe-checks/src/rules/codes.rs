mod plain;

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use mtqe_core::{Segment, Side};
use mtqe_markup::{Code, Markup, Role};

use crate::context::Context;
use crate::difference::{Difference, Repeats, differences};
use crate::rule::{Description, Example, Place, Report, Rule, Setup, quote};

pub(crate) const DESCRIPTION: Description = Description {
    name: "codes",
    finds: "An inline code or a tag that is lost, added, changed or badly nested. \
        It reads the codes of XLIFF, TMX and Phrase, HTML and XML, BBCode, and `{% tags %}`. \
        Attributes must stay as they are, but for those that hold text, such as `alt` and `title`. \
        It also finds a pair of tags that has lost its text, a split `&amp;` or Markdown link, \
        a written `\\n` that is split or lost, and an engine's `<unk>`.",
    why: "The file does not convert back, or loses a link, an image or its formatting.",
    example: Example::new(
        "Click <b>Save</b> now.",
        "Klicken Sie jetzt auf <b>Speichern<b>.",
        "Klicken Sie jetzt auf <b>Speichern</b>.",
    ),
};

/// Attributes whose values are translated, or follow the language.
const TRANSLATABLE: &[&str] = &[
    "abbr",
    "alt",
    "aria-description",
    "aria-label",
    "aria-placeholder",
    "content",
    "data-title",
    "data-tooltip",
    "dir",
    "hreflang",
    "label",
    "lang",
    "placeholder",
    "summary",
    "title",
    "value",
    "xml:lang",
];

/// The elements of XLIFF and TMX. An id names one, and the rest only describes it.
const INLINE: &[&str] = &[
    "g", "x", "bx", "ex", "ph", "bpt", "ept", "it", "pc", "sc", "ec", "sm", "em", "mrk", "hi", "ut",
];

/// The longest entity or escape that is looked for in pieces.
const MAX_ESCAPE_BYTES: usize = 12;

pub(crate) fn prepare(_: &Setup) -> Option<impl Rule + use<>> {
    Some(check)
}

/// What makes two codes the same one.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Identity<'a> {
    name: Cow<'a, str>,
    role: Role,
    attributes: Vec<(&'a str, &'a str)>,
}

pub(super) fn identity<'a>(code: &Code<'a>, with_content: bool) -> Identity<'a> {
    let is_translatable = |name: &str| {
        TRANSLATABLE
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
    };
    let mut attributes: Vec<_> = match inline_id(code, ["id", "startRef", "x", "i"]) {
        Some(id) => vec![("id", id)],
        None => code
            .attributes()
            .filter(|(name, _)| !is_translatable(name))
            .collect(),
    };
    attributes.sort_unstable();
    // Native code is the same on both sides, unless it holds text of its own.
    let holds_text = code.name == "!--"
        || ["<sub", "alt=", "title="]
            .iter()
            .any(|sign| code.content.contains(sign));
    if !holds_text && with_content {
        attributes.push(("", code.content));
    }
    Identity {
        name: name(code),
        role: code.role,
        attributes,
    }
}

/// `<B>` is HTML's `<b>`, but `<Link>` is a component and no `<link>`.
fn name<'a>(code: &Code<'a>) -> Cow<'a, str> {
    match code.name.contains(char::is_lowercase) {
        true => code.name.into(),
        false => code.name.to_lowercase().into(),
    }
}

fn inline_id<'a>(code: &Code<'a>, names: [&str; 4]) -> Option<&'a str> {
    let id = || names.iter().find_map(|name| code.attribute(name));
    INLINE.contains(&code.name).then(id).flatten()
}

/// [`Place::Text`] or [`Place::Prose`].
type Placing = fn(Side, Range<usize>) -> Place;

fn check(context: &Context, report: &mut Report) {
    check_escapes(context, report);
    check_markup(&context.markup, Place::Text, report);
    plain::check(context, report);
    // Escaped tags, as `&lt;b&gt;`, come to light in the prose.
    if !report.has_error() && context.text.source.contains("&lt;") {
        let inner = context.prose.map(|prose| Markup::of(prose.as_str()));
        check_markup(&inner, Place::Prose, report);
    }
}

fn check_markup(markup: &Segment<Markup>, place: Placing, report: &mut Report) {
    if markup.source.codes().is_empty() && markup.mt.codes().is_empty() {
        return;
    }
    compare(markup, place, report);
    if !report.has_error() {
        check_pairs(markup, place, report);
    }
}

fn compare(markup: &Segment<Markup>, place: Placing, report: &mut Report) {
    // Some tools leave the native code out of the target.
    let has_content = |markup: &Markup| markup.codes().iter().any(|code| !code.content.is_empty());
    let with_content = has_content(&markup.source) && has_content(&markup.mt);
    let items = markup.map(|markup| {
        markup
            .codes()
            .iter()
            .map(|code| (identity(code, with_content), code))
            .collect()
    });
    let show = |side, code: &Code| quote(&markup.side(side).text()[code.range.clone()]);
    let found = differences(
        &items,
        Repeats::of(markup),
        |(identity, _)| identity,
        |(identity, _)| (&identity.name, identity.role),
    );
    // An end tag goes with its start tag, and is not reported again.
    let mut opened = HashSet::new();
    let mut is_news = |side, code: &Code<'_>| match code.role {
        Role::Open => {
            opened.insert((side, code.name.to_owned()));
            true
        }
        Role::Close => !opened.contains(&(side, code.name.to_owned())),
        Role::Whole => true,
    };
    for difference in found {
        match difference {
            Difference::Lost((_, code)) if is_news(Side::Source, code) => report.error(
                place(Side::Source, code.range.clone()),
                format!(
                    "The code {} is missing or broken; put it back.",
                    show(Side::Source, code)
                ),
            ),
            Difference::Added((_, code)) if is_news(Side::Mt, code) => report.error(
                place(Side::Mt, code.range.clone()),
                format!(
                    "The code {} is not in the source, or not as often; remove it.",
                    show(Side::Mt, code)
                ),
            ),
            Difference::Changed((_, old), (_, new)) => report.error(
                place(Side::Mt, new.range.clone()),
                format!(
                    "The code {} has become {}; write it as in the source.",
                    show(Side::Source, old),
                    show(Side::Mt, new)
                ),
            ),
            Difference::Lost(_) | Difference::Added(_) => {}
        }
    }
}

/// One end of a pair: a tag, or one of the codes that stand for one, such as `bpt` and `ept`.
struct End<'a> {
    pair: (Cow<'a, str>, &'a str),
    opens: bool,
    code: &'a Code<'a>,
}

/// The ends whose partners are in the text too. A segment may hold only half of a pair.
fn ends<'a>(markup: &'a Markup) -> Vec<End<'a>> {
    let end = |code: &'a Code| {
        let id = || inline_id(code, ["rid", "startRef", "i", "id"]);
        let (pair, opens) = match (code.role, code.name) {
            (Role::Whole, "bx" | "bpt" | "sc") => (("".into(), id()?), true),
            (Role::Whole, "ex" | "ept" | "ec") => (("".into(), id()?), false),
            (Role::Whole, _) => return None,
            (role, _) => ((name(code), ""), role == Role::Open),
        };
        Some(End { pair, opens, code })
    };
    let mut ends: Vec<End> = markup.codes().iter().filter_map(end).collect();
    let present: HashSet<_> = ends
        .iter()
        .map(|end| (end.pair.clone(), end.opens))
        .collect();
    ends.retain(|end| present.contains(&(end.pair.clone(), !end.opens)));
    ends
}

fn first_misplaced<'a>(ends: &[End<'a>]) -> Option<&'a Code<'a>> {
    let mut open: Vec<&End> = Vec::new();
    for end in ends {
        if end.opens {
            open.push(end);
        } else if open.pop().is_none_or(|start| start.pair != end.pair) {
            return Some(end.code);
        }
    }
    open.pop().map(|start| start.code)
}

fn check_pairs(markup: &Segment<Markup>, place: Placing, report: &mut Report) {
    let ends = markup.map(ends);
    let misplaced = ends.map(|ends| first_misplaced(ends));
    if let (None, Some(code)) = (misplaced.source, misplaced.mt) {
        let shown = quote(&markup.mt.text()[code.range.clone()]);
        let message = format!(
            "The code {shown} is badly nested; open each pair before it closes, and close the inner one first."
        );
        return report.error(place(Side::Mt, code.range.clone()), message);
    }
    let hollow = |side| {
        let text = markup.side(side).text();
        ends.side(side)
            .array_windows()
            .filter_map(move |[start, end]| {
                let is_pair = start.opens && !end.opens && start.pair == end.pair;
                let is_blank = text[start.code.range.end..end.code.range.start]
                    .trim()
                    .is_empty();
                (is_pair && is_blank).then_some(start.code.range.start..end.code.range.end)
            })
    };
    if let (None, Some(range)) = (hollow(Side::Source).next(), hollow(Side::Mt).next()) {
        let message = format!(
            "{} has lost its text; put the codes around their words.",
            quote(&markup.mt.text()[range.clone()])
        );
        report.error(place(Side::Mt, range), message);
    }
}

/// Finds `& amp;` for the source's `&amp;`, and `\ n` for its `\n`.
fn check_escapes(context: &Context, report: &mut Report) {
    let Segment { source, mt } = context.text;
    let spans = context.markup.source.spans().map(|span| &source[span]);
    let escapes: HashSet<&str> = spans.filter(|span| span.starts_with(['&', '\\'])).collect();
    if escapes.is_empty() {
        return;
    }
    for (start, _) in mt.match_indices(['&', '\\']) {
        let mut joined = String::new();
        let found = mt[start..]
            .char_indices()
            .take(MAX_ESCAPE_BYTES)
            .find(|&(_, c)| {
                joined.extend(Some(c).filter(|&c| c != ' '));
                escapes.contains(joined.as_str())
            });
        if let Some((last, _)) = found.filter(|(last, _)| *last >= joined.len()) {
            let message = format!(
                "{} has been split; write it with no spaces.",
                quote(&joined)
            );
            report.error(Place::Text(Side::Mt, start..start + last + 1), message);
        }
    }
}
