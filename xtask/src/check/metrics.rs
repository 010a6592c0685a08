//! TER, BLEU and chrF against sacrebleu, tercom and the organisers' word tags.

use std::fs;

use anyhow::{Context, Result};
use mtqe_metrics::{Bleu, BleuStats, Chrf, Edit, Smoothing, Ter, TerStats, tokenize_13a};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::Checks;
use crate::corpus::{Corpus, Split};
use crate::peers;

/// A hypothesis and its references.
type Segment = (String, Vec<String>);

const TOLERANCE: f64 = 1e-9;

pub fn run(checks: &mut Checks) -> Result<()> {
    let Corpus {
        train, dev, test, ..
    } = Corpus::load(checks.workspace, "wmt16")?;
    let splits = if checks.full {
        vec![dev, test, train]
    } else {
        vec![dev]
    };
    let rows = splits
        .iter()
        .flat_map(|split| split.mt.iter().zip(&split.pe));
    let wmt: Vec<Segment> = rows
        .map(|(mt, pe)| (mt.clone(), vec![pe.clone()]))
        .collect();
    let (sample, tercom_edits) = tercom_sample(checks)?;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let scale = if checks.full { 5 } else { 1 };

    for case_sensitive in [false, true] {
        ter(checks, "WMT16", &wmt, case_sensitive)?;
    }
    let ours = ter(checks, "tercom's sample", &sample, false)?;
    let differing = ours
        .iter()
        .zip(tercom_edits)
        .filter(|(ours, edits)| ours.edits as f64 != *edits);
    // The one is where sacrebleu differs too.
    checks.at_most(
        "segments of that sample unlike tercom",
        differing.count() as f64,
        1.0,
    );
    let joined = joined_rows(&wmt, 30 * scale, &mut random);
    ter(checks, "long and lopsided rows", &joined, false)?;
    let noise = noise(1000 * scale, &mut random);
    ter(checks, "random text", &noise, false)?;
    word_tags(checks, &splits);

    tokenizer(checks, &[&wmt[..], &sample, &noise].concat())?;
    bleu(checks, "WMT16", &wmt)?;
    bleu(checks, "tercom's sample", &sample)?;
    bleu(checks, "random text", &noise)?;

    chrf(checks, "WMT16", &wmt)?;
    chrf(checks, "tercom's sample", &sample)?;
    chrf(checks, "long and lopsided rows", &joined)?;
    chrf(checks, "random text", &noise)?;
    corpus_lines(checks, &sample)
}

/// Each segment's score and the corpus's.
fn chrf(checks: &mut Checks, name: &str, segments: &[Segment]) -> Result<()> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let unusual = Chrf {
        words: true,
        case_sensitive: false,
        beta: 1,
    };
    for chrf in [Chrf::default(), Chrf::PLUS_PLUS, unusual] {
        let mut stats = Vec::from_iter(segments.iter().map(|(h, r)| chrf.stats(h, r)));
        stats.push(stats.iter().copied().sum());
        ours.extend(stats.iter().map(|stats| chrf.score(stats)));
        let request = json!({
            "task": "chrf", "word_order": if chrf.words { 2 } else { 0 },
            "lowercase": !chrf.case_sensitive, "beta": chrf.beta, "segments": segments,
        });
        theirs.extend(peers::ask_cached::<Vec<f64>>(
            checks.workspace,
            "metrics",
            &request,
        )?);
    }
    checks.agree(
        &format!("chrF in 3 settings on {name}"),
        &ours,
        &theirs,
        TOLERANCE,
    );
    Ok(())
}

/// The corpus functions' names, signatures and scores, but for the version.
fn corpus_lines(checks: &mut Checks, segments: &[Segment]) -> Result<()> {
    let hypotheses = Vec::from_iter(segments.iter().map(|segment| &segment.0));
    let whole = |index| Vec::from_iter(segments.iter().filter_map(|segment| segment.1.get(index)));
    let references = Vec::from_iter((0..segments[0].1.len()).map(whole));
    let ours = [
        Bleu::CORPUS.corpus(&hypotheses, &references)?,
        Ter::default().corpus(&hypotheses, &references)?,
        Chrf::default().corpus(&hypotheses, &references)?,
        Chrf::PLUS_PLUS.corpus(&hypotheses, &references)?,
    ];
    let request = json!({"task": "corpus", "segments": segments});
    let theirs: [String; 4] = peers::ask_cached(checks.workspace, "metrics", &request)?;
    let unversioned = |line: &str| {
        let (start, rest) = line.split_once("version:")?;
        Some(format!("{start}{}", rest.split_once(' ')?.1))
    };
    for (ours, theirs) in ours.iter().zip(theirs) {
        let line = unversioned(&format!("{ours:.6}"));
        let is_equal = line.is_some() && line == unversioned(&theirs);
        checks.holds(
            &format!("corpus {} prints as sacrebleu's", ours.name),
            is_equal,
            theirs,
        );
    }
    Ok(())
}

