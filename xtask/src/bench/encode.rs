//! LaBSE's first six layers beside CTranslate2 and ONNX Runtime in int8, from text to states.

use anyhow::{Context, Result};
use mtqe_encoder::{Encoder, Hub, ModelSource, Rows, Silent};
use mtqe_nn::linear::{Linear, Quantized};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::json;

use super::{Race, best_seconds};
use crate::check::encoder::{request, texts};
use crate::peers;
use crate::workspace::Workspace;

const TEXTS: usize = 600;
const RUNS: usize = 2;
/// The weights of the six layers' products, and the sizes of one that stays in a core's cache.
const WEIGHTS: usize = 6 * 12 * 768 * 768;
const IDEAL: (usize, [usize; 2]) = (192, [256, 768]);

#[derive(Deserialize)]
struct Rival {
    name: String,
    seconds: f64,
    batch: usize,
}

pub fn run(workspace: &Workspace) -> Result<Race> {
    let (texts, threads) = (texts(workspace, TEXTS)?, rayon::current_num_threads());
    let plain: Vec<&str> = texts.iter().map(String::as_str).collect();
    let (mut seconds, mut subwords) = (f64::INFINITY, 0);
    for _ in 0..RUNS {
        // Loaded anew, since it would remember the texts.
        let encoder = Encoder::shared(&Hub::from_env(), &ModelSource::labse(), &Silent)?;
        seconds = seconds.min(best_seconds(1, threads, || {
            subwords = encoder
                .encode(&plain, &Silent)?
                .iter()
                .map(|text| text.ids.len())
                .sum();
            Ok(())
        })?);
    }
    let share = (subwords * WEIGHTS) as f64 / seconds / products_per_second(threads)?;

    let mut request = request("rival", &texts)?;
    request["threads"] = json!(threads);
    let mut rivals: Vec<Rival> = peers::ask("labse", &request)?;
    rivals.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let best = rivals.first().context("no peer answered")?;
    let rate = |seconds| texts.len() as f64 / seconds;
    let each = rivals.iter().map(|one| {
        format!(
            "{} {:.1} in batches of {}",
            one.name,
            rate(one.seconds),
            one.batch
        )
    });
    Ok(Race {
        peer: if best.name.starts_with("ONNX") {
            "ONNX Runtime int8"
        } else {
            "CTranslate2 int8"
        },
        ours: rate(seconds),
        theirs: rate(best.seconds),
        unit: "texts/s",
        method: format!(
            "{} news sentences in 31 languages, {subwords} subwords, {threads} threads; {}; we reach \
             {:.0}% of the rate of our matrix products alone",
            texts.len(),
            each.collect::<Vec<_>>().join(", "),
            100.0 * share
        ),
    })
}

/// The multiplications a second of the int8 kernel, with nothing else to do.
fn products_per_second(threads: usize) -> Result<f64> {
    const ROUNDS: usize = 1000;
    let (rows, shape) = IDEAL;
    let layer = Linear::from_rows(shape, 1.0, |_, row| row.fill(1.0));
    let input = Quantized::new(&Rows::new(vec![1.0; rows * shape[1]], shape[1]));
    let seconds = best_seconds(RUNS, threads, || {
        let multiply =
            |_| layer.for_each_part(&input, |_, _, part| _ = std::hint::black_box(part.width()));
        (0..threads * ROUNDS).into_par_iter().for_each(multiply);
        Ok(())
    })?;
    Ok((threads * ROUNDS * rows * shape[0] * shape[1]) as f64 / seconds)
}
