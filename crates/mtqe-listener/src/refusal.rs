//! An answer that is not a success.

use std::time::Duration;

use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};

/// A status, and the message that goes with it as `{"error": "..."}`.
#[derive(Debug)]
pub struct Refusal {
    status: StatusCode,
    message: String,
}

impl Refusal {
    /// The `message` names the cause and the remedy.
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { status, message }
    }

    pub(crate) fn too_slow(allowed: Duration) -> Self {
        let message = format!("the request did not arrive within {allowed:?}; send it at once");
        Self::new(StatusCode::REQUEST_TIMEOUT, message)
    }

    /// The whole answer, for a connection that hyper has given up.
    pub(crate) fn to_http(&self) -> String {
        let (status, json) = (self.status, self.to_json());
        format!(
            "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-type: application/json\r\n\
             content-length: {}\r\n\r\n{json}",
            json.len()
        )
    }

    fn to_json(&self) -> String {
        serde_json::json!({"error": self.message}).to_string()
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let json = [(CONTENT_TYPE, "application/json")];
        (self.status, json, self.to_json()).into_response()
    }
}
