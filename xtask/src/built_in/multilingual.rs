//! The multilingual network, with its intervals and the limit of its `meaning` check.

use anyhow::{Context, Result};
use mtqe_core::Segment;
use mtqe_data::ModelSource;
use mtqe_estimator::{Estimator, Provenance};
use mtqe_markup::Prose;
use mtqe_multilingual::{Judgement, Model, Options, Set};
use rayon::prelude::*;

use super::lessons::{self, TEAMS, thinned};
use crate::corpus::Corpus;
use crate::sets::translations::{self, Row, Translations};
use crate::workspace::Workspace;

const FULL: Options = Options {
    members: 2,
    epochs: 4,
    seed: 1,
};
/// A network that leaves some teams out is one member, on a part of the sets with no post-edits.
const SMALL: Options = Options {
    members: 1,
    epochs: 2,
    seed: 1,
};
const SMALL_ONE_IN: usize = 6;
/// The share of good translations that the `meaning` check may hold: of news, and of interfaces.
const FALSE_ALARMS: f64 = 0.08;
const GOOD_ROWS_PER_LANGUAGE: usize = 60;

pub fn full(workspace: &Workspace) -> Result<Estimator> {
    let sets = lessons::all(workspace, &*workspace.encoder()?)?;
    let network = train(workspace, "multilingual", &sets, &FULL)?;
    let of_teams = |teams: &&[&str]| dev_rows(workspace, &without(workspace, &sets, teams)?, teams);
    let unseen: Vec<_> = TEAMS.par_iter().map(of_teams).collect::<Result<_>>()?;
    assemble(workspace, network, &sets, &unseen.concat())
}

/// A smaller built-in model that has seen no row of the sets `TEAMS[0]`, to try adapting on.
pub fn smaller(workspace: &Workspace) -> Result<Estimator> {
    let sets = lessons::all(workspace, &*workspace.encoder()?)?;
    let network = without(workspace, &sets, TEAMS[0])?;
    let seen = dev_rows(workspace, &network, &TEAMS[1..].concat())?;
    assemble(workspace, network, &sets, &seen)
}

/// Half of the held-out good translations: the first sets the limit, and the second measures it.
pub fn good_rows(set: &Translations, is_for_limit: bool) -> Vec<&Row> {
    let mut first: Vec<_> = set.held_out().collect();
    let second = first.split_off(first.len() / 2);
    thinned(
        if is_for_limit { first } else { second },
        GOOD_ROWS_PER_LANGUAGE,
    )
}

fn without(workspace: &Workspace, sets: &[Set], teams: &[&str]) -> Result<Model> {
    let is_kept = |set: &&Set| !teams.iter().any(|team| set.name.starts_with(team));
    let thin = |set: &Set| {
        let has_post_edits = TEAMS.concat().contains(&&*set.name);
        let count = set.lessons.len() / if has_post_edits { 1 } else { SMALL_ONE_IN };
        Set {
            name: set.name.clone(),
            lessons: thinned(set.lessons.iter().collect(), count)
                .into_iter()
                .cloned()
                .collect(),
            ..*set
        }
    };
    let sets: Vec<Set> = sets.iter().filter(is_kept).map(thin).collect();
    train(workspace, "networks that leave teams out", &sets, &SMALL)
}

fn train(workspace: &Workspace, label: &str, sets: &[Set], options: &Options) -> Result<Model> {
    let encoder = workspace.encoder()?;
    let key = workspace.cache.key("network", "mtqe-multilingual");
    let key = key.with(&(encoder.content(), options, sets));
    let train = || {
        Ok(Model::train(
            &encoder,
            sets,
            options,
            &workspace.progress.under(label),
        )?)
    };
    workspace.cache.get_or_compute(&key, train)
}

fn dev_rows(
    workspace: &Workspace,
    network: &Model,
    sets: &[&str],
) -> Result<Vec<(Judgement, f64)>> {
    let (encoder, mut rows) = (workspace.encoder()?, Vec::new());
    for set in sets {
        let dev = Corpus::load(workspace, set)?.dev;
        let tokens = |(source, mt)| {
            Segment::new(source, mt).map(|line: &&String| line.split_whitespace().collect())
        };
        let segments: Vec<_> = dev.src.iter().zip(&dev.mt).map(tokens).collect();
        let judgements = network.judge(&encoder, &segments, &mtqe_core::Silent)?;
        rows.extend(judgements.into_iter().zip(dev.hter));
    }
    Ok(rows)
}

fn assemble(
    workspace: &Workspace,
    network: Model,
    sets: &[Set],
    unseen: &[(Judgement, f64)],
) -> Result<Estimator> {
    let [news, interface] = [translations::news, translations::interface]
        .map(|load| limit(workspace, &network, &load(workspace)?));
    let provenance = Provenance {
        encoder: &ModelSource::labse(),
        rows: sets.iter().map(|set| set.lessons.len()).sum(),
        seed: FULL.seed,
        limit: news?.max(interface?),
        unseen,
    };
    Ok(Estimator::from_network(network, &provenance)?)
}

/// The risk that [`FALSE_ALARMS`] of the good rows have a sentence over.
fn limit(workspace: &Workspace, network: &Model, sets: &[Translations]) -> Result<f32> {
    let rows = sets.iter().flat_map(|set| good_rows(set, true));
    let texts: Vec<_> = rows
        .map(|row| {
            row.segment()
                .map(|text| Prose::of(text).as_str().to_owned())
        })
        .collect();
    let tokens: Vec<_> = texts
        .iter()
        .map(|text| text.map(|side| mtqe_text::tokenize(side)))
        .collect();
    let segments: Vec<_> = tokens
        .iter()
        .map(|both| both.map(|side| side.iter().map(AsRef::as_ref).collect()))
        .collect();
    let worst = |judgement: Judgement| {
        let suspects = judgement
            .sentences
            .into_iter()
            .filter_map(|sentence| sentence.suspect);
        suspects.map(|suspect| suspect.risk).fold(0.0, f32::max)
    };
    let judgements = network.judge(
        &*workspace.encoder()?,
        &segments,
        &workspace.progress.under("limit"),
    )?;
    let mut risks: Vec<f32> = judgements.into_iter().map(worst).collect();
    risks.sort_by(|a, b| b.total_cmp(a));
    let at = (FALSE_ALARMS * risks.len() as f64) as usize;
    risks
        .get(at)
        .copied()
        .context("there are no good translations")
}
