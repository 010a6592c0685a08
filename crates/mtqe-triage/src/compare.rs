//! Several engines' translations of one job, side by side.

use std::collections::{BTreeMap, HashMap};

use mtqe_core::Verdict;
use mtqe_eval::{Bootstrap, Interval};
use mtqe_formats::{Score, Skip};
use mtqe_language::LanguagePair;
use mtqe_store::Fingerprint;
use serde::Serialize;

use crate::{Error, Inputs, Triage};

/// A smaller gap in mean HTER is the model's own taste, however many segments show it: on WMT21's
/// engines, expert raters agreed with such gaps no more often than by chance.
const LEAST_GAP: f64 = 2.0;
/// With fewer segments a bootstrap's intervals are too narrow.
const LEAST_SEGMENTS: usize = 20;

/// How engines compare on the segments that they all have.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// Those segments. One that an engine left untranslated counts as an HTER of 100.
    pub segments: usize,
    /// The segments that only some engines have, which play no part.
    pub unmatched: usize,
    /// From the lowest mean HTER up.
    pub engines: Vec<Engine>,
    /// Each engine against each later one.
    pub gaps: Vec<Gap>,
}

/// One engine's figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Engine {
    /// As it was given.
    pub name: String,
    /// Its mean HTER.
    pub hter: Mean,
    /// The percentage of its segments that ship, which is 0 without a threshold.
    pub ships: Mean,
    /// The segments that an error holds.
    pub held: usize,
    /// How many errors each check found.
    pub errors: BTreeMap<&'static str, usize>,
    /// How many warnings all of them gave.
    pub warnings: usize,
}

/// The difference between two engines, segment by segment.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Gap {
    /// The engine with the lower mean HTER.
    pub first: String,
    /// The other.
    pub second: String,
    /// The second's HTER less the first's.
    pub hter: Mean,
    /// The first's percentage that ships less the second's.
    pub ships: Mean,
    /// Whether the first is better. If not, the difference is too small to tell.
    pub is_clear: bool,
}

/// A mean over the segments, with its 95% bootstrap interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Mean {
    /// The mean.
    pub value: f64,
    /// The interval.
    #[serde(flatten)]
    pub interval: Interval,
}

/// A source, its languages, and how often it came before.
type Key = (Fingerprint, usize);

