//! Runs a plan's rows and scores them.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use mtqe_eval::{Bootstrap, Interval, Scores, Williams};
use mtqe_features::{Column, Group, Matrix};
use mtqe_models::GridReport;
use mtqe_paper::Pipeline;
use serde::Serialize;

use super::plan::Experiment;
use super::{Data, Part, Plan, Setup, System, resources, words};
use crate::workspace::Workspace;

pub struct Engine<'a> {
    pub workspace: &'a Workspace,
    pub data: &'a Data,
    pub system: &'a System,
}

#[derive(Serialize)]
pub struct Results {
    /// That of the base.
    pub seed: u64,
    pub rows: Vec<Outcome>,
    pub comparisons: Vec<Test>,
    #[serde(skip)]
    pub splits: Vec<Part>,
}

#[derive(Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub row: Experiment,
    #[serde(flatten)]
    pub fitted: Fitted,
    /// By split.
    pub scores: BTreeMap<&'static str, Scores>,
    /// 95% bootstrap intervals, by split.
    pub intervals: BTreeMap<&'static str, Scores<Interval>>,
}

#[derive(Serialize)]
pub struct Fitted {
    /// The columns that the model used, after selection, or its kinds of evidence.
    pub columns: Vec<String>,
    pub training_rows: usize,
    /// The out-of-fold predictions of the training rows.
    pub cross_validation: Scores,
    pub grid_searches: Vec<GridReport>,
    /// One for each segment. Only the paper's system has those of the training rows.
    #[serde(skip)]
    pub predictions: Vec<f64>,
}

#[derive(Serialize)]
pub struct Test {
    pub row: String,
    pub against: String,
    pub split: &'static str,
    /// `None` where the test is undefined, as when a row predicts a constant.
    pub williams: Option<Williams>,
}

impl Engine<'_> {
    pub fn run(&self, plan: &Plan, splits: Vec<Part>) -> Result<Results> {
        let mut results = Results {
            seed: plan.base.seed,
            rows: Vec::new(),
            comparisons: Vec::new(),
            splits,
        };
        for row in &plan.rows {
            let outcome = self.run_row(row, &results.splits);
            results
                .rows
                .push(outcome.with_context(|| format!("row `{}`", row.name))?);
        }
        for (row, against) in plan.tables.iter().flat_map(|table| &table.rows) {
            let Some(against) = against else { continue };
            for (split, rows) in &results.splits {
                let predicted = |name| &results.row(name).fitted.predictions[rows.clone()];
                let labels = &self.data.labels[rows.clone()];
                let williams = mtqe_eval::williams(predicted(row), predicted(against), labels).ok();
                results.comparisons.push(Test {
                    row: row.clone(),
                    against: against.clone(),
                    split,
                    williams,
                });
            }
        }
        self.workspace.progress.finish();
        Ok(results)
    }

    /// Calls `work` with the pipeline that `setup` describes. Its stages are shown under `label`.
    pub fn with_pipeline<T>(
        &self,
        label: &str,
        setup: &Setup,
        work: impl FnOnce(&Pipeline) -> Result<T>,
    ) -> Result<T> {
        let System::Paper(defaults) = self.system else {
            bail!("this is for --kind paper")
        };
        let resources = resources::of(setup, defaults)?;
        let defaults = resources::files(defaults);
        for file in resources::files(&resources) {
            if !defaults.contains(&file) {
                self.workspace.record_file(file)?;
            }
        }
        let progress = &self.workspace.progress;
        let outcome = work(&Pipeline {
            segments: &self.data.segments,
            training: &self.data.training(setup)?,
            given: self.data.given(setup),
            resources: &resources,
            settings: setup.settings(),
            cache: &self.workspace.cache,
            progress: &progress.under(label),
        });
        progress.finish();
        outcome
    }

    /// The matrix of `columns`, for all segments.
    pub fn features(&self, pipeline: &Pipeline, columns: &[Column]) -> Result<Matrix> {
        let groups: Vec<Group> = (columns.iter())
            .flat_map(|column| column.derived_from.iter().copied().chain([column.group]))
            .collect();
        let mut matrix = pipeline.features(&groups)?;
        if let Some(extra) = &self.data.extra {
            matrix = matrix.join(extra)?;
        }
        Ok(matrix.filter_columns(|column| columns.contains(column)))
    }

    fn run_row(&self, row: &Experiment, splits: &[Part]) -> Result<Outcome> {
        let fitted = match self.system {
            System::Paper(_) => self.fit_paper(row)?,
            System::Words(kind) => {
                words::fit(self.workspace, self.data, *kind, &row.name, &row.setup)?
            }
        };
        let (mut scores, mut intervals) = (BTreeMap::new(), BTreeMap::new());
        for (split, rows) in splits {
            let predicted = &fitted.predictions[rows.clone()];
            let labels = &self.data.labels[rows.clone()];
            let bootstrap = Bootstrap::with_seed(row.setup.seed);
            scores.insert(*split, Scores::new(predicted, labels)?);
            intervals.insert(*split, bootstrap.intervals(predicted, labels)?);
        }
        Ok(Outcome {
            row: row.clone(),
            fitted,
            scores,
            intervals,
        })
    }

    fn fit_paper(&self, row: &Experiment) -> Result<Fitted> {
        self.with_pipeline(&row.name, &row.setup, |pipeline| {
            let fit = pipeline.fit(&self.features(pipeline, &row.columns)?)?;
            let (held_out, labels): (Vec<f64>, Vec<f64>) = (pipeline.training.iter())
                .map(|example| (fit.predictions[example.row], example.hter))
                .unzip();
            Ok(Fitted {
                columns: fit.columns,
                training_rows: labels.len(),
                cross_validation: Scores::new(&held_out, &labels)?,
                grid_searches: fit.searches,
                predictions: fit.predictions,
            })
        })
    }
}

impl Results {
    pub fn row(&self, name: &str) -> &Outcome {
        let found = self.rows.iter().find(|outcome| outcome.row.name == name);
        found.expect("a plan's tables name only its rows")
    }

    pub fn williams(&self, row: &str, against: &str, split: &str) -> Option<&Williams> {
        let is_it =
            |test: &&Test| test.row == row && test.against == against && test.split == split;
        self.comparisons.iter().find(is_it)?.williams.as_ref()
    }
}
