//! Paragraphs of consecutive held-out news lines, intact and with one line damaged.

use mtqe_checks::Check::{self, Language, Sentences};
use mtqe_checks::Segment;
use rayon::prelude::*;

use super::{holds, only};
use crate::check::Checks;
use crate::sets::translations::{Row, Translations};

/// A paragraph has the false alarms of all its lines.
const MAX_PERCENT_INTACT_HELD: f64 = 3.0;
const LEAST_LINES: usize = 2;
const MOST_LINES: usize = 8;

/// What is done to the translations, given one line's index, its source and a foreign line.
type Damage = for<'a> fn(&mut Vec<&'a str>, usize, &'a str, &'a str);

/// Each with the checks that may hold it, and the least share to hold, which is a few points under
/// that on the tuning half. A copied line with no full stop is no sentence, but a copied run.
const FAULTS: [(&str, &[Check], f64, Damage); 4] = [
    ("dropped", &[Sentences], 85.0, |lines, at, _, _| {
        _ = lines.remove(at)
    }),
    ("added", &[Sentences], 80.0, |lines, at, _, foreign| {
        lines.insert(at, foreign)
    }),
    ("repeated", &[Sentences], 95.0, |lines, at, _, _| {
        lines.insert(at, lines[at])
    }),
    (
        "left untranslated",
        &[Sentences, Language],
        95.0,
        |lines, at, source, _| lines[at] = source,
    ),
];

pub fn run(checks: &mut Checks, news: &[Translations]) {
    let mean = |rules: &[Check], damage: Damage| {
        let shares = news.par_iter().map(|set| percent_held(set, rules, damage));
        shares.sum::<f64>() / news.len() as f64
    };
    let intact = mean(&[Sentences], |_, _, _, _| ());
    checks.at_most(
        "% of intact paragraphs that `sentences` holds",
        intact,
        MAX_PERCENT_INTACT_HELD,
    );
    for (name, rules, least, damage) in FAULTS {
        let what = format!("% of paragraphs with a line {name} that are held");
        checks.at_least(&what, mean(rules, damage), least);
    }
}

fn percent_held(set: &Translations, rules: &[Check], damage: Damage) -> f64 {
    let checker = only(rules, set.pair);
    let rows: Vec<&Row> = set.held_out().collect();
    let (mut start, mut count, mut held) = (0, 0, 0);
    for length in (LEAST_LINES..=MOST_LINES).cycle() {
        let Some(paragraph) = rows.get(start..start + length) else {
            break;
        };
        let sources: Vec<&str> = paragraph.iter().map(|row| row.source.as_str()).collect();
        let mut lines: Vec<&str> = paragraph.iter().map(|row| row.target.as_str()).collect();
        // Each length comes round once a cycle, and its damaged line moves on by one.
        let at = count / (MOST_LINES - LEAST_LINES + 1) % length;
        damage(
            &mut lines,
            at,
            sources[at],
            &rows[(start + rows.len() / 2) % rows.len()].target,
        );
        held += usize::from(holds(
            &checker,
            Segment::new(&sources.join(" "), &lines.join(" ")),
        ));
        (start, count) = (start + length, count + 1);
    }
    100.0 * held as f64 / count as f64
}
