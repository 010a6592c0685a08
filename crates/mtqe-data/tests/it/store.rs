use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use mtqe_data::{Error, Fault, Resource, Silent, Stage, Store, resources};

use crate::server::{Server, head, redirect, reply};
use crate::{CONTENT, SHA256, client, files_in};

const NAMES: [&str; 3] = ["set/a.txt", "set/b.txt", "set/c.txt"];

fn store(server: &Server, cache: &Path) -> Store {
    let manifest = NAMES.map(|name| Resource {
        name,
        bytes: CONTENT.len() as u64,
        sha256: SHA256,
        url: format!("{}/{name}", server.url).leak(),
        terms: "CC0-1.0",
    });
    Store::new(cache)
        .with_client(client())
        .with_manifest(manifest.to_vec().leak())
}

/// Every reply must be asked for, and a failure must leave no file behind.
#[track_caller]
fn check(replies: &[String], expected: Result<(), &str>) -> Vec<String> {
    let (server, cache) = (
        Server::start(replies.to_vec()),
        tempfile::tempdir().unwrap(),
    );
    match (
        store(&server, cache.path()).fetch(&NAMES[..1], &Silent),
        expected,
    ) {
        (Ok(paths), Ok(())) => assert_eq!(fs::read_to_string(&paths[0]).unwrap(), CONTENT),
        (Err(error), Err(cause)) => assert!(error.to_string().contains(cause), "{error}"),
        (result, _) => panic!("{result:?}"),
    }
    assert_eq!(files_in(cache.path()), usize::from(expected.is_ok()));
    assert_eq!(server.requests().len(), replies.len());
    server.requests()
}

fn cut() -> String {
    head(200, &[], CONTENT.len()) + &CONTENT[..5]
}

/// An answer to a request for the bytes from `start` on, cut at `end`.
fn part(start: usize, end: usize) -> String {
    let range = format!("Content-Range: bytes {start}-11/12");
    head(206, &[range], CONTENT.len() - start) + &CONTENT[start..end]
}

#[test]
fn no_names_need_no_files() {
    assert!(Store::new("unused").fetch(&[], &Silent).unwrap().is_empty());
}

#[test]
fn downloads() {
    let good = || reply(200, CONTENT);
    check(&[good()], Ok(()));
    check(&[redirect("/moved"), good()], Ok(()));
    check(&[reply(503, ""), good()], Ok(()));
    check(&[String::new(), good()], Ok(()));
    check(&[cut(), good()], Ok(()));
    check(&[reply(404, "")], Err("status 404"));
    check(&[cut(), reply(416, ""), good()], Ok(()));
    check(&[cut(), part(2, 12), good()], Ok(()));
    check(&[reply(503, ""), reply(503, "")], Err("status 503"));
    check(
        &[head(429, &["Retry-After: 7200".into()], 0)],
        Err("7200 seconds"),
    );
    let endless = "HTTP/1.1 200 OK\r\n\r\n".to_owned() + &CONTENT.repeat(100_000);
    check(&[endless], Err("where 12 are"));
    check(&[reply(200, "HELLO WORLD\n")], Err("checksum is"));
    check(&[reply(200, "")], Err("0 bytes where 12"));
    check(&[reply(200, &CONTENT.repeat(100_000))], Err("where 12 are"));
}

#[test]
fn a_download_resumes_for_as_long_as_it_advances() {
    let bytewise = (5..12).map(|start| part(start, start + 1));
    let replies: Vec<_> = [cut()].into_iter().chain(bytewise).collect();
    let requests = check(&replies, Ok(()));
    assert!(requests[1].contains("range: bytes=5-") && requests[7].contains("range: bytes=11-"));
}

#[test]
fn a_server_that_vanishes_in_mid_transfer_is_asked_again() {
    let server = Server::start(vec![cut(), "not HTTP\r\n".into(), part(5, 12)]);
    let cache = tempfile::tempdir().unwrap();
    let store = store(&server, cache.path()).with_client(client().with_retries(2));
    store.fetch(&NAMES[..1], &Silent).unwrap();
}

