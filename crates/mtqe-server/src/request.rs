//! The body of a request to score.

use std::collections::HashMap;

use axum::http::StatusCode;
use mtqe_listener::Refusal;
use mtqe_triage::LanguagePair;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::catalogue::Catalogue;

pub(crate) const MAX_SEGMENTS: usize = 10_000;

/// What a client asks for.
pub(crate) struct Order {
    /// The index of the model.
    pub(crate) model: usize,
    pub(crate) pair: Option<LanguagePair>,
    pub(crate) threshold: Option<f64>,
    /// Still as text, so that a bad one fails alone.
    pub(crate) segments: Vec<Box<RawValue>>,
}

/// An unknown key is refused, since a misspelt `pair` would change verdicts in silence.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Body<'a> {
    model: Option<String>,
    pair: Option<String>,
    threshold: Option<f64>,
    #[serde(borrow)]
    segments: Vec<&'a RawValue>,
}

impl Order {
    pub(crate) fn parse(json: &[u8], catalogue: &Catalogue) -> Result<Self, Refusal> {
        let bad = |message: String| Refusal::new(StatusCode::BAD_REQUEST, message);
        let malformed = |cause: &dyn std::fmt::Display| {
            bad(format!(
                r#"{cause}; send JSON in UTF-8 such as {{"pair": "en-de", "threshold": 15, "segments": [{{"src": "Save", "mt": "Speichern"}}]}}"#
            ))
        };
        // Windows tools put a byte-order mark before a file's text.
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        // serde would take a list for the fields in their order.
        if !json.trim_ascii_start().starts_with(b"{") {
            return Err(malformed(&"the body is not an object"));
        }
        let body: Body = serde_json::from_slice(json).map_err(|error| malformed(&error))?;
        let count = body.segments.len();
        if count > MAX_SEGMENTS {
            return Err(bad(format!(
                "the request has {count} segments and the limit is {MAX_SEGMENTS}; send fewer at once"
            )));
        }
        if let Some(threshold) = body.threshold.filter(|hter| !(0.0..=100.0).contains(hter)) {
            return Err(bad(format!(
                "`threshold` is {threshold:?}; give an HTER from 0 to 100"
            )));
        }
        let pair = body.pair.as_deref().map(str::parse).transpose();
        let pair = pair.map_err(|error| bad(format!("`pair`: {error}")))?;
        Ok(Self {
            model: catalogue.choose(body.model.as_deref(), pair)?,
            pair,
            threshold: body.threshold,
            segments: body.segments.into_iter().map(RawValue::to_owned).collect(),
        })
    }

    /// The `id` of a segment that could not be read, if it has one.
    pub(crate) fn id_of(&self, index: usize) -> Option<&RawValue> {
        let members = serde_json::from_str::<HashMap<String, _>>(self.segments[index].get());
        members.ok()?.remove("id")
    }
}
