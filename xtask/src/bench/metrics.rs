//! Sentence TER, BLEU and chrF against sacrebleu, from strings to scores.

use anyhow::Result;
use mtqe_metrics::{Bleu, BleuStats, Chrf, Ter};
use serde_json::json;

use super::{Race, best_seconds};
use crate::corpus::Corpus;
use crate::peers;
use crate::workspace::Workspace;

const RUNS: usize = 5;

pub fn ter(workspace: &Workspace) -> Result<Race> {
    let test = Corpus::load(workspace, "wmt16")?.test;
    race("ter", "tokenised", &test.mt, &test.pe, |mt, pe| {
        let [mt, pe] = [mt, pe].map(|text| text.split_whitespace().collect::<Vec<_>>());
        Ter::default().stats(&mt, &pe).score()
    })
}

pub fn bleu(workspace: &Workspace) -> Result<Race> {
    let [mt, pe] = raw_training_rows(workspace)?;
    race("bleu", "raw (13a is timed)", &mt, &pe, |mt, pe| {
        Bleu::SENTENCE.score(&BleuStats::from_text(mt, &[pe]))
    })
}

pub fn chrf(workspace: &Workspace) -> Result<Race> {
    let [mt, pe] = raw_training_rows(workspace)?;
    let chrf = Chrf::default();
    race("chrf", "raw", &mt, &pe, |mt, pe| {
        chrf.score(&chrf.stats(mt, &[pe]))
    })
}

fn raw_training_rows(workspace: &Workspace) -> Result<[Vec<String>; 2]> {
    let train = Corpus::load(workspace, "wmt16")?.train;
    let raw = |line: &String| mtqe_text::detokenize(&line.split(' ').collect::<Vec<_>>()).text;
    Ok([train.mt, train.pe].map(|lines| lines.iter().map(raw).collect()))
}

fn race(
    metric: &str,
    text: &str,
    mt: &[String],
    pe: &[String],
    score: impl Fn(&str, &str) -> f64 + Sync,
) -> Result<Race> {
    let pairs = || mt.iter().zip(pe);
    let ours = best_seconds(RUNS, 1, || {
        Ok(pairs().map(|(mt, pe)| score(mt, pe)).sum::<f64>())
    })?;
    let segments: Vec<_> = pairs().map(|(mt, pe)| (mt, [pe])).collect();
    let request = json!({"task": "seconds", "metric": metric, "runs": RUNS, "segments": segments});
    let theirs: f64 = peers::ask("metrics", &request)?;
    Ok(Race {
        peer: "sacrebleu",
        ours: mt.len() as f64 / ours,
        theirs: mt.len() as f64 / theirs,
        unit: "segments/s",
        method: format!(
            "{} WMT16 rows, {text}, one thread, best of {RUNS}",
            mt.len()
        ),
    })
}