fn ter(
    checks: &mut Checks,
    name: &str,
    segments: &[Segment],
    case_sensitive: bool,
) -> Result<Vec<TerStats>> {
    let ter = Ter {
        case_sensitive,
        shifts: true,
    };
    let stats = |(hypothesis, references): &Segment| {
        let references: Vec<_> = references.iter().map(|text| words(text)).collect();
        ter.stats_with_references(&words(hypothesis), &references)
    };
    let stats: Vec<_> = segments.iter().map(stats).collect();
    let ours: Vec<_> = stats.iter().map(TerStats::score).collect();
    let request = json!({"task": "ter", "case_sensitive": case_sensitive, "segments": segments});
    let theirs: Vec<f64> = peers::ask_cached(checks.workspace, "metrics", &request)?;
    let case = if case_sensitive {
        "case-sensitive "
    } else {
        ""
    };
    let (mut agreed, mut expected, mut above) = (Vec::new(), Vec::new(), 0);
    for ((segment, &ours), &theirs) in segments.iter().zip(&ours).zip(&theirs) {
        let bound = word_error_rate(segment, case_sensitive) + TOLERANCE;
        above += usize::from(ours > bound);
        // Above it, sacrebleu's beam has missed the cheapest path.
        if theirs <= bound {
            agreed.push(ours);
            expected.push(theirs);
        }
    }
    let what = format!("{case}TER on {name}");
    checks.agree(&what, &agreed, &expected, TOLERANCE);
    let claim = format!("{what} is never above the word edit distance");
    let missed = ours.len() - agreed.len();
    let evidence = format!("{above} are, and {missed} of sacrebleu's");
    checks.holds(&claim, above == 0 && ours.len() == theirs.len(), evidence);
    Ok(stats)
}

/// The score of the plain word edit distance, from an implementation that shares nothing with ours.
fn word_error_rate((hypothesis, references): &Segment, case_sensitive: bool) -> f64 {
    let tokens = |text: &String| -> Vec<String> {
        let fold = |word: &str| match case_sensitive {
            true => word.to_owned(),
            false => word.to_lowercase(),
        };
        text.split_whitespace().map(fold).collect()
    };
    let hypothesis = tokens(hypothesis);
    let references: Vec<_> = references.iter().map(tokens).collect();
    let distance = |reference: &Vec<String>| strsim::generic_levenshtein(&hypothesis, reference);
    let stats = TerStats {
        edits: references.iter().map(distance).min().unwrap_or(0),
        reference_length: references.concat().len() as f64 / references.len() as f64,
    };
    stats.score()
}

/// Each segment's score and the corpus's, in every setting.
fn bleu(checks: &mut Checks, name: &str, segments: &[Segment]) -> Result<()> {
    let mut stats: Vec<_> = segments
        .iter()
        .map(|(h, r)| BleuStats::from_text(h, r))
        .collect();
    stats.push(stats.iter().copied().sum());
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for (method, smoothing) in [
        ("none", Smoothing::None),
        ("floor", Smoothing::Floor(0.1)),
        ("add-k", Smoothing::AddK(1.0)),
        ("exp", Smoothing::Exp),
    ] {
        for effective_order in [false, true] {
            let bleu = Bleu {
                smoothing,
                effective_order,
            };
            ours.extend(stats.iter().map(|stats| bleu.score(stats)));
            let request = json!({
                "task": "bleu", "smoothing": method, "effective_order": effective_order,
                "segments": segments,
            });
            theirs.extend(peers::ask_cached::<Vec<f64>>(
                checks.workspace,
                "metrics",
                &request,
            )?);
        }
    }
    checks.agree(
        &format!("BLEU in 8 settings on {name}"),
        &ours,
        &theirs,
        TOLERANCE,
    );
    Ok(())
}

