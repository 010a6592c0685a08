//! Who may ask: programs on this machine, or those that have the token. Never a web page.

use std::fmt;
use std::net::{IpAddr, SocketAddr};

use axum::http::header::{AUTHORIZATION, HOST, ORIGIN, WWW_AUTHENTICATE};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use mtqe_listener::Refusal;
use subtle::ConstantTimeEq;

use crate::Error;

pub(crate) const MIN_TOKEN_CHARS: usize = 16;

#[derive(Clone)]
pub(crate) struct Guard {
    token: Option<String>,
}

impl Guard {
    pub(crate) fn new(addresses: &[SocketAddr], token: Option<&str>) -> Result<Self, Error> {
        let is_sound = |token: &str| {
            token.len() >= MIN_TOKEN_CHARS && token.bytes().all(|byte| byte.is_ascii_graphic())
        };
        let open = addresses.iter().find(|address| !is_loopback(address.ip()));
        match (token, open) {
            (None, Some(&address)) => Err(Error::NoToken(address)),
            (Some(token), _) if !is_sound(token) => Err(Error::WeakToken),
            _ => Ok(Self {
                token: token.map(str::to_owned),
            }),
        }
    }

    pub(crate) fn has_token(&self) -> bool {
        self.token.is_some()
    }

    /// The answer to a request that may not pass. One that `is_public` needs no token.
    pub(crate) fn refuse(&self, headers: &HeaderMap, is_public: bool) -> Option<Response> {
        let forbidden =
            |message| Some(Refusal::new(StatusCode::FORBIDDEN, message).into_response());
        // A browser adds it to every POST, and this server has no pages of its own.
        if headers.contains_key(ORIGIN) {
            return forbidden(
                "the request has an Origin header, as a web page's has; call this server from a program",
            );
        }
        match &self.token {
            // A page whose name has been rebound to this machine still sends that name.
            None if !headers.get_all(HOST).iter().all(names_loopback) => forbidden(
                "the Host header does not name this machine; use localhost or 127.0.0.1, or give the server a token",
            ),
            Some(token) if !is_public && !bears(headers, token) => {
                let message = "send the server's token, as in `Authorization: Bearer TOKEN`";
                let refusal = Refusal::new(StatusCode::UNAUTHORIZED, message);
                Some(([(WWW_AUTHENTICATE, "Bearer")], refusal).into_response())
            }
            _ => None,
        }
    }
}

fn bears(headers: &HeaderMap, token: &str) -> bool {
    let given = headers.get(AUTHORIZATION);
    let given = given.and_then(|value| value.to_str().ok()?.split_once(' '));
    given.is_some_and(|(scheme, given)| {
        let is_equal = given.trim().as_bytes().ct_eq(token.as_bytes());
        scheme.eq_ignore_ascii_case("bearer") && bool::from(is_equal)
    })
}

fn names_loopback(host: &HeaderValue) -> bool {
    Authority::try_from(host.as_bytes()).is_ok_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(is_loopback)
    })
}

fn is_loopback(address: IpAddr) -> bool {
    address.to_canonical().is_loopback()
}

/// It never shows the token.
impl fmt::Debug for Guard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Guard").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_does_without_a_token() {
        for (address, token, is_allowed) in [
            ("127.0.0.1:0", None, true),
            ("[::1]:0", None, true),
            ("0.0.0.0:0", None, false),
            ("[::]:0", None, false),
            ("0.0.0.0:0", Some("0123456789abcdef"), true),
            ("0.0.0.0:0", Some(""), false),
            ("127.0.0.1:0", Some("secret"), false),
        ] {
            let guard = Guard::new(&[address.parse().unwrap()], token);
            assert_eq!(guard.is_ok(), is_allowed, "{address} {token:?}");
            assert!(!format!("{guard:?}").contains("0123"));
        }
    }
}
