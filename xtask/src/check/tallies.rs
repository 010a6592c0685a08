//! `quote` against the editing that was really done, and `compare` against experts' ratings.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use mtqe_estimator::{Estimator, Kind, Start, Trainer};
use mtqe_triage::{BANDS, Check, Inputs, Model, Row, Tokenization, Triage};
use serde_json::{Value, json};

use super::Checks;
use crate::built_in::lessons::{TEAMS, thinned};
use crate::built_in::multilingual;
use crate::corpus::Corpus;
use crate::leaderboard::row::rows;
use crate::sets::mqm;

const ADAPTING_ROWS: usize = 300;
/// How many points a band's share may be off.
const GOAL: f64 = 6.0;
/// A set that is short of that, and its bound. The true shares of its 300 rows are themselves 7.4
/// points from dev's.
const SHORT: (&str, f64) = ("mlqe-ru-en", 13.0);

pub fn run(checks: &mut Checks) -> Result<()> {
    checks.workspace.encoder()?;
    // Each with a model that has seen none of the set's labels.
    quote(checks, "wmt16", &Estimator::built_in()?)?;
    if checks.full {
        let smaller = multilingual::smaller(checks.workspace)?;
        TEAMS[0]
            .iter()
            .try_for_each(|set| quote(checks, set, &smaller))?;
        compare(checks)?;
    }
    Ok(())
}

fn quote(checks: &mut Checks, set: &str, start: &Estimator) -> Result<()> {
    let Corpus {
        pair, train, dev, ..
    } = Corpus::load(checks.workspace, set)?;
    let trainer = Trainer::new(Kind::Neural, pair.parse()?).start(Start::Model(start));
    let model = Model::from(
        trainer
            .tokenization(Tokenization::Given)
            .train(&thinned(rows(&train), ADAPTING_ROWS))?,
    );

    // Every row is to be in a band, so none is held or repeated.
    let unique: BTreeMap<_, _> = dev.src.iter().zip(dev.mt.iter().zip(&dev.hter)).collect();
    let folder = tempfile::tempdir()?;
    let job = unique
        .iter()
        .map(|(source, (mt, _))| json!({"src": source, "mt": mt}));
    let inputs = write(&folder.path().join("job.jsonl"), job)?;
    let triage = Triage::new(&model)
        .tokenization(Tokenization::Given)
        .skip(Check::ALL.iter().copied());
    let expected = triage
        .quote(&inputs, None)?
        .total
        .bands
        .map(|band| band.words);
    let mut actual = [0.0; BANDS.len()];
    for (source, (_, &hter)) in unique {
        let row = Row {
            source: source.clone(),
            ..Row::default()
        };
        actual[BANDS.partition_point(|&top| top < hter)] += row.source_words() as f64;
    }
    let [expected, actual] =
        [expected, actual].map(|words| words.map(|band| 100.0 * band / words.iter().sum::<f64>()));
    checks.report(
        &format!("{set}, % of words in each band"),
        format!("quoted {expected:.1?}, true {actual:.1?}"),
    );
    checks.agree(
        &format!("{set}, adapted on {ADAPTING_ROWS} rows"),
        &expected,
        &actual,
        if set == SHORT.0 { SHORT.1 } else { GOAL },
    );
    Ok(())
}

/// On the held-out documents of each set, without the human translations.
fn compare(checks: &mut Checks) -> Result<()> {
    let (model, folder) = (Model::built_in()?, tempfile::tempdir()?);
    let (mut pairs, mut called, mut agreed) = (0, 0, 0);
    for (name, rows) in mqm::wmt21(checks.workspace)? {
        let mut by_engine = BTreeMap::<&str, Vec<&mqm::Row>>::new();
        for row in rows.iter().filter(|row| row.is_held_out && !row.is_human()) {
            by_engine.entry(&row.system).or_default().push(row);
        }
        let Some(pair) = by_engine
            .values()
            .flatten()
            .next()
            .map(|row| row.pair.clone())
        else {
            continue;
        };
        let is_shared = |row: &&mqm::Row| {
            (by_engine.values()).all(|rows| {
                rows.iter()
                    .any(|other| other.segment.source == row.segment.source)
            })
        };
        let (mut engines, mut penalties) = (Vec::new(), BTreeMap::new());
        for (&engine, rows) in &by_engine {
            let rows: Vec<_> = rows.iter().copied().filter(is_shared).collect();
            penalties.insert(
                engine,
                rows.iter().map(|row| row.penalty()).sum::<f32>() / rows.len() as f32,
            );
            let job = rows
                .iter()
                .map(|row| json!({"src": row.segment.source, "mt": row.segment.mt}));
            engines.push((
                engine.to_owned(),
                write(&folder.path().join(format!("{engine}.jsonl")), job)?,
            ));
        }
        let comparison = Triage::new(&model)
            .pair(Some(pair.parse()?))
            .compare(&engines)?;
        let clear: Vec<_> = comparison.gaps.iter().filter(|gap| gap.is_clear).collect();
        let right = clear
            .iter()
            .filter(|gap| penalties[&*gap.first] < penalties[&*gap.second])
            .count();
        let (all, segments) = (comparison.gaps.len(), comparison.segments);
        checks.report(
            &name,
            format!(
                "{segments} segments; calls {} of {all} pairs, {right} as the raters",
                clear.len()
            ),
        );
        (pairs, called, agreed) = (pairs + all, called + clear.len(), agreed + right);
    }
    checks.report(
        "% of pairs of engines that are called different",
        format!("{:.1}", 100.0 * called as f64 / pairs as f64),
    );
    checks.at_least(
        "% of those on which the raters agree",
        100.0 * agreed as f64 / called as f64,
        80.0,
    );
    Ok(())
}

fn write(path: &Path, rows: impl Iterator<Item = Value>) -> Result<Inputs> {
    std::fs::write(path, rows.map(|row| format!("{row}\n")).collect::<String>())?;
    Ok(Inputs::path(path))
}
