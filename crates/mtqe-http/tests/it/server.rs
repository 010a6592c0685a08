//! A loopback server that sends whatever bytes a test says, so that it can also misbehave.

#![allow(dead_code, reason = "mtqe-data's tests and the bench share this file")]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

pub(crate) struct Server {
    pub(crate) url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Gives each reply to one request in turn, and nonsense to any further one.
    pub(crate) fn start(replies: Vec<String>) -> Self {
        let mut replies = replies.into_iter();
        Self::answering(move |_| replies.next().unwrap_or("not HTTP\r\n".into()))
    }

    /// Answers each request from its lower-cased head, and closes the connection.
    pub(crate) fn answering<R: AsRef<[u8]>>(
        answer: impl FnMut(&str) -> R + Send + 'static,
    ) -> Self {
        Self::after(|_| (), answer)
    }

    /// The same, once `greet` has had the connection.
    pub(crate) fn after<R: AsRef<[u8]>>(
        mut greet: impl FnMut(&mut TcpStream) + Send + 'static,
        mut answer: impl FnMut(&str) -> R + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&requests);
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                greet(&mut stream);
                let head = read_request(&stream);
                log.lock().unwrap().push(head.clone());
                let _ = stream.write_all(answer(&head).as_ref());
            }
        });
        Self { url, requests }
    }

    /// The lower-cased heads of the requests so far.
    pub(crate) fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

/// The body is read too, since closing on unread bytes resets the connection.
fn read_request(stream: &TcpStream) -> String {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let head = lines.join("\n").to_lowercase();
    let length = field(&head, "content-length: ").map_or(0, |text| text.parse().unwrap());
    let _ = reader.read_exact(&mut vec![0; length]);
    head
}

/// The rest of the line of `head` that begins with `start`.
pub(crate) fn field<'a>(head: &'a str, start: &str) -> Option<&'a str> {
    head.lines().find_map(|line| line.strip_prefix(start))
}

pub(crate) fn head(status: u16, headers: &[String], length: usize) -> String {
    let headers: String = headers
        .iter()
        .map(|header| format!("{header}\r\n"))
        .collect();
    format!("HTTP/1.1 {status} X\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n")
}

pub(crate) fn reply(status: u16, body: &str) -> String {
    head(status, &[], body.len()) + body
}

pub(crate) fn redirect(location: &str) -> String {
    head(302, &[format!("Location: {location}")], 0)
}
