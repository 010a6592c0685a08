//! gettext PO files. A message has a segment for each of its plural forms.

mod catalog;
mod entries;
mod plural;

use std::sync::Arc;

use encoding_rs::Encoding;
use ferrocat_po::{Header, PoItem};

pub(super) use self::catalog::Catalog;
use self::catalog::Message;
use self::entries::Entry;
use self::plural::Plurals;
use super::document::{Body, Content};
use super::edit::fingerprint;
use super::segment::Segment;
use crate::history::State;
use crate::language::{Declarations, Declared, declared_language};
use crate::{Cell, Error, Input, Languages, Problem, Row, Skip};

/// The encoding that the header declares. A template's `CHARSET` declares none, and nor does
/// `ASCII` for the bytes beyond it.
pub(super) fn encoding(input: &Input) -> Result<&'static Encoding, Problem> {
    let head = String::from_utf8_lossy(&input.head);
    let mut header = None;
    // A fault is reported when the decoded text is read.
    let _ = entries::each(&head, "", |entry| {
        if header.is_none() && entry.forms > 0 {
            header = Some(entry.parse("")?.headers);
        }
        Ok(())
    });
    match charset(&header.unwrap_or_default()).as_deref() {
        None | Some("" | "charset" | "ascii" | "us-ascii") => Ok(input.guess_encoding()),
        Some(label) => {
            // gettext's names for Windows's East Asian code pages are not the web's.
            let label = match label {
                "cp932" => "shift_jis",
                "cp949" => "euc-kr",
                "cp950" => "big5",
                "cp874" => "windows-874",
                label => label,
            };
            Encoding::for_label_no_replacement(label.as_bytes())
                .map(Encoding::output_encoding)
                .ok_or_else(|| Problem::UnknownEncoding(label.into()))
        }
    }
}

pub(super) fn read(text: &str, name: &str, expected: Option<&Languages>) -> Result<Content, Error> {
    let (mut segments, mut catalog, mut undo) = (Vec::new(), Catalog::default(), Vec::new());
    let (mut declared, mut plurals) = ((Declared::default(), 1), None);
    let columns = ["context", "flags"].map(Arc::from);
    let mut count = 0;
    entries::each(text, name, |entry| {
        let file = entry.parse(name)?;
        if count == 0 && !file.headers.is_empty() {
            let language = |name| declared_language(field(&file.headers, name)?);
            let (source, target) = (language("X-Source-Language"), language("Language"));
            declared = (Declared { source, target }, entry.strings[0].number);
            plurals = field(&file.headers, "Plural-Forms").and_then(Plurals::parse);
            catalog.declares_utf8 = charset(&file.headers).as_deref() == Some("utf-8");
            return Ok(());
        }
        let (before, mut print) = (segments.len(), String::new());
        if let Some(item) = file.items.first() {
            count += 1;
            segments.extend(forms(&entry, item, count, plurals.as_ref(), &columns));
            let [context, plural] = [&item.msgctxt, &item.msgid_plural].map(Option::as_deref);
            print = fingerprint(&[context.unwrap_or(""), &item.msgid, plural.unwrap_or("")]);
        }
        undo.extend(catalog::undo(&entry, &print));
        (catalog.messages).push(Message::new(&entry, segments.len() - before, print));
        Ok(())
    })?;
    let mut declarations = Declarations::new(expected);
    for segment in &mut segments {
        declarations.apply(declared.0, declared.1, &mut segment.entry.row);
    }
    declarations.require_expected(name)?;
    Ok(Content {
        segments,
        body: Body::Po(catalog),
        notices: Vec::from_iter(declarations.notice(name)),
        has_our_notes: !undo.is_empty(),
        undo,
    })
}

/// The segments of the message with this `number`. A form that it lacks is untranslated.
fn forms(
    entry: &Entry,
    item: &PoItem,
    number: usize,
    plurals: Option<&Plurals>,
    columns: &[Arc<str>; 2],
) -> Vec<Segment> {
    let flags: Vec<_> = catalog::flags(entry).collect();
    let cells = [item.msgctxt.clone().unwrap_or_default(), flags.join(", ")].map(Cell::Text);
    let usual = Plurals::default();
    let segment = |form: usize| {
        let mt = item.msgstr.get(form).unwrap_or_default();
        let name = item.msgid_plural.as_ref().map(|_| form.to_string());
        let (source, omitted_count) = match &item.msgid_plural {
            Some(plural) => (plurals.unwrap_or(&usual)).source(form, [&item.msgid, plural], mt),
            None => (&*item.msgid, None),
        };
        let id = name
            .as_ref()
            .map_or_else(|| number.to_string(), |form| format!("{number}#{form}"));
        let mut segment = Segment {
            name,
            ..Segment::default()
        };
        segment.entry.history.state = match flags.contains(&"fuzzy") {
            true => State::Draft,
            false => State::Translated,
        };
        segment.entry.place = Some((None, id.clone()));
        segment.entry.row = Row {
            id: Cell::Text(id),
            line: entry.strings[0].number,
            skip: Skip::of_message(source, mt),
            source: source.to_owned(),
            mt: mt.to_owned(),
            omitted_count,
            other: columns.iter().cloned().zip(cells.clone()).collect(),
            ..Row::default()
        };
        segment
    };
    let needed = plurals
        .filter(|_| item.msgid_plural.is_some())
        .map_or(1, Plurals::forms);
    (0..entry.forms.max(needed)).map(segment).collect()
}

fn field<'a>(header: &'a [Header], name: &str) -> Option<&'a str> {
    let found = header
        .iter()
        .find(|field| field.key.eq_ignore_ascii_case(name))?;
    Some(&found.value)
}

/// In lower case.
fn charset(header: &[Header]) -> Option<String> {
    let content_type = field(header, "Content-Type")?.to_lowercase();
    let (_, rest) = content_type.split_once("charset=")?;
    Some(rest.split(';').next()?.trim().to_owned())
}