impl Triage<'_> {
    /// Scores and checks each named engine's `Inputs`. Segments are matched by their source, so
    /// their order and their ids may differ.
    pub fn compare(&self, engines: &[(String, Inputs)]) -> Result<Comparison, Error> {
        if engines.len() < 2 {
            return Err(Error::usage(
                "give two or more engines to compare: several files, or --mt-column or --mt once for each",
            ));
        }
        let scored: Vec<_> = engines
            .iter()
            .map(|(_, inputs)| self.keyed(inputs))
            .collect::<Result<_, _>>()?;
        let mut counts: HashMap<Key, usize> = HashMap::new();
        for (key, _) in scored.iter().flat_map(|engine| &engine.rows) {
            *counts.entry(*key).or_default() += 1;
        }
        let is_shared = |key: &Key| counts[key] == engines.len();
        let segments = counts.keys().filter(|key| is_shared(key)).count();
        let unmatched = counts.len() - segments;
        if segments < 2 && unmatched == 0 {
            return Err(Error::usage("a comparison needs two segments or more"));
        }
        if segments < 2 || segments < unmatched {
            let pairs = engines
                .iter()
                .zip(&scored)
                .filter_map(|((name, _), engine)| Some(format!("{name} is in {}", engine.pair?)));
            return Err(Error::OtherJobs {
                shared: segments,
                all: counts.len(),
                languages: pairs.collect::<Vec<_>>().join(", "),
            });
        }
        let column = |((name, _), mut engine): (&(String, Inputs), Keyed)| {
            engine.rows.retain(|(key, _)| is_shared(key));
            // Any order will do that is the same for all.
            engine
                .rows
                .sort_by_cached_key(|(key, _)| (key.0.to_string(), key.1));
            Column::new(name, engine.rows.iter().map(|(_, score)| score))
        };
        let mut columns: Vec<Column> = engines
            .iter()
            .zip(scored)
            .map(column)
            .collect::<Result<_, _>>()?;
        columns.sort_by(|a, b| a.engine.hter.value.total_cmp(&b.engine.hter.value));
        let later = |(at, first): (usize, _)| {
            columns[at + 1..]
                .iter()
                .map(move |second| Column::gap(first, second))
        };
        Ok(Comparison {
            segments,
            unmatched,
            gaps: columns
                .iter()
                .enumerate()
                .flat_map(later)
                .collect::<Result<_, _>>()?,
            engines: columns.into_iter().map(|column| column.engine).collect(),
        })
    }

    fn keyed(&self, inputs: &Inputs) -> Result<Keyed, Error> {
        let (mut keyed, mut seen) = (Keyed::default(), HashMap::new());
        self.walk(inputs, None, |_, row, pair, score| {
            let untranslated = (row.skip == Some(Skip::Untranslated)).then(|| Score {
                hter: 100.0,
                ..Score::default()
            });
            let Some(score) = score.or(untranslated) else {
                return;
            };
            let prose = mtqe_markup::Prose::of(&row.source);
            let source = Fingerprint::of(&(
                pair.bare(),
                Vec::from_iter(prose.as_str().split_whitespace()),
            ));
            let before = seen
                .entry(source)
                .and_modify(|count| *count += 1)
                .or_insert(0);
            let score = Score {
                words: None,
                source_words: None,
                ..score
            };
            keyed.rows.push(((source, *before), score));
            keyed.pair.get_or_insert(pair);
        })?;
        Ok(keyed)
    }
}

#[derive(Default)]
struct Keyed {
    rows: Vec<(Key, Score)>,
    /// That of the first row.
    pair: Option<LanguagePair>,
}

/// An engine, with each segment's HTER, and 100 where it ships.
struct Column {
    engine: Engine,
    hter: Vec<f64>,
    ships: Vec<f64>,
}

impl Column {
    fn new<'a>(name: &str, scores: impl Iterator<Item = &'a Score> + Clone) -> Result<Self, Error> {
        let percent = |score: &Score| 100.0 * f64::from(score.verdict == Some(Verdict::Ship));
        let (hter, ships): (Vec<_>, Vec<_>) = scores
            .clone()
            .map(|score| (score.hter, percent(score)))
            .unzip();
        let mut engine = Engine {
            name: name.to_owned(),
            hter: Mean::of(&hter)?,
            ships: Mean::of(&ships)?,
            held: scores.clone().filter(|score| score.is_held()).count(),
            errors: BTreeMap::new(),
            warnings: 0,
        };
        for finding in scores.flat_map(|score| &score.findings) {
            match finding.is_error() {
                true => *engine.errors.entry(finding.check).or_default() += 1,
                false => engine.warnings += 1,
            }
        }
        Ok(Self {
            engine,
            hter,
            ships,
        })
    }

    fn gap(first: &Self, second: &Self) -> Result<Gap, Error> {
        let less =
            |a: &[f64], b: &[f64]| Mean::of(&Vec::from_iter(a.iter().zip(b).map(|(a, b)| a - b)));
        let hter = less(&second.hter, &first.hter)?;
        Ok(Gap {
            first: first.engine.name.clone(),
            second: second.engine.name.clone(),
            ships: less(&first.ships, &second.ships)?,
            is_clear: hter.interval.low > 0.0
                && hter.value >= LEAST_GAP
                && first.hter.len() >= LEAST_SEGMENTS,
            hter,
        })
    }
}

impl Mean {
    fn of(values: &[f64]) -> Result<Self, Error> {
        Ok(Self {
            value: values.iter().sum::<f64>() / values.len() as f64,
            interval: Bootstrap::default().mean_interval(values)?,
        })
    }
}
