//! A loopback server that speaks all three APIs, and translates by writing in capitals.

#![allow(
    dead_code,
    reason = "the tests of mtqe-estimator and the xtask share this file"
)]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

pub(crate) struct MockService {
    pub(crate) address: String,
    received: Arc<Mutex<Vec<Received>>>,
}

#[derive(Clone)]
pub(crate) struct Received {
    pub(crate) path: String,
    pub(crate) authorization: Option<String>,
    pub(crate) bytes: usize,
    pub(crate) body: Value,
}

impl MockService {
    pub(crate) fn start() -> Self {
        Self::interrupted(|_, _| None)
    }

    /// `other` has each request's number, from 0, and may give another status and body for it.
    pub(crate) fn interrupted(
        other: impl Fn(usize, &Received) -> Option<(u16, Value)> + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let received = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&received);
        thread::spawn(move || {
            for (number, mut stream) in listener.incoming().flatten().enumerate() {
                let request = Received::read(&stream);
                let (status, body) = other(number, &request).unwrap_or((200, request.answer()));
                log.lock().unwrap().push(request);
                let body = body.to_string();
                let length = body.len();
                let head =
                    format!("HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}");
                let _ = write!(stream, "{head}\r\n\r\n{body}");
            }
        });
        Self { address, received }
    }

    pub(crate) fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }
}

impl Received {
    pub(crate) fn texts(&self) -> Vec<&str> {
        let list = (self.body["texts"].as_array()).or(self.body["text"].as_array());
        let one = std::slice::from_ref(&self.body["messages"][1]["content"]);
        let texts = list.map_or(one, Vec::as_slice);
        texts.iter().map(|text| text.as_str().unwrap()).collect()
    }

    fn answer(&self) -> Value {
        let texts = self.texts().into_iter().map(str::to_uppercase);
        if self.path.ends_with("/chat/completions") {
            let message = json!({"role": "assistant", "content": texts.collect::<String>() + "\n"});
            return json!({"choices": [{"message": message, "finish_reason": "stop"}]});
        }
        json!({"translations": Vec::from_iter(texts.map(|text| json!({"text": text})))})
    }

    fn read(stream: &TcpStream) -> Self {
        let mut reader = BufReader::new(stream);
        let lines = reader.by_ref().lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let header = |wanted| {
            let mut headers = head.iter().filter_map(|line| line.split_once(": "));
            let found = headers.find(|(name, _)| name.eq_ignore_ascii_case(wanted));
            found.map(|(_, value)| value.to_owned())
        };
        let mut body = vec![0; header("content-length").unwrap().parse().unwrap()];
        reader.read_exact(&mut body).unwrap();
        Self {
            path: head[0].split(' ').nth(1).unwrap().to_owned(),
            authorization: header("authorization"),
            bytes: body.len(),
            body: serde_json::from_slice(&body).unwrap(),
        }
    }
}
