//! t5-small beside CTranslate2 in int8, from raw text to result, on WMT16 dev.

use anyhow::Result;
use mtqe_translate::{Direction, ModelSource, ScoreOptions, Silent, Stage, T5, Translator};
use serde::Deserialize;
use serde_json::json;

use super::{Race, best_seconds};
use crate::check::translate::{detokenized, request};
use crate::corpus::Corpus;
use crate::peers;
use crate::workspace::Workspace;

const DIRECTION: Direction = Direction::EnglishToGerman;
const RUNS: usize = 3;

/// The fastest of the settings that the peer tried.
#[derive(Deserialize)]
struct Rival {
    seconds: f64,
    setting: String,
}

pub fn greedy(workspace: &Workspace) -> Result<Race> {
    race(workspace, false)
}

pub fn force(workspace: &Workspace) -> Result<Race> {
    race(workspace, true)
}

fn race(workspace: &Workspace, is_forced: bool) -> Result<Race> {
    let dev = Corpus::load(workspace, "wmt16")?.dev;
    let (sources, targets) = (detokenized(&dev.src), detokenized(&dev.mt));
    let source = ModelSource::t5_small();
    let model = T5::load(&source, DIRECTION, &|stage: Stage, done, total| {
        workspace.progress.report(&stage.to_string(), done, total)
    })?;
    let threads = rayon::current_num_threads();
    let mut request = request("rival", &source, DIRECTION, &sources)?;
    request["threads"] = json!(threads);
    request["runs"] = json!(RUNS);

    let texts: Vec<&str> = sources.iter().map(String::as_str).collect();
    let seconds = if is_forced {
        request["targets"] = json!(targets);
        let pairs: Vec<_> = texts
            .into_iter()
            .zip(targets.iter().map(String::as_str))
            .collect();
        let options = ScoreOptions::default();
        best_seconds(
            RUNS,
            threads,
            || Ok(model.score(&pairs, &options, &Silent)?),
        )?
    } else {
        best_seconds(RUNS, threads, || Ok(model.translate(&texts, &Silent)?))?
    };
    let rival: Rival = peers::ask("t5", &request)?;
    let rows = sources.len();
    Ok(Race {
        peer: "CTranslate2 int8",
        ours: rows as f64 / seconds,
        theirs: rows as f64 / rival.seconds,
        unit: "segments/s",
        method: format!(
            "t5-small, {rows} WMT16 dev rows, {threads} threads; the peer's best setting: {}",
            rival.setting
        ),
    })
}
