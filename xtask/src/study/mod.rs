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
mod seeds;
mod setup;
mod spec;
mod words;

pub use data::{Data, Part};
pub use output::{announce, export_features, write_results};
pub use plan::Plan;
pub use present::{SCORE_TITLES, add_comparisons, estimate, score_cells};
pub use resources::{ResourceFlags, try_resources};
pub use run::{Engine, Results};
pub use seeds::add_seed_tables;
pub use setup::{Origin, Overrides, Setup};
pub use spec::Study;

use anyhow::{Result, ensure};
use mtqe_estimator::{Kind, LanguagePair};
use mtqe_paper::Resources;

use crate::corpus::{Corpus, SETS};
use crate::workspace::Workspace;

/// What a study's rows train.
pub enum System {
    /// With the resources of a row that replaces none.
    Paper(Box<Resources>),
    /// `fast` or `neural`.
    Words(Kind),
}

/// A study's rows and system: the real ones, or those of `fixtures`.
pub fn load(workspace: &Workspace, study: &Study, is_sample: bool) -> Result<(Data, System)> {
    let (name, fixtures) = (study.corpus_name(), Workspace::root().join("fixtures"));
    if study.kind() != Kind::Paper {
        let data = match is_sample {
            true => Data::sample_of_table(&fixtures.join("post-edits.tsv"))?,
            false => Data::load(workspace, study)?,
        };
        return Ok((data, System::Words(study.kind())));
    }
    if is_sample {
        let folder = fixtures.join("sample");
        let study = Study {
            corpus: Some(folder.display().to_string()),
            tokenized: true,
            pair: None,
            ..study.clone()
        };
        let mut data = Data::load(workspace, &study)?;
        data.is_sample = true;
        return Ok((
            data,
            System::Paper(resources::sample_resources(&folder).into()),
        ));
    }
    // A mistake in the corpus is named before anything is downloaded.
    let own = (!SETS.contains(&name))
        .then(|| Data::load(workspace, study))
        .transpose()?;
    let pair: LanguagePair = own
        .as_ref()
        .map_or_else(|| Corpus::pair(name).parse(), |data| Ok(data.pair))?;
    ensure!(
        pair.bare() == data::english_german(),
        "{name} is {pair}, and the paper's system reads only English to German; use --kind fast or \
         --kind neural{}",
        if own.is_some() && study.pair.is_none() {
            ", or --pair en-de if it is that"
        } else {
            ""
        }
    );
    let resources = resources::public_resources(workspace, name)?;
    let data = own.map_or_else(|| Data::load(workspace, study), Ok)?;
    Ok((data, System::Paper(resources.into())))
}
