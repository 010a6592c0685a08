//! The bodies of requests and answers, within limits of size, time and memory.

use std::ops::Deref;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use http_body_util::BodyExt;

use crate::{Budget, Refusal, Share};

/// The largest body of a request.
pub const MAX_BODY_BYTES: usize = 4 << 20;
const ALL_UPLOADS_BYTES: u32 = 256 << 20;
const ALL_ANSWERS_BYTES: u32 = 128 << 20;

/// Reads and sends the bodies of one server. Clones share its memory budgets.
#[derive(Clone, Debug)]
pub struct Bodies {
    uploads: Budget,
    answers: Budget,
    timeout: Duration,
}

/// The body of a request. It counts against the server's memory until it is dropped.
#[derive(Debug)]
pub struct Upload(Held);

#[derive(Debug)]
struct Held {
    bytes: Vec<u8>,
    _share: Share,
}

impl Bodies {
    pub(crate) fn new(timeout: Duration) -> Self {
        Self {
            uploads: Budget::new(ALL_UPLOADS_BYTES),
            answers: Budget::new(ALL_ANSWERS_BYTES),
            timeout,
        }
    }

    /// The whole body of `request`, or a refusal with status 400, 408 or 413.
    pub async fn read(&self, request: Request) -> Result<Upload, Refusal> {
        let body = request.into_body();
        let stated = body.size_hint().exact();
        if let Some(length) = stated.filter(|&length| length > MAX_BODY_BYTES as u64) {
            return Err(too_large(format_args!("{length}")));
        }
        let stated = stated.map(|length| length as usize);
        // The client's time starts once there is room for what it sends.
        let _share = self.uploads.take(stated.unwrap_or(MAX_BODY_BYTES)).await;
        let read = tokio::time::timeout(self.timeout, collect(body, stated.unwrap_or(0))).await;
        let bytes = read.map_err(|_| Refusal::too_slow(self.timeout))??;
        Ok(Upload(Held { bytes, _share }))
    }

    /// Status 200 with `json`, which counts against the server's memory until it is sent.
    pub async fn answer(&self, json: Vec<u8>) -> Response {
        let held = Held {
            _share: self.answers.take(json.len()).await,
            bytes: json,
        };
        let json = [(CONTENT_TYPE, "application/json")];
        (json, Bytes::from_owner(held)).into_response()
    }
}

/// Copies each piece, since a piece of one byte would keep hyper's whole read buffer alive.
async fn collect(mut body: Body, expected: usize) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Vec::with_capacity(expected);
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|_| {
            let message = "the body is incomplete or badly framed; send it again, whole";
            Refusal::new(StatusCode::BAD_REQUEST, message)
        })?;
        let piece = frame.into_data().unwrap_or_default();
        if bytes.len() + piece.len() > MAX_BODY_BYTES {
            return Err(too_large(format_args!("over {MAX_BODY_BYTES}")));
        }
        bytes.extend_from_slice(&piece);
    }
    Ok(bytes)
}

fn too_large(length: std::fmt::Arguments) -> Refusal {
    let message = format!(
        "the body has {length} bytes and the limit is {MAX_BODY_BYTES}; send less text at once"
    );
    Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
}

impl Deref for Upload {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
