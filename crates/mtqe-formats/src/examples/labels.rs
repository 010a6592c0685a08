//! Labels: their scale, and whether they are HTER at all.

use std::collections::HashSet;

use crate::language_names::words;
use crate::row::Entry;
use crate::{Error, Problem, Reader, Scale, parse_number};

/// Fewer labels than this have no shape to go by.
const LEAST_LABELS: usize = 8;
/// The top of the rating scales that people use.
const TOP_RATING: f64 = 10.0;
/// A correlation with the post-edits below this is no chance.
const OPPOSED: f64 = -0.3;
/// Measures for which higher is better.
const QUALITIES: [&str; 11] = [
    "bleu",
    "bleurt",
    "chrf",
    "comet",
    "cometkiwi",
    "confidence",
    "da",
    "meteor",
    "quality",
    "rating",
    "similarity",
];

struct Label<'a> {
    entry: &'a Entry,
    value: f64,
}

/// Each entry's label, from 0 to 100.
pub(super) fn read(
    entries: &[Entry],
    reader: &Reader,
    stated: Option<Scale>,
    remarks: &mut Vec<String>,
) -> Result<Vec<Option<f64>>, Error> {
    let fail = |problem: Problem, entry: &Entry| problem.at(&reader.name, entry.row.line);
    // Each value, and whether it is a percentage, which needs no scale.
    let mut values = Vec::new();
    let mut unscaled = Vec::new();
    for entry in entries {
        let Some(text) = &entry.label else {
            values.push(None);
            continue;
        };
        let percentage = text.trim().strip_suffix('%');
        let value = parse_number(percentage.unwrap_or(text)).filter(|&value| value >= 0.0);
        let value = value.ok_or_else(|| fail(Problem::Label(text.clone()), entry))?;
        unscaled.extend(percentage.is_none().then_some(Label { entry, value }));
        values.push(Some((value, percentage.is_some())));
    }
    let mut doubt = |cause: String, is_sure: bool| {
        if is_sure && stated.is_none() {
            return Err(Problem::UnlikeHter(cause).at(&reader.name, None));
        }
        remarks.push(format!("check that the labels are HTER: {cause}"));
        Ok(())
    };
    if let Some(cause) = classes(&unscaled) {
        doubt(cause, true)?;
    }
    let scale = stated.map_or_else(|| tell_scale(&unscaled), Ok);
    let top = scale
        .map_err(|odd| fail(Problem::LabelScale(odd.value), odd.entry))?
        .top();
    // Capping would turn a wrong column or scale into labels of 100.
    let over = |limit: f64| unscaled.iter().filter(move |label| label.value > limit);
    if let Some(&Label { entry, value }) = over(2.0 * top).next()
        && 2 * over(2.0 * top).count() > over(0.0).count()
    {
        return Err(fail(Problem::LabelRange { label: value, top }, entry));
    }
    let to_hter = |(value, is_percentage): (f64, bool)| match is_percentage {
        true => value.min(100.0),
        false => (value * (100.0 / top)).min(100.0),
    };
    let labels: Vec<_> = values.into_iter().map(|value| value.map(to_hter)).collect();

    let column = reader.label_column().map(str::to_lowercase);
    let names = column.as_deref().map(words).unwrap_or_default();
    let (count, high) = (
        labels.iter().flatten().count(),
        labels.iter().flatten().filter(|&&hter| hter > 50.0).count(),
    );
    match agreement(entries, &labels) {
        Some(correlation) if correlation < OPPOSED => {
            let cause = "they fall where the post-edits change more, so higher means better";
            return Err(Problem::NotHter(cause.into()).at(&reader.name, None));
        }
        _ if let Some(name) = names.iter().find(|name| QUALITIES.contains(name)) => {
            doubt(format!("for `{name}`, higher means better"), true)?;
        }
        // Poor MT has such labels too, so a column that is called HTER is believed.
        None if count >= LEAST_LABELS && 2 * high > count => {
            let is_named = names.iter().any(|name| ["hter", "ter"].contains(name));
            let cause = "most are in the upper half of their scale, as scores are for which higher means better";
            doubt(cause.into(), column.is_some() && !is_named)?;
        }
        _ => {}
    }
    if stated.is_none() && !unscaled.is_empty() {
        remarks.push(format!("labels read on the 0-{top} scale"));
    }
    Ok(labels)
}

/// Says how the labels show that they are classes or ratings, if they do.
fn classes(labels: &[Label]) -> Option<String> {
    let values = || labels.iter().map(|label| label.value);
    let top = values().fold(0.0, f64::max);
    if labels.len() < LEAST_LABELS || top == 0.0 {
        return None;
    }
    if [1.0, 100.0].contains(&top) && values().all(|value| value == 0.0 || value == top) {
        return Some(format!(
            "each is 0 or {top}, as for OK and BAD, where {top} may mean good"
        ));
    }
    let are_ratings = top <= TOP_RATING && values().all(|value| value.fract() == 0.0);
    are_ratings.then(|| format!("each is a whole number up to {top}, as ratings are"))
}

/// Pearson's correlation of the labels with the share of the MT's words that the post-edit lacks.
fn agreement(entries: &[Entry], labels: &[Option<f64>]) -> Option<f64> {
    let point = |(entry, label): (&Entry, &Option<f64>)| {
        let label = (*label)?;
        let kept: HashSet<_> = entry.post_edit.as_ref()?.split_whitespace().collect();
        let words = entry.row.mt.split_whitespace();
        let lost = words.clone().filter(|word| !kept.contains(word)).count();
        Some([label, lost as f64 / words.count().max(1) as f64])
    };
    let points: Vec<_> = entries.iter().zip(labels).filter_map(point).collect();
    let mean = [0, 1]
        .map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64);
    let moment = |a: usize, b: usize| -> f64 {
        points
            .iter()
            .map(|point| (point[a] - mean[a]) * (point[b] - mean[b]))
            .sum()
    };
    let correlation = moment(0, 1) / (moment(0, 0) * moment(1, 1)).sqrt();
    (points.len() >= LEAST_LABELS && correlation.is_finite()).then_some(correlation)
}

/// The scale of most labels, or a label that contradicts it.
///
/// The maximum does not tell, as uncapped TER passes 1. But on the 0-100 scale a label in (0, 1]
/// means one edit in over 100 words, which is rare.
fn tell_scale<'a>(labels: &'a [Label]) -> Result<Scale, &'a Label<'a>> {
    let edited = labels.iter().filter(|label| label.value > 0.0);
    let (small, large): (Vec<_>, Vec<_>) = edited.partition(|label| label.value <= 1.0);
    if small.len() > large.len() || large.iter().all(|label| label.value <= 2.0) {
        // Uncapped TER has the odd outlier, but not many.
        let huge: Vec<_> = large
            .into_iter()
            .filter(|label| label.value > 5.0)
            .collect();
        return if huge.len() * 100 > labels.len() {
            Err(huge[0])
        } else {
            Ok(Scale::One)
        };
    }
    if small.len() > 2 && small.len() * 10 > large.len() {
        return Err(small[0]);
    }
    Ok(Scale::Hundred)
}
