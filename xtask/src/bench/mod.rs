//! `cargo xtask bench`: each crate beside its peer, in turn, on the same input and threads.

mod checks;
mod encode;
mod lm;
mod metrics;
mod parse;
mod python;
mod score;
mod serve;
mod svr;
mod translate;

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;

use crate::names;
use crate::workspace::Workspace;

type Benchmark = fn(&Workspace) -> Result<Race>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("ter", metrics::ter),
    ("bleu", metrics::bleu),
    ("chrf", metrics::chrf),
    ("lm", lm::score),
    ("parse", parse::run),
    ("svr-fit", svr::fit),
    ("svr-grid", svr::grid),
    ("svr-predict", svr::predict),
    ("translate", translate::greedy),
    ("force", translate::force),
    ("encode", encode::run),
    ("checks", checks::run),
    ("python-ter", python::ter),
    ("python-score", python::score),
    ("serve", serve::run),
    // From here on the peer is another model, so the ratios are not like for like.
    ("score-any", score::any_pair),
    ("score-neural", score::neural),
    ("score-fast", score::fast),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The benchmarks to run; all by default
    names: Vec<String>,
    /// The folder that receives bench.json
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
}

/// Both sides' rates, so that higher is always faster.
#[derive(Serialize)]
pub struct Race {
    pub peer: &'static str,
    pub ours: f64,
    pub theirs: f64,
    /// As in `segments/s`.
    pub unit: &'static str,
    /// The input, the threads and any setting that the figure depends on.
    pub method: String,
}

#[derive(Serialize)]
struct Entry {
    name: &'static str,
    #[serde(flatten)]
    race: Race,
    ratio: f64,
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    let mut entries = Vec::new();
    for &(name, benchmark) in names::select("benchmark", &arguments.names, BENCHMARKS)? {
        let race = benchmark(workspace)?;
        workspace.progress.finish();
        let ratio = race.ours / race.theirs;
        println!(
            "{name:13} {ratio:7.1} x {:14} {:.1} against {:.1} {} ({})",
            race.peer, race.ours, race.theirs, race.unit, race.method
        );
        entries.push(Entry { name, race, ratio });
        // Written after each one, so that a later failure loses nothing.
        let json = serde_json::to_string_pretty(&entries)?;
        mtqe_store::write_atomic(arguments.out.join("bench.json"), json)?;
    }
    Ok(())
}

/// The shortest wall time of several runs on `threads` threads.
pub fn best_seconds<T>(
    runs: usize,
    threads: usize,
    mut work: impl FnMut() -> Result<T> + Send,
) -> Result<f64> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.build()?.install(|| {
        (0..runs).try_fold(f64::INFINITY, |best, _| {
            let start = Instant::now();
            black_box(work()?);
            Ok(best.min(start.elapsed().as_secs_f64()))
        })
    })
}
