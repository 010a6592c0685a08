//! The built-in model, with no training, on every set that has labels.

use anyhow::{Context, Result};
use mtqe_core::{Finding, Meaning, Segment};
use mtqe_estimator::{Estimator, LanguagePair, Tokenization};
use mtqe_eval::{TagScores, auc, best_mcc_threshold, spearman};
use mtqe_triage::{Check, Model, Row, Triage};
use serde::Serialize;

use super::row::{Measured, estimates, segments};
use crate::built_in::lessons::thinned;
use crate::built_in::limit::good_rows;
use crate::corpus::{Corpus, SETS};
use crate::sets::{critical, demetr, wmt22};
use crate::workspace::Workspace;

/// Measures on at most so many `rows` of each set.
pub struct Judge<'a> {
    workspace: &'a Workspace,
    rows: usize,
    model: Model,
    /// For what T5 plays no part in.
    multilingual: Model,
}

/// One pair's critical errors. MCC is at the threshold that is best on dev.
#[derive(Serialize)]
pub struct Critical {
    pub pair: &'static str,
    /// AUC and MCC.
    pub ours: [f64; 2],
    pub comet_kiwi: [f64; 2],
    #[serde(skip)]
    pub predictions: Vec<f64>,
}

/// One pair of WMT22.
#[derive(Serialize)]
pub struct Ranking {
    pub pair: &'static str,
    /// Spearman of our rating, risk and HTER, of the baseline, and of CometKiwi.
    pub spearman: [Option<f64>; 5],
    #[serde(skip)]
    pub predictions: Vec<f64>,
}

/// The percentage of some rows that an error holds.
#[derive(Serialize)]
pub struct Held {
    pub name: &'static str,
    pub rows: usize,
    pub by_meaning: f64,
    pub by_any_check: f64,
    #[serde(skip)]
    pub risks: Vec<f32>,
}

impl Held {
    /// The percentage whose risk is over that of nine in ten `good` rows.
    pub fn at_ten_percent(&self, good: &Self) -> f64 {
        let mut risks = good.risks.clone();
        risks.sort_by(|a, b| b.total_cmp(a));
        let limit = risks.get(risks.len() / 10).copied().unwrap_or(1.0);
        100.0 * mean(self.risks.iter().map(|&risk| f64::from(risk > limit)))
    }
}

impl<'a> Judge<'a> {
    pub fn new(workspace: &'a Workspace, rows: usize) -> Result<Self> {
        workspace.encoder()?;
        Ok(Self {
            workspace,
            rows,
            model: Model::built_in()?,
            multilingual: Estimator::multilingual()?.into(),
        })
    }

