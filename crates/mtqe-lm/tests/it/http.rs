use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use mtqe_lm::{Client, Error, LanguageModel, SentenceScore, Sentences, Server, WordScore, open};

use crate::{score, trigrams};

/// Counts its calls, and fails the first `failures` of them.
struct Flaky {
    failures: usize,
    calls: AtomicUsize,
}

impl LanguageModel for Flaky {
    fn score(&self, sentences: &Sentences) -> Result<Vec<SentenceScore>, Error> {
        if self.calls.fetch_add(1, Ordering::SeqCst) < self.failures {
            return Err(std::io::Error::other("out of order").into());
        }
        trigrams().score(sentences)
    }

    /// Drops a word, which the client must notice.
    fn unigrams(&self, words: &[&str]) -> Result<Vec<WordScore>, Error> {
        trigrams().unigrams(&words[1..])
    }
}

fn flaky(failures: usize) -> Arc<Flaky> {
    Arc::new(Flaky {
        failures,
        calls: AtomicUsize::new(0),
    })
}

fn start(model: Arc<dyn LanguageModel>, timeout: Duration) -> String {
    let server = Server::bind("127.0.0.1:0").unwrap().with_timeout(timeout);
    let address = server.address().to_string();
    thread::spawn(move || server.serve(&*model));
    address
}

fn client(model: Arc<dyn LanguageModel>) -> Client {
    Client::new(&format!("http://{}/", start(model, Duration::MAX))).unwrap()
}

