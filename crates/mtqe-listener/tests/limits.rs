//! What a client sees of the limits, over real sockets on loopback.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::routing::{get, post};
use mtqe_listener::{Bodies, Listener, MAX_BODY_BYTES, Refusal};

const IMPATIENT: Duration = Duration::from_millis(300);
/// More than the budget of answers, and than the kernel's buffers hold.
const HUGE: usize = 129 << 20;

fn start(timeout: Duration) -> (Arc<Listener>, JoinHandle<()>) {
    let listener = Arc::new(Listener::bind("127.0.0.1:0").unwrap().with_timeout(timeout));
    let echo = async |State(bodies): State<Bodies>, request: Request| {
        let upload = bodies.read(request).await?;
        Ok::<_, Refusal>(bodies.answer(upload.to_vec()).await)
    };
    let huge = async |State(bodies): State<Bodies>| bodies.answer(vec![0; HUGE]).await;
    let router = Router::new()
        .route("/", post(echo))
        .route("/huge", get(huge));
    let (router, serving) = (router.with_state(listener.bodies()), listener.clone());
    (listener, thread::spawn(move || serving.serve(router)))
}

fn send(listener: &Listener, request: &str) -> TcpStream {
    let mut stream = TcpStream::connect(listener.address()).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    stream
}

fn rest(mut stream: TcpStream) -> String {
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

fn request(header: &str, body: &str) -> String {
    format!("POST / HTTP/1.1\r\nConnection: close\r\n{header}\r\n\r\n{body}")
}

#[track_caller]
fn assert_refused(answer: &str, status: u16) {
    let (head, body) = answer.split_once("\r\n\r\n").expect(answer);
    assert!(head.starts_with(&format!("HTTP/1.1 {status} ")), "{answer}");
    let body: serde_json::Value = serde_json::from_str(body).expect(answer);
    assert!(body["error"].is_string(), "{answer}");
}

#[test]
fn every_refusal_says_why_in_json() {
    let (listener, _) = start(Duration::MAX);
    let large = "x".repeat(MAX_BODY_BYTES + 1);
    let chunk = format!("{:x}\r\n{large}\r\n0\r\n\r\n", large.len());
    for (request, status) in [
        ("hello\n\n".into(), 400),
        (request("Content-Length: -1", ""), 400),
        (request("Transfer-Encoding: chunked", "z\r\n"), 400),
        (
            request(&format!("Content-Length: {}", large.len()), &large),
            413,
        ),
        (request("Transfer-Encoding: chunked", &chunk), 413),
        (request(&format!("X: {}", &large[..20_000]), ""), 431),
    ] {
        assert_refused(&rest(send(&listener, &request)), status);
    }
    let cut = send(&listener, "POST / HTTP/1.1\r\nContent-");
    cut.shutdown(Shutdown::Write).unwrap();
    assert_refused(&rest(cut), 400);
}

#[test]
fn a_slow_client_gets_408_and_one_that_is_done_gets_nothing_more() {
    let (listener, _) = start(IMPATIENT);
    let slow = ["", "POST / HT", &request("Content-Length: 9", "half")];
    let done = send(&listener, "POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\n[]");
    for stream in slow.map(|start| send(&listener, start)) {
        assert_refused(&rest(stream), 408);
    }
    assert!(rest(done).ends_with("\r\n\r\n[]"));
}

#[test]
fn idle_connections_hold_nobody_up() {
    let (listener, _) = start(Duration::MAX);
    let stalled = request(&format!("Content-Length: {MAX_BODY_BYTES}"), "[");
    let _idle: Vec<_> = (0..100)
        .map(|count| send(&listener, if count < 30 { "" } else { &stalled }))
        .collect();
    assert!(rest(send(&listener, &request("Content-Length: 2", "[]"))).ends_with("[]"));
}

#[test]
fn a_client_that_does_not_read_loses_its_answer_and_frees_the_memory() {
    let (listener, _) = start(IMPATIENT);
    let mut deaf = send(&listener, "GET /huge HTTP/1.1\r\n\r\n");
    deaf.read_exact(&mut [0]).unwrap();
    // This answer has to wait for the whole budget, which the other holds.
    (send(&listener, "GET /huge HTTP/1.1\r\n\r\n").read_exact(&mut [0])).unwrap();
    let received = std::io::copy(&mut deaf, &mut std::io::sink()).unwrap();
    assert!(received < HUGE as u64);
}

#[test]
fn stopping_finishes_an_open_request_and_waits_for_no_idle_one() {
    let (listener, serving) = start(Duration::MAX);
    let idle = send(&listener, "");
    let mut open = send(
        &listener,
        &request("Content-Length: 2\r\nExpect: 100-continue", ""),
    );
    open.read_exact(&mut [0]).unwrap();
    listener.stop();
    assert_eq!(rest(idle), "");
    open.write_all(b"[]").unwrap();
    assert!(rest(open).ends_with("\r\n\r\n[]"));
    serving.join().unwrap();
}
