use std::fs;
use std::path::{Path, PathBuf};

use mtqe_data::{Error, Hub, Silent};

use crate::server::{Server, head, redirect, reply};
use crate::{CONTENT, SHA256, client, files_in};

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const GIT_OBJECT: &str = "3b18e512dba79e4c8300dd08aeb37f8e728b8dad";

fn small_file(etag: &str) -> String {
    let headers = [
        format!("X-Repo-Commit: {COMMIT}"),
        format!("ETag: W/\"{etag}\""),
    ];
    head(200, &headers, CONTENT.len())
}

fn fetch(server: &Server, cache: &Path, revision: &str) -> Result<PathBuf, Error> {
    let hub = Hub::new(cache)
        .with_client(client())
        .with_endpoint(&server.url.replace("//", "//ana:secret@"))
        .with_token("secret");
    hub.file("owner/model", revision, "onnx/weights.bin", &Silent)
}

#[track_caller]
fn check_failure(replies: &[String], cause: &str) {
    let (server, cache) = (
        Server::start(replies.to_vec()),
        tempfile::tempdir().unwrap(),
    );
    let error = fetch(&server, cache.path(), COMMIT).unwrap_err();
    assert!(error.to_string().contains(cause), "{error}");
    assert!(!format!("{error} {error:?}").contains("secret"), "{error}");
    assert_eq!(files_in(cache.path()), 0);
}

#[test]
fn a_pinned_file_is_downloaded_once_into_the_usual_layout() {
    let server = Server::start(vec![
        redirect("/renamed"),
        small_file(GIT_OBJECT),
        reply(200, CONTENT),
    ]);
    let cache = tempfile::tempdir().unwrap();
    let repo = cache.path().join("models--owner--model");
    for _ in 0..2 {
        let path = fetch(&server, cache.path(), COMMIT).unwrap();
        assert_eq!(
            path,
            repo.join(format!("snapshots/{COMMIT}/onnx/weights.bin"))
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), CONTENT);
        #[cfg(unix)]
        assert_eq!(
            fs::read_link(path).unwrap(),
            Path::new("../../../blobs").join(GIT_OBJECT)
        );
    }
    let requests = server.requests();
    assert_eq!(requests.len(), 3);
    assert!(requests[0].starts_with(&format!(
        "head /owner/model/resolve/{COMMIT}/onnx/weights.bin"
    )));
    assert!(
        requests
            .iter()
            .all(|request| request.contains("bearer secret"))
    );
}

#[test]
fn the_token_stays_with_the_hub() {
    let storage = Server::start(vec![reply(200, CONTENT); 3]);
    let large_file = [
        format!("Location: {}/blob", storage.url),
        format!("X-Repo-Commit: {COMMIT}"),
        format!("X-Linked-ETag: \"{SHA256}\""),
        format!("X-Linked-Size: {}", CONTENT.len()),
    ];
    let redirected_late = vec![
        small_file(SHA256),
        redirect(&format!("{}/blob", storage.url)),
    ];
    let mirrored = Server::start(vec![head(302, &large_file, 0); 2]);
    let mirror = vec![redirect(&mirrored.url); 2];
    for replies in [vec![head(302, &large_file, 0); 2], redirected_late, mirror] {
        let cache = tempfile::tempdir().unwrap();
        let path = fetch(&Server::start(replies), cache.path(), COMMIT).unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), CONTENT);
    }
    let elsewhere = [storage.requests(), mirrored.requests()].concat();
    assert_eq!(elsewhere.len(), 5);
    assert!(!elsewhere.concat().contains("authorization"));
    let hub = Hub::new("cache").with_endpoint("https://ana:secret@hub.example");
    assert!(!format!("{:?}", hub.with_token("secret")).contains("secret"));
}

#[test]
fn a_rate_limit_an_expired_token_or_a_mirrors_own_checksum_stops_nothing() {
    const PLAIN_SHA1: &str = "22596363b3de40b06f981fb85d82312e8c0ed511";
    for (replies, with_token) in [
        (vec![reply(429, ""), small_file(SHA256)], 3),
        (vec![reply(401, ""), small_file(SHA256)], 1),
        (vec![small_file(PLAIN_SHA1)], 2),
        (vec![small_file("opaque")], 2),
    ] {
        let server = Server::start([replies, vec![reply(200, CONTENT)]].concat());
        let cache = tempfile::tempdir().unwrap();
        for _ in 0..2 {
            let path = fetch(&server, cache.path(), COMMIT).unwrap();
            assert_eq!(fs::read_to_string(path).unwrap(), CONTENT);
        }
        assert_eq!(
            server.requests().concat().matches("bearer").count(),
            with_token
        );
    }
}

#[test]
fn a_branch_is_looked_up_and_survives_an_outage() {
    let server = Server::start(vec![
        small_file(SHA256),
        reply(200, CONTENT),
        small_file(SHA256),
    ]);
    let cache = tempfile::tempdir().unwrap();
    let paths = [(); 3].map(|()| fetch(&server, cache.path(), "main").unwrap());
    assert!(paths.iter().all(|path| path == &paths[0]));
    assert_eq!(server.requests().len(), 4);
    let reference = cache.path().join("models--owner--model/refs/main");
    assert_eq!(fs::read_to_string(reference).unwrap(), COMMIT);

    let offline = Hub::new(cache.path())
        .with_endpoint(&server.url)
        .with_offline(true);
    let file = |name| offline.file("owner/model", "main", name, &Silent);
    assert_eq!(file("onnx/weights.bin").unwrap(), paths[0]);
    assert!(matches!(file("config.json"), Err(Error::Offline { .. })));
    assert_eq!(server.requests().len(), 4);
}

#[test]
fn failures_name_their_cause_and_leave_nothing() {
    check_failure(&[], "cannot be reached");
    check_failure(&[reply(404, "")], "check the model's name, the revision");
    check_failure(&[reply(401, "")], "HF_TOKEN");
    check_failure(&[reply(200, "")], "HF_ENDPOINT");
    check_failure(&[small_file("../outside")], "ETag");
    check_failure(
        &[small_file(SHA256).replace("01234567", "76543210")],
        "another commit",
    );
    check_failure(&vec![redirect("/again"); 10], "redirects without end");
    for etag in [SHA256, GIT_OBJECT] {
        check_failure(
            &[small_file(etag), reply(200, "HELLO WORLD\n")],
            "checksum is",
        );
    }
}

#[test]
fn names_cannot_leave_the_cache() {
    let hub = Hub::new("unused").with_offline(true);
    for name in ["", "..", "a/../b", "/etc", "a\\b", "a?b", "C:"] {
        for [repo, revision, file] in [[name, "main", "f"], ["m", name, "f"], ["m", "main", name]] {
            let result = hub.file(repo, revision, file, &Silent);
            assert!(matches!(result, Err(Error::InvalidName { .. })), "{name}");
        }
    }
}
