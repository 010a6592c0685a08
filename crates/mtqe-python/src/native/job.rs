//! The calls that take a job. Each is one of `mtqe-triage`.

use std::path::PathBuf;

use mtqe_estimator::{Kind, Start, Trainer};
use mtqe_triage::{Error, Format, Inputs, LanguagePair, Output, Progress, Triage};
use pyo3::prelude::*;

use super::background::Background;
use super::error::to_json;
use super::keywords::Keywords;
use super::model::Model;
use super::records::Job;

/// The rows, as JSON Lines.
#[pyfunction]
pub(super) fn score(py: Python, job: Job, keywords: Keywords) -> PyResult<Vec<u8>> {
    let inputs = inputs(job, &keywords, false)?;
    let threshold = keywords.up_to_100("threshold")?;
    with_triage(py, keywords, |triage, progress| {
        let mut rows = Vec::new();
        let output = Output::stream(&mut rows).format(Format::Jsonl);
        let summary = triage.threshold(threshold).run(&inputs, output)?;
        if let Some(pair) = summary.identified {
            progress.notice(&format!(
                "{pair} was told from the text; `pair` overrides it."
            ));
        }
        summary.require_whole().map(|_| rows)
    })
}

#[pyfunction]
pub(super) fn score_to_file(py: Python, job: Job, keywords: Keywords) -> PyResult<String> {
    let inputs = inputs(job, &keywords, false)?;
    let threshold = keywords.up_to_100("threshold")?;
    let path: PathBuf = keywords.require("output")?;
    let named = |format: Format| format.names().iter().map(move |&name| (name, format));
    let formats: Vec<_> = Format::ALL.into_iter().flat_map(named).collect();
    let format = keywords.choice("format", &formats)?;
    let only_work = keywords.choice("only", &[("edit", ())])?.is_some();
    let (lock, verbatim) = (keywords.flag("lock")?, keywords.flag("verbatim")?);
    to_json(&with_triage(py, keywords, |triage, _| {
        let output = Output::path(path).format(format).verbatim(verbatim);
        let output = output.lock(lock).only_work(only_work);
        let summary = triage.threshold(threshold).run(&inputs, output)?;
        summary.require_whole()
    })?)
}

#[pyfunction]
pub(super) fn evaluate(py: Python, job: Job, keywords: Keywords) -> PyResult<String> {
    let inputs = inputs(job, &keywords, true)?;
    let light = keywords.up_to_100("light")?.unwrap_or(mtqe_triage::LIGHT);
    let max_heavy = keywords.up_to_100("max_heavy")?;
    to_json(&with_triage(py, keywords, |triage, _| {
        triage.evaluate(&inputs, light, max_heavy.map(|percent| percent / 100.0))
    })?)
}

#[pyfunction]
pub(super) fn quote(py: Python, job: Job, keywords: Keywords) -> PyResult<String> {
    let inputs = inputs(job, &keywords, false)?;
    to_json(&with_triage(py, keywords, |triage, _| {
        triage.quote(&inputs, None)
    })?)
}

#[pyfunction]
pub(super) fn compare(
    py: Python,
    engines: Vec<(String, Job)>,
    keywords: Keywords,
) -> PyResult<String> {
    let engines = engines.into_iter();
    let engines = engines.map(|(name, job)| Ok((name, job.inputs()?)));
    let mut engines: Vec<_> = engines.collect::<PyResult<_>>()?;
    let mut all: Vec<_> = engines.iter_mut().map(|(_, inputs)| inputs).collect();
    keywords.describe(&mut all, false)?;
    let threshold = keywords.up_to_100("threshold")?;
    to_json(&with_triage(py, keywords, |triage, _| {
        triage.threshold(threshold).compare(&engines)
    })?)
}

#[pyfunction]
pub(super) fn train(py: Python, job: Job, keywords: Keywords) -> PyResult<Model> {
    let inputs = inputs(job, &keywords, true)?;
    let kind = keywords.parsed("kind")?.unwrap_or(Kind::Neural);
    let (pair, tokenization) = (keywords.parsed("pair")?, keywords.tokenization()?);
    let from_scratch = keywords.flag("from_scratch")?;
    let keep_rare_text = keywords.flag("keep_rare_text")?;
    let pretrained: Option<String> = keywords.take("pretrained")?;
    let encoder: Option<PathBuf> = keywords.take("encoder")?;
    let seed: Option<u64> = keywords.take("seed")?;
    let background = Background::new(&keywords)?;
    keywords.finish()?;
    let estimator = background.run(py, |progress| {
        let trainer = |pair| {
            let mut trainer = Trainer::new(kind, pair)
                .tokenization(tokenization)
                .keep_rare_text(keep_rare_text);
            if from_scratch {
                trainer = trainer.start(Start::Scratch);
            }
            trainer = pretrained.iter().fold(trainer, Trainer::pretrained);
            trainer = (encoder.as_deref().into_iter()).fold(trainer, Trainer::encoder);
            seed.into_iter().fold(trainer, Trainer::seed)
        };
        mtqe_triage::train(&inputs, pair, trainer, None, progress)
    })?;
    Ok(Model::new(estimator.into(), encoder))
}

fn inputs(job: Job, keywords: &Keywords, labelled: bool) -> PyResult<Inputs> {
    let mut inputs = job.inputs()?;
    keywords.describe(&mut [&mut inputs], labelled)?;
    Ok(inputs)
}

/// Takes the last of the `keywords`, and runs `work` in the background.
fn with_triage<T: Send>(
    py: Python,
    keywords: Keywords,
    work: impl FnOnce(Triage, &dyn Progress) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let model: Py<Model> = keywords.require("model")?;
    let pair: Option<LanguagePair> = keywords.parsed("pair")?;
    let skipped = keywords.skipped_checks()?;
    let tokenization = keywords.tokenization()?;
    let (glossaries, background) = (keywords.glossaries()?, Background::new(&keywords)?);
    keywords.finish()?;
    background.run(py, |progress| {
        let triage = Triage::new(&model.get().0).pair(pair).skip(skipped);
        let triage = triage.tokenization(tokenization).progress(progress);
        work(
            glossaries.iter().try_fold(triage, Triage::glossary)?,
            progress,
        )
    })
}
