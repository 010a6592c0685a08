//! A pipeline's feature matrix, cached group by group.

use mtqe_features::{Group, Matrix};
use mtqe_store::Key;

use crate::pipeline::CODE;
use crate::resources::fingerprint;
use crate::stages::Stages;
use crate::{Error, Pipeline, features};

impl Pipeline<'_> {
    /// The columns of `groups`, with one row for each segment. Only the analyses that those
    /// groups need are run. A combination is present if the group of its two columns is.
    pub fn features(&self, groups: &[Group]) -> Result<Matrix, Error> {
        self.check()?;
        let key = self.key_of_everything()?;
        let mut stages = None;
        features::join(self.segments.len(), groups, |group| {
            self.cached(key.map(|key| key.with(&group)), || {
                let stages = match &mut stages {
                    Some(stages) => stages,
                    empty => empty.insert(Stages::new(self)?),
                };
                features::of_group(group, stages)
            })
        })
    }

    /// A coarse key that spares a repeated run even the loading of its analyses. Those have
    /// narrow keys of their own, so a miss here recomputes only what a change affects.
    fn key_of_everything(&self) -> Result<Option<Key>, Error> {
        let hub = &self.resources.hub;
        let mut key = (self.cache.key("features", CODE))
            .with(&self.corpus_fingerprint()?)
            .with(&(self.given, self.settings.preprocessing))
            .with(
                &self
                    .resources
                    .pseudo_references
                    .fingerprint(hub, self.progress)?,
            )
            .with(
                &self
                    .resources
                    .back_translations
                    .fingerprint(hub, self.progress)?,
            );
        for language in [&self.resources.english, &self.resources.german] {
            let Some(lm) = language.lm_fingerprint()? else {
                return Ok(None);
            };
            key = key.with(&(lm, fingerprint(&language.treebanks)?));
        }
        Ok(Some(key))
    }
}
