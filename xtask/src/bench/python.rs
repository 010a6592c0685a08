//! The Python package: its TER beside sacrebleu's, and its scoring beside the library's.

use anyhow::{Result, ensure};
use mtqe_triage::{Model, Row, Triage};
use serde_json::json;

use super::score::train_fast;
use super::{Race, best_seconds};
use crate::check::translate::detokenized;
use crate::corpus::Corpus;
use crate::wheel::Wheel;
use crate::workspace::Workspace;
use crate::{binary, peers};

const RUNS: usize = 5;
const COPIES: usize = 15;

pub fn ter(workspace: &Workspace) -> Result<Race> {
    let test = Corpus::load(workspace, "wmt16")?.test;
    let segments: Vec<_> = (test.mt.iter().zip(&test.pe))
        .map(|(mt, pe)| (mt, [pe]))
        .collect();
    let request = |task| json!({"task": task, "metric": "ter", "runs": RUNS, "segments": segments});
    let wheel = Wheel::install("release")?;
    let ours: f64 = peers::ask_in(&wheel.python, "package", &request("ter_seconds"))?;
    let theirs: f64 = peers::ask("metrics", &request("seconds"))?;
    let count = segments.len();
    Ok(Race {
        peer: "sacrebleu",
        ours: count as f64 / ours,
        theirs: count as f64 / theirs,
        unit: "segments/s",
        method: format!("a call from Python for each of {count} WMT16 rows, best of {RUNS}"),
    })
}

/// With a `fast` model, beside which the package's own cost is greatest.
pub fn score(workspace: &Workspace) -> Result<Race> {
    let Corpus { train, test, .. } = Corpus::load(workspace, "wmt16")?;
    let (wheel, folder) = (Wheel::install("release")?, tempfile::tempdir()?);
    let path = train_fast(&binary::build()?, &train, folder.path())?;
    let row = |(source, mt)| Row {
        source,
        mt,
        ..Row::default()
    };
    let rows = detokenized(&test.src)
        .into_iter()
        .zip(detokenized(&test.mt));
    let rows = vec![rows.map(row).collect::<Vec<_>>(); COPIES].concat();
    let (count, threads) = (rows.len(), rayon::current_num_threads());

    let model = Model::load(&path)?;
    let theirs = best_seconds(RUNS, threads, || {
        let judged = Triage::new(&model).judge(&rows)?;
        ensure!(judged.iter().all(Result::is_ok), "a row was not scored");
        Ok(judged)
    })?;
    let job = rows
        .iter()
        .map(|row| json!({"src": row.source, "mt": row.mt}));
    let job: Vec<_> = job.collect();
    let request = json!({"task": "score_seconds", "model": path, "job": job, "runs": RUNS, "threads": threads});
    let ours: f64 = peers::ask_in(&wheel.python, "package", &request)?;
    Ok(Race {
        peer: "the library",
        ours: count as f64 / ours,
        theirs: count as f64 / theirs,
        unit: "segments/s",
        method: format!(
            "a list of {count} WMT16 test segments, a `fast` model, with each row's HTER read, \
             {threads} threads, best of {RUNS}"
        ),
    })
}
