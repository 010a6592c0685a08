use mtqe_core::Side;

use crate::context::Context;
use crate::rule::{Description, Example, Place, Report, Rule, Setup, quote};

pub(crate) const DESCRIPTION: Description = Description {
    name: "brackets",
    finds: "A bracket or quotation mark with no partner, where the source's are paired. \
        This is a warning. Any language's double quotation marks pair with each other.",
    why: "It looks careless, and often marks the place where words were lost.",
    example: Example::new("Name (optional)", "Name (freiwillig", "Name (freiwillig)"),
};

/// The kinds of bracket, and last the quotation marks.
const KINDS: usize = 5;
const QUOTES: usize = KINDS - 1;

pub(crate) fn prepare(_: &Setup) -> Option<impl Rule + use<>> {
    Some(check)
}

fn check(context: &Context, report: &mut Report) {
    let prose = context.prose.mt.as_str();
    let found = unpaired(prose);
    if found == [None; KINDS] {
        return;
    }
    for (mt, source) in found
        .into_iter()
        .zip(unpaired(context.prose.source.as_str()))
    {
        if let (Some(at), None) = (mt, source) {
            let range = at..prose.ceil_char_boundary(at + 1);
            let message = format!(
                "This {} has no partner; add it, or remove this one.",
                quote(&prose[range.clone()])
            );
            report.warning(Place::Prose(Side::Mt, range), message);
        }
    }
}

/// For each kind, where a mark with no partner is.
fn unpaired(prose: &str) -> [Option<usize>; KINDS] {
    let (mut depths, mut open, mut stray) = ([0_usize; KINDS], [None; KINDS], [None; KINDS]);
    for (at, c) in prose.char_indices() {
        let (kind, opens) = match c {
            '(' | '（' => (0, true),
            ')' | '）' => (0, false),
            '[' | '［' | '【' | '〔' => (1, true),
            ']' | '］' | '】' | '〕' => (1, false),
            '{' | '｛' => (2, true),
            '}' | '｝' => (2, false),
            '《' | '〈' => (3, true),
            '》' | '〉' => (3, false),
            '"' | '“' | '”'
                if is_no_quote(
                    &prose[..at],
                    &prose[at + c.len_utf8()..],
                    depths[QUOTES] > 0,
                ) =>
            {
                continue;
            }
            // Which of them opens depends on the language.
            '"' | '“' | '”' | '„' | '«' | '»' | '「' | '」' | '『' | '』' | '＂' => {
                (QUOTES, depths[QUOTES] == 0)
            }
            _ => continue,
        };
        match (opens, depths[kind]) {
            (true, 0) => (depths[kind], open[kind]) = (1, Some(at)),
            (true, _) => depths[kind] += 1,
            (false, 0) => stray[kind] = Some(at),
            (false, _) => depths[kind] -= 1,
        }
    }
    std::array::from_fn(|kind| stray[kind].or(open[kind].filter(|_| depths[kind] > 0)))
}

/// Inches, and the mark before the last letter of a Hebrew abbreviation.
fn is_no_quote(before: &str, after: &str, is_open: bool) -> bool {
    let is_hebrew = |c: char| ('א'..='ת').contains(&c);
    let is_last_letter = after
        .strip_prefix(is_hebrew)
        .is_some_and(|rest| !rest.starts_with(is_hebrew));
    (!is_open && before.ends_with(char::is_numeric))
        || (before.ends_with(is_hebrew) && is_last_letter)
}
