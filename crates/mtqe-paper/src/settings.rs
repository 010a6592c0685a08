//! The choices that an ablation can change. But for `keep_rare`, the defaults are the paper's.

use mtqe_models::Solver;
use serde::{Deserialize, Serialize};

/// How the system is trained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Settings {
    /// The steps of section 4.1.
    pub preprocessing: Preprocessing,
    /// What the RBF regressors predict.
    pub target: Target,
    /// The BLEU that they predict, if they do.
    pub bleu: Bleu,
    /// Which columns are dropped.
    pub selection: Selection,
    /// Which implementation fits the regressors.
    pub solver: Solver,
    /// Learn from words and phrases that fewer than three different training rows have. A saved
    /// model then lets its holder confirm and rebuild them. Off by default.
    pub keep_rare: bool,
    /// Seeds the folds.
    pub seed: u64,
}

/// Which preprocessing steps run. By default, all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preprocessing {
    /// Replace each URL and file name with one dummy token.
    pub mask_addresses: bool,
    /// Split German compounds.
    pub split_compounds: bool,
    /// Remove redundant punctuation from German text.
    pub clean_punctuation: bool,
}

impl Default for Preprocessing {
    fn default() -> Self {
        Self {
            mask_addresses: true,
            split_compounds: true,
            clean_punctuation: true,
        }
    }
}

/// What the first stage predicts. A linear SVR then maps any target but HTER to HTER.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    /// BLEU and bigram precision, as in section 3.1.
    #[default]
    TwoStage,
    /// HTER itself. It needs no post-edits.
    Hter,
    /// BLEU alone.
    Bleu,
    /// Modified bigram precision alone.
    BigramPrecision,
}

/// How sentence BLEU treats an n-gram order without a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bleu {
    /// Leaves it out, which gives the statistics of the paper's Table 1.
    #[default]
    Paper,
    /// Adds one to the counts of every order but the first.
    Smoothed,
}

/// The feature selection of section 4.2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Selection {
    /// Drop the two baseline features that the paper drops.
    #[default]
    Paper,
    /// Keep every column.
    None,
    /// Drop all that the variance test or the univariate test flags on the training rows.
    Flagged,
}
