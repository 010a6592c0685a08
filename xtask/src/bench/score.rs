//! `mtqe score`, from start to exit and file to file, beside a forward pass of XLM-R.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Race, best_seconds};
use crate::binary::{self, build};
use crate::check::translate::detokenized;
use crate::corpus::{Corpus, Split};
use crate::peers;
use crate::workspace::Workspace;

/// A peer, and the segments that it gets. It is slow, so they are few and evenly spread.
type Peer = (&'static str, usize);
const BASE: Peer = ("XLM-R base", 125);
/// The architecture of CometKiwi.
const LARGE: Peer = ("XLM-R large", 48);
const RUNS: usize = 2;

/// The built-in model on MLQE-PE's Romanian-English test set.
pub fn any_pair(workspace: &Workspace) -> Result<Race> {
    let test = Corpus::load(workspace, "mlqe-ro-en")?.test;
    race(&build()?, None, &test, 1, LARGE)
}

/// The built-in model on MLQE-PE's English-German test set, which T5 reads too.
pub fn neural(workspace: &Workspace) -> Result<Race> {
    let test = Corpus::load(workspace, "mlqe-en-de")?.test;
    race(&build()?, None, &test, 1, LARGE)
}

/// A `fast` model on WMT16's test set, ten times over.
pub fn fast(workspace: &Workspace) -> Result<Race> {
    let Corpus { train, test, .. } = Corpus::load(workspace, "wmt16")?;
    let (binary, folder) = (build()?, tempfile::tempdir()?);
    let model = train_fast(&binary, &train, folder.path())?;
    race(&binary, Some(&model), &test, 10, BASE)
}

/// Writes an English-German model into `folder`, and returns its path.
pub fn train_fast(binary: &Path, train: &Split, folder: &Path) -> Result<PathBuf> {
    let [rows, model] = ["train.jsonl", "fast.mtqe"].map(|name| folder.join(name));
    let [src, mt, pe] = [&train.src, &train.mt, &train.pe].map(|lines| detokenized(lines));
    let row = |((src, mt), pe)| format!("{}\n", json!({"src": src, "mt": mt, "pe": pe}));
    fs::write(
        &rows,
        src.iter().zip(&mt).zip(&pe).map(row).collect::<String>(),
    )?;
    let options = ["--kind", "fast", "--pair", "en-de", "-o"];
    peers::run(
        Command::new(binary)
            .arg("train")
            .arg(rows)
            .args(options)
            .arg(&model),
    )?;
    Ok(model)
}

fn race(
    binary: &Path,
    model: Option<&Path>,
    split: &Split,
    copies: usize,
    (peer, peer_segments): Peer,
) -> Result<Race> {
    let threads = rayon::current_num_threads();
    let (sources, targets) = (detokenized(&split.src), detokenized(&split.mt));
    let job = Split {
        src: vec![&sources[..]; copies].concat(),
        mt: vec![&targets[..]; copies].concat(),
        ..Split::default()
    };
    let folder = tempfile::tempdir()?;
    let (mut command, scores) = binary::score(binary, folder.path(), &job)?;
    command.arg(format!("--threads={threads}"));
    command.args(
        model
            .into_iter()
            .flat_map(|model| ["--model".as_ref(), model]),
    );
    let ours = best_seconds(RUNS, 1, || peers::run(&mut command))?;
    let count = job.src.len();
    let scored = fs::read_to_string(scores)?
        .matches(r#""status":"scored""#)
        .count();
    ensure!(scored == count, "{scored} of {count} segments were scored");

    let step = sources.len().div_ceil(peer_segments);
    let [sources, targets] =
        [&sources, &targets].map(|all| Vec::from_iter(all.iter().step_by(step)));
    let request = json!({"sources": sources, "targets": targets, "threads": threads, "is_large": peer == LARGE.0});
    let Timing { seconds, setting } = peers::ask("xlmr", &request)?;
    Ok(Race {
        peer,
        ours: count as f64 / ours,
        theirs: sources.len() as f64 / seconds,
        unit: "segments/s",
        method: format!(
            "the whole command on {count} test segments, with word scores and checks, best of {RUNS}; \
             PyTorch in f32 on {} of them, loading left out, {setting}; {threads} threads",
            sources.len()
        ),
    })
}

#[derive(serde::Deserialize)]
struct Timing {
    seconds: f64,
    setting: String,
}
