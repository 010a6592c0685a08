//! The checks of numbers and units: DEMETR's changed numbers, and faults planted in the news.

use std::ops::Range;

use anyhow::Result;
use mtqe_checks::{Check, Segment};
use rayon::prelude::*;

use super::{holds, only};
use crate::check::Checks;
use crate::sets::demetr;
use crate::sets::translations::{Row, Translations};

const MIN_PERCENT_HELD: f64 = 95.0;
const MAX_NEWS_MEAN: f64 = 1.5;
const MAX_NEWS_LANGUAGE: f64 = 4.0;
const MAX_INTERFACE: f64 = 0.3;

/// Damages the run of digits at a place in a translation, if it is of a kind to be so damaged.
type Fault = fn(&str, Range<usize>) -> Option<String>;

const FAULTS: [(&str, Fault); 7] = [
    ("a changed digit", |text, run| {
        let next = (text.as_bytes()[run.end - 1] - b'0' + 1) % 10;
        Some(replaced(text, run.end - 1..run.end, &next.to_string()))
    }),
    ("a dropped digit", |text, run| {
        (run.len() > 1 && !text[run.clone()].starts_with('0'))
            .then(|| replaced(text, run.end - 1..run.end, ""))
    }),
    ("an added digit", |text, run| {
        Some(replaced(text, run.end..run.end, "7"))
    }),
    ("a dropped number", |text, run| {
        Some(replaced(text, run, ""))
    }),
    ("a moved separator", |text, run| {
        let after = text.get(run.end..run.end + 2)?;
        let is_separator =
            after.starts_with(['.', ',']) && after.ends_with(|c: char| c.is_ascii_digit());
        is_separator.then(|| {
            replaced(
                text,
                run.end..run.end + 2,
                &after.chars().rev().collect::<String>(),
            )
        })
    }),
    ("an added minus", |text, run| {
        let before = text[..run.start].strip_suffix(' ')?;
        before
            .ends_with(char::is_alphabetic)
            .then(|| replaced(text, run.start..run.start, "-"))
    }),
    ("a changed unit", changed_unit),
];

/// Units as the translations write them, each with another of its kind.
const OTHER_UNITS: [(&str, &str); 24] = [
    ("%", "‰"),
    ("$", "€"),
    ("€", "$"),
    ("£", "€"),
    ("USD", "EUR"),
    ("euro", "USD"),
    ("km", "cm"),
    ("cm", "mm"),
    ("kg", "mg"),
    ("км", "см"),
    ("долларов", "евро"),
    ("часов", "минут"),
    ("Stunden", "Tage"),
    ("Meilen", "Kilometer"),
    ("ans", "mois"),
    ("años", "meses"),
    ("美元", "欧元"),
    ("英里", "公里"),
    ("ドル", "円"),
    ("マイル", "キロ"),
    ("달러", "유로"),
    ("डॉलर", "यूरो"),
    ("دولار", "يورو"),
    ("ไมล์", "กิโลเมตร"),
];

pub fn run(checks: &mut Checks, news: &[Translations], interface: &[Translations]) -> Result<()> {
    demetr(checks)?;
    false_alarms(checks, news, interface);
    planted(checks, news);
    Ok(())
}

fn demetr(checks: &mut Checks) -> Result<()> {
    let (mut in_digits, mut in_words, mut intact) = (Vec::new(), Vec::new(), Vec::new());
    for (pair, rows) in demetr::load(checks.workspace, demetr::NUMBERS, "test")? {
        // A changed number in a name, as in F-35, is a changed product code.
        let checker = only(&[Check::Numbers, Check::Units, Check::Addresses], pair);
        for row in rows.iter().filter(|row| row.pert_check) {
            let [good, bad] = [&row.mt_sent, &row.pert_sent]
                .map(|text| text.matches(char::is_numeric).collect::<String>());
            let changes = if good == bad {
                &mut in_words
            } else {
                &mut in_digits
            };
            changes.push(holds(&checker, Segment::new(&row.src_sent, &row.pert_sent)));
            intact.push(holds(&checker, Segment::new(&row.src_sent, &row.mt_sent)));
        }
    }
    let what = |count, kind| format!("% of DEMETR's {count} {kind} that are held");
    checks.at_least(
        &what(in_digits.len(), "changed numbers in digits"),
        percent(&in_digits),
        MIN_PERCENT_HELD,
    );
    for (kind, held) in [
        ("changed numbers in words", in_words),
        ("translations before the change", intact),
    ] {
        checks.report(&what(held.len(), kind), format!("{:.1}", percent(&held)));
    }
    Ok(())
}

