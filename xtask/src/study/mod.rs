//! The engine behind `reproduce` and `ablate`.
//!
//! A [`Study`] is what the user asked for. With the [`Data`] it becomes a [`Plan`]: named rows,
//! each with a complete [`Setup`], all checked before any long work. Running it gives [`Results`].

mod columns;
mod data;
mod extra;
mod output;
mod plan;
mod present;
mod resources;
mod run;
mod setup;
mod spec;

pub use data::{Data, Part};
pub use output::{export_features, write_results};
pub use plan::Plan;
pub use present::add_comparisons;
pub use resources::{ResourceFlags, try_resources};
pub use run::{Engine, Results};
pub use setup::{Origin, Overrides, Setup};
pub use spec::Study;

use anyhow::Result;
use mtqe_paper::Resources;

use crate::workspace::Workspace;

/// A study's rows and default resources: the real ones, or those of `fixtures/sample`.
pub fn load(workspace: &Workspace, study: &Study, is_sample: bool) -> Result<(Data, Resources)> {
    if !is_sample {
        // A mistake in the user's own corpus is named before anything is downloaded.
        let is_set = data::ENGLISH_GERMAN_SETS.contains(&study.corpus_name());
        let own = (!is_set)
            .then(|| Data::load(workspace, study))
            .transpose()?;
        let resources = resources::public_resources(workspace, study.corpus_name())?;
        return Ok((
            own.map_or_else(|| Data::load(workspace, study), Ok)?,
            resources,
        ));
    }
    let folder = Workspace::root().join("fixtures/sample");
    let study = Study {
        corpus: Some(folder.display().to_string()),
        tokenized: true,
        ..study.clone()
    };
    let mut data = Data::load(workspace, &study)?;
    data.is_sample = true;
    Ok((data, resources::sample_resources(&folder)))
}
