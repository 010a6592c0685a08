//! Files of models on the Hugging Face hub.

mod layout;
mod metadata;
mod names;
mod repository;
mod resolve;

use std::ffi::OsString;
use std::path::PathBuf;
use std::{env, fmt, fs};

use mtqe_http::{Client, redact};

use crate::environment::{as_path, cache_dir, xdg_cache_dir};
use crate::lock::LOCKS;

pub use resolve::ModelFiles;

const PUBLIC_ENDPOINT: &str = "https://huggingface.co";

/// Fetches models' files into the cache that the hub's Python client also uses.
#[derive(Clone)]
pub struct Hub {
    cache: PathBuf,
    notes: PathBuf,
    endpoint: String,
    token: Option<String>,
    offline: bool,
    client: Client,
}

impl Hub {
    /// Configured by the hub's usual environment variables, which the crate's guide lists.
    pub fn from_env() -> Self {
        Self::from_variables(|name| env::var_os(name)).with_notes(cache_dir().join("checksums"))
    }

    /// The public hub, cached in `cache`, with no token and the environment's proxies.
    pub fn new(cache: impl Into<PathBuf>) -> Self {
        let cache = cache.into();
        Self {
            // The one folder there that the Python client's `hf cache` passes over.
            notes: cache.join(LOCKS).join("mtqe-checksums"),
            cache,
            endpoint: PUBLIC_ENDPOINT.to_owned(),
            token: None,
            offline: false,
            client: Client::from_env(),
        }
    }

    /// Keeps the models in `folder`.
    #[must_use]
    pub fn with_cache(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            cache: folder.into(),
            ..self
        }
    }

    /// Keeps the notes of which files have been verified in `folder`. If it cannot be written,
    /// each process verifies them anew.
    #[must_use]
    pub fn with_notes(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            notes: folder.into(),
            ..self
        }
    }

    /// Uses another hub, such as a company's mirror.
    #[must_use]
    pub fn with_endpoint(self, url: &str) -> Self {
        Self {
            endpoint: url.trim_end_matches('/').to_owned(),
            ..self
        }
    }

    /// Sends an access token to the endpoint, and to no other host. An empty one sends none.
    #[must_use]
    pub fn with_token(self, token: &str) -> Self {
        Self {
            token: Some(token.trim().to_owned()).filter(|token| !token.is_empty()),
            ..self
        }
    }

    /// Forbids, or allows, any use of the network.
    #[must_use]
    pub fn with_offline(self, offline: bool) -> Self {
        Self { offline, ..self }
    }

    /// Connects through `client`, which has the proxies and the number of retries.
    #[must_use]
    pub fn with_client(self, client: Client) -> Self {
        Self { client, ..self }
    }

    /// The names and their order are those of `constants.py` and `utils/_auth.py` in huggingface_hub.
    fn from_variables(lookup: impl Fn(&str) -> Option<OsString>) -> Self {
        let path = |name| as_path(lookup(name)?);
        let text = |name| {
            let text = lookup(name)?.to_string_lossy().trim().to_owned();
            (!text.is_empty()).then_some(text)
        };
        let is_on = |value: Option<String>| {
            value.is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()))
        };
        let home = path("HF_HOME").unwrap_or_else(|| xdg_cache_dir().join("huggingface"));
        let cache = path("HF_HUB_CACHE").or_else(|| path("HUGGINGFACE_HUB_CACHE"));
        let saved_token = || {
            if is_on(text("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
                return None;
            }
            fs::read_to_string(path("HF_TOKEN_PATH").unwrap_or_else(|| home.join("token"))).ok()
        };
        let token =
            (text("HF_TOKEN").or_else(|| text("HUGGING_FACE_HUB_TOKEN"))).or_else(saved_token);
        let offline = text("HF_HUB_OFFLINE").or_else(|| text("TRANSFORMERS_OFFLINE"));
        Self::new(cache.unwrap_or_else(|| home.join("hub")))
            .with_endpoint(text("HF_ENDPOINT").as_deref().unwrap_or(PUBLIC_ENDPOINT))
            .with_token(&token.unwrap_or_default())
            .with_offline(is_on(offline))
    }
}

/// Leaves out the token and the endpoint's credentials.
impl fmt::Debug for Hub {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Hub")
            .field("cache", &self.cache)
            .field("endpoint", &redact(&self.endpoint))
            .field("offline", &self.offline)
            .field("client", &self.client)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_token_and_offline_mode_come_from_where_the_python_client_looks() {
        let home = tempfile::tempdir().unwrap();
        let other = home.path().join("other");
        fs::write(home.path().join("token"), "saved\r\n").unwrap();
        fs::write(&other, "moved").unwrap();
        let (other, old) = (other.to_str().unwrap(), ("HUGGING_FACE_HUB_TOKEN", "old"));
        let offline = ("TRANSFORMERS_OFFLINE", "TRUE");
        for (variables, token, is_offline) in [
            (&[][..], Some("saved"), false),
            (&[("HF_TOKEN", " ")], Some("saved"), false),
            (&[("HF_TOKEN", "new"), old], Some("new"), false),
            (&[old, ("HF_TOKEN_PATH", other)], Some("old"), false),
            (&[("HF_TOKEN_PATH", other)], Some("moved"), false),
            (&[("HF_TOKEN_PATH", "absent")], None, false),
            (&[("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")], None, false),
            (&[offline], Some("saved"), true),
            (&[offline, ("HF_HUB_OFFLINE", "0")], Some("saved"), false),
        ] {
            let hub = Hub::from_variables(|name| match name {
                "HF_HOME" => Some(home.path().into()),
                _ => Some(variables.iter().find(|pair| pair.0 == name)?.1.into()),
            });
            let found = (hub.token.as_deref(), hub.offline);
            assert_eq!(found, (token, is_offline), "{variables:?}");
            assert_eq!(hub.cache, home.path().join("hub"));
        }
    }
}
