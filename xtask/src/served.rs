//! A server of the `mtqe` command on loopback, and its clients.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Context, Result, bail, ensure};
use ureq::Agent;

pub const TOKEN: &str = "only-for-the-checks";
/// Any free port, for `--address` or `--listen`.
pub const LOOPBACK: &str = "127.0.0.1:0";

/// A running server. Dropping it ends the process.
pub struct Served {
    pub address: String,
    process: Child,
    log: BufReader<ChildStderr>,
}

/// One connection, which is kept alive.
pub struct Client {
    agent: Agent,
    url: String,
}

impl Served {
    /// Runs `command`, and waits until it says where it serves.
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut process = command
            .env("MTQE_TOKEN", TOKEN)
            .stderr(Stdio::piped())
            .spawn()?;
        let mut server = Self {
            address: String::new(),
            log: BufReader::new(process.stderr.take().context("it has no pipe")?),
            process,
        };
        let mut said = String::new();
        while server.log.read_line(&mut said)? > 0 {
            let greeting = said.split_once(" at http://");
            if let Some((address, _)) = greeting.and_then(|(_, rest)| rest.split_once(". ")) {
                server.address = address.into();
                return Ok(server);
            }
        }
        bail!("the server did not start: {said}")
    }

    pub fn client(&self) -> Client {
        Client {
            agent: Agent::config_builder().proxy(None).build().into(),
            url: format!("http://{}/v1/score", self.address),
        }
    }

    /// The answer to each of `bodies`, from `clients` that each send the next when they have one.
    pub fn post_all(&self, clients: usize, bodies: &[String]) -> Result<Vec<String>> {
        let next = AtomicUsize::new(0);
        let work = || {
            let client = self.client();
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            (indices.take_while(|&index| index < bodies.len()))
                .map(|index| Ok((index, client.post(&bodies[index])?)))
                .collect::<Result<Vec<_>>>()
        };
        let mut answers = thread::scope(|scope| {
            let threads: Vec<_> = (0..clients).map(|_| scope.spawn(work)).collect();
            let join =
                |thread: thread::ScopedJoinHandle<_>| thread.join().expect("no client panics");
            threads.into_iter().map(join).collect::<Result<Vec<_>>>()
        })?
        .concat();
        answers.sort();
        Ok(answers.into_iter().map(|(_, answer)| answer).collect())
    }

    /// Its resident memory now (`VmRSS`) or at its peak (`VmHWM`). Only Linux tells.
    pub fn megabytes(&self, field: &str) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let line = status.lines().find(|line| line.starts_with(field));
        let kilobytes = line.and_then(|line| line.split_whitespace().nth(1));
        Ok(kilobytes.context("the server has ended")?.parse::<f64>()? / 1024.0)
    }

    /// Sends SIGTERM, and returns what it logged after its greeting.
    pub fn stop(mut self) -> Result<String> {
        let kill = format!("kill -TERM {}", self.process.id());
        crate::peers::run(Command::new("sh").args(["-c", &kill]))?;
        let log = std::io::read_to_string(&mut self.log)?;
        let status = self.process.wait()?;
        ensure!(status.success(), "the server ended with {status}: {log}");
        Ok(log)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Client {
    /// The answer from `/v1/score`. Any status but 200 is an error.
    pub fn post(&self, body: &str) -> Result<String> {
        let request = self.agent.post(&self.url).content_type("application/json");
        let response = request
            .header("Authorization", format!("Bearer {TOKEN}"))
            .send(body)?;
        Ok(std::io::read_to_string(response.into_body().into_reader())?)
    }
}
