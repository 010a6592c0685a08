//! The limit of the `meaning` check, from its false alarms on good translations.

use anyhow::{Context, Result};
use mtqe_core::Segment;
use mtqe_estimator::LanguagePair;
use mtqe_markup::Prose;
use mtqe_multilingual::{Judgement, Model};

use super::lessons::thinned;
use crate::sets::{mqm, translations};
use crate::workspace::Workspace;

/// The share of good translations that the check may hold, over the three kinds alike.
const FALSE_ALARMS: f64 = 0.1;
const ROWS_PER_KIND: usize = 1500;

type Good = Vec<(LanguagePair, Segment<String>)>;

/// The risk that [`FALSE_ALARMS`] of the good rows have a sentence over.
pub fn of(workspace: &Workspace, network: &Model) -> Result<f32> {
    let rows = good_rows(workspace, true)?
        .into_iter()
        .flat_map(|(_, rows)| rows);
    let texts: Vec<_> = rows
        .map(|(_, text)| text.map(|side| Prose::of(side).as_str().to_owned()))
        .collect();
    let tokens: Vec<_> = texts
        .iter()
        .map(|text| text.map(|side| mtqe_text::tokenize(side)))
        .collect();
    let segments: Vec<_> = tokens
        .iter()
        .map(|both| both.map(|side| side.iter().map(AsRef::as_ref).collect()))
        .collect();
    let worst = |judgement: Judgement| {
        let suspects = judgement
            .sentences
            .into_iter()
            .filter_map(|sentence| sentence.suspect);
        suspects.map(|suspect| suspect.risk).fold(0.0, f32::max)
    };
    let judgements = network.judge(
        &*workspace.encoder()?,
        &segments,
        &workspace.progress.under("limit"),
    )?;
    let mut risks: Vec<f32> = judgements.into_iter().map(worst).collect();
    risks.sort_by(|a, b| b.total_cmp(a));
    let at = (FALSE_ALARMS * risks.len() as f64) as usize;
    risks
        .get(at)
        .copied()
        .context("there are no good translations")
}

/// Three kinds of good translation that no lesson has. One half of each sets the limit, and the
/// other measures it.
pub fn good_rows(workspace: &Workspace, is_for_limit: bool) -> Result<[(&'static str, Good); 3]> {
    let halves = |groups: Vec<Good>| {
        let half = |mut first: Good| {
            let second = first.split_off(first.len() / 2);
            if is_for_limit { first } else { second }
        };
        thinned(groups.into_iter().flat_map(half).collect(), ROWS_PER_KIND)
    };
    let by_people = |sets: Vec<translations::Translations>| {
        let of_set = |set: &translations::Translations| {
            (set.held_out()
                .map(|row| (set.pair, row.segment().map(|&text| text.to_owned()))))
            .collect()
        };
        halves(sets.iter().map(of_set).collect())
    };
    let faultless = |(_, rows): (String, Vec<mqm::Row>)| -> Result<Good> {
        let is_good = |row: &mqm::Row| row.is_held_out && row.errors.is_empty() && !row.is_human();
        rows.into_iter()
            .filter(is_good)
            .map(|row| Ok((row.pair.parse()?, row.segment)))
            .collect()
    };
    let machines = mqm::wmt21(workspace)?
        .into_iter()
        .map(faultless)
        .collect::<Result<_>>()?;
    Ok([
        ("MT in which experts found no error", halves(machines)),
        ("news, by people", by_people(translations::news(workspace)?)),
        (
            "interface strings, by people",
            by_people(translations::interface(workspace)?),
        ),
    ])
}
