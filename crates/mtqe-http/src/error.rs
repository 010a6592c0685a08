//! Why a request failed.

use std::io::ErrorKind;
use std::time::Duration;

use mtqe_core::{Cancelled, Fault};

/// Why a request failed. It holds no secret, and leaves it to the caller to name the address.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A text is not an address.
    #[error("`{0}` is not an address that starts with http:// or https://")]
    Address(String),
    /// A token or another header cannot be sent.
    #[error("the {0} header holds a character that HTTP does not allow")]
    Header(&'static str),
    /// The proxy for the address cannot be understood.
    #[error(
        "{variable} is `{value}`, which is not a usable proxy; give http://HOST:PORT, or another \
         of the schemes https, socks4, socks4a, socks5 and socks5h, and percent-encode any password"
    )]
    Proxy {
        /// The variable that names the proxy.
        variable: &'static str,
        /// Its value, without credentials.
        value: String,
    },
    /// No answer came: the look-up, connection or TLS handshake failed, or time ran out.
    #[error("the server cannot be reached ({0})")]
    Unreachable(String),
    /// The exchange broke off.
    #[error("the connection was cut ({0})")]
    Cut(String),
    /// The server answered with an error.
    #[error("the server answered with HTTP status {status}{}", describe_wait(*retry_after))]
    Status {
        /// The status code.
        status: u16,
        /// How long the server asks to be left alone.
        retry_after: Option<Duration>,
    },
    /// The redirects do not end.
    #[error("the server redirects without end")]
    Redirects,
    /// The answer is above the caller's limit.
    #[error("the answer has more than {0} bytes")]
    TooLarge(usize),
    /// The caller's [`Progress`](crate::Progress) stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// Whether the same request may succeed in a moment.
    pub fn is_passing(&self) -> bool {
        match self {
            Self::Status { status, .. } => matches!(status, 408 | 429 | 500..),
            other => matches!(other, Self::Unreachable(_) | Self::Cut(_)),
        }
    }

    /// What the error comes from.
    pub fn fault(&self) -> Fault {
        match self {
            Self::Cancelled(_) => Fault::Cancelled,
            Self::Redirects | Self::TooLarge(_) => Fault::Network,
            _ if self.is_passing() => Fault::Network,
            _ => Fault::Input,
        }
    }

    /// For a request that got no answer, through the proxy in `variable` if there is one.
    pub(crate) fn unanswered(error: &ureq::Error, variable: Option<&str>) -> Self {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        let cause = match error {
            // These two quote the address.
            ureq::Error::BadUri(_) | ureq::Error::Http(_) => "the address is malformed".to_owned(),
            other => other.to_string(),
        };
        let cause = match variable {
            Some(variable) => format!("{cause}, through the proxy in {variable}"),
            None => cause,
        };
        let cuts = [
            BrokenPipe,
            ConnectionAborted,
            ConnectionReset,
            UnexpectedEof,
        ];
        match error {
            ureq::Error::Io(error) if cuts.contains(&error.kind()) => Self::Cut(cause),
            _ => Self::Unreachable(cause),
        }
    }
}

fn describe_wait(wait: Option<Duration>) -> String {
    let describe = |wait: Duration| format!(", and asks for a wait of {} seconds", wait.as_secs());
    wait.map(describe).unwrap_or_default()
}