fn false_alarms(checks: &mut Checks, news: &[Translations], interface: &[Translations]) {
    let held = |set: &Translations, rows: Vec<&Row>| {
        let checker = only(&[Check::Numbers, Check::Units], set.pair);
        rows.iter()
            .map(|row| holds(&checker, Segment::new(&row.source, &row.target)))
            .collect::<Vec<_>>()
    };
    let news: Vec<_> = news
        .par_iter()
        .map(|set| held(set, other_half(set).collect()))
        .collect();
    let worst = news.iter().map(|held| percent(held)).fold(0.0, f64::max);
    checks.at_most(
        "% of news held for numbers or units",
        percent(&news.concat()),
        MAX_NEWS_MEAN,
    );
    checks.at_most("the same in the worst language", worst, MAX_NEWS_LANGUAGE);
    // Nothing was tuned on the interface, which has few numbers, so all of it counts.
    let interface: Vec<_> = interface
        .par_iter()
        .map(|set| held(set, set.rows.iter().collect()))
        .collect();
    checks.at_most(
        "% of interface strings held for numbers or units",
        percent(&interface.concat()),
        MAX_INTERFACE,
    );
}

/// Each fault is planted in turn at every run of digits that a translation shares with its source.
fn planted(checks: &mut Checks, news: &[Translations]) {
    let of_language = |set: &Translations| {
        let checker = only(&[Check::Numbers, Check::Units, Check::Addresses], set.pair);
        let mut held = FAULTS.map(|_| Vec::new());
        for row in
            other_half(set).filter(|row| !holds(&checker, Segment::new(&row.source, &row.target)))
        {
            for run in
                digit_runs(&row.target).filter(|run| row.source.contains(&row.target[run.clone()]))
            {
                for ((_, fault), held) in FAULTS.iter().zip(&mut held) {
                    held.extend(
                        fault(&row.target, run.clone())
                            .map(|bad| holds(&checker, Segment::new(&row.source, &bad))),
                    );
                }
            }
        }
        held
    };
    let by_language: Vec<_> = news.par_iter().map(of_language).collect();
    for (index, (name, _)) in FAULTS.iter().enumerate() {
        let held: Vec<bool> = by_language
            .iter()
            .flat_map(|held| held[index].iter().copied())
            .collect();
        checks.at_least(
            &format!("% of {} sentences with {name} that are held", held.len()),
            percent(&held),
            MIN_PERCENT_PLANTED,
        );
    }
}

/// Lower than for DEMETR, since some damage changes no value: a number that is said twice, a dash before a year.
const MIN_PERCENT_PLANTED: f64 = 90.0;

/// These two checks were tuned on the lines that the others hold out, so they are measured on the rest.
fn other_half(set: &Translations) -> impl Iterator<Item = &Row> {
    set.rows.iter().filter(|row| !row.is_held_out)
}

fn changed_unit(text: &str, run: Range<usize>) -> Option<String> {
    let (before, after) = (text[..run.start].trim_end(), text[run.end..].trim_start());
    OTHER_UNITS.iter().find_map(|(unit, other)| {
        let is_word_end = |rest: &str| !unit.is_ascii() || !rest.starts_with(char::is_alphabetic);
        let start = match after.strip_prefix(unit) {
            Some(rest) if is_word_end(rest) => text.len() - after.len(),
            _ => before
                .strip_suffix(unit)
                .filter(|_| !unit.contains(char::is_lowercase))?
                .len(),
        };
        Some(replaced(text, start..start + unit.len(), other))
    })
}

fn digit_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let runs = text
        .as_bytes()
        .chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
    let ranges = runs.scan(0, |end, run| {
        *end += run.len();
        Some(*end - run.len()..*end)
    });
    ranges.filter(|run| text.as_bytes()[run.start].is_ascii_digit())
}

fn replaced(text: &str, place: Range<usize>, new: &str) -> String {
    [&text[..place.start], new, &text[place.end..]].concat()
}

fn percent(held: &[bool]) -> f64 {
    100.0 * held.iter().filter(|is_held| **is_held).count() as f64 / held.len() as f64
}
