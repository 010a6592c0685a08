//! Section 4.7: the dev rows that needed far more editing than predicted.

use mtqe_metrics::{Edit, Ter};
use mtqe_report::{Example, Mark, Plot, Report};

use super::published::DISCUSSED_ROW;
use crate::study::Data;

const SHOWN: usize = 5;

pub(super) fn add(report: &mut Report, data: &Data, predictions: &[f64]) {
    report.section("4.7 The worst under-predictions");
    let point = |row: usize| (data.labels[row], predictions[row]);
    let points: Vec<_> = data.dev.clone().map(point).collect();
    report.plot(Plot::parity(
        "The last row on dev. Below the line, it predicts too little editing",
        ["HTER", "predicted HTER"],
        &points,
    ));

    report.paragraph(
        "Red or [-word-] was removed or replaced, green or {+word+} was added, and yellow or \
         (>word>) was moved.",
    );
    let mut rows: Vec<usize> = data.dev.clone().collect();
    let shortfall = |row: usize| data.labels[row] - predictions[row];
    rows.sort_by(|&a, &b| shortfall(b).total_cmp(&shortfall(a)));
    let mut shown = Vec::new();
    if data.name == "wmt16" {
        let (number, published) = DISCUSSED_ROW;
        let title = format!(
            "The paper's example, for which it predicts {published:.1}. Training row {number}, out of fold"
        );
        shown.push((number - 1, title));
    }
    let titled = |row| (row, format!("Dev row {}", row - data.dev.start + 1));
    shown.extend(rows.into_iter().take(SHOWN).map(titled));
    for (row, title) in shown {
        let segment = &data.segments[row];
        let post_edit = data.post_edits[row].as_deref().unwrap_or_default();
        let (mt_marks, post_edit_marks) = marks(&segment.mt, post_edit);
        let line = |label: &str, words: &[String], marks: Vec<Mark>| {
            (label.to_owned(), words.iter().cloned().zip(marks).collect())
        };
        report.example(Example {
            title: format!(
                "{title}: HTER {:.1}, predicted {:.1}",
                data.labels[row], predictions[row]
            ),
            lines: vec![
                line(
                    "SRC",
                    &segment.source,
                    vec![Mark::Kept; segment.source.len()],
                ),
                line("MT", &segment.mt, mt_marks),
                line("PE", post_edit, post_edit_marks),
            ],
        });
    }
}

fn marks(mt: &[String], post_edit: &[String]) -> (Vec<Mark>, Vec<Mark>) {
    // The 2016 labels count a change of letter case as an edit.
    let ter = Ter {
        case_sensitive: true,
        shifts: true,
    };
    let (mut mt_marks, mut post_edit_marks) = (Vec::new(), vec![Mark::Added; post_edit.len()]);
    for token in ter.align(mt, post_edit).tokens {
        let mark = match token.edit {
            Edit::Kept if token.shifted => Mark::Moved,
            Edit::Kept => Mark::Kept,
            Edit::Substituted | Edit::Deleted => Mark::Removed,
        };
        if let (Edit::Kept, Some(at)) = (token.edit, token.reference) {
            post_edit_marks[at] = mark;
        }
        mt_marks.push(mark);
    }
    (mt_marks, post_edit_marks)
}
