use std::borrow::Cow;
use std::ops::Range;

use mtqe_core::{Segment, Side};

use crate::address::Kind;
use crate::context::Context;
use crate::difference::{Difference, Repeats, differences};
use crate::rule::{Description, Example, Place, Report, Rule, Setup, quote};

pub(crate) const DESCRIPTION: Description = Description {
    name: "addresses",
    finds: "A URL, e-mail address, path, file name or product code that is changed, lost or added. \
        Identifiers must stay too: `user_id`, `MAX_RETRIES`, `--force` and what stands in backticks. \
        The case of a host and the hyphens of a code do not count. A code with fewer than three \
        digits, such as `G20` or `CO2`, is often put into words, so its loss is only a warning.",
    why: "The link is dead, the mail goes astray, or the reader orders the wrong part.",
    example: Example::new(
        "See https://example.com/help.",
        "Siehe https://example.com/hilfe.",
        "Siehe https://example.com/help.",
    ),
};

/// The most addresses that are searched for in the other side's whole text.
const MAX_SEARCHES: usize = 64;

/// A longer code, such as a key or a hash, has one spelling only.
const MAX_CODE_BYTES: usize = 24;

/// A code with fewer digits may be an abbreviation that other languages spell out.
const MIN_CODE_DIGITS: usize = 3;

/// What starts a quarter, a half or a fiscal year, which each language abbreviates its own way.
const PERIODS: [&str; 3] = ["Q", "H", "FY"];

pub(crate) fn prepare(_: &Setup) -> Option<impl Rule + use<>> {
    Some(check)
}

struct Item<'a> {
    range: Range<usize>,
    kind: Kind,
    written: &'a str,
    key: Cow<'a, str>,
}

fn check(context: &Context, report: &mut Report) {
    if context.addresses.source.is_empty() && context.addresses.mt.is_empty() {
        return;
    }
    let items = Segment::new(items(context, Side::Source), items(context, Side::Mt));
    let mut searches = 0..MAX_SEARCHES;
    // What is there may not stand out as an address, as in `G 20` or with a suffix.
    let mut is_in = |side, item: &Item| {
        searches.next().is_some() && occurs(item, context.prose.side(side).as_str())
    };
    let family = |item: &Item| [Kind::ProductCode, Kind::Identifier].map(|kind| item.kind == kind);
    for difference in differences(&items, Repeats::Ignore, |item| &item.key, family) {
        let (old, new) = match difference {
            Difference::Lost(old) => (Some(old), None),
            Difference::Added(new) => (None, Some(new)),
            Difference::Changed(old, new) if is_short_code(old) && !is_variant(old, new) => {
                (Some(old), None)
            }
            Difference::Changed(old, new) => (Some(old), Some(new)),
        };
        if new.is_none() && old.is_some_and(is_period) {
            continue;
        }
        match (
            old.filter(|old| !is_in(Side::Mt, old)),
            new.filter(|new| !is_in(Side::Source, new)),
        ) {
            (Some(old), new) if may_mark_key(old, new, context) => report.warning(
                Place::Prose(Side::Source, old.range.clone()),
                format!("{} is missing; copy it from the source, unless its underscore marks a menu's key.", quote(old.written)),
            ),
            (Some(old), Some(new)) => report.error(
                Place::Prose(Side::Mt, new.range.clone()),
                format!(
                    "The {} {} has become {}; copy it from the source.",
                    noun(old.kind),
                    quote(old.written),
                    quote(new.written)
                ),
            ),
            (Some(old), None) => {
                let place = Place::Prose(Side::Source, old.range.clone());
                let message = format!(
                    "The {} {} is missing; copy it from the source.",
                    noun(old.kind),
                    quote(old.written)
                );
                if is_short_code(old) {
                    report.warning(place, message)
                } else {
                    report.error(place, message)
                }
            }
            (None, Some(new)) if !is_short_code(new) && new.kind != Kind::Identifier => report.error(
                Place::Prose(Side::Mt, new.range.clone()),
                format!(
                    "The {} {} is not in the source; remove it.",
                    noun(new.kind),
                    quote(new.written)
                ),
            ),
            (None, _) => {}
        }
    }
}

fn items<'a>(context: &'a Context, side: Side) -> Vec<Item<'a>> {
    let prose = context.prose.side(side).as_str();
    let addresses = context.addresses.side(side).iter();
    addresses
        .map(|address| {
            let written = &prose[address.range.clone()];
            let key = match address.kind {
                Kind::Email => written.to_lowercase().into(),
                Kind::Url => {
                    let host = written.find("://").map_or(0, |at| at + "://".len());
                    let path = written[host..]
                        .find('/')
                        .map_or(written.len(), |at| host + at);
                    (written[..path].to_lowercase() + written[path..].trim_end_matches('/')).into()
                }
                Kind::ProductCode => written.replace('-', "").into(),
                Kind::Path | Kind::FileName | Kind::Identifier => written.into(),
            };
            Item {
                range: address.range.clone(),
                kind: address.kind,
                written,
                key,
            }
        })
        .collect()
}

fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Url => "URL",
        Kind::Email => "e-mail address",
        Kind::Path => "path",
        Kind::FileName => "file name",
        Kind::ProductCode => "code",
        Kind::Identifier => "identifier",
    }
}

/// Whether `old` may be a word with a menu's key, as `hi_dden` is. The translation then marks one too.
fn may_mark_key(old: &Item, new: Option<&Item>, context: &Context) -> bool {
    let Some((_, end)) = old.written.split_once('_') else {
        return false;
    };
    old.kind == Kind::Identifier
        && end.chars().all(char::is_lowercase)
        && !context.text.source.contains('`')
        && context.prose.mt.as_str().contains('_')
        && new.is_none_or(|new| new.written.rsplit('_').next() != Some(end))
}

fn is_short_code(item: &Item) -> bool {
    item.kind == Kind::ProductCode
        && item.key.bytes().filter(u8::is_ascii_digit).count() < MIN_CODE_DIGITS
}

/// Whether a short code has kept its letters or its digits, so that the rest was changed.
fn is_variant(old: &Item, new: &Item) -> bool {
    let keeps = |kind: fn(&u8) -> bool| {
        old.key
            .bytes()
            .filter(kind)
            .eq(new.key.bytes().filter(kind))
    };
    keeps(u8::is_ascii_alphabetic) || (keeps(u8::is_ascii_digit) && !is_period(old))
}

fn is_period(item: &Item) -> bool {
    let number = PERIODS
        .iter()
        .find_map(|period| item.key.strip_prefix(period));
    let is_year = item.key.starts_with("FY");
    number.is_some_and(|number| {
        matches!(number, "1" | "2" | "3" | "4") || (is_year && number.parse::<u16>().is_ok())
    })
}

/// Whether `prose` has the item, and not as a part of a longer one.
fn occurs(item: &Item, prose: &str) -> bool {
    if item.kind == Kind::ProductCode {
        return item.key.len() <= MAX_CODE_BYTES && has_code(&item.key, prose);
    }
    prose.match_indices(item.written).any(|(at, written)| {
        let (mut before, mut after) = (
            prose[..at].chars().rev(),
            prose[at + written.len()..].chars(),
        );
        let goes_on = |next: Option<char>, then: Option<char>| match next {
            // It may start a compound.
            Some('-') if item.kind == Kind::Identifier => false,
            Some('.' | '/' | '\\' | '_' | '@' | '-' | '?' | '#' | '&' | '=') => {
                then.is_some_and(|c| c.is_ascii_alphanumeric() || c == '/')
            }
            next => next.is_some_and(|c| c.is_ascii_alphanumeric()),
        };
        !goes_on(before.next(), before.next()) && !goes_on(after.next(), after.next())
    })
}

/// Looks for a code whatever its case, width, hyphens and spaces, and the script of its letters.
fn has_code(code: &str, prose: &str) -> bool {
    let is_joiner = |c: &char| c.is_whitespace() || matches!(c, '-' | '‐'..='—' | '.');
    let is_code_char = |c: char| c.is_ascii_digit() || c.is_ascii_uppercase();
    prose.char_indices().any(|(at, c)| {
        let starts = !is_joiner(&c) && !prose[..at].ends_with(is_code_char);
        let mut rest = prose[at..].chars().map(narrow).peekable();
        let mut matches = |wanted: char| {
            // As in `G - 20`.
            for _ in 0.." - ".len() {
                rest.next_if(is_joiner);
            }
            let is_transcribed = |c: char| wanted.is_alphabetic() && c.is_uppercase() && c > 'ɏ';
            rest.next()
                .is_some_and(|c| c.eq_ignore_ascii_case(&wanted) || is_transcribed(c))
        };
        starts && code.chars().all(&mut matches) && rest.next().is_none_or(|c| !is_code_char(c))
    })
}

/// The ASCII form of a full-width character or a subscript digit.
fn narrow(c: char) -> char {
    let shift = |first: char, ascii: char| {
        char::from_u32(u32::from(c) - u32::from(first) + u32::from(ascii))
    };
    match c {
        '！'..='～' => shift('！', '!').unwrap_or(c),
        '₀'..='₉' => shift('₀', '0').unwrap_or(c),
        _ => c,
    }
}
