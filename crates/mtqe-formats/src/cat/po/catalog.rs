//! Our comments and `fuzzy` flags in a PO file: putting them in, and taking them out.

use std::collections::HashSet;
use std::ops::Range;

use super::entries::{Entry, Line, line_end};
use crate::cat::edit::Edit;
use crate::cat::notes::{SIGNATURE, describe};
use crate::cat::segment::Scored;
use crate::text::Text;

/// The comment by which a flag is known as ours. The fingerprint of the source follows, since
/// `msgmerge` copies comments to the other messages that it makes fuzzy.
const FLAGGED: &str = "marked fuzzy";

#[derive(Default)]
pub(in crate::cat) struct Catalog {
    /// Every entry but the header.
    pub(super) messages: Vec<Message>,
    pub(super) declares_utf8: bool,
}

pub(super) struct Message {
    span: Range<usize>,
    /// How many of the document's segments it holds.
    segments: usize,
    comments_at: usize,
    flag: Flag,
    fingerprint: String,
}

/// How a message becomes fuzzy.
enum Flag {
    Already,
    /// First in the list of flags here. gettext reads only an entry's last list.
    InList(usize),
    NewList(usize),
}

impl Message {
    pub(super) fn new(entry: &Entry, segments: usize, fingerprint: String) -> Self {
        // gettext's order is translators' comments, the program's, flags, then the earlier source.
        let before = |marks: &[&str]| {
            let is_marked = |line: &&Line| marks.iter().any(|mark| line.text.starts_with(mark));
            let next = entry.comments.iter().find(is_marked);
            next.or(entry.strings.first())
                .map_or(entry.span.end, |line| line.span.start)
        };
        let flag = match flag_list(entry) {
            _ if flags(entry).any(|flag| flag == "fuzzy") => Flag::Already,
            Some(list) => Flag::InList(list.start + "#,".len()),
            None => Flag::NewList(before(&["#|"])),
        };
        Self {
            span: entry.span.clone(),
            segments,
            comments_at: before(&["#.", "#:", "#,", "#|"]),
            flag,
            fingerprint,
        }
    }
}

impl Catalog {
    pub(in crate::cat) fn edits(
        &self,
        text: &Text,
        mut rest: &[Scored],
        only_work: bool,
    ) -> Vec<Edit> {
        let end = line_end(&text.content);
        // What the file has already is sure to be in its charset.
        let is_unicode = self.declares_utf8 && text.is_unicode();
        let known: Option<HashSet<char>> = (!is_unicode).then(|| text.content.chars().collect());
        let comment = |note: &str| {
            let note: String = note.chars().map(|c| fit(c, known.as_ref())).collect();
            // A backslash would join the next line to the comment.
            format!("# {SIGNATURE}{}{end}", note.trim_end_matches('\\'))
        };
        let mut edits = Vec::new();
        for message in &self.messages {
            let own;
            (own, rest) = rest.split_at(message.segments);
            let mut work = own
                .iter()
                .filter(|(segment, score)| segment.entry.row.is_work(*score));
            if only_work && work.clone().next().is_none() {
                edits.push((message.span.clone(), String::new()));
                continue;
            }
            let mut comments = String::new();
            for (segment, score) in own {
                let form = segment
                    .name
                    .as_ref()
                    .map(|form| format!("msgstr[{form}]: "));
                let note = score.map(|score| form.unwrap_or_default() + &describe(None, score));
                comments.extend(note.as_deref().map(comment));
            }
            let flag = match message.flag {
                _ if !work.any(|(_, score)| score.is_some()) => None,
                Flag::Already => None,
                Flag::InList(at) => Some((at..at, " fuzzy,".into())),
                Flag::NewList(at) => Some((at..at, format!("#, fuzzy{end}"))),
            };
            if flag.is_some() {
                comments += &comment(&format!("{FLAGGED} [{}]", message.fingerprint));
            }
            edits.push((message.comments_at..message.comments_at, comments));
            edits.extend(flag);
        }
        edits
    }
}

/// The edits that take our comments out of `entry`, and its `fuzzy` if that is ours.
pub(super) fn undo(entry: &Entry, fingerprint: &str) -> Vec<Edit> {
    let (mut removed, flagged) = (Vec::new(), format!("{FLAGGED} [{fingerprint}]"));
    let mut is_flagged = false;
    for line in &entry.comments {
        let comment = line.text.strip_prefix("# ");
        if let Some(note) = comment.and_then(|comment| comment.strip_prefix(SIGNATURE)) {
            removed.push(line.span.clone());
            is_flagged |= note == flagged;
        }
    }
    if let Some(list) = flag_list(entry).filter(|_| is_flagged) {
        let find = |flag: &str| {
            let start = list.start + list.text.find(flag)?;
            Some(start..start + flag.len())
        };
        removed.extend(match list.text {
            "#, fuzzy" => Some(list.span.clone()),
            _ => find(" fuzzy,").or_else(|| find(", fuzzy")),
        });
    }
    removed
        .into_iter()
        .map(|span| (span, String::new()))
        .collect()
}

pub(super) fn flags<'a>(entry: &Entry<'a>) -> impl Iterator<Item = &'a str> {
    let list = flag_list(entry).map_or("", |list| &list.text["#,".len()..]);
    list.split(',')
        .map(str::trim)
        .filter(|flag| !flag.is_empty())
}

fn flag_list<'a, 'b>(entry: &'b Entry<'a>) -> Option<&'b Line<'a>> {
    entry
        .comments
        .iter()
        .rfind(|line| line.text.starts_with("#,"))
}

/// The nearest to `character` that is ASCII or `known`.
fn fit(character: char, known: Option<&HashSet<char>>) -> char {
    match character {
        _ if character.is_ascii() || known.is_none_or(|known| known.contains(&character)) => {
            character
        }
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        '…' => '.',
        _ => '?',
    }
}
