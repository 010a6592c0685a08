//! The encoder's subwords and states, against the transformers library's in f32.

use anyhow::{Result, bail};
use mtqe_encoder::{ModelSource, Silent};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Checks;
use crate::corpus::files_under;
use crate::peers;
use crate::workspace::Workspace;

#[derive(Deserialize)]
struct Reference {
    ids: Vec<u32>,
    states: Vec<f32>,
}

pub fn run(checks: &mut Checks) -> Result<()> {
    let texts = texts(checks.workspace, if checks.full { 310 } else { 62 })?;
    let theirs: Vec<Reference> =
        peers::ask_cached(checks.workspace, "labse", &request("oracle", &texts)?)?;
    let encoder = checks.workspace.encoder()?;
    let ours = encoder.encode(&Vec::from_iter(texts.iter().map(String::as_str)), &Silent)?;
    let same: Vec<_> = ours
        .iter()
        .zip(&theirs)
        .filter(|(ours, theirs)| ours.ids == theirs.ids)
        .collect();
    // The library calls a Thai clause of over 100 characters unknown, and we read it.
    checks.at_least(
        "share of texts with the same subwords",
        same.len() as f64 / texts.len() as f64,
        0.98,
    );
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum::<f64>();
    let mut cosines = Vec::new();
    for (ours, theirs) in same {
        let rows = ours.states.to_rows();
        let both = rows.iter().zip(theirs.states.chunks(encoder.width()));
        cosines.extend(both.map(|(a, b)| dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()));
    }
    let mean = cosines.iter().sum::<f64>() / cosines.len() as f64;
    checks.at_least(
        &format!("mean cosine of {} states", cosines.len()),
        mean,
        0.995,
    );
    checks.report(
        "the least",
        format!("{:.4}", cosines.into_iter().fold(1.0, f64::min)),
    );
    Ok(())
}

/// Different sentences of news, in each of its languages in turn.
pub fn texts(workspace: &Workspace, count: usize) -> Result<Vec<String>> {
    let files = files_under("ntrex/")
        .into_iter()
        .map(|name| workspace.lines(&name));
    let files: Vec<_> = files.collect::<Result<_>>()?;
    Ok((0..count)
        .map(|line| files[line % files.len()][3 * line].clone())
        .collect())
}

pub fn request(task: &str, texts: &[String]) -> Result<Value> {
    let ModelSource::Hub { name, revision } = ModelSource::labse() else {
        bail!("LaBSE is not on the hub");
    };
    Ok(json!({"task": task, "name": name, "revision": revision, "texts": texts}))
}
