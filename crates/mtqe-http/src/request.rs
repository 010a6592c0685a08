//! What to ask a server.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use ureq::http::Method;

use crate::{Address, Response};

const AUTHORIZATION: &str = "Authorization";

/// A request, which can be sent any number of times.
#[derive(Clone)]
pub struct Request {
    pub(crate) method: Method,
    pub(crate) address: Address,
    pub(crate) headers: Vec<(&'static str, String)>,
    pub(crate) body: Option<Arc<[u8]>>,
    pub(crate) timeout: Option<Duration>,
}

impl Request {
    /// Asks for the content at `address`.
    pub fn get(address: Address) -> Self {
        Self {
            method: Method::GET,
            address,
            headers: Vec::new(),
            body: None,
            timeout: None,
        }
    }

    /// Asks for the headers alone.
    pub fn head(address: Address) -> Self {
        Self {
            method: Method::HEAD,
            ..Self::get(address)
        }
    }

    /// Sends `body` to `address`, and to no other.
    pub fn post(address: Address, content_type: &str, body: impl Into<Arc<[u8]>>) -> Self {
        Self {
            method: Method::POST,
            body: Some(body.into()),
            ..Self::get(address).with_header("Content-Type", content_type)
        }
    }

    /// Adds a header. It follows redirects, so a secret belongs in
    /// [`with_authorization`](Self::with_authorization).
    #[must_use]
    pub fn with_header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    /// Adds an `Authorization` header, such as `Bearer TOKEN`, which stays with the address's
    /// scheme, host and port.
    #[must_use]
    pub fn with_authorization(self, value: &str) -> Self {
        self.with_header(AUTHORIZATION, value)
    }

    /// Bounds the whole exchange, in place of each silence in it.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self {
            timeout: Some(timeout),
            ..self
        }
    }

    /// Where it goes.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// The request that `response` redirects this one to, if it does and this one has no body.
    pub fn redirected(&self, response: &Response) -> Option<Self> {
        let is_redirect = matches!(response.status(), 301..=303 | 307 | 308);
        if !is_redirect || self.body.is_some() {
            return None;
        }
        let mut next = self.clone();
        next.address = self.address.join(response.header("location")?)?;
        if !next.address.has_origin_of(&self.address) {
            (next.headers).retain(|(name, _)| !name.eq_ignore_ascii_case(AUTHORIZATION));
        }
        Some(next)
    }
}

/// Leaves out the headers and the body.
impl fmt::Debug for Request {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.method, self.address)
    }
}
