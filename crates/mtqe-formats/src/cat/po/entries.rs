//! Cuts a PO file into its entries, with their places.
//!
//! `ferrocat-po` reads each entry's strings. It gives no places, and reads a string that is cut off
//! as an empty one, so the order and the ends of the lines are checked here.

use std::ops::Range;

use ferrocat_po::PoFile;

use super::plural::MAX_FORMS;
use crate::{Error, Problem};

/// A line without the white space around it.
pub(super) struct Line<'a> {
    pub(super) text: &'a str,
    /// Where that text starts.
    pub(super) start: usize,
    /// The whole line, with its end.
    pub(super) span: Range<usize>,
    pub(super) number: u64,
}

/// A message, the header, or an obsolete line, each with the comments before it.
#[derive(Default)]
pub(super) struct Entry<'a> {
    /// From the end of the entry before.
    pub(super) span: Range<usize>,
    pub(super) comments: Vec<Line<'a>>,
    pub(super) strings: Vec<Line<'a>>,
    /// How many `msgstr` it has.
    pub(super) forms: usize,
    keyword: &'a str,
}

pub(super) fn line_end(text: &str) -> &'static str {
    match text.find('\n') {
        Some(at) if text[..at].ends_with('\r') => "\r\n",
        None if text.contains('\r') => "\r",
        _ => "\n",
    }
}

/// Gives each entry of `text` to `take`, in order.
pub(super) fn each<'a>(
    text: &'a str,
    name: &str,
    mut take: impl FnMut(Entry<'a>) -> Result<(), Error>,
) -> Result<(), Error> {
    let body = text.trim_start_matches('\u{feff}');
    let mut position = text.len() - body.len();
    let mut entry = Entry::at(position);
    let end = if line_end(text) == "\r" { '\r' } else { '\n' };
    for (whole, number) in body.split_inclusive(end).zip(1..) {
        let line = Line {
            text: whole.trim_ascii(),
            start: position + whole.len() - whole.trim_ascii_start().len(),
            span: position..position + whole.len(),
            number,
        };
        position = line.span.end;
        if line.text.is_empty() {
            continue;
        }
        let keyword = line.text.split('"').next().unwrap_or_default().trim_end();
        let is_comment = line.text.starts_with('#');
        let is_obsolete = (entry.comments.last()).is_some_and(|last| last.text.starts_with("#~"));
        if is_obsolete || entry.forms > 0 && (is_comment || matches!(keyword, "msgctxt" | "msgid"))
        {
            let next = Entry::at(entry.span.end);
            take(std::mem::replace(&mut entry, next))?;
        }
        entry.span.end = position;
        if is_comment && entry.strings.is_empty() {
            entry.comments.push(line);
        } else {
            let added = entry.add(keyword, line);
            added.map_err(|cause| Problem::Po(cause).at(name, number))?;
        }
    }
    match entry.strings.last() {
        Some(last) if entry.forms == 0 => {
            Err(Problem::Po("the file ends before a `msgstr`".into()).at(name, last.number))
        }
        _ => take(entry),
    }
}

impl<'a> Entry<'a> {
    /// Its strings, as the header or the only item of a file.
    pub(super) fn parse(&self, name: &str) -> Result<PoFile, Error> {
        let lines: Vec<_> = self.strings.iter().map(|line| line.text).collect();
        ferrocat_po::parse_po(&lines.join("\n")).map_err(|error| {
            let index = error.position().map_or(0, |at| at.line().saturating_sub(1));
            let line = self.strings.get(index).map(|line| line.number);
            Problem::Po(error.message().to_owned()).at(name, line)
        })
    }

    fn at(position: usize) -> Self {
        Self {
            span: position..position,
            ..Self::default()
        }
    }

    fn add(&mut self, keyword: &'a str, line: Line<'a>) -> Result<(), String> {
        let form = format!("msgstr[{}]", self.forms);
        let allowed: &[&str] = match self.keyword {
            "" => &["msgid", "msgctxt"],
            "msgctxt" => &["msgid", ""],
            "msgid" => &["msgstr", "msgid_plural", ""],
            "msgstr" => &["msgid", ""],
            _ => &[&form, ""],
        };
        if !allowed.contains(&keyword) {
            return Err(format!("`{}` is expected here", allowed[0]));
        }
        let string = line.text[keyword.len()..].trim_start().strip_prefix('"');
        let is_closed = string
            .and_then(|rest| rest.strip_suffix('"'))
            .is_some_and(|inside| {
                let backslashes = inside.len() - inside.trim_end_matches('\\').len();
                backslashes.is_multiple_of(2) && !inside.contains('\r')
            });
        if !is_closed {
            return Err("the line does not end in a closed string".into());
        }
        if !keyword.is_empty() {
            self.keyword = keyword;
        }
        self.forms += usize::from(keyword.starts_with("msgstr"));
        if self.forms > MAX_FORMS {
            return Err(format!("a message has over {MAX_FORMS} plural forms"));
        }
        self.strings.push(line);
        Ok(())
    }
}
