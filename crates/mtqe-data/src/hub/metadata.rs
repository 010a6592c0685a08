//! What the hub's headers say of a file.

use mtqe_core::Progress;
use mtqe_http::{Client, Error as HttpError, MAX_REDIRECTS, Request};

use super::names::{is_commit, is_plain_component};
use crate::Failure;

pub(super) struct Metadata {
    pub(super) commit: String,
    /// The blob's name: the SHA-256 of a large file, or the Git object name of a small one.
    pub(super) etag: String,
    pub(super) bytes: Option<u64>,
    /// Whether the hub accepted the token, if there is one.
    pub(super) takes_token: bool,
}

impl Metadata {
    /// Sends the `HEAD` request, and again after a failure that may pass.
    pub(super) fn request(
        client: &Client,
        request: &Request,
        progress: &dyn Progress,
    ) -> Result<Self, Failure> {
        let mut retries = client.retries();
        loop {
            match Self::attempt(client, request.clone(), progress) {
                // Without a network the user should hear so at once.
                Err(Failure::Http(error)) if !matches!(error, HttpError::Unreachable(_)) => {
                    retries.pause(error, progress)?;
                }
                outcome => return outcome,
            }
        }
    }

    /// Follows redirects, as for a renamed model or from a mirror to the hub, up to the one that
    /// describes the file: the storage host behind it knows neither the commit nor the checksum.
    fn attempt(
        client: &Client,
        mut request: Request,
        progress: &dyn Progress,
    ) -> Result<Self, Failure> {
        let (mut commit, mut linked_etag, mut bytes) = (None, None, None);
        for _ in 0..MAX_REDIRECTS {
            let response = client.send(&request, progress)?;
            let header = |name| response.header(name).map(str::to_owned);
            commit = header("x-repo-commit").or(commit);
            linked_etag = header("x-linked-etag").or(linked_etag);
            bytes = header("x-linked-size").or(bytes);
            let etag = linked_etag.clone().or(header("etag"));
            if let Some(next) = request.redirected(&response) {
                let is_leaving = !next.address().has_origin_of(request.address());
                if !(commit.is_some() && etag.is_some() && (is_leaving || bytes.is_some())) {
                    request = next;
                    continue;
                }
            } else if let Some(error) = response.error() {
                return Err(error.into());
            } else {
                bytes = bytes.or(header("content-length"));
            }
            let etag = etag.unwrap_or_default();
            let etag = etag.trim_start_matches("W/").trim_matches('"').to_owned();
            if !is_plain_component(&etag) {
                return Err(Failure::NotAHub("it has no usable ETag header"));
            }
            let commit = commit.filter(|commit| is_commit(commit));
            return Ok(Self {
                commit: commit.ok_or(Failure::NotAHub("it has no usable X-Repo-Commit header"))?,
                etag,
                bytes: bytes.and_then(|bytes| bytes.parse().ok()),
                takes_token: true,
            });
        }
        Err(HttpError::Redirects.into())
    }
}
