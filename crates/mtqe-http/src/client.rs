//! Connecting: TLS, time-outs, proxies and redirects.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use mtqe_core::Progress;
use ureq::http::{self, HeaderValue};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, AsSendBody, Body, Proxy};

use crate::{Error, Proxies, Request, Response, Retries};

/// The most requests in a chain of redirects.
pub const MAX_REDIRECTS: usize = 10;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Bounds silence and not the whole transfer, which may take hours on a slow line.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(60);
const RETRIES: u32 = 5;

/// Sends requests from any thread. Its clones share their open connections.
#[derive(Clone)]
pub struct Client {
    agent: Agent,
    proxies: Proxies,
    retries: u32,
}

impl Client {
    /// A client with the proxies that the environment names.
    pub fn from_env() -> Self {
        Self::new(Proxies::from_env())
    }

    /// A client with these proxies. Nothing connects yet.
    pub fn new(proxies: Proxies) -> Self {
        #[allow(
            deprecated,
            reason = "the other provider, AWS-LC, is a far larger C build"
        )]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .user_agent(concat!("mtqe/", env!("CARGO_PKG_VERSION")))
            .accept_encoding("identity")
            .http_status_as_error(false)
            // Each redirect needs its own choice of proxy.
            .max_redirects(0)
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .tls_config(tls.build());
        Self {
            agent: config.build().into(),
            proxies,
            retries: RETRIES,
        }
    }

    /// How many retries in a row [`retries`](Self::retries) allows. The default is 5.
    #[must_use]
    pub fn with_retries(self, retries: u32) -> Self {
        Self { retries, ..self }
    }

    /// A fresh allowance of retries, for one piece of work.
    pub fn retries(&self) -> Retries {
        Retries::new(self.retries)
    }

    /// Sends `request` once. An answer of any status is a response.
    pub fn send(&self, request: &Request, progress: &dyn Progress) -> Result<Response, Error> {
        progress.proceed()?;
        let (proxy, variable) = self.proxies.choose(&request.address)?.unzip();
        let mut head = http::Request::builder()
            .method(&request.method)
            .uri(request.address.0.as_str());
        for (name, value) in &request.headers {
            let value = HeaderValue::from_str(value).map_err(|_| Error::Header(name))?;
            head = head.header(*name, value);
        }
        let (agent, body, timeout) = (self.agent.clone(), request.body.clone(), request.timeout);
        Response::receive(progress, move || {
            let answer = match body {
                Some(body) => run(&agent, head.body(&body[..]), proxy, timeout),
                None => run(&agent, head.body(()), proxy, timeout),
            };
            answer.map_err(|error| Error::unanswered(&error, variable))
        })
    }

    /// Sends `request`, and then each request that it is [redirected](Request::redirected) to.
    pub fn follow(&self, request: &Request, progress: &dyn Progress) -> Result<Response, Error> {
        let mut request = request.clone();
        for _ in 0..MAX_REDIRECTS {
            let response = self.send(&request, progress)?;
            match request.redirected(&response) {
                Some(next) => request = next,
                None => return Ok(response),
            }
        }
        Err(Error::Redirects)
    }
}

fn run(
    agent: &Agent,
    request: http::Result<http::Request<impl AsSendBody>>,
    proxy: Option<Proxy>,
    timeout: Option<Duration>,
) -> Result<http::Response<Body>, ureq::Error> {
    let silence = timeout.is_none().then_some(SILENCE_TIMEOUT);
    let request = (agent.configure_request(request?))
        .proxy(proxy)
        .timeout_global(timeout)
        .timeout_per_read(silence)
        .timeout_per_write(silence);
    agent.run(request.build())
}

impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Client")
            .field("proxies", &self.proxies)
            .field("retries", &self.retries)
            .finish_non_exhaustive()
    }
}
