//! The two ways to keep a model loaded: `mtqe serve`, and `mtqe score -`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::{Folder, JOB, json_lines};

/// Only so that a test that would hang fails.
const PATIENCE: Duration = Duration::from_secs(120);

/// Ends the process even if the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn segments() -> Vec<Value> {
    let mut rows = JOB.lines().map(|line| line.split('\t'));
    let header: Vec<_> = rows.next().unwrap().collect();
    let object =
        |cells| Value::from_iter(header.iter().copied().zip::<std::str::Split<char>>(cells));
    rows.map(object).collect()
}

fn job_file() -> String {
    segments().iter().map(|row| format!("{row}\n")).collect()
}

#[test]
fn each_json_line_is_answered_before_the_next_is_sent() {
    let folder = Folder::with_model(&[("job.jsonl", &job_file())]);
    for format in ["jsonl", "tsv"] {
        let line = format!("score - -m m -t 15 -f {format}");
        let mut child = Running(folder.command(&line).spawn().unwrap());
        let (mut stdin, stdout) = (
            child.0.stdin.take().unwrap(),
            child.0.stdout.take().unwrap(),
        );
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(stdout)
                .lines()
                .try_for_each(|line| sender.send(line))
        });
        let mut answers = String::new();
        for (index, segment) in segments().iter().enumerate() {
            // Neither a blank line nor the start of the next one holds an answer back.
            write!(stdin, "{segment}\r\n\n ").unwrap();
            let header = usize::from(index == 0 && format == "tsv");
            for _ in 0..=header {
                answers += &(lines.recv_timeout(PATIENCE).unwrap().unwrap() + "\n");
            }
        }
        drop(stdin);
        assert!(child.0.wait().unwrap().success());
        assert_eq!(answers, folder.output(&line.replace(" - ", " job.jsonl ")));
    }
}

#[cfg(unix)]
#[test]
fn a_server_gives_the_commands_rows_even_after_sigterm_and_logs_no_text() {
    use std::net::TcpStream;
    const TOKEN: &str = "0123456789abcdef";

    let glossary = "source\ttarget\nthe\tZebra\n";
    let folder = Folder::with_model(&[("job.jsonl", &job_file()), ("terms.tsv", glossary)]);
    let options = "-m m --glossary terms.tsv --skip-check numbers";
    let mut command = folder.command(&format!("serve {options} --address 127.0.0.1:0"));
    let mut server = Running(command.env("MTQE_TOKEN", TOKEN).spawn().unwrap());
    let (mut log, mut greeting) = (
        BufReader::new(server.0.stderr.take().unwrap()),
        String::new(),
    );
    log.read_line(&mut greeting).unwrap();
    let (_, address) = greeting.split_once("http://").expect(&greeting);
    let (address, _) = address.split_once(". ").unwrap();

    let body = json!({"threshold": 15, "segments": segments()}).to_string();
    let [mut idle, mut open] = [(); 2].map(|()| TcpStream::connect(address).unwrap());
    write!(
        open,
        "POST /v1/score HTTP/1.1\r\nAuthorization: Bearer {TOKEN}\r\nExpect: 100-continue\r\n\
         Content-Type: application/json\r\nContent-Length: {}\r\n\r\n",
        body.len()
    )
    .unwrap();
    open.read_exact(&mut [0]).unwrap();
    let kill = format!("kill -TERM {}", server.0.id());
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
    // The idle connection closes once the signal has been heard.
    assert_eq!(idle.read(&mut [0]).unwrap(), 0);
    open.write_all(body.as_bytes()).unwrap();
    let answer = std::io::read_to_string(open).unwrap();
    let answer: Value = serde_json::from_str(answer.rsplit("\r\n").next().unwrap()).expect(&answer);

    let rows = folder.output(&format!("score job.jsonl {options} -t 15 -f jsonl"));
    assert!(rows.contains("Zebra"));
    assert_eq!(answer, json!({"segments": json_lines(&rows)}));
    assert!(server.0.wait().unwrap().success());
    assert!(!greeting.contains(TOKEN));
    assert_eq!(std::io::read_to_string(log).unwrap(), "");
}

#[test]
fn a_server_that_cannot_start_says_how_to_mend_it() {
    let folder = Folder::with_model(&[]);
    for (line, expected) in [
        // It is refused before anything is bound.
        ("serve -m m --address 0.0.0.0:0", "set MTQE_TOKEN"),
        ("serve -m m --address 8791", "HOST:PORT"),
        ("serve -m m -m ./m --address 127.0.0.1:0", "two models"),
        (
            "--quiet serve -m m --address 127.0.0.1:0",
            "--skip-check meaning",
        ),
    ] {
        let outcome = folder.run(line, "");
        assert_eq!(outcome.status, 1, "{line}");
        assert!(outcome.stderr.contains(expected), "{}", outcome.stderr);
    }
}
