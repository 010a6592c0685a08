//! Every setting behind one row's numbers.

use std::path::PathBuf;

use anyhow::{Context, Result};
use mtqe_models::Solver;
use mtqe_paper::{Bleu, Preprocessing, Selection, Settings, Target};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{System, words};
use crate::names;

/// Some of a setup's keys with new values, from a flag or a study file.
pub type Overrides = serde_json::Map<String, Value>;

/// The keys are documented in `docs/ablations.md`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Setup {
    pub columns: Vec<String>,
    pub without: Vec<String>,
    pub target: Target,
    pub bleu: Bleu,
    pub selection: Selection,
    pub mask_addresses: bool,
    pub split_compounds: bool,
    pub clean_punctuation: bool,
    pub baseline: Origin,
    pub alignments: Origin,
    pub english_lm: Option<String>,
    pub german_lm: Option<String>,
    pub translator: Option<String>,
    pub back_translator: Option<String>,
    pub english_treebank: Vec<PathBuf>,
    pub german_treebank: Vec<PathBuf>,
    pub train_rows: Option<usize>,
    pub solver: Solver,
    pub keep_rare: bool,
    pub seed: u64,
}

/// Who computed the baseline features or the alignments.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Organisers,
    Own,
}

impl Setup {
    /// The paper's whole system.
    pub fn new(origin: Origin) -> Self {
        let settings = Settings::default();
        Self {
            columns: vec!["*".into()],
            without: Vec::new(),
            target: settings.target,
            bleu: settings.bleu,
            selection: settings.selection,
            mask_addresses: settings.preprocessing.mask_addresses,
            split_compounds: settings.preprocessing.split_compounds,
            clean_punctuation: settings.preprocessing.clean_punctuation,
            baseline: origin,
            alignments: origin,
            english_lm: None,
            german_lm: None,
            translator: None,
            back_translator: None,
            english_treebank: Vec::new(),
            german_treebank: Vec::new(),
            train_rows: None,
            solver: settings.solver,
            // The paper learns from all its text, and a study saves no model.
            keep_rare: true,
            seed: settings.seed,
        }
    }

    pub fn with(&self, overrides: &Overrides) -> Result<Self> {
        let mut setup = self.clone();
        // One key at a time, so that an error names its key.
        for (key, value) in overrides {
            let mut table: Overrides = serde_json::from_value(serde_json::to_value(&setup)?)?;
            let Some(slot) = table.get_mut(key) else {
                return Err(names::unknown("setting", key, table.keys()));
            };
            *slot = match value {
                Value::String(list) if slot.is_array() => list.split(',').map(str::trim).collect(),
                _ => value.clone(),
            };
            setup = serde_json::from_value(table.into())
                .with_context(|| format!("`{key}` cannot be {value}"))?;
        }
        Ok(setup)
    }

    /// The settings that `system` reads, for results. Those get passed around, so it leaves out
    /// credentials.
    pub fn shown(&self, system: &System) -> Result<Overrides> {
        let shown = Self {
            english_lm: self.english_lm.as_deref().map(without_credentials),
            german_lm: self.german_lm.as_deref().map(without_credentials),
            ..self.clone()
        };
        let mut table: Overrides = serde_json::from_value(serde_json::to_value(shown)?)?;
        if let System::Words(kind) = system {
            table.retain(|key, _| words::KEYS.contains(&key.as_str()));
            table.insert("kind".into(), kind.name().into());
        }
        Ok(table)
    }

    pub fn settings(&self) -> Settings {
        Settings {
            preprocessing: Preprocessing {
                mask_addresses: self.mask_addresses,
                split_compounds: self.split_compounds,
                clean_punctuation: self.clean_punctuation,
            },
            target: self.target,
            bleu: self.bleu,
            selection: self.selection,
            solver: self.solver,
            keep_rare: self.keep_rare,
            seed: self.seed,
        }
    }
}

/// A setting or an argument, without the `user:password@` of any address in it.
pub(super) fn without_credentials(text: &str) -> String {
    match text.split_once("://") {
        Some((before, address)) => format!("{before}://{}", mtqe_lm::redact(address)),
        None => text.to_owned(),
    }
}
