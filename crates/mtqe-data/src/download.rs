//! One verified file over HTTP or HTTPS.

use std::io::{Read, Write};
use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use mtqe_core::{Progress, Stage};
use mtqe_store::AtomicFile;
use ureq::http::{Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, RequestBuilder};

use crate::Failure;
use crate::checksum::{Expected, Verifier};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Bounds silence and not the whole transfer, which may take hours on a slow line.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(60);
const RETRY_PAUSES: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(500)];

/// An address, and the bearer token that may be sent to it. No redirect carries the token on.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) url: &'a str,
    pub(crate) token: Option<&'a str>,
}

pub(crate) struct Downloader(Agent);

impl Downloader {
    pub(crate) fn new() -> Self {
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
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(SILENCE_TIMEOUT))
            .timeout_per_write(Some(SILENCE_TIMEOUT))
            .tls_config(tls.build());
        Self(config.build().into())
    }

    /// The headers at `source`, redirects not followed.
    pub(crate) fn head(&self, source: Source) -> Result<Response<Body>, Failure> {
        with_retries(|| {
            send(
                self.0.head(source.url).config().max_redirects(0).build(),
                source,
            )
        })
    }

    /// Downloads to `destination`, which appears only once its bytes are verified. A cut transfer
    /// resumes where it stopped.
    pub(crate) fn save(
        &self,
        source: Source,
        expected: Expected,
        destination: &Path,
        progress: &dyn Progress,
    ) -> Result<(), Failure> {
        let mut draft: Option<Draft> = None;
        with_retries(|| {
            let mut request = self.0.get(source.url);
            if let Some(draft) = &draft {
                request = request.header("Range", format!("bytes={}-", draft.verifier.seen));
            }
            let response = send(request, source)?;
            let draft = match &mut draft {
                Some(draft) if response.status() == 206 => draft,
                slot => slot.insert(Draft::create(destination, expected)?),
            };
            draft.append(response.into_body().into_reader(), progress)
        })?;
        draft.map_or(Ok(()), Draft::commit)
    }
}

struct Draft<'a> {
    file: AtomicFile,
    destination: &'a Path,
    verifier: Verifier<'a>,
    size: Option<u64>,
}

impl<'a> Draft<'a> {
    fn create(destination: &'a Path, expected: Expected<'a>) -> Result<Self, Failure> {
        Ok(Self {
            file: AtomicFile::create(destination).map_err(Failure::unwritable(destination))?,
            destination,
            verifier: expected.verifier(),
            size: expected.bytes,
        })
    }

    /// Stops early once the file is too long, so that an endless answer cannot fill the disk.
    fn append(&mut self, mut body: impl Read, progress: &dyn Progress) -> Result<(), Failure> {
        let mut buffer = vec![0; 1 << 16];
        while self.size.is_none_or(|size| self.verifier.seen <= size) {
            let size = self.size.unwrap_or(0) as usize;
            progress.step(Stage::Downloading, self.verifier.seen as usize, size)?;
            let bytes = match body.read(&mut buffer) {
                Ok(0) => break,
                Ok(count) => &buffer[..count],
                Err(error) => return Err(Failure::Cut(error.to_string())),
            };
            self.file
                .write_all(bytes)
                .map_err(Failure::unwritable(self.destination))?;
            self.verifier.update(bytes);
        }
        Ok(())
    }

    fn commit(self) -> Result<(), Failure> {
        self.verifier.finish()?;
        self.file
            .commit()
            .map_err(Failure::unwritable(self.destination))
    }
}

fn with_retries<T>(mut attempt: impl FnMut() -> Result<T, Failure>) -> Result<T, Failure> {
    for pause in RETRY_PAUSES {
        match attempt() {
            Err(Failure::Cut(_) | Failure::Status(429 | 500..)) => thread::sleep(pause),
            result => return result,
        }
    }
    attempt()
}

fn send(
    mut request: RequestBuilder<WithoutBody>,
    source: Source,
) -> Result<Response<Body>, Failure> {
    if let Some(token) = source.token {
        request = request.header("Authorization", format!("Bearer {token}"));
    }
    // A proxy's loopback is another machine's.
    if request.uri_ref().is_some_and(is_loopback) {
        request = request.config().proxy(None).build();
    }
    request.call().map_err(|error| match error {
        ureq::Error::StatusCode(status) => Failure::Status(status),
        ureq::Error::Io(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            Failure::Cut(error.to_string())
        }
        error => Failure::Unreachable(error.to_string()),
    })
}

fn is_loopback(uri: &Uri) -> bool {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
}

/// The scheme, host and port of `url`.
pub(crate) fn origin(url: &str) -> &str {
    let host_at = url.find("://").map_or(0, |at| at + 3);
    let path_at = url[host_at..].find(['/', '?', '#']);
    path_at.map_or(url, |at| &url[..host_at + at])
}
