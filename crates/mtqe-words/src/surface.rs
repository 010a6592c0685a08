//! Evidence that needs no training: shapes, lengths, copied words and repetition.

use mtqe_learn::mean;
use mtqe_text::{find_file_names, find_urls};

use crate::form::{Form, Sentence, Shape, length};

/// The features of a position: its own, then its sentence's.
pub(crate) const WIDTH: usize = 15 + SENTENCE_WIDTH;
const SENTENCE_WIDTH: usize = 16;

/// A row for each position. `ratio` is the usual length of a translation over its source's.
pub(crate) fn features(sentence: &Sentence, ratio: f32) -> Vec<f32> {
    let Sentence { source, mt, .. } = sentence;
    let copied = matches(mt, source, false);
    let repeated = matches(mt, mt, true);
    let addresses = addresses(&sentence.text.mt);
    let of_sentence = sentence_features(sentence, ratio, &copied, &repeated);
    let mut features = Vec::with_capacity(sentence.positions() * WIDTH);
    for position in 0..sentence.positions() {
        let form = Form::near(mt, position, 0);
        let run = |runs: &[usize]| {
            runs.get(position)
                .map_or(0.0, |&run| (run.min(8) as f32).ln_1p())
        };
        let count =
            |forms: &[Form]| forms.iter().filter(|other| other.word == form.word).count() as f32;
        features.extend(
            [
                Shape::Capitalised,
                Shape::InnerCapital,
                Shape::WithDigit,
                Shape::Punctuation,
                Shape::Symbol,
                Shape::Edge,
            ]
            .map(|shape| f32::from(form.shape == shape)),
        );
        features.extend([
            f32::from(position == 0),
            position as f32 / mt.len() as f32,
            (form.chars.min(40) as f32).ln_1p(),
            f32::from(addresses.get(position) == Some(&true)),
            run(&copied),
            run(&repeated),
            f32::from(form.is_word() && source.iter().any(|other| other.stem == form.stem)),
            count(mt).ln_1p(),
            count(source).ln_1p(),
        ]);
        features.extend(of_sentence);
    }
    features
}

fn sentence_features(
    sentence: &Sentence,
    ratio: f32,
    copied: &[usize],
    repeated: &[usize],
) -> [f32; SENTENCE_WIDTH] {
    let Sentence { source, mt, .. } = sentence;
    let share = |runs: &[usize], least| mean(runs.iter().map(|&run| f32::from(run >= least)));
    let surplus = |keep: fn(&Form) -> bool| {
        let count = |forms: &[Form]| forms.iter().filter(|form| keep(form)).count() as f32;
        (count(mt) - count(source)).clamp(-4.0, 4.0)
    };
    let copied_share = |keep: fn(&Form) -> bool| {
        let kept = mt.iter().zip(copied).filter(|(form, _)| keep(form));
        mean(kept.map(|(_, &run)| f32::from(run > 0)))
    };
    let is_closed = |forms: &[Form]| f32::from(forms.last().is_some_and(|form| !form.is_word()));
    let is_lost = |form: &Form| !mt.iter().any(|other| other.word == form.word);
    let names = source
        .iter()
        .filter(|form| matches!(form.shape, Shape::WithDigit | Shape::InnerCapital));
    // A few characters on both sides keep the ratio of two short texts near 1.
    let stretch = ((length(mt) + 10.0) / (ratio * length(source) + 10.0))
        .ln()
        .clamp(-1.5, 1.5);
    [
        (mt.len() as f32).ln(),
        (source.len() as f32).ln(),
        stretch,
        stretch.abs(),
        copied_share(Form::is_word),
        copied_share(|form| form.shape == Shape::Lower),
        share(copied, 3),
        share(repeated, 1),
        share(repeated, 3) - share(&matches(source, source, true), 3),
        surplus(|form| !form.is_word()),
        surplus(|form| form.shape == Shape::WithDigit),
        is_closed(mt) - is_closed(source),
        mean(
            source
                .iter()
                .skip(1)
                .map(|form| f32::from(form.shape == Shape::Capitalised)),
        ),
        mean(source.iter().map(|form| f32::from(!form.is_word()))),
        length(source) / source.len() as f32,
        (names.filter(|form| is_lost(form)).count() as f32).ln_1p(),
    ]
}

/// For each of `forms`, the longest run of words that ends at it and is also in `others`; with
/// `earlier`, in `others` before its own position.
fn matches(forms: &[Form], others: &[Form], earlier: bool) -> Vec<usize> {
    let mut runs = vec![0; others.len() + 1];
    let longest = |(position, form): (usize, &Form)| {
        let end = if earlier { position } else { others.len() };
        for other in (0..end).rev() {
            runs[other + 1] = if others[other].word == form.word {
                runs[other] + 1
            } else {
                0
            };
        }
        runs.iter().copied().max().unwrap_or(0)
    };
    forms.iter().enumerate().map(longest).collect()
}

/// Whether each token is part of a URL, a file name or an e-mail address.
fn addresses(tokens: &[&str]) -> Vec<bool> {
    let mut is_address = vec![false; tokens.len()];
    let mail = (1..tokens.len().saturating_sub(1)).filter(|&at| tokens[at] == "@");
    let ranges = find_urls(tokens).into_iter().chain(find_file_names(tokens));
    for range in ranges.chain(mail.map(|at| at - 1..at + 2)) {
        is_address[range].fill(true);
    }
    is_address
}
