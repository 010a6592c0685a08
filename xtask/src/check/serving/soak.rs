//! Rounds of overload and cut requests, beside idle connections. A `fast` model and pauses between
//! the rounds keep it light on the processor.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;

use super::Job;
use crate::check::Checks;
use crate::peers;
use crate::served::{LOOPBACK, Served, TOKEN};
use crate::workspace::Workspace;

const ROUND: Duration = Duration::from_millis(1500);
const IDLE: usize = 500;
/// More than the queue of small requests holds, and than that of large ones. With the idle
/// connections they stay under the usual limit of 1,024 open files.
const BURSTS: [usize; 2] = [380, 48];
/// Only so that a lost request fails the check and does not hang it.
const PATIENCE: Duration = Duration::from_secs(60);

/// A request, and the body of the answer that it gets when it is alone.
struct Known {
    request: String,
    answer: String,
}

#[derive(Default)]
struct Tally {
    answered: usize,
    refused: usize,
    lost: usize,
    cut: usize,
    sent_away: usize,
}

pub(super) fn run(checks: &mut Checks, binary: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let server = start(binary, &folder.path().join("fast.mtqe"))?;
    let job = Job::of(checks.workspace, "mlqe-en-de", 400)?;
    let know = |body: String| {
        let (request, answer) = (request(&body), server.client().post(&body)?);
        Ok(Known { request, answer })
    };
    // The whole job keeps the worker busy, and white space makes the others large at no cost.
    let padded = job
        .requests(2)
        .into_iter()
        .map(|body| body + &" ".repeat(50_000));
    let large = job
        .requests(usize::MAX)
        .into_iter()
        .chain(padded)
        .take(BURSTS[1]);
    let large: Vec<_> = large.map(know).collect::<Result<_>>()?;
    let small: Vec<_> = job
        .requests(3)
        .into_iter()
        .map(know)
        .collect::<Result<_>>()?;
    // Each region is another entry in the server's caches, until they are full.
    let mut regions = (100..1000).cycle().map(|region| {
        json!({"pair": format!("en:de-{region}"), "segments": job.segments[..1]}).to_string()
    });
    server.post_all(1, &Vec::from_iter(regions.by_ref().take(100)))?;

    let length = Duration::from_secs(if checks.full { 600 } else { 15 });
    let (mut tally, mut idle, mut megabytes) = (Tally::default(), Vec::new(), Vec::new());
    let start = Instant::now();
    // A slow machine takes longer, and does not judge memory by fewer rounds.
    while start.elapsed() < length || megabytes.len() < 9 {
        let round = Instant::now();
        tally.keep_idle(&server, &mut idle)?;
        for (known, count) in [&small, &large].into_iter().zip(BURSTS) {
            tally.burst(&server, known, count)?;
            tally.cut(&server, &known[0].request)?;
        }
        server.post_all(1, &Vec::from_iter(regions.by_ref().take(2)))?;
        std::thread::sleep(ROUND.saturating_sub(round.elapsed()));
        megabytes.push(server.megabytes("VmRSS")?);
    }
    let seconds = start.elapsed().as_secs();
    let log = server.stop()?;

    let Tally {
        answered,
        refused,
        lost,
        cut,
        sent_away,
    } = tally;
    checks.holds(
        &format!("a soak of {seconds} s overloads the server, and loses no request"),
        lost == 0 && answered > 0 && refused > 0 && log.is_empty(),
        format!(
            "{answered} answered rightly, {refused} refused with 429, {lost} lost; beside {cut} cut \
             requests and {IDLE} idle connections, renewed {sent_away} times{log}"
        ),
    );
    // The allocator settles in the first third.
    let peak = |third: &[f64]| third.iter().copied().fold(0.0, f64::max);
    let third = megabytes.len() / 3;
    let [first, middle, last] =
        [0, third, megabytes.len() - third].map(|at| peak(&megabytes[at..][..third]));
    let what = format!(
        "its memory in thirds is {first:.0}, {middle:.0} and {last:.0} MB; last over middle"
    );
    checks.at_most(&what, last / middle, 1.1);
    Ok(())
}

fn start(binary: &Path, model: &Path) -> Result<Served> {
    let edits = Workspace::root().join("fixtures/post-edits.tsv");
    let train = ["train", "--kind", "fast", "--pair", "en-de", "-o"];
    peers::run(Command::new(binary).args(train).args([model, &edits]))?;
    let serve = [
        "serve",
        "--threads=1",
        "--skip-check=meaning",
        "--address",
        LOOPBACK,
        "--model",
    ];
    Served::start(Command::new(binary).args(serve).arg(model))
}

fn request(body: &str) -> String {
    format!(
        "POST /v1/score HTTP/1.1\r\nAuthorization: Bearer {TOKEN}\r\nConnection: close\r\n\
         Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

impl Tally {
    /// Sends `count` requests before it reads any answer.
    fn burst(&mut self, server: &Served, known: &[Known], count: usize) -> Result<()> {
        let mut open = Vec::new();
        for known in known.iter().cycle().take(count) {
            let mut stream = TcpStream::connect(&server.address)?;
            stream.set_read_timeout(Some(PATIENCE))?;
            // All but the last byte, so that the requests then arrive faster than they are scored.
            let (start, last) = known.request.as_bytes().split_at(known.request.len() - 1);
            stream.write_all(start)?;
            open.push((stream, last, &known.answer));
        }
        for (stream, last, _) in &mut open {
            stream.write_all(last)?;
        }
        for (stream, _, expected) in open {
            let reply = std::io::read_to_string(stream).unwrap_or_default();
            let (head, body) = reply.split_once("\r\n\r\n").unwrap_or_default();
            *match head.get(..12) {
                Some("HTTP/1.1 200") if body == expected => &mut self.answered,
                Some("HTTP/1.1 429") if head.contains("retry-after: ") => &mut self.refused,
                _ => &mut self.lost,
            } += 1;
        }
        Ok(())
    }

    /// Hangs up in the head, in the body, and before the answer.
    fn cut(&mut self, server: &Served, request: &str) -> Result<()> {
        for sent in [20, request.len() - 20, request.len()].repeat(4) {
            TcpStream::connect(&server.address)?.write_all(&request.as_bytes()[..sent])?;
            self.cut += 1;
        }
        Ok(())
    }

    /// Replaces the idle connections that the server has sent away.
    fn keep_idle(&mut self, server: &Served, idle: &mut Vec<TcpStream>) -> Result<()> {
        let before = idle.len();
        idle.retain_mut(|stream| {
            (stream.read(&mut [0])).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
        });
        self.sent_away += before - idle.len();
        while idle.len() < IDLE {
            idle.push_mut(TcpStream::connect(&server.address)?)
                .set_nonblocking(true)?;
        }
        Ok(())
    }
}
