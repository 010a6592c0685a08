//! A server on loopback, with a small English-Chinese model and a toy for any pair.

#[path = "../../mtqe-estimator/tests/it/network.rs"]
mod network;

use std::io::Write;
use std::net::{SocketAddr, TcpStream};
use std::sync::{Arc, LazyLock, mpsc};
use std::thread;

use mtqe_core::MAX_SEGMENT_CHARS;
use mtqe_server::Server;
use mtqe_triage::{Check, JsonRow, Model, Silent, Triage};
use serde_json::{Value, json};

static FAST: LazyLock<Model> =
    LazyLock::new(|| Model::load("../mtqe-estimator/tests/stored/fast-v1.mtqe").unwrap());
static ANY: LazyLock<Model> = LazyLock::new(|| network::estimator().into());
static BOTH: LazyLock<SocketAddr> = LazyLock::new(|| start(both(), None));

const JSON: &str = "Content-Type: application/json";

fn both() -> Vec<(String, Triage<'static>)> {
    let fast = Triage::new(&FAST).skip([Check::Meaning]);
    vec![("zh".into(), fast), ("any".into(), Triage::new(&ANY))]
}

fn start(models: Vec<(String, Triage<'static>)>, token: Option<&str>) -> SocketAddr {
    let server = Arc::new(Server::bind("127.0.0.1:0", token).unwrap());
    let (serving, (ready, is_ready)) = (server.clone(), mpsc::channel());
    thread::spawn(move || {
        serving
            .serve(&models, &Silent, || ready.send(()).unwrap())
            .unwrap()
    });
    is_ready.recv().unwrap();
    server.address()
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Reply {
    fn json(&self) -> Value {
        serde_json::from_str(&self.body).expect(&self.body)
    }
}

fn ask(address: SocketAddr, line: &str, headers: &[&str], body: &str) -> Reply {
    let headers: String = headers
        .iter()
        .map(|header| format!("{header}\r\n"))
        .collect();
    let (mut stream, length) = (TcpStream::connect(address).unwrap(), body.len());
    let request = format!(
        "{line} HTTP/1.1\r\nConnection: close\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
    );
    stream.write_all(request.as_bytes()).unwrap();
    let reply = std::io::read_to_string(stream).unwrap();
    let (head, body) = reply.split_once("\r\n\r\n").expect(&reply);
    Reply {
        status: head[9..12].parse().unwrap(),
        head: head.into(),
        body: body.into(),
    }
}

fn score(address: SocketAddr, body: &Value) -> Reply {
    ask(address, "POST /v1/score", &[JSON], &body.to_string())
}

/// What the library gives for a request that is alone.
fn expected(model: &str, request: &Value) -> Value {
    let (_, triage) = both().into_iter().find(|(name, _)| name == model).unwrap();
    let pair = request["pair"].as_str().map(|pair| pair.parse().unwrap());
    let threshold = request["threshold"].as_f64();
    let triage = triage.pair(pair).threshold(threshold);
    let segments = request["segments"].as_array().unwrap().iter();
    let segments: Vec<_> = segments.map(Value::to_string).collect();
    let rows = triage.read_json(segments.iter().map(String::as_str));
    let rows: Vec<_> = rows.unwrap().into_iter().map(Result::unwrap).collect();
    let scores = triage.judge(&rows).unwrap().into_iter().map(Result::unwrap);
    let rows = (rows.iter().zip(scores))
        .map(|(row, score)| json!(JsonRow::new(row, score.as_ref(), threshold.is_some())));
    json!({"segments": rows.collect::<Vec<_>>()})
}

#[test]
fn requests_at_the_same_time_each_get_the_rows_that_they_would_alone() {
    let twice = json!([{"src": "Save 12", "mt": "保存 12"}, {"src": "Save 12", "mt": "存 21"}, {"src": "", "mt": ""}]);
    let french = json!([{"src": "Click the button to save the file.", "mt": "Cliquez sur le bouton pour enregistrer le fichier."}]);
    let large: Vec<_> = (0..20)
        .map(|id| json!({"id": id, "src": "a", "mt": "b", "note": "x".repeat(500)}))
        .collect();
    let requests = [
        (
            "zh",
            "en-zh",
            json!({"pair": "en-zh", "threshold": 100, "segments": twice}),
        ),
        (
            "zh",
            "en-zh",
            json!({"model": "zh", "threshold": 0, "segments": twice}),
        ),
        (
            "zh",
            "en:zh-TW",
            json!({"pair": "en:zh-TW", "segments": large}),
        ),
        ("zh", "en-zh", json!({"pair": "en-zh", "segments": []})),
        (
            "any",
            "en-zh",
            json!({"model": "any", "pair": "en-zh", "segments": twice}),
        ),
        (
            "any",
            "en-fr",
            json!({"model": "any", "threshold": 50, "segments": french}),
        ),
        (
            "any",
            "en-de",
            json!({"pair": "en-de", "threshold": 50, "segments": french}),
        ),
    ];
    thread::scope(|scope| {
        for (model, pair, request) in requests.iter().cycle().take(4 * requests.len()) {
            scope.spawn(move || {
                let reply = score(*BOTH, request);
                assert_eq!(reply.json(), expected(model, request));
                assert!(reply.head.contains(&format!("mtqe-pair: {pair}\r")));
            });
        }
    });
}

#[test]
fn a_bad_segment_gets_its_own_error() {
    let long = "x".repeat(MAX_SEGMENT_CHARS + 1);
    let segments = json!([
        {"id": "first", "src": "cat"},
        {"src": "cat", "mt": "dog"},
        7,
        {"src": "cat", "mt": long},
        {"src": "cat", "mt": "dog", "src_lang": "en", "tgt_lang": "dv"},
    ]);
    let request = json!({"model": "any", "threshold": 100, "segments": segments});
    let reply = score(*BOTH, &request).json();
    let column =
        |name| Value::from_iter((0..5).map(|index| reply["segments"][index][name].clone()));
    assert_eq!(column("id"), json!(["first", 2, 3, 4, 5]));
    assert_eq!(
        column("status"),
        json!(["error", "scored", "error", "error", "error"])
    );
    let error = column("error")[3].to_string();
    assert!(
        error.contains("segment 4") && error.contains("limit"),
        "{error}"
    );
}

#[test]
fn a_request_whose_pair_the_glossary_lacks_fails_alone() {
    let glossary = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&glossary, "en\tde\ncat\tKatze\n").unwrap();
    let triage = Triage::new(&ANY).glossary(&glossary).unwrap();
    let address = start(vec![("any".into(), triage)], None);
    let cases = [("en-de", 200, "Katze"), ("en-fr", 422, "en-fr")];
    thread::scope(|scope| {
        for (pair, status, expected) in cases.into_iter().cycle().take(16) {
            scope.spawn(move || {
                let request = json!({"pair": pair, "segments": [{"src": "cat", "mt": "dog"}]});
                let reply = score(address, &request);
                assert_eq!(reply.status, status, "{}", reply.body);
                assert!(reply.body.contains(expected), "{}", reply.body);
            });
        }
    });
}

#[test]
fn a_bad_request_is_refused_with_its_remedy() {
    for (request, status, expected) in [
        (json!([null, null, null, []]), 400, "not an object"),
        (json!({}), 400, "missing field `segments`"),
        (json!({"treshold": 15, "segments": []}), 400, "`threshold`"),
        (json!({"threshold": 101, "segments": []}), 400, "0 to 100"),
        (json!({"pair": "German", "segments": []}), 400, "en-de"),
        (json!({"model": "law", "segments": []}), 404, "`zh` (en-zh)"),
        (json!({"pair": "en-dv", "segments": []}), 404, "dv"),
        (json!({"segments": vec![0; 10_001]}), 400, "fewer"),
        (json!({"segments": []}), 422, "give `pair` or `model`"),
    ] {
        let reply = score(*BOTH, &request);
        assert_eq!(reply.status, status, "{}", reply.body);
        assert!(
            reply.json()["error"].as_str().unwrap().contains(expected),
            "{}",
            reply.body
        );
    }
}

#[test]
fn what_a_web_page_can_send_is_refused() {
    let body = r#"{"pair": "en-zh", "segments": []}"#;
    let cases: [(&str, &[&str], u16); 12] = [
        ("POST /v1/score", &[JSON, "Host: localhost:8791"], 200),
        (
            "POST /v1/score",
            &[
                "content-type: Application/JSON; charset=utf-8",
                "Host: [::1]",
            ],
            200,
        ),
        (
            "POST /v1/score",
            &[JSON, "Origin: https://example.com"],
            403,
        ),
        ("POST /v1/score", &[JSON, "Origin: null"], 403),
        ("OPTIONS /v1/score", &["Origin: http://localhost"], 403),
        ("POST /v1/score", &[JSON, "Host: example.com:8791"], 403),
        ("GET /metrics", &["Host: 127.0.0.1.example.com"], 403),
        (
            "POST /v1/score",
            &["Content-Type: text/plain; application/json"],
            415,
        ),
        ("POST /v1/score", &[], 415),
        ("POST /v1/score", &[JSON, "Content-Encoding: gzip"], 415),
        ("GET /v1/score", &[], 405),
        ("GET /", &[], 404),
    ];
    for (line, headers, status) in cases {
        let reply = ask(*BOTH, line, headers, body);
        assert_eq!(reply.status, status, "{line} {headers:?}");
        assert_eq!(reply.json()["error"].is_string(), status != 200);
    }
}

#[test]
fn with_a_token_only_health_is_open() {
    let address = start(both(), Some("0123456789abcdef"));
    let right = "Authorization: bearer 0123456789abcdef";
    for (line, header, status) in [
        ("GET /health", "Host: example.com", 200),
        ("GET /metrics", right, 200),
        ("GET /metrics", "Host: localhost", 401),
        ("POST /v1/score", JSON, 401),
        ("GET /metrics", "Authorization: Bearer 0123456789abcde", 401),
        ("GET /metrics", "Authorization: Basic 0123456789abcdef", 401),
    ] {
        assert_eq!(
            ask(address, line, &[header], "").status,
            status,
            "{line} {header}"
        );
    }
    let description = ask(address, "GET /openapi.json", &[right], "").json();
    assert_eq!(description["security"], json!([{"token": []}]));
    let model = &description["components"]["schemas"]["Request"]["properties"]["model"];
    assert_eq!(model["enum"], json!(["zh", "any", null]));
}

#[test]
fn metrics_count_what_was_answered_and_hold_nothing_that_a_client_chose() {
    let address = start(both(), None);
    let segments = json!([{"src": "12", "mt": "12"}, {"src": "12", "mt": "21"}, "secret"]);
    score(
        address,
        &json!({"model": "zh", "threshold": 100, "segments": segments}),
    );
    ask(address, "GET /secret", &[], "");
    let metrics = ask(address, "GET /metrics", &[], "").body;
    for line in [
        r#"mtqe_requests_total{path="/v1/score",status="200"} 1"#,
        r#"mtqe_requests_total{path="other",status="404"} 1"#,
        r#"mtqe_segments_total{model="zh",outcome="ship"} 1"#,
        r#"mtqe_segments_total{model="zh",outcome="edit"} 1"#,
        r#"mtqe_segments_total{model="zh",outcome="error"} 1"#,
        r#"mtqe_waiting_requests{queue="small"} 0"#,
        "mtqe_score_duration_seconds_count 1",
    ] {
        assert!(metrics.contains(line), "{line} is not in {metrics}");
    }
    assert!(!metrics.contains("secret"));
}
