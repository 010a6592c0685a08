//! The multilingual network, and the smaller ones that its intervals come from.

use anyhow::Result;
use mtqe_core::{Progress, Segment, Silent};
use mtqe_data::ModelSource;
use mtqe_estimator::{Estimator, Provenance};
use mtqe_multilingual::{Judgement, Model, Options, Set};

use super::lessons::{self, TEAMS, thinned};
use crate::corpus::Corpus;
use crate::leaderboard::built_in::mean;
use crate::workspace::Workspace;

/// A second member added 0.001 to Pearson and 0.004 to AUC on dev, for twice the time.
const FULL: Options = Options {
    members: 1,
    epochs: 5,
    seed: 1,
};
/// A network that leaves some teams out has fewer epochs, and a part of the sets with no post-edits.
const SMALL: Options = Options {
    members: 1,
    epochs: 2,
    seed: 1,
};
const SMALL_ONE_IN: usize = 6;

pub fn full(workspace: &Workspace) -> Result<Estimator> {
    let sets = lessons::all(workspace, &*workspace.encoder()?)?;
    // Two trainings at once would fight over the line of progress.
    let of_teams = |teams: &&[&str]| {
        dev_rows(
            workspace,
            &without(workspace, &sets, teams, &Silent)?,
            teams,
        )
    };
    let show = workspace.progress.under("multilingual");
    let (network, unseen) = rayon::join(
        || train(workspace, &sets, &FULL, &show),
        || TEAMS.iter().map(of_teams).collect::<Result<Vec<_>>>(),
    );
    let (network, mut unseen) = (network?, unseen?.concat());
    // The smaller networks lend only their errors' spread. Their common level, which is lower, and
    // their expected errors are replaced by those of the network that the intervals are for.
    let own = dev_rows(workspace, &network, &TEAMS.concat())?;
    let level = |rows: &[(Judgement, f64)]| mean(rows.iter().map(|(judged, _)| judged.hter));
    let shift = level(&own) - level(&unseen);
    for ((theirs, _), (ours, _)) in unseen.iter_mut().zip(own) {
        theirs.hter = (theirs.hter + shift).clamp(0.0, 100.0);
        theirs.expected_error = ours.expected_error;
    }
    assemble(workspace, network, &sets, &unseen)
}

/// A smaller built-in model that has seen no row of the sets `TEAMS[0]`, to try adapting on.
pub fn smaller(workspace: &Workspace) -> Result<Estimator> {
    let sets = lessons::all(workspace, &*workspace.encoder()?)?;
    let show = workspace.progress.under("a network that leaves teams out");
    let network = without(workspace, &sets, TEAMS[0], &show)?;
    let seen = dev_rows(workspace, &network, &TEAMS[1..].concat())?;
    assemble(workspace, network, &sets, &seen)
}

fn without(
    workspace: &Workspace,
    sets: &[Set],
    teams: &[&str],
    show: &dyn Progress,
) -> Result<Model> {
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
    train(workspace, &sets, &SMALL, show)
}

fn train(
    workspace: &Workspace,
    sets: &[Set],
    options: &Options,
    show: &dyn Progress,
) -> Result<Model> {
    let encoder = workspace.encoder()?;
    let key = workspace.cache.key("network", "mtqe-multilingual");
    let key = key.with(&(encoder.content(), options, sets));
    let train = || Ok(Model::train(&encoder, sets, options, show)?);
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
        let judgements = network.judge(&encoder, &segments, &Silent)?;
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
    let provenance = Provenance {
        encoder: &ModelSource::labse(),
        rows: sets.iter().map(|set| set.lessons.len()).sum(),
        seed: FULL.seed,
        limit: super::limit::of(workspace, &network)?,
        unseen,
    };
    Ok(Estimator::from_network(network, &provenance)?)
}
