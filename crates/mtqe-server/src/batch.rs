//! Scores requests together, and gives each its own rows.

use std::panic::{AssertUnwindSafe, catch_unwind};

use axum::http::StatusCode;
use mtqe_listener::Refusal;
use mtqe_triage::{
    Error, Fault, JsonRow, Judged, LanguagePair, Progress, Row, Silent, Skip, Triage,
};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::lane::{Answer, Job, bug};
use crate::metrics::Metrics;
use crate::request::Order;

/// A request whose segments have been read.
struct Read<'a> {
    order: &'a Order,
    model_name: &'a str,
    triage: Triage<'a>,
    rows: Vec<Row>,
    /// For each segment, why it is not among `rows`.
    errors: Vec<Option<Error>>,
    pair: LanguagePair,
}

#[derive(Serialize)]
struct Segments<'a> {
    segments: Vec<Entry<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Entry<'a> {
    Row(JsonRow<'a>),
    Bad {
        id: Id<'a>,
        status: &'static str,
        error: String,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
enum Id<'a> {
    Given(&'a RawValue),
    Number(usize),
}

/// Replies to each of `jobs`.
pub(crate) fn answer(jobs: Vec<Job>, models: &[(String, Triage)], metrics: &Metrics) {
    metrics.batch(jobs.iter().map(|job| job.order.segments.len()).sum());
    let attempt = |jobs: &[Job]| {
        let together = AssertUnwindSafe(|| answer_together(jobs, models, metrics));
        catch_unwind(together).unwrap_or_else(|_| Err(bug()))
    };
    let answers = match attempt(&jobs) {
        Ok(answers) => answers,
        Err(refusal) if jobs.len() == 1 => vec![Err(refusal)],
        // One request's fault must not fail the others.
        Err(_) => (jobs.chunks(1))
            .map(|job| attempt(job)?.swap_remove(0))
            .collect(),
    };
    for (job, answer) in jobs.into_iter().zip(answers) {
        // A client that has gone needs no answer.
        let _ = job.reply.send(answer);
    }
}

fn answer_together(
    jobs: &[Job],
    models: &[(String, Triage)],
    metrics: &Metrics,
) -> Result<Vec<Result<Answer, Refusal>>, Refusal> {
    // A client can cancel only a batch that it has to itself.
    let progress: &dyn Progress = match jobs {
        [alone] => alone,
        _ => &Silent,
    };
    let requests = jobs
        .par_iter()
        .map(|job| Read::new(&job.order, models, progress));
    let requests: Vec<_> = requests.collect();
    let sound = requests.iter().flatten();
    let sound: Vec<_> = sound.map(|read| (&read.triage, &read.rows[..])).collect();
    let mut judged = Triage::judge_together(&sound).map_err(refusal)?.into_iter();
    let write = |read: Result<Read, Refusal>| read?.write(&judged.next().ok_or_else(bug)?, metrics);
    Ok(requests.into_iter().map(write).collect())
}

impl<'a> Read<'a> {
    fn new(
        order: &'a Order,
        models: &'a [(String, Triage<'a>)],
        progress: &'a dyn Progress,
    ) -> Result<Self, Refusal> {
        let (model_name, triage) = &models[order.model];
        let triage = triage.clone().pair(order.pair);
        let triage = triage.threshold(order.threshold).progress(progress);
        let segments = triage.read_json(order.segments.iter().map(|json| json.get()));
        // The catalogue knows that a model takes any pair, but not which languages it lacks.
        let segments =
            segments.map_err(|error| Refusal::new(StatusCode::NOT_FOUND, error.to_string()))?;
        let mut rows = Vec::new();
        let errors = (segments.into_iter())
            .map(|segment| segment.map(|row| rows.push(row)).err())
            .collect();
        Ok(Self {
            pair: triage.pair_of_rows(&rows).map_err(refusal)?,
            order,
            model_name,
            triage,
            rows,
            errors,
        })
    }

    fn write(&self, judged: &[Judged], metrics: &Metrics) -> Result<Answer, Refusal> {
        let mut rows = self.rows.iter().zip(judged);
        let mut segments = Vec::with_capacity(self.errors.len());
        for (index, error) in self.errors.iter().enumerate() {
            let bad = |error: &dyn ToString| {
                let id = (self.order.id_of(index)).map_or(Id::Number(index + 1), Id::Given);
                let (status, error) = ("error", error.to_string());
                (status, Entry::Bad { id, status, error })
            };
            let (outcome, entry) = match error {
                Some(error) => bad(error),
                None => match rows.next().ok_or_else(bug)? {
                    (_, Err(too_long)) => bad(too_long),
                    (row, Ok(score)) => {
                        let verdict = score.as_ref().and_then(|score| score.verdict);
                        let status = row.skip.map_or("scored", Skip::name);
                        let row = JsonRow::new(row, score.as_ref(), self.order.threshold.is_some());
                        (
                            verdict.map_or(status, |verdict| verdict.name()),
                            Entry::Row(row),
                        )
                    }
                },
            };
            metrics.segment(self.model_name, outcome);
            segments.push(entry);
        }
        Ok(Answer {
            json: serde_json::to_vec(&Segments { segments }).map_err(|_| bug())?,
            pair: self.pair,
        })
    }
}

fn refusal(error: Error) -> Refusal {
    let status = match error.fault() {
        Fault::Input => StatusCode::UNPROCESSABLE_ENTITY,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    };
    Refusal::new(status, error.to_string())
}
