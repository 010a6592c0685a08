//! A hub that serves a folder's files as any model at one commit.

use std::fs;
use std::path::Path;

use crate::server::{Server, field, head};

pub(crate) const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

pub(crate) fn serve(folder: &Path) -> Server {
    let folder = folder.to_owned();
    Server::answering(move |request| {
        let target = request.split(' ').nth(1).unwrap();
        let path = folder.join(target.rsplit('/').next().unwrap());
        let (content, etag) = (fs::read(&path).unwrap(), mtqe_data::sha256(&path).unwrap());
        let headers = [
            format!("X-Repo-Commit: {COMMIT}"),
            format!("ETag: \"{etag}\""),
        ];
        let start = field(request, "range: bytes=").map(|range| range.trim_end_matches('-'));
        let rest = &content[start.map_or(0, |start| start.parse().unwrap())..];
        let head = head(
            if start.is_some() { 206 } else { 200 },
            &headers,
            rest.len(),
        );
        let body = if request.starts_with("get") {
            rest
        } else {
            &[]
        };
        [head.as_bytes(), body].concat()
    })
}

/// How many files, or parts of one, `server` has sent.
pub(crate) fn downloads(server: &Server) -> usize {
    let requests = server.requests();
    requests
        .iter()
        .filter(|head| head.starts_with("get"))
        .count()
}
