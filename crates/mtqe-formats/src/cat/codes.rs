//! Writes a source and its translation with their inline codes in one notation, in which a code
//! has the same id and form on both sides.

use std::collections::{HashMap, HashSet, VecDeque};

use quick_xml::escape::{escape, partial_escape};

use super::native::Native;
use super::piece::{Code, Part, Piece, push_spaced};

/// A code that stands alone, or a start with its end.
struct Group<'a> {
    first: &'a Code,
    /// The places of its codes among the pieces.
    at: usize,
    end_at: Option<usize>,
    form: Form<'a>,
    /// It has a partner on the other side.
    is_matched: bool,
    is_left_out: bool,
}

/// How a group is written.
#[derive(Clone)]
struct Form<'a> {
    id: String,
    is_element: bool,
    start: &'a Native,
    end: Option<&'a Native>,
}

/// What must be equal for two codes to be the same one. `None` matches nothing.
type Signature = for<'a> fn(&'a Code) -> Option<[&'a str; 2]>;

/// The signatures of a source's code and of a translation's, surest first. Tools renumber codes,
/// and TMX need not number them at all.
const MATCHES: [[Signature; 2]; 6] = [
    [by_id_and_native; 2],
    [by_native; 2],
    [by_id; 2],
    [by_id, |code| Some([code.copy_of.as_deref()?, ""])],
    [by_name_if_unnumbered, by_name],
    [by_name, by_name_if_unnumbered],
];

pub(super) fn write(source: &[Piece], target: &[Piece]) -> [String; 2] {
    let [mut sources, mut targets] = [source, target].map(groups);
    number(&mut sources, &mut targets);
    for [of_source, of_target] in MATCHES {
        let mut waiting: HashMap<_, VecDeque<_>> = HashMap::new();
        for group in sources.iter_mut().filter(|group| !group.is_matched) {
            if let Some(signature) = of_source(group.first) {
                let key = (group.first.part, signature);
                waiting.entry(key).or_default().push_back(group);
            }
        }
        for group in targets.iter_mut().filter(|group| !group.is_matched) {
            let key = of_target(group.first).map(|signature| (group.first.part, signature));
            if let Some(partner) = key.and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                unite(partner, group);
            }
        }
    }
    // XLIFF 2 lets a translation repeat a code, as when one bold span becomes two.
    let ids: HashSet<_> = sources
        .iter()
        .filter_map(|group| group.first.id.as_ref())
        .collect();
    for group in targets.iter_mut().filter(|group| !group.is_matched) {
        group.is_left_out = group
            .first
            .copy_of
            .as_ref()
            .is_some_and(|id| ids.contains(id));
    }
    [text(source, &sources), text(target, &targets)]
}

fn groups(pieces: &[Piece]) -> Vec<Group<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut open: HashMap<&str, Vec<usize>> = HashMap::new();
    for (at, piece) in pieces.iter().enumerate() {
        let Piece::Code(code) = piece else { continue };
        let start = code
            .links
            .iter()
            .filter(|_| code.part == Part::End)
            .find_map(|link| {
                let starts = open.get_mut(&**link)?;
                std::iter::from_fn(|| starts.pop()).find(|&start| groups[start].end_at.is_none())
            });
        if let Some(start) = start {
            let group = &mut groups[start];
            group.end_at = Some(at);
            group.form.end = Some(&code.native);
            group.form.is_element = code.is_element;
            continue;
        }
        for link in code.links.iter().filter(|_| code.part == Part::Start) {
            open.entry(link).or_default().push(groups.len());
        }
        groups.push(Group {
            first: code,
            at,
            end_at: None,
            form: Form {
                id: code.id.clone().unwrap_or_default(),
                is_element: false,
                start: &code.native,
                end: None,
            },
            is_matched: false,
            is_left_out: false,
        });
    }
    groups
}

/// Gives the codes that have no id numbers that no other has.
fn number<'a>(sources: &mut [Group<'a>], targets: &mut [Group<'a>]) {
    let all = sources.iter().chain(&*targets);
    let taken: HashSet<_> = all.filter_map(|group| group.first.id.as_ref()).collect();
    let free = (1_usize..)
        .map(|id| id.to_string())
        .filter(|id| !taken.contains(id));
    let unnumbered = sources.iter_mut().chain(targets);
    for (group, id) in unnumbered
        .filter(|group| group.form.id.is_empty())
        .zip(free)
    {
        group.form.id = id;
    }
}