#[test]
fn the_next_run_takes_up_a_failed_download() {
    let (log_in_page, good) = (reply(200, "Please log in."), reply(200, CONTENT));
    for (first_run, draft, second_run) in [
        ([cut(), cut()], "hello", vec![part(5, 12)]),
        ([cut(), log_in_page], "hello", vec![part(5, 12)]),
        ([cut(), cut()], "HELLO", vec![part(5, 12), good.clone()]),
        (
            [cut(), cut()],
            "far too long a draft",
            vec![reply(416, ""), good],
        ),
        ([cut(), cut()], CONTENT, vec![]),
    ] {
        let server = Server::start([&first_run[..], &second_run].concat());
        let cache = tempfile::tempdir().unwrap();
        let fetch = || store(&server, cache.path()).fetch(&NAMES[..1], &Silent);
        assert_eq!(fetch().unwrap_err().fault(), Fault::Network);
        assert!(!cache.path().join(NAMES[0]).exists());
        let kept = cache.path().join("set/a.txt.mtqe.incomplete");
        assert_eq!(fs::read_to_string(&kept).unwrap(), "hello");
        fs::write(kept, draft).unwrap();
        assert_eq!(fs::read_to_string(&fetch().unwrap()[0]).unwrap(), CONTENT);
        assert_eq!(server.requests().len(), 2 + second_run.len());
        assert_eq!(files_in(cache.path()), 1);
    }
}

#[test]
fn retry_after_is_honoured() {
    let start = Instant::now();
    let limited = head(429, &["Retry-After: 1".into()], 0);
    check(&[limited, reply(200, CONTENT)], Ok(()));
    assert!(start.elapsed() >= Duration::from_secs(1));
}

#[test]
fn the_cache_comes_first_then_the_mirror_and_both_are_verified() {
    let server = Server::start(vec![reply(200, CONTENT)]);
    let root = tempfile::tempdir().unwrap();
    let [cache, mirror] = ["cache", "mirror"].map(|folder| root.path().join(folder));
    let [cached, mirrored] = [&cache, &mirror].map(|folder| folder.join(NAMES[0]));
    let store = store(&server, &cache).with_mirror(&mirror);
    let reports = Mutex::new(Vec::new());
    let fetch = |in_cache: &str, in_mirror: &str| {
        mtqe_store::write_atomic(&cached, in_cache).unwrap();
        mtqe_store::write_atomic(&mirrored, in_mirror).unwrap();
        let record = |stage, done, total| {
            reports.lock().unwrap().push((stage, done, total));
        };
        store
            .fetch(&NAMES[..1], &record)
            .map(|paths| paths[0].clone())
    };
    assert_eq!(fetch(CONTENT, CONTENT).unwrap(), cached);
    assert_eq!(fetch("hello wurld\n", CONTENT).unwrap(), mirrored);
    assert!(server.requests().is_empty());

    assert_eq!(fetch("", "hello wurld\n").unwrap(), cached);
    assert_eq!(fs::read_to_string(&cached).unwrap(), CONTENT);
    assert_eq!(
        reports.lock().unwrap().last(),
        Some(&(Stage::Downloading, 12, 12))
    );

    let message = fetch("", "hello wurld\n").unwrap_err().to_string();
    assert!(
        message.contains(&format!("{} was rejected", mirrored.display())),
        "{message}"
    );
}

#[test]
fn one_error_lists_every_file_and_a_dead_host_is_asked_once() {
    let (server, cache) = (Server::start(Vec::new()), tempfile::tempdir().unwrap());
    let store = store(&server, cache.path()).with_mirror(cache.path().join("absent"));
    let message = store.fetch(&NAMES, &Silent).unwrap_err().to_string();
    for name in NAMES {
        assert!(
            message.contains(&format!("{name}  {}/{name}", server.url)),
            "{message}"
        );
    }
    assert!(message.contains(cache.path().to_str().unwrap()));
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn one_missing_file_does_not_stop_the_others() {
    let server = Server::start(vec![
        reply(404, ""),
        reply(200, CONTENT),
        reply(200, CONTENT),
    ]);
    let cache = tempfile::tempdir().unwrap();
    let error = store(&server, cache.path())
        .fetch(&NAMES, &Silent)
        .unwrap_err();
    assert!(matches!(error, Error::Missing { files, .. } if files.len() == 1));
    assert_eq!(files_in(cache.path()), 2);
}

#[test]
fn an_unknown_name_fails_before_any_download() {
    let (server, cache) = (Server::start(Vec::new()), tempfile::tempdir().unwrap());
    let error = store(&server, cache.path()).fetch(&[NAMES[0], "set/z.txt"], &Silent);
    assert!(matches!(error, Err(Error::UnknownResource(name)) if name == "set/z.txt"));
    assert!(server.requests().is_empty());
}

#[test]
fn the_manifest_has_unique_names_and_full_checksums() {
    let mut names = HashSet::new();
    for resource in resources() {
        assert!(names.insert(resource.name), "{resource:?}");
        let digits = resource.sha256.bytes().filter(u8::is_ascii_hexdigit);
        assert_eq!(
            (resource.sha256.len(), digits.count()),
            (64, 64),
            "{resource:?}"
        );
    }
}
