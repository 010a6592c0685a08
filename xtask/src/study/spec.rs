//! What a study asks for. The same names are flags and keys of a study file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mtqe_estimator::{Kind, LanguagePair};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Overrides;
use crate::names;

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", default)]
pub struct Study {
    /// The report's title
    #[arg(long, help_heading = "Data and output")]
    pub title: Option<String>,
    /// wmt16 (the default), wmt19, mlqe-PAIR, or a folder of {train,dev,test}.{src,mt,pe,hter}
    #[arg(long, value_name = "SET|DIR", help_heading = "Data and output")]
    pub corpus: Option<String>,
    /// The folder's text is tokenised already
    #[arg(long, help_heading = "Data and output")]
    pub tokenized: bool,
    /// The folder's languages, as in ro-en [default: told by its text]
    #[arg(long, help_heading = "Data and output")]
    pub pair: Option<LanguagePair>,
    /// Report test as well as dev. Do this once, when the settings are fixed
    #[arg(long, help_heading = "Data and output")]
    pub test: bool,

    /// paper (the default), or fast or neural, whose groups are their kinds of evidence
    #[arg(long, help_heading = "Studies")]
    pub kind: Option<Kind>,
    /// Run every row with each seed, as in 1,2,3, and report the mean and the spread
    #[arg(
        long,
        value_name = "SEEDS",
        value_delimiter = ',',
        help_heading = "Studies"
    )]
    pub seeds: Vec<u64>,
    /// Add groups one after another, as in baseline,syntax,misc+combinations
    #[arg(
        long,
        value_name = "GROUPS",
        value_delimiter = ',',
        help_heading = "Studies"
    )]
    pub cumulative: Vec<String>,
    /// Leave out each group in turn
    #[arg(long, help_heading = "Studies")]
    pub leave_one_out: bool,
    /// Use each group alone
    #[arg(long, help_heading = "Studies")]
    pub alone: bool,
    /// Use only these groups, columns or globs
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        help_heading = "Studies"
    )]
    pub columns: Vec<String>,
    /// Use all but these groups, columns or globs
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        help_heading = "Studies"
    )]
    pub without: Vec<String>,
    /// Compare each indirect target, and each BLEU, with predicting HTER directly
    #[arg(long, help_heading = "Studies")]
    pub targets: bool,
    /// Switch each preprocessing step off in turn
    #[arg(long, help_heading = "Studies")]
    pub preprocessing: bool,
    /// Compare no feature selection, the paper's, and dropping all that the tests flag
    #[arg(long, help_heading = "Studies")]
    pub selection: bool,
    /// Compare our baseline features and alignments with the organisers'
    #[arg(long, help_heading = "Studies")]
    pub own_baseline: bool,
    /// Train on this many rows, as in 500,2000,8000
    #[arg(
        long,
        value_name = "ROWS",
        value_delimiter = ',',
        help_heading = "Studies"
    )]
    pub learning_curve: Vec<usize>,
    /// Add this table's columns as the group `extra`: a header, then the train, dev and test rows
    #[arg(long, value_name = "CSV", help_heading = "Studies")]
    pub extra: Option<PathBuf>,

    /// Settings for every row.
    #[arg(skip)]
    pub base: Overrides,
    /// A row for each value of each setting.
    #[arg(skip)]
    pub vary: Overrides,
    /// Rows written out one by one.
    #[arg(skip)]
    pub row: Vec<Overrides>,
}

impl Study {
    pub fn read(path: &Path) -> Result<Self> {
        let lines = mtqe_formats::read_lines(path)?;
        Self::parse(&lines.join("\n")).with_context(|| path.display().to_string())
    }

    pub fn parse(text: &str) -> Result<Self> {
        let known = Self::default().to_table()?;
        let given: Overrides = toml::from_str(text)?;
        if let Some(key) = given.keys().find(|key| !known.contains_key(*key)) {
            return Err(names::unknown("key", key, known.keys()));
        }
        Ok(toml::from_str(text)?)
    }

    /// This study and whatever `flags` adds. Where both give a value, the flag's stands.
    pub fn merged_with(&self, flags: &Self) -> Result<Self> {
        let (mut merged, unset) = (self.to_table()?, Self::default().to_table()?);
        let set = |(key, value): &(String, Value)| unset.get(key) != Some(value);
        merged.extend(flags.to_table()?.into_iter().filter(set));
        Ok(serde_json::from_value(merged.into())?)
    }

    pub fn kind(&self) -> Kind {
        self.kind.unwrap_or(Kind::Paper)
    }

    pub fn corpus_name(&self) -> &str {
        self.corpus.as_deref().unwrap_or("wmt16")
    }

    /// Adds a row in which `key` has `value`.
    pub fn add_variant(&mut self, key: String, value: Value) {
        let mut values = self.vary.get(&key).map_or_else(Vec::new, one_or_many);
        values.push(value);
        self.vary.insert(key, values.into());
    }

    fn to_table(&self) -> Result<Overrides> {
        Ok(serde_json::from_value(serde_json::to_value(self)?)?)
    }
}

pub(super) fn one_or_many(value: &Value) -> Vec<Value> {
    (value.as_array().cloned()).unwrap_or_else(|| vec![value.clone()])
}