fn exchange(address: &str, request: &str) -> String {
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
    stream.write_all(request.as_bytes()).unwrap();
    stream.shutdown(Shutdown::Write).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn the_client_gives_the_servers_scores() {
    let model = trigrams();
    let remote = open(&format!(
        "http://{}",
        start(Arc::new(trigrams()), Duration::MAX)
    ))
    .unwrap();
    let words = ["red", "fox", "\"\\\n", "", "<s>", "süß"];
    for batch in [
        Sentences::default(),
        [&words[..], &[], &words[..2]].into_iter().collect(),
    ] {
        assert_eq!(remote.score(&batch).unwrap(), model.score(&batch).unwrap());
    }
    assert_eq!(
        remote.unigrams(&words).unwrap(),
        model.unigrams(&words).unwrap()
    );
}

#[test]
fn a_large_job_goes_in_batches_and_keeps_its_order() {
    let lines: Vec<_> = (0..60)
        .map(|count| "red ".repeat(count) + &"x".repeat(10_000))
        .collect();
    let (model, batch) = (flaky(0), Sentences::from_lines(&lines));
    assert_eq!(
        client(model.clone()).score(&batch).unwrap(),
        trigrams().score(&batch).unwrap()
    );
    assert_eq!(model.calls.load(Ordering::SeqCst), 3);
}

#[test]
fn retries_are_bounded() {
    assert_eq!(score(&client(flaky(2)), "red"), score(&trigrams(), "red"));
    let model = flaky(9);
    let result = client(model.clone())
        .with_retries(1)
        .score(&Sentences::from_lines(["red"]));
    assert!(
        result
            .unwrap_err()
            .to_string()
            .contains("out of order, at attempt 2 of 2")
    );
    assert_eq!(model.calls.load(Ordering::SeqCst), 2);
}

#[test]
fn the_client_explains_failures() {
    let check = |client: Result<Client, Error>, word: &str, expected: &str| {
        let message = client
            .and_then(|client| client.unigrams(&[word]))
            .unwrap_err()
            .to_string();
        assert!(message.contains(expected), "{message}");
    };
    for address in ["", "model.arpa", "ftp://127.0.0.1", "http://"] {
        assert!(
            Client::new(address)
                .unwrap_err()
                .to_string()
                .contains("not an address")
        );
    }
    check(Ok(client(flaky(0))), "red", "one score for each word");
    check(
        Ok(client(flaky(0))),
        &"x".repeat(4 << 20),
        "the limit is 4194304",
    );

    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let waiting = Client::new(&format!("http://{}", silent.local_addr().unwrap()));
    let impatient = |client: Client| {
        client
            .with_timeout(Duration::from_millis(50))
            .with_retries(0)
    };
    check(waiting.map(impatient), "red", "timeout");

    for (answer, expected) in [
        ("200 OK", "holds no scores"),
        ("307 Moved\r\nLocation: /new", "redirects to"),
    ] {
        let other = TcpListener::bind("127.0.0.1:0").unwrap();
        let client = Client::new(&format!("http://{}", other.local_addr().unwrap()));
        thread::spawn(move || {
            let mut stream = other.accept()?.0;
            stream.read_exact(&mut [0])?;
            write!(
                stream,
                "HTTP/1.1 {answer}\r\nContent-Length: 6\r\n\r\n<html>"
            )?;
            std::io::copy(&mut stream, &mut std::io::sink())
        });
        check(client, "red", expected);
    }
}

#[test]
fn credentials_are_never_shown() {
    let address = start(flaky(9), Duration::MAX);
    for scheme in ["http", "ftp"] {
        let client = Client::new(&format!("{scheme}://ana:secret@{address}"));
        let shown = format!("{client:?}");
        let batch = Sentences::from_lines(["red"]);
        let error = (client.and_then(|client| client.with_retries(0).score(&batch))).unwrap_err();
        assert!(error.to_string().contains(&address), "{error}");
        assert!(!format!("{shown} {error} {error:?}").contains("secret"));
    }
}

#[test]
fn the_server_follows_the_documented_protocol() {
    let address = start(Arc::new(trigrams()), Duration::MAX);
    let check = |request: &str, expected: &str| {
        let answer = exchange(&address, request);
        assert!(answer.contains(expected), "{answer}");
    };
    let post = |path, body: &str| {
        format!(
            "POST {path} HTTP/1.1\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
    };
    let with_header = |header: &str| format!("POST /v1/score HTTP/1.1\r\n{header}\r\n\r\n");
    check("POST /v1/sc", "HTTP/1.1 400");
    check("hello\n\n", "HTTP/1.1 400");
    check("GET /v1/score HTTP/1.1\r\n\r\n", "HTTP/1.1 405");
    check(&post("/", ""), "HTTP/1.1 404");
    check(
        &post("/v1/score", r#"{"sentences": ["red fox"]}"#),
        "send JSON such as",
    );
    check(&with_header("Content-Length: 9"), "incomplete");
    check(&with_header("Content-Length: -1"), "HTTP/1.1 400");
    check(&with_header("Transfer-Encoding: chunked"), "HTTP/1.1 411");
    check(&with_header("Content-Length: 4194305"), "HTTP/1.1 413");
    check(
        &with_header(&format!("X: {}", "x".repeat(20_000))),
        "HTTP/1.1 431",
    );
    check(
        &with_header("Expect: 100-continue\r\nContent-Length: 9"),
        "HTTP/1.1 100",
    );
    check(
        &post("/v1/score", r#"{"sentences": [[]]}"#),
        r#"{"sentences":[{"words":[],"end":{"log10_prob":-1.5,"order":1,"oov":false}}]}"#,
    );
    check(
        &post("/v1/unigrams", r#"{"words": ["owl"]}"#),
        r#"{"words":[{"log10_prob":-2.0,"order":1,"oov":true}]}"#,
    );
}

#[test]
fn a_silent_client_is_sent_away() {
    let address = start(flaky(0), Duration::from_millis(300));
    let mut answer = String::new();
    TcpStream::connect(address)
        .unwrap()
        .read_to_string(&mut answer)
        .unwrap();
    assert!(answer.starts_with("HTTP/1.1 408"), "{answer}");
}

#[test]
fn idle_connections_do_not_stall_it() {
    let address = start(flaky(0), Duration::MAX);
    let _idle: Vec<_> = (0..32)
        .map(|_| TcpStream::connect(&address).unwrap())
        .collect();
    let client = Client::new(&format!("http://{address}")).unwrap();
    assert_eq!(score(&client, "red"), score(&trigrams(), "red"));
}
