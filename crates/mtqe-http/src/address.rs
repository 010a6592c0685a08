//! Addresses that print without their secrets.

use std::fmt;
use std::str::FromStr;

use url::Url;

use crate::Error;

/// An `http://` or `https://` address. It prints without its credentials and its query.
#[derive(Clone, PartialEq, Eq)]
pub struct Address(pub(crate) Url);

/// An address or a proxy as it may be shown: without `user:password@`, a query or a fragment.
///
/// The text need not be valid. A mistyped password may hold any character, so all up to the last
/// `@` goes.
pub fn redact(text: &str) -> String {
    let scheme = (text.find("://"))
        .filter(|&end| text[..end].bytes().all(|byte| byte.is_ascii_alphanumeric()))
        .map_or(0, |end| end + "://".len());
    let (scheme, rest) = text.split_at(scheme);
    let start = rest.rfind('@').map_or(0, |at| at + 1);
    let end = rest.find(['?', '#']).unwrap_or(rest.len());
    // Where a `?` precedes the `@`, either side of it may be the secret.
    format!("{scheme}{}", rest.get(start..end).unwrap_or("..."))
}

impl Address {
    /// Whether both have one scheme, host and port, and so may be told the same secrets.
    pub fn has_origin_of(&self, other: &Self) -> bool {
        self.0.origin() == other.0.origin()
    }

    /// The address with `path` after its own path.
    #[must_use]
    pub fn with_path(&self, path: &str) -> Self {
        let (own, more) = (self.0.path(), path.trim_start_matches('/'));
        let mut url = self.0.clone();
        url.set_path(&format!("{}/{more}", own.trim_end_matches('/')));
        Self(url)
    }

    /// Where a `Location` header leads from here. The credentials stay within their origin.
    pub(crate) fn join(&self, location: &str) -> Option<Self> {
        let mut next = Self::of(self.0.join(location).ok()?)?;
        if next.has_origin_of(self) && next.0.username().is_empty() {
            next.0.set_username(self.0.username()).ok()?;
            next.0.set_password(self.0.password()).ok()?;
        }
        Some(next)
    }

    fn of(url: Url) -> Option<Self> {
        matches!(url.scheme(), "http" | "https").then_some(Self(url))
    }
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let address = Url::parse(text).ok().and_then(Self::of);
        address.ok_or_else(|| Error::Address(redact(text)))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = redact(self.0.as_str());
        formatter.pad(text.strip_suffix('/').unwrap_or(&text))
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_string(), formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_left_out() {
        for (text, shown) in [
            ("", ""),
            ("http://host:80/path", "http://host:80/path"),
            ("http://ana:secret@host/", "http://host/"),
            ("https://secret@host", "https://host"),
            ("ana:secret@host:3128", "host:3128"),
            ("ana:se://cret@host", "host"),
            ("http://ana:s@e/cret@host", "http://host"),
            ("http://ana:se#cret@host", "http://..."),
            ("http://host/?token=secret", "http://host/"),
            ("http://host/?mail=a@b&token=secret", "http://..."),
        ] {
            assert_eq!(redact(text), shown);
        }
    }

    #[test]
    fn credentials_follow_a_redirect_within_their_origin_alone() {
        let start: Address = "https://ana:p%40ss@host/a/b".parse().unwrap();
        for (location, next) in [
            ("c", Some("https://ana:p%40ss@host/a/c")),
            ("/c?d", Some("https://ana:p%40ss@host/c?d")),
            ("https://HOST:443/c", Some("https://ana:p%40ss@host/c")),
            ("//other/c", Some("https://other/c")),
            ("http://host/c", Some("http://host/c")),
            ("https://host:8443/c", Some("https://host:8443/c")),
            ("file:///c", None),
        ] {
            let found = start.join(location);
            assert_eq!(found.as_ref().map(|found| found.0.as_str()), next);
        }
    }
}
