//! What post-edits in files give: a model, or their true HTER.

use std::path::Path;

use mtqe_checks::identify_pair;
use mtqe_core::{Example, Progress};
use mtqe_estimator::{Estimator, Tokenization, Trainer, true_hter};
use mtqe_formats::{Reader, Row};
use mtqe_language::LanguagePair;
use rayon::prelude::*;

use crate::input::{Labelled, check_stdin_once, next_batch};
use crate::model::write;
use crate::{Content, Error, Inputs, Target, open};

/// Trains on the post-edits or labels of `inputs`, and writes the model to any `output`.
///
/// `trainer` is given the languages: `pair`, or else those that the files declare or that their
/// text tells.
pub fn train<'a>(
    inputs: &Inputs,
    pair: Option<LanguagePair>,
    trainer: impl FnOnce(LanguagePair) -> Trainer<'a>,
    output: Option<&Path>,
    progress: &'a dyn Progress,
) -> Result<Estimator, Error> {
    let labelled = inputs.labelled(pair, pair.is_some(), progress)?;
    let pair = pair.map_or_else(|| pair_of(&labelled), Ok)?;
    let trainer = trainer(pair).progress(progress);
    let examples = labelled.examples;
    if examples.iter().all(Example::is_unedited) {
        return Err(Error::Unedited);
    }
    // Made before training, so that a bad path shows at once.
    let paths = labelled.paths.iter().map(AsRef::as_ref);
    let target = output.map(|path| Target::for_model(path, Content::Estimator, paths));
    let target = target.transpose()?;
    progress.notice(&format!(
        "Training a {} {pair} model on {} segments.",
        trainer.kind(),
        examples.len()
    ));
    let model = trainer.train(&examples)?;
    if let Some((path, target)) = output.zip(target) {
        write(&model, target, path)?;
    }
    Ok(model)
}

/// The one pair of languages that the examples are in.
fn pair_of(labelled: &Labelled) -> Result<LanguagePair, Error> {
    let mut declared = labelled.contexts.iter().filter_map(|&(pair, _)| pair);
    let Some(first) = declared.next() else {
        let examples = labelled.examples.iter();
        let segments: Vec<_> = examples
            .map(|example| example.segment.map(String::as_str))
            .collect();
        let unclear = "the files declare no languages, and their text does not tell them; add --pair, as in --pair en-fr";
        return identify_pair(&segments, None).ok_or_else(|| Error::usage(unclear));
    };
    let others: Vec<_> = declared.filter(|&pair| pair != first).collect();
    match others.iter().find(|pair| pair.bare() != first.bare()) {
        Some(other) => Err(Error::Usage(format!(
            "the files are in {first} and in {other}, and a model is for one pair; give the files of one"
        ))),
        None => Ok(if others.is_empty() {
            first
        } else {
            first.bare()
        }),
    }
}

/// The true HTER of each line of `mt`, against the same line of `post_edits`.
pub fn hter_of_lines(
    mt: &Path,
    post_edits: &Path,
    encoding: Option<&str>,
    tokenization: Tokenization,
    progress: &dyn Progress,
) -> Result<Vec<f64>, Error> {
    check_stdin_once([mt, post_edits])?;
    // The two sides of each row are the MT and its post-edit.
    let mut reader = Reader::parallel(open(mt, encoding)?, open(post_edits, encoding)?)?;
    for notice in reader.notices() {
        progress.notice(notice);
    }
    let mut scores = Vec::new();
    while let Some(rows) = next_batch(&mut reader)? {
        progress.proceed()?;
        let hter = |row: &Row| true_hter(&row.source, &row.mt, tokenization);
        scores.par_extend(rows.par_iter().map(hter));
    }
    Ok(scores)
}
