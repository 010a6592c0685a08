//! Reads single members of a row's JSON, so that asking for its `hter` builds none of its words.

use std::borrow::Cow;
use std::fmt;

use pyo3::prelude::*;
use serde::Deserializer as _;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use super::error::refuse;

/// The JSON of the member `name`, if there is one.
#[pyfunction]
pub(super) fn member<'a>(row: &'a [u8], name: &str) -> PyResult<Option<&'a str>> {
    let mut found = None;
    let read = read(row, |key, value| {
        found = (key == name).then(|| value.get());
        found.is_none()
    });
    // Stopping early is an error to the parser, which expects the closing brace.
    found.map_or_else(
        || read.map(|()| None).map_err(refuse),
        |json| Ok(Some(json)),
    )
}

#[pyfunction]
pub(super) fn member_names(row: &[u8]) -> PyResult<Vec<String>> {
    let mut names = Vec::new();
    let read = read(row, |key, _| {
        names.push(key.to_owned());
        true
    });
    read.map(|()| names).map_err(refuse)
}

/// Hands `take` each member, until it returns `false`.
fn read<'a>(row: &'a [u8], take: impl FnMut(&str, &'a RawValue) -> bool) -> serde_json::Result<()> {
    serde_json::Deserializer::from_slice(row).deserialize_map(Members(take))
}

struct Members<F>(F);

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a, F: FnMut(&str, &'a RawValue) -> bool> Visitor<'a> for Members<F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a row")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut row: A) -> Result<(), A::Error> {
        while let Some((Key(key), value)) = row.next_entry()?
            && self.0(&key, value)
        {}
        Ok(())
    }
}
