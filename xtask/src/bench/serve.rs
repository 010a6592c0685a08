//! `mtqe serve` with many small requests, beside one call of the library.

use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use mtqe_triage::{LanguagePair, Model, Row, Triage};
use serde_json::Value;

use super::Race;
use crate::binary::build;
use crate::check::serving::Job;
use crate::served::{LOOPBACK, Served};
use crate::workspace::Workspace;

const SEGMENTS: usize = 640;
const CLIENTS: usize = 32;
const RUNS: usize = 2;
const LONE_REQUESTS: usize = 151;

pub fn run(workspace: &Workspace) -> Result<Race> {
    let job = Job::of(workspace, "mlqe-en-de", SEGMENTS)?;
    let threads = rayon::current_num_threads();
    let serve = [
        "serve",
        "--address",
        LOOPBACK,
        &format!("--threads={threads}"),
    ];
    let server = Served::start(Command::new(build()?).args(serve))?;
    let model = Model::built_in()?;
    let pair: LanguagePair = job.pair.parse()?;
    let triage = Triage::new(&model).pair(pair).threshold(Job::THRESHOLD);
    let row = |segment: &Value| {
        let [src, mt] = ["src", "mt"].map(|key| segment[key].as_str().unwrap_or_default());
        Row::new(src, mt)
    };
    let (rows, bodies) = (
        Vec::from_iter(job.segments.iter().map(row)),
        job.requests(1),
    );
    triage.preload()?;

    // The library runs inside the pool, as the server runs it, which saves it some handing over.
    // Each goes first in turn, since the second finds the sentence's embeddings in the caches.
    let (client, mut alone, mut added) = (server.client(), Vec::new(), Vec::new());
    for (index, (row, body)) in rows.chunks(1).zip(&bodies).take(LONE_REQUESTS).enumerate() {
        let call = || seconds(|| Ok(rayon::scope(|_| triage.judge(row))?));
        let early = (index % 2 == 0).then(call).transpose()?;
        let request = seconds(|| client.post(body))?;
        let library = early.map_or_else(call, Ok)?;
        added.push(request - library);
        alone.push(library);
    }
    let (mut ours, mut theirs) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..RUNS {
        theirs = theirs.min(seconds(|| Ok(triage.judge(&rows)?))?);
        ours = ours.min(seconds(|| server.post_all(CLIENTS, &bodies))?);
    }
    let [alone, added] = [alone, added].map(|mut seconds| {
        seconds.sort_by(f64::total_cmp);
        1000.0 * seconds[seconds.len() / 2]
    });
    Ok(Race {
        peer: "the library",
        ours: rows.len() as f64 / ours,
        theirs: rows.len() as f64 / theirs,
        unit: "segments/s",
        method: format!(
            "the built-in model on {} MLQE-PE en-de rows, one in each request from {CLIENTS} clients on \
             the same cores, against one call, {threads} threads, best of {RUNS}; a lone request adds \
             {added:.1} ms to the library's {alone:.1}, medians of {LONE_REQUESTS}",
            rows.len()
        ),
    })
}

fn seconds<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}