fn tokenizer(checks: &mut Checks, segments: &[Segment]) -> Result<()> {
    let texts: Vec<_> = segments
        .iter()
        .flat_map(|(h, r)| r.iter().chain([h]))
        .collect();
    let ours: Vec<_> = texts.iter().map(|text| tokenize_13a(text)).collect();
    let request = json!({"task": "tokens", "texts": texts});
    let theirs: Vec<Vec<String>> = peers::ask_cached(checks.workspace, "metrics", &request)?;
    let equal = ours.iter().zip(&theirs).filter(|(a, b)| a == b).count();
    checks.holds(
        "13a tokens are equal",
        ours == theirs,
        format!("{equal} of {}", ours.len()),
    );
    Ok(())
}

fn word_tags(checks: &mut Checks, splits: &[Split]) {
    let ter = Ter {
        case_sensitive: false,
        shifts: false,
    };
    let (mut equal, mut total) = (0, 0);
    for split in splits {
        for ((mt, pe), tags) in split.mt.iter().zip(&split.pe).zip(&split.bad_words) {
            let edits = ter.align(&words(mt), &words(pe)).tokens;
            equal += edits
                .iter()
                .zip(tags)
                .filter(|(t, bad)| (t.edit != Edit::Kept) == **bad)
                .count();
            total += tags.len();
        }
    }
    checks.at_least(
        "share of the organisers' word tags",
        equal as f64 / total as f64,
        0.9999,
    );
}

/// The segments, and tercom's number of edits for each.
fn tercom_sample(checks: &Checks) -> Result<(Vec<Segment>, Vec<f64>)> {
    // Latin-1, in which each byte is its code point.
    let read = |name| -> Result<String> {
        Ok(fs::read(checks.reference(name)?)?
            .into_iter()
            .map(char::from)
            .collect())
    };
    let [hypotheses, references] = [read("ter/hyp.txt")?, read("ter/ref.txt")?];
    let texts = |file: &str, id: &str| -> Vec<String> {
        let label = format!("({id})");
        file.lines()
            .filter_map(|line| line.strip_suffix(&label))
            .map(str::to_owned)
            .collect()
    };
    let segment = |line: &str| {
        let (id, figures) = line.split_once(":1 ")?;
        let edits: f64 = figures.split(' ').next()?.parse().ok()?;
        Some((
            (texts(&hypotheses, id).pop()?, texts(&references, id)),
            edits,
        ))
    };
    let sample: Option<_> = read("ter/sample.ter")?.lines().map(segment).collect();
    sample.context("ter/sample.ter does not match ter/hyp.txt")
}

/// Runs of rows, with a part cut from one side, to reach the beam's edges and the search's limits.
fn joined_rows(rows: &[Segment], count: usize, random: &mut ChaCha8Rng) -> Vec<Segment> {
    let join = |run: &[Segment]| {
        let run = &run[..random.random_range(2..=run.len())];
        let mut sides: [Vec<_>; 2] = [
            run.iter().flat_map(|row| words(&row.0)).collect(),
            run.iter().flat_map(|row| words(&row.1[0])).collect(),
        ];
        let side = &mut sides[random.random_range(0..2)];
        let cut = *[0, 10, 26, side.len() - 1].choose(random).unwrap_or(&0);
        side.drain(..cut.min(side.len()));
        (sides[0].join(" "), vec![sides[1].join(" ")])
    };
    rows.chunks_exact(6).take(count).map(join).collect()
}

/// Short and empty texts, dense in repeats and in what the 13a tokeniser treats specially.
fn noise(count: usize, random: &mut ChaCha8Rng) -> Vec<Segment> {
    let pieces: Vec<_> = "a |a |b |B |c | |1|1|.|.|,|-|'|(|ä|Σ|„|\u{A0}|\n|&amp;|lt;|<skipped>"
        .split('|')
        .collect();
    let mut text = || -> String {
        let length = random.random_range(0..30);
        (0..length)
            .filter_map(|_| pieces.choose(random).copied())
            .collect()
    };
    (0..count).map(|_| (text(), vec![text(), text()])).collect()
}

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}