/// Gives `target` the form of `source`. Other native code shows as itself, or else in the id.
fn unite<'a>(source: &mut Group<'a>, target: &mut Group<'a>) {
    (source.is_matched, target.is_matched) = (true, true);
    source.form.is_element &= target.form.is_element;
    let own = std::mem::replace(&mut target.form, source.form.clone());
    if own.shows_native() && source.form.shows_native() {
        (target.form.start, target.form.end) = (own.start, own.end);
    } else if own.start.differs_from(source.form.start) {
        target.form.id += "-changed";
    }
}

impl Form<'_> {
    fn shows_native(&self) -> bool {
        self.start.is_shown && self.end.is_none_or(|end| end.is_shown)
    }

    fn write(&self, code: &Code, is_first: bool, text: &mut String) {
        let native = match is_first {
            true => self.start,
            false => self.end.unwrap_or(&code.native),
        };
        // Both ends of a block are breaks, though only its start may say so.
        let of_start = self.start.equivalent.as_deref().filter(|&text| text == " ");
        let equivalent = native.equivalent.as_deref().or(of_start);
        let mut attributes = format!("id=\"{}\"", escape(&self.id));
        if let Some(equivalent) = equivalent {
            attributes += &format!(" equiv-text=\"{}\"", escape(equivalent));
        }
        let (empty, filled) = match code.part {
            Part::Whole => ("x", "ph"),
            Part::Start => ("bx", "bpt"),
            Part::End => ("ex", "ept"),
        };
        let is_plain = [Some(self.start), self.end]
            .iter()
            .flatten()
            .all(|native| native.equivalent.is_none());
        *text += &if self.shows_native() {
            let native = partial_escape(&native.identity);
            format!("<{filled} {attributes}>{native}</{filled}>")
        } else if !(self.is_element && is_plain) {
            format!("<{empty} {attributes}/>")
        } else if is_first {
            format!("<g {attributes}>")
        } else {
            "</g>".to_owned()
        };
    }
}

fn text(pieces: &[Piece], groups: &[Group]) -> String {
    let places = groups.iter().flat_map(|group| {
        [Some(group.at), group.end_at]
            .into_iter()
            .flatten()
            .map(move |at| (at, group))
    });
    let groups: HashMap<_, _> = places.collect();
    let mut text = String::new();
    for (at, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Text(more) => push_spaced(&mut text, more),
            Piece::Code(code) => {
                let group = groups[&at];
                let equivalent = code.native.equivalent.as_deref();
                // Such a code is a soft hyphen or the like, which each language places for itself.
                let is_in_word = equivalent == Some("")
                    && code.part == Part::Whole
                    && !group.is_matched
                    && text.ends_with(char::is_alphabetic)
                    && (pieces.get(at + 1).and_then(Piece::text))
                        .is_some_and(|next| next.starts_with(char::is_alphabetic));
                if group.is_left_out || is_in_word {
                    let gap = if code.part == Part::Whole { " " } else { "" };
                    push_spaced(&mut text, equivalent.unwrap_or(gap));
                } else {
                    group.form.write(code, at == group.at, &mut text);
                }
            }
        }
    }
    text.trim().to_owned()
}

fn by_id_and_native(code: &Code) -> Option<[&str; 2]> {
    Some([code.id.as_deref()?, &code.native.identity])
}

fn by_native(code: &Code) -> Option<[&str; 2]> {
    (!code.native.identity.is_empty()).then_some(["", &code.native.identity])
}

fn by_id(code: &Code) -> Option<[&str; 2]> {
    Some([code.id.as_deref()?, ""])
}

fn by_name(code: &Code) -> Option<[&str; 2]> {
    Some(["", code.native.name()])
}

fn by_name_if_unnumbered(code: &Code) -> Option<[&str; 2]> {
    by_name(code).filter(|_| code.id.is_none())
}
