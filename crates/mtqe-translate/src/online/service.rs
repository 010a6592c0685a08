//! Which service, and where.

use std::fmt;
use std::str::FromStr;

use mtqe_http::{Address, redact};
use serde::{Deserialize, Serialize};

use super::OnlineError;

/// The key for an address of the user's own, which so never sees a vendor's key.
const OWN_ADDRESS_KEY: &str = "MTQE_TRANSLATOR_KEY";

/// A translation service: `yandex`, `deepl` or `openai:MODEL`, with `@ADDRESS` after it for any
/// server but the vendor's. It holds no secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Service {
    pub(super) api: Api,
    address: Option<Address>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Api {
    Yandex,
    DeepL,
    OpenAi { model: String },
}

impl Service {
    /// Whether `text` is meant as a service, be it well formed or not.
    pub fn is_named_by(text: &str) -> bool {
        let name = text.split([':', '@']).next().unwrap_or(text);
        ["yandex", "deepl", "openai"].contains(&name.to_ascii_lowercase().as_str())
    }

    pub(super) fn key_variable(&self) -> &'static str {
        match self.api {
            _ if self.address.is_some() => OWN_ADDRESS_KEY,
            Api::Yandex => "YANDEX_API_KEY",
            Api::DeepL => "DEEPL_AUTH_KEY",
            Api::OpenAi { .. } => "OPENAI_API_KEY",
        }
    }

    /// Where requests go. A vendor needs a key, and a server of the user's own may not.
    pub(super) fn endpoint(&self, key: Option<&str>) -> Result<Address, OnlineError> {
        let vendor = match (&self.api, key) {
            (_, None) => None,
            (Api::Yandex, _) => Some("https://translate.api.cloud.yandex.net"),
            (Api::DeepL, Some(key)) if key.ends_with(":fx") => Some("https://api-free.deepl.com"),
            (Api::DeepL, _) => Some("https://api.deepl.com"),
            (Api::OpenAi { .. }, _) => Some("https://api.openai.com/v1"),
        };
        let base = self.address.clone().or_else(|| vendor?.parse().ok());
        let base = base.ok_or_else(|| OnlineError::NoKey {
            service: self.to_string(),
            variable: self.key_variable(),
        })?;
        Ok(base.with_path(match self.api {
            Api::Yandex => "translate/v2/translate",
            Api::DeepL => "v2/translate",
            Api::OpenAi { .. } => "chat/completions",
        }))
    }
}

impl FromStr for Service {
    type Err = OnlineError;

    fn from_str(text: &str) -> Result<Self, OnlineError> {
        // A model's name may hold `:` and `@` too.
        let start = ["@http://", "@https://"].map(|start| text.find(start));
        let (name, address) = match start.into_iter().flatten().min() {
            Some(at) => (&text[..at], Some(&text[at + 1..])),
            None => (text, None),
        };
        let refuse = |problem| OnlineError::Name {
            // What follows a colon may be a key that was pasted in.
            text: match address {
                Some(address) => redact(address),
                None => text.split([':', '@']).next().unwrap_or(text).to_owned(),
            },
            problem,
        };
        let (vendor, model) = name.split_once(':').unwrap_or((name, ""));
        let api = match (vendor.to_ascii_lowercase().as_str(), model) {
            ("yandex", "") => Api::Yandex,
            ("deepl", "") => Api::DeepL,
            // `llama@localhost:8080` is a slip, and must not send the text to the vendor.
            ("openai", model)
                if !model.is_empty() && (address.is_some() || !model.contains('@')) =>
            {
                let model = model.to_owned();
                Api::OpenAi { model }
            }
            _ => return Err(refuse(FORMS)),
        };
        if address.is_some_and(|address| address.contains(['@', '?', '#'])) {
            return Err(refuse(NO_SECRETS));
        }
        let address = address.map(str::parse).transpose();
        let address = address.map_err(|_| refuse(FORMS))?;
        Ok(Self { api, address })
    }
}

const FORMS: &str = "write yandex, deepl or openai:MODEL, and for a server of your own add its \
    address, as in openai:MODEL@http://127.0.0.1:8080/v1";
const NO_SECRETS: &str = "an address is recorded in results and models, so it can have no \
    password or query; put the key in MTQE_TRANSLATOR_KEY";

impl fmt::Display for Service {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.api {
            Api::Yandex => write!(formatter, "yandex")?,
            Api::DeepL => write!(formatter, "deepl")?,
            Api::OpenAi { model } => write!(formatter, "openai:{model}")?,
        }
        (self.address.iter()).try_for_each(|address| write!(formatter, "@{address}"))
    }
}

impl TryFrom<String> for Service {
    type Error = OnlineError;

    fn try_from(text: String) -> Result<Self, OnlineError> {
        text.parse()
    }
}

impl From<Service> for String {
    fn from(service: Service) -> Self {
        service.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Nothing is sent.
    #[test]
    fn endpoints_and_keys() {
        for (name, key, variable, endpoint) in [
            (
                "Yandex",
                Some("k"),
                "YANDEX_API_KEY",
                Some("https://translate.api.cloud.yandex.net/translate/v2/translate"),
            ),
            (
                "deepl",
                Some("k"),
                "DEEPL_AUTH_KEY",
                Some("https://api.deepl.com/v2/translate"),
            ),
            (
                "deepl",
                Some("k:fx"),
                "DEEPL_AUTH_KEY",
                Some("https://api-free.deepl.com/v2/translate"),
            ),
            ("deepl", None, "DEEPL_AUTH_KEY", None),
            (
                "openai:m",
                Some("k"),
                "OPENAI_API_KEY",
                Some("https://api.openai.com/v1/chat/completions"),
            ),
            (
                "openai:@a/m:8b@http://[::1]:1/v1/",
                None,
                OWN_ADDRESS_KEY,
                Some("http://[::1]:1/v1/chat/completions"),
            ),
        ] {
            let service: Service = name.parse().unwrap();
            let found = service
                .endpoint(key)
                .ok()
                .map(|address| address.to_string());
            assert_eq!(
                (service.key_variable(), found.as_deref()),
                (variable, endpoint)
            );
            assert_eq!(
                service.to_string(),
                name.trim_end_matches('/').to_lowercase()
            );
        }
    }

    #[test]
    fn slips_are_refused_without_their_secrets() {
        for name in [
            "",
            "openai",
            "openai:@http://127.0.0.1",
            "openai:m@localhost:8080",
            "deepl:secret",
            "deepl@localhost",
            "deepl@http://",
            "deepl@http://ana:secret@127.0.0.1",
            "yandex@http://127.0.0.1?key=secret",
        ] {
            let error = name.parse::<Service>().unwrap_err().to_string();
            assert!(!error.contains("secret"), "{error}");
        }
    }
}
