//! Locks that can be taken off again.
//!
//! A locked segment's comment ends in a record such as `locked by mtqe [0a1b2c3d conf=Draft locked]`:
//! the segment's fingerprint, then each attribute that was set, with its value from before if it
//! had one. A lock stays ours while the text and those attributes are as we left them.

use std::collections::HashMap;
use std::ops::Range;

use quick_xml::escape::escape;

use super::edit::Edit;
use crate::history::State;
use crate::xml::Element;

const RECORD: &str = " | locked by mtqe [";

/// The attributes that confirm and lock one segment. It has none where that cannot be done.
#[derive(Default)]
pub(super) struct Lock {
    pub(super) fingerprint: String,
    settings: Vec<Setting>,
}

struct Setting {
    name: String,
    value: String,
    confirms: bool,
    /// The whole attribute, or the place for it.
    span: Range<usize>,
    /// Its present value, and where that is.
    present: Option<(String, Range<usize>)>,
}

impl Lock {
    /// Adds an attribute that confirms the segment.
    pub(super) fn confirm(self, element: &Element, name: &str, value: &str) -> Self {
        self.with(element, name, value, true)
    }

    /// Adds an attribute that locks it.
    pub(super) fn set(self, element: &Element, name: &str, value: &str) -> Self {
        self.with(element, name, value, false)
    }

    /// The edits that lock a segment in `state`, and their record. What a person has confirmed
    /// keeps its state, and what one has rejected is not locked.
    pub(super) fn close(&self, state: State) -> Option<(Vec<Edit>, String)> {
        if self.settings.is_empty() || state == State::Rejected {
            return None;
        }
        let (mut edits, mut record) = (Vec::new(), format!("{RECORD}{}", self.fingerprint));
        for setting in &self.settings {
            let Setting { name, value, .. } = setting;
            match &setting.present {
                _ if setting.confirms && state >= State::Confirmed => {}
                // No schema allows one, and the record could not hold it.
                Some((old, _)) if old.contains(char::is_whitespace) => return None,
                Some((old, span)) => {
                    edits.push((span.clone(), value.clone()));
                    record += &format!(" {name}={old}");
                }
                None => {
                    edits.push((setting.span.clone(), format!(r#" {name}="{value}""#)));
                    record += &format!(" {name}");
                }
            }
        }
        Some((edits, record + "]"))
    }

    /// The edits that take the lock off, if it is ours.
    pub(super) fn open(&self, records: &Records) -> Option<Vec<Edit>> {
        let restore = |item: &str| {
            let (name, old) = match item.split_once('=') {
                Some((name, old)) => (name, Some(old)),
                None => (item, None),
            };
            let setting = self.settings.iter().find(|found| found.name == name)?;
            let (value, span) = setting.present.as_ref()?;
            (*value == setting.value).then(|| match old {
                Some(old) => (span.clone(), escape(old).into_owned()),
                None => (setting.span.clone(), String::new()),
            })
        };
        let record = records.0.get(&*self.fingerprint)?;
        record.split(' ').map(restore).collect()
    }

    fn with(mut self, element: &Element, name: &str, value: &str, confirms: bool) -> Self {
        let mut attributes = element.attributes.iter().zip(&element.attribute_spans);
        let found = attributes.find(|((key, _), _)| key == name);
        let end = element.attributes_end();
        self.settings.push(Setting {
            name: name.to_owned(),
            value: value.to_owned(),
            confirms,
            span: found.map_or(end..end, |(_, [whole, _])| whole.clone()),
            present: found.map(|((_, old), [_, span])| (old.clone(), span.clone())),
        });
        self
    }
}

/// The attributes in each record, by its fingerprint.
pub(super) struct Records<'a>(HashMap<&'a str, &'a str>);

impl<'a> Records<'a> {
    pub(super) fn new(comments: &'a [String]) -> Self {
        let record = |line: &'a str| {
            let (_, record) = line.trim_end().strip_suffix(']')?.rsplit_once(RECORD)?;
            record.split_once(' ')
        };
        let lines = comments.iter().flat_map(|comment| comment.lines());
        Self(lines.filter_map(record).collect())
    }
}
