//! `mtqe serve` against the command and against its own description, and both servers under load.

mod soak;

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::Checks;
use super::translate::detokenized;
use crate::corpus::Corpus;
use crate::served::{LOOPBACK, Served, TOKEN};
use crate::workspace::Workspace;
use crate::{binary, peers};

/// Real segments, for which every front end must give the same rows with the built-in model.
pub struct Job {
    pub pair: &'static str,
    /// Each has an `id`, a `src` and an `mt`.
    pub segments: Vec<Value>,
}

impl Job {
    pub const THRESHOLD: f64 = 15.0;

    /// The first `count` test rows of `set`, as raw text. No row bears on another.
    pub fn of(workspace: &Workspace, set: &str, count: usize) -> Result<Self> {
        let Corpus { pair, test, .. } = Corpus::load(workspace, set)?;
        let [src, mt] = [&test.src, &test.mt].map(|lines| detokenized(lines));
        let mut seen = std::collections::HashSet::new();
        let rows = src.iter().zip(&mt).filter(|(src, _)| seen.insert(*src));
        let segment = |(index, (src, mt))| json!({"id": index + 1, "src": src, "mt": mt});
        let segments = rows.take(count).enumerate().map(segment).collect();
        Ok(Self { pair, segments })
    }

    /// Adds a row that is skipped, and one that the `consistency` check warns of.
    pub fn with_oddities(mut self) -> Self {
        let (src, mt) = (
            self.segments[0]["src"].clone(),
            self.segments[1]["mt"].clone(),
        );
        for src in [json!(" "), src] {
            let id = self.segments.len() + 1;
            self.segments.push(json!({"id": id, "src": src, "mt": mt}));
        }
        self
    }

    /// The rows of `mtqe score --format jsonl`, with the job's pair and threshold.
    pub fn command_rows(&self, binary: &Path) -> Result<Vec<Value>> {
        let folder = tempfile::tempdir()?;
        let [job, scored] = ["job.jsonl", "scored.jsonl"].map(|name| folder.path().join(name));
        let lines = self.segments.iter().map(|segment| format!("{segment}\n"));
        fs::write(&job, lines.collect::<String>())?;
        let mut command = Command::new(binary);
        command.arg("score").arg(job).arg("-o").arg(&scored);
        peers::run(command.args(["--pair", self.pair, "-t", &Self::THRESHOLD.to_string()]))?;
        let scored = fs::read_to_string(scored)?;
        Ok(scored
            .lines()
            .map(serde_json::from_str)
            .collect::<Result<_, _>>()?)
    }

    /// The bodies of requests that have `size` of its segments each.
    pub fn requests(&self, size: usize) -> Vec<String> {
        let body = |segments| json!({"pair": self.pair, "threshold": Self::THRESHOLD, "segments": segments});
        self.segments
            .chunks(size)
            .map(body)
            .map(|body| body.to_string())
            .collect()
    }
}

/// Holds a front end's rows to the command's, in every field.
pub fn same_rows(checks: &mut Checks, what: &str, ours: &[Value], command: &[Value]) {
    let same = ours.iter().zip(command).filter(|(a, b)| a == b).count();
    let evidence = format!(
        "{same} of {} rows are the command's {}",
        ours.len(),
        command.len()
    );
    checks.holds(what, same > 0 && ours == command, evidence);
}

pub fn run(checks: &mut Checks) -> Result<()> {
    let binary = binary::build()?;
    soak::run(checks, &binary)?;
    language_model(checks, &binary)?;
    let server = Served::start(Command::new(&binary).args(["serve", "--address", LOOPBACK]))?;
    let count = if checks.full { 1000 } else { 48 };
    for set in ["mlqe-en-de", "mlqe-ro-en"] {
        identical(
            checks,
            &binary,
            &server,
            Job::of(checks.workspace, set, count)?,
        )?;
    }
    described(checks, &server)?;
    let log = server.stop()?;
    checks.holds(
        "the server logs nothing of its requests",
        log.is_empty(),
        format!("{log:?}"),
    );
    Ok(())
}

fn identical(checks: &mut Checks, binary: &Path, server: &Served, job: Job) -> Result<()> {
    let rows = |bodies: &[String]| -> Result<Vec<Value>> {
        let mut rows = Vec::new();
        for answer in server.post_all(32, bodies)? {
            let answer: Value = serde_json::from_str(&answer)?;
            rows.extend(answer["segments"].as_array().into_iter().flatten().cloned());
        }
        Ok(rows)
    };
    let singly = rows(&job.requests(1))?;
    let job = job.with_oddities();
    let command = job.command_rows(binary)?;
    let what = format!("{}, a segment in each request, from 32 clients", job.pair);
    same_rows(checks, &what, &singly, &command[..command.len() - 2]);
    let whole = json!({"threshold": Job::THRESHOLD, "segments": job.segments});
    let what = format!("{}, in one request that names no pair", job.pair);
    same_rows(checks, &what, &rows(&[whole.to_string()])?, &command);
    Ok(())
}

fn described(checks: &mut Checks, server: &Served) -> Result<()> {
    let examples = if checks.full { 1000 } else { 60 };
    for (what, is_narrowed) in [("any request", false), ("requests that get scored", true)] {
        let request = json!({
            "address": server.address,
            "token": TOKEN,
            "examples": examples,
            "is_narrowed": is_narrowed,
        });
        let (has_passed, report): (bool, String) = peers::ask("api", &request)?;
        let tally = report.lines().find(|line| line.contains(" generated, "));
        let tally = tally.filter(|_| has_passed).map(str::trim);
        let claim = format!("schemathesis finds no fault with {what}");
        checks.holds(&claim, tally.is_some(), tally.unwrap_or(&report));
    }
    Ok(())
}

/// The requests are the largest allowed, of the shape whose answer is longest.
fn language_model(checks: &mut Checks, binary: &Path) -> Result<()> {
    const CLIENTS: usize = 16;
    let folder = tempfile::tempdir()?;
    let [model, text] = ["model.arpa", "text"].map(|name| folder.path().join(name));
    fs::write(&text, "Open the file.")?;
    peers::run(
        Command::new(binary)
            .args(["lm", "train", "-o"])
            .args([&model, &text]),
    )?;
    let mut command = Command::new(binary);
    let server = Served::start(
        command
            .args(["lm", "serve", "--listen", LOOPBACK])
            .arg(model),
    )?;
    let body = json!({"sentences": vec![[""; 0]; ((4 << 20) - 16) / 3]}).to_string();
    let lengths = std::thread::scope(|scope| {
        let post = || server.client().post(&body).map(|answer| answer.len());
        let clients: Vec<_> = (0..CLIENTS).map(|_| scope.spawn(post)).collect();
        let lengths = clients
            .into_iter()
            .map(|client| client.join().expect("no client panics"));
        lengths.collect::<Result<Vec<_>>>()
    })?;
    let what = format!(
        "lm serve, peak MB with {CLIENTS} answers of {} MB at once",
        lengths[0] >> 20
    );
    checks.at_most(&what, server.megabytes("VmHWM")?.round(), 600.0);
    Ok(())
}
