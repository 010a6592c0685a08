use std::net::TcpListener;
use std::sync::atomic::{AtomicUsize, Ordering};

use mtqe_http::{Client, Error, Fault, Progress, Proxies, Request, Silent};

use crate::server::{Server, head, redirect, reply};
use crate::{get, text};

fn client() -> Client {
    Client::new(Proxies::default())
}

#[test]
fn failures_name_their_cause_and_no_secret() {
    let limited = head(429, &["Retry-After: 3600".into()], 0);
    for (replies, cause, fault) in [
        (vec![], "cannot be reached", Fault::Network),
        (vec![String::new()], "was cut", Fault::Network),
        (vec![head(200, &[], 9) + "half"], "was cut", Fault::Network),
        (vec![reply(404, "")], "status 404", Fault::Input),
        (vec![limited], "a wait of 3600 seconds", Fault::Network),
        (
            vec![redirect("/?secret"); 10],
            "without end",
            Fault::Network,
        ),
        (vec![redirect("ftp://secret")], "status 302", Fault::Input),
        (
            vec![reply(200, &"x".repeat(101))],
            "100 bytes",
            Fault::Network,
        ),
    ] {
        let url = Server::start(replies).url.replace("//", "//ana:secret@");
        let request = get(&format!("{url}/?secret")).with_authorization("secret");
        let error = text(&client(), &request).unwrap_err();
        let shown = format!("{error} {error:?} {request:?}");
        assert!(
            shown.contains(cause) && !shown.contains("secret"),
            "{shown}"
        );
        assert_eq!(error.fault(), fault, "{shown}");
    }
}

#[test]
fn authorization_ends_at_the_first_other_origin() {
    for (login, token, sent) in [
        ("", Some("Bearer secret"), "bearer secret"),
        ("user:pass@", None, "basic dxnlcjpwyxnz"),
    ] {
        let other = Server::start(vec![redirect("/on"), reply(200, "there")]);
        let first = Server::start(vec![redirect("near"), redirect(&other.url)]);
        let request = get(&first.url.replace("//", &format!("//{login}")));
        let request = token.into_iter().fold(request, Request::with_authorization);
        let request = request.with_header("Range", "bytes=5-");
        assert_eq!(text(&client(), &request).unwrap(), "there");
        assert_eq!(first.requests().concat().matches(sent).count(), 2);
        let elsewhere = other.requests().concat();
        assert!(!elsewhere.contains("authorization"), "{elsewhere}");
        assert_eq!(elsewhere.matches("range: bytes=5-").count(), 2);
    }
}

#[test]
fn a_body_follows_no_redirect() {
    let server = Server::start(vec![head(307, &["Location: /new".into()], 0)]);
    let request = Request::post(server.url.parse().unwrap(), "text/plain", &b"text"[..]);
    assert_eq!(client().follow(&request, &Silent).unwrap().status(), 307);
    assert_eq!(server.requests().len(), 1);
}

/// Cancels when it is asked for the third time, which is during a wait.
#[derive(Default)]
struct Impatient(AtomicUsize);

impl Progress for Impatient {
    fn is_cancelled(&self) -> bool {
        self.0.fetch_add(1, Ordering::Relaxed) >= 2
    }
}

#[test]
fn waits_can_be_cancelled() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let request = get(&format!("http://{}", silent.local_addr().unwrap()));
    let result = client().send(&request, &Impatient::default());
    assert!(matches!(result, Err(Error::Cancelled(_))), "{result:?}");

    let server = Server::start(vec![head(503, &["Retry-After: 500".into()], 0)]);
    let error = text(&client(), &get(&server.url)).unwrap_err();
    let result = client().retries().pause(error, &Impatient::default());
    assert!(matches!(result, Err(Error::Cancelled(_))), "{result:?}");
}