    /// MLQE-PE's seven pairs, on their tokens.
    pub fn post_edits(&self, split: &str) -> Result<Vec<(&'static str, Measured)>> {
        let of_set = |set: &'static str| {
            let corpus = Corpus::load(self.workspace, set)?;
            let mut split = if split == "dev" {
                corpus.dev
            } else {
                corpus.test
            };
            split.hter.truncate(self.rows);
            let show = self.workspace.progress.under(set);
            let scorer = self.model.estimator().scorer().pair(corpus.pair.parse()?);
            let scorer = scorer.tokenization(Tokenization::Given).progress(&show);
            let estimates = estimates(scorer, &segments(&split)[..split.hter.len()])?;
            Ok((set, Measured::new(&estimates, &split, None)?))
        };
        SETS.into_iter()
            .filter(|set| set.starts_with("mlqe"))
            .map(of_set)
            .collect()
    }

    pub fn critical_errors(&self, split: &str) -> Result<Vec<Critical>> {
        let of_pair = |pair: &'static str| {
            let scored = |split| -> Result<(Vec<bool>, [Vec<f64>; 2])> {
                let rows = thinned(critical::load(self.workspace, pair, split)?, self.rows);
                let judged = self.judge(pair, rows.iter().map(|row| &row.segment))?;
                let theirs = critical::comet_kiwi(self.workspace, pair, split, &rows)?;
                let ours = judged
                    .iter()
                    .map(|(_, meaning)| meaning.risk.into())
                    .collect();
                let labels = rows.iter().map(critical::Row::has_error).collect();
                Ok((
                    labels,
                    [ours, theirs.iter().map(|quality| -quality).collect()],
                ))
            };
            let ((dev_labels, dev), (labels, scores)) = (scored("dev")?, scored(split)?);
            let figures = |system: usize| -> Result<[f64; 2]> {
                let (threshold, _) = best_mcc_threshold(&dev[system], &dev_labels)?;
                let tags = TagScores::at_threshold(&scores[system], &labels, threshold)?;
                Ok([auc(&scores[system], &labels)?, tags.mcc])
            };
            Ok(Critical {
                pair,
                ours: figures(0)?,
                comet_kiwi: figures(1)?,
                predictions: scores[0].clone(),
            })
        };
        critical::PAIRS.into_iter().map(of_pair).collect()
    }

    pub fn wmt22(&self) -> Result<Vec<Ranking>> {
        let of_pair = |(pair, extension): (&'static str, &str)| {
            // LaBSE has no Pashto. The published means include it, so it is read as Persian.
            let covered = pair.replace("ps-", "fa-");
            let judged = self.judge(&covered, wmt22::segments(self.workspace, pair)?.iter())?;
            let ours = |quality: fn(&(f64, Meaning)) -> f64| judged.iter().map(quality).collect();
            let systems: [Vec<f64>; 5] = [
                ours(|(_, meaning)| meaning.rating.into()),
                ours(|(_, meaning)| (-meaning.risk).into()),
                ours(|(hter, _)| -hter),
                wmt22::submission(self.workspace, pair, "baseline")?,
                wmt22::submission(self.workspace, pair, "cometkiwi")?,
            ];
            let labels = wmt22::labels(self.workspace, pair, extension)?;
            Ok(Ranking {
                pair,
                spearman: systems
                    .each_ref()
                    .map(|scores| spearman(scores, &labels).ok()),
                predictions: systems[0].clone(),
            })
        };
        wmt22::PAIRS.into_iter().map(of_pair).collect()
    }

    /// DEMETR's good translations, then each kind of error.
    pub fn demetr(&self, split: &str) -> Result<Vec<Held>> {
        let kinds = [("good", demetr::NUMBERS)].into_iter().chain(demetr::KINDS);
        let of_kind = |(name, file)| {
            let mut rows = Vec::new();
            for (pair, all) in demetr::load(self.workspace, file, split)? {
                let usable = all
                    .into_iter()
                    .filter(|one| name == "good" || one.pert_check);
                rows.extend(usable.map(|one| {
                    row(
                        pair,
                        Segment::new(
                            &one.src_sent,
                            if name == "good" {
                                &one.mt_sent
                            } else {
                                &one.pert_sent
                            },
                        ),
                    )
                }));
            }
            self.held(name, rows)
        };
        kinds.map(of_kind).collect()
    }

    /// Good translations that neither the training nor the limit has seen.
    pub fn false_alarms(&self) -> Result<Vec<Held>> {
        let of_kind = |(name, rows): (_, Vec<(_, Segment<String>)>)| {
            self.held(
                name,
                rows.iter()
                    .map(|(pair, text)| row(*pair, text.map(String::as_str)))
                    .collect(),
            )
        };
        good_rows(self.workspace, false)?
            .into_iter()
            .map(of_kind)
            .collect()
    }

    fn held(&self, name: &'static str, rows: Vec<Row>) -> Result<Held> {
        let (rows, show) = (
            thinned(rows, self.rows),
            self.workspace.progress.under(name),
        );
        let judged = Triage::new(&self.multilingual)
            .progress(&show)
            .judge(&rows)?;
        let scores: Vec<_> = judged.into_iter().flatten().flatten().collect();
        let percent = |holds: fn(&Finding) -> bool| {
            let held = scores
                .iter()
                .filter(|score| score.findings.iter().any(holds));
            100.0 * held.count() as f64 / rows.len() as f64
        };
        Ok(Held {
            name,
            rows: rows.len(),
            by_meaning: percent(|finding| finding.check == Check::Meaning.name()),
            by_any_check: percent(Finding::is_error),
            risks: scores.iter().filter_map(|score| score.risk).collect(),
        })
    }

    /// The HTER and the meaning of each of `segments`, which are raw text.
    fn judge<'s>(
        &self,
        pair: &str,
        segments: impl Iterator<Item = &'s Segment<String>>,
    ) -> Result<Vec<(f64, Meaning)>> {
        let segments: Vec<_> = segments
            .map(|segment| segment.map(String::as_str))
            .collect();
        let show = self.workspace.progress.under(pair);
        let scorer = self
            .multilingual
            .estimator()
            .scorer()
            .pair(pair.parse()?)
            .progress(&show);
        let estimates = estimates(scorer, &segments)?.into_iter();
        estimates
            .map(|one| Ok((one.hter, one.meaning.context("the model gave no risk")?)))
            .collect()
    }
}

fn row(pair: LanguagePair, text: Segment<&str>) -> Row {
    Row {
        pair: Some(pair),
        source: text.source.to_owned(),
        mt: text.mt.to_owned(),
        ..Row::default()
    }
}

pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}
