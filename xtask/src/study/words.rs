//! Rows of the word-level kinds, `fast` and `neural`, whose groups are their kinds of evidence.

use anyhow::{Result, ensure};
use mtqe_estimator::{
    Estimator, Evidence, Example, Kind, LanguagePair, Start, Tokenization, Trainer,
};
use mtqe_eval::Scores;
use wildmatch::WildMatch;

use super::run::Fitted;
use super::{Data, Setup};
use crate::leaderboard::row::estimates;
use crate::names;
use crate::workspace::Workspace;

/// The settings that these kinds read.
pub(super) const KEYS: [&str; 5] = ["columns", "without", "train-rows", "keep-rare", "seed"];

/// The kinds of evidence that `setup` asks for.
pub(super) fn evidence(setup: &Setup, kind: Kind, pair: LanguagePair) -> Result<Vec<Evidence>> {
    let all = Evidence::of(kind, pair);
    let matching = |patterns: &[String]| {
        let mut found = Vec::new();
        for pattern in patterns.iter().flat_map(|joined| joined.split('+')) {
            let glob = WildMatch::new_case_insensitive(pattern.trim());
            let before = found.len();
            found.extend(all.iter().copied().filter(|one| glob.matches(one.name())));
            if found.len() == before {
                let what = format!("evidence of `{kind}` for {pair}:");
                return Err(names::unknown(
                    &what,
                    pattern,
                    all.iter().map(|one| one.name()),
                ));
            }
        }
        Ok(found)
    };
    let (wanted, unwanted) = (matching(&setup.columns)?, matching(&setup.without)?);
    let is_kept = |one: &Evidence| wanted.contains(one) && !unwanted.contains(one);
    let kept = Vec::from_iter(all.iter().copied().filter(is_kept));
    ensure!(!kept.is_empty(), "no evidence is left");
    Ok(kept)
}

/// Trains from scratch, so that no row was seen before, and predicts dev and test.
pub(super) fn fit(
    workspace: &Workspace,
    data: &Data,
    kind: Kind,
    name: &str,
    setup: &Setup,
) -> Result<Fitted> {
    let kept = evidence(setup, kind, data.pair)?;
    let texts = Vec::from_iter(
        data.segments
            .iter()
            .map(|segment| segment.map(|tokens| tokens.join(" "))),
    );
    let examples = Vec::from_iter(data.training(setup)?.into_iter().map(|row| Example {
        segment: texts[row.row].clone(),
        post_edit: row.post_edit.map(|tokens| tokens.join(" ")),
        hter: Some(row.hter),
    }));
    let scored = texts[data.train.end..].iter();
    let scored = Vec::from_iter(scored.map(|segment| segment.map(String::as_str)));

    let key = (workspace.cache.key("ablation", "mtqe-estimator"))
        .with(&include_str!("words.rs"))
        .with(&(kind, data.pair, &kept, setup.seed, setup.keep_rare))
        .with(&(&examples, &scored));
    let (info, predicted): (_, Vec<f64>) = workspace.cache.get_or_compute(&key, || {
        if kept.contains(&Evidence::Labse) {
            workspace.encoder()?;
        }
        let progress = workspace.progress.under(name);
        let trainer = Trainer::new(kind, data.pair)
            .start(Start::Scratch)
            .tokenization(Tokenization::Given)
            .seed(setup.seed)
            .keep_rare_text(setup.keep_rare)
            .progress(&progress);
        let left_out = Evidence::of(kind, data.pair)
            .into_iter()
            .filter(|one| !kept.contains(one));
        let model: Estimator = left_out.fold(trainer, Trainer::without).train(&examples)?;
        let scorer = model.scorer().tokenization(Tokenization::Given);
        let estimates = estimates(scorer.progress(&progress), &scored)?;
        anyhow::Ok((
            model.info().clone(),
            estimates.iter().map(|estimate| estimate.hter).collect(),
        ))
    })?;
    workspace.progress.finish();
    Ok(Fitted {
        columns: kept.iter().map(|one| one.name().to_owned()).collect(),
        training_rows: examples.len(),
        cross_validation: Scores {
            pearson: info.held_out.pearson,
            spearman: None,
            mae: info.held_out.mae,
            rmse: info.held_out.rmse,
            delta_avg: None,
        },
        grid_searches: Vec::new(),
        predictions: [vec![f64::NAN; data.train.end], predicted].concat(),
    })
}
