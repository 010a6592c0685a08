//! int8 T5 against the f32 model of the transformers library, on WMT16 dev.

use anyhow::{Result, bail};
use mtqe_metrics::{Bleu, BleuStats};
use mtqe_translate::{Direction, ModelSource, ScoreOptions, Scored, T5, Translator};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Checks;
use crate::corpus::Corpus;
use crate::peers;

const SUBSET_ROWS: usize = 64;

#[derive(Deserialize)]
struct Oracle {
    translations: Vec<String>,
    /// The log-probability of each word, except in rows with a character outside the vocabulary.
    words: Vec<Option<Vec<f64>>>,
}

pub fn run(checks: &mut Checks) -> Result<()> {
    let dev = Corpus::load(checks.workspace, "wmt16")?.dev;
    let rows = if checks.full {
        dev.src.len()
    } else {
        SUBSET_ROWS
    };
    let [src, mt, pe] = [&dev.src, &dev.mt, &dev.pe].map(|lines| detokenized(&lines[..rows]));
    let small = (ModelSource::t5_small(), Direction::EnglishToGerman);
    compare(checks, "t5-small", small, [&src, &mt, &pe])?;
    let flan = (ModelSource::flan_t5_small(), Direction::GermanToEnglish);
    compare(checks, "flan-t5-small", flan, [&mt, &src, &src])
}

pub fn detokenized(lines: &[String]) -> Vec<String> {
    let join = |line: &String| mtqe_text::detokenize(&Vec::from_iter(line.split_whitespace())).text;
    lines.iter().map(join).collect()
}

/// The part of a request to `peers/t5.py` that all its tasks share.
pub fn request(
    task: &str,
    model: &ModelSource,
    direction: Direction,
    sources: &[String],
) -> Result<Value> {
    let ModelSource::Hub { name, revision } = model else {
        bail!("the peers take models from the hub");
    };
    let prompt = direction.prompt();
    Ok(
        json!({"task": task, "name": name, "revision": revision, "prompt": prompt, "sources": sources}),
    )
}

fn compare(
    checks: &mut Checks,
    name: &str,
    (source, direction): (ModelSource, Direction),
    [sources, targets, references]: [&[String]; 3],
) -> Result<()> {
    let progress = |_, done, total| checks.workspace.progress.report(name, done, total);
    let model = T5::load(&source, direction, &progress)?;
    let texts: Vec<&str> = sources.iter().map(String::as_str).collect();
    let pairs: Vec<_> = (texts.iter().copied())
        .zip(targets.iter().map(String::as_str))
        .collect();
    let translations = model.translate(&texts, &progress)?;
    let by_word = |row: usize, scored| word_log_probabilities(&targets[row], &scored);
    let words = model.score_with(&pairs, &ScoreOptions::default(), &progress, by_word)?;

    let mut request = request("oracle", &source, direction, sources)?;
    request["targets"] = json!(targets);
    let oracle: Oracle = peers::ask_cached(checks.workspace, "t5", &request)?;

    let (ours, theirs): (Vec<_>, Vec<_>) = (words.into_iter().zip(oracle.words))
        .filter_map(|(ours, theirs)| Some((ours, theirs?)))
        .unzip();
    let same_words = ours.iter().map(Vec::len).eq(theirs.iter().map(Vec::len));
    let evidence = format!("{} of {} rows compared", ours.len(), sources.len());
    checks.holds(
        &format!("{name} finds the same words"),
        same_words,
        evidence,
    );
    let correlation = mtqe_eval::pearson(&ours.concat(), &theirs.concat())?;
    checks.at_least(
        &format!("{name} word log-probabilities, Pearson"),
        correlation,
        0.99,
    );

    let closeness = bleu(&translations, &oracle.translations);
    checks.at_least(
        &format!("{name} BLEU against f32's translations"),
        closeness,
        70.0,
    );
    let both = [&translations, &oracle.translations];
    let [ours, theirs] = both.map(|all| bleu(all, references));
    let what = format!("{name} BLEU against the references");
    checks.report(&what, format!("{ours:.2}, and {theirs:.2} in f32"));
    // On the subset, one changed sentence can move BLEU by more than the bound.
    if checks.full {
        checks.at_most(&format!("{what}, loss"), theirs - ours, 0.5);
        // The crate stops repetition loops and the oracle does not, a gain that is not int8's.
        let is_sane = |&row: &usize| oracle.translations[row].len() < 2 * sources[row].len();
        let rows: Vec<usize> = (0..sources.len()).filter(is_sane).collect();
        let pick = |all: &[String]| Vec::from_iter(rows.iter().map(|&row| all[row].clone()));
        let [ours, theirs] = both.map(|all| bleu(&pick(all), &pick(references)));
        let what = format!(
            "{what}, in the {} rows where f32 does not run on",
            rows.len()
        );
        checks.report(&what, format!("{ours:.2}, and {theirs:.2} in f32"));
        checks.at_most(&format!("{what}, difference"), (ours - theirs).abs(), 0.5);
    }
    Ok(())
}

/// Sums over the subwords of each stretch of `text` between spaces.
fn word_log_probabilities(text: &str, scored: &Scored) -> Vec<f64> {
    let mut sums = vec![0.0; text.split(' ').count()];
    for subword in &scored.target[..scored.target.len() - 1] {
        sums[text[..subword.span.start].matches(' ').count()] += f64::from(subword.log_probability);
    }
    sums
}

fn bleu(translations: &[String], references: &[String]) -> f64 {
    let rows = translations.iter().zip(references);
    let stats: BleuStats = rows
        .map(|(text, reference)| BleuStats::from_text(text, &[reference]))
        .sum();
    Bleu::CORPUS.score(&stats)
}
