//! What post-edits in files give: a model, or their true HTER.

use std::path::Path;

use mtqe_core::{Example, Progress};
use mtqe_estimator::{Estimator, Tokenization, Trainer, true_hter};
use mtqe_formats::{Reader, Row};
use mtqe_store::Stored;
use rayon::prelude::*;

use crate::input::{check_stdin_once, next_batch};
use crate::{Content, Error, Inputs, Target, open};

/// Trains on the post-edits or labels of `inputs`, and writes the model to `output`.
pub fn train(trainer: &Trainer, inputs: &Inputs, output: &Path) -> Result<Estimator, Error> {
    let progress = trainer.observer();
    let labelled = inputs.labelled(trainer.pair(), true, progress)?;
    let examples = labelled.examples;
    if examples.iter().all(Example::is_unedited) {
        return Err(Error::Unedited);
    }
    // Made before training, so that a bad path shows at once.
    let paths = labelled.paths.iter().map(AsRef::as_ref);
    let mut target = Target::for_model(output, Content::Estimator, paths)?;
    progress.notice(&format!(
        "Training a {} {} model on {} segments.",
        trainer.kind(),
        trainer.pair(),
        examples.len()
    ));
    let model = trainer.train(&examples)?;
    let bytes = model.to_bytes().map_err(mtqe_estimator::Error::from)?;
    let written = std::io::Write::write_all(&mut target, &bytes).and_then(|()| target.commit());
    written.map_err(Error::at(output))?;
    Ok(model)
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
