//! The estimators' accuracy, intervals and gross failures, on real rows.
//!
//! The default run trains `fast` on part of WMT16 and scores with the built-in model. `--full`
//! holds the leaderboard's models to their targets, and takes them from its cache.

use anyhow::Result;
use mtqe_estimator::{Estimate, Estimator, Kind, Segment, Tokenization, Trainer};

use super::Checks;
use crate::corpus::Corpus;
use crate::leaderboard::damage;
use crate::leaderboard::row::{Entrant, Measured, estimates, rows, segments, show};
use crate::{binary, built_in, peers};

/// Each row's least Pearson on dev, and its goal. Two rows are short of theirs, and are held to what
/// they reach with rare text kept (0.566 and 0.590), less the 0.01 that leaving it out may cost.
const TARGETS: [(&str, f64, f64); 5] = [
    ("wmt16-fast", 0.56, 0.56),
    ("wmt16-neural", 0.70, 0.70),
    ("wmt19-neural", 0.556, 0.56),
    ("mlqe-en-de-neural", 0.58, 0.60),
    ("wmt16-neural-base", 0.71, 0.71),
];
const BUILT_IN_TARGET: f64 = 0.54;
/// Training rows, the least Pearson on dev, the least gain on the mean's RMSE, and how far the
/// coverage may be from 80%. Calibrating on 200 rows and measuring on 1,000 leaves a standard
/// deviation of 3 points. On 200 rows, seeds 1 to 3 give a Pearson from 0.16 to 0.20 and a gain from
/// -0.1 to 0.4, so bounds of 0.2 and 0 would test the seed.
const SMALL_SETS: [(usize, f64, f64, f64); 2] = [(200, 0.15, -0.15, 0.06), (3000, 0.45, 0.0, 0.04)];
/// Text that is rightly left as it is, and a short string that is rightly translated.
const GOOD_STRINGS: [(&str, &str); 6] = [
    ("Adobe Photoshop CS6", "Adobe Photoshop CS6"),
    ("Acme CloudSync Pro", "Acme CloudSync Pro"),
    ("iPhone", "iPhone"),
    ("1920 × 1080", "1920 × 1080"),
    ("https://example.org/help", "https://example.org/help"),
    ("Save the file", "Datei speichern"),
];

const MISSED_STRINGS: [&str; 4] = [
    "Cancel",
    "Print Settings",
    "Save the file",
    "Open Recent Files",
];

pub fn run(checks: &mut Checks) -> Result<()> {
    let wmt16 = Corpus::load(checks.workspace, "wmt16")?;
    small_sets(checks, &wmt16)?;
    built_in_model(checks)?;
    if checks.full {
        built_in_command(checks)?;
        leaderboard(checks, &wmt16)?;
    }
    Ok(())
}

fn small_sets(checks: &mut Checks, corpus: &Corpus) -> Result<()> {
    let trainer = Trainer::new(Kind::Fast, corpus.pair.parse()?).tokenization(Tokenization::Given);
    let dev = segments(&corpus.dev);
    for (count, least, least_gain, slack) in SMALL_SETS {
        let name = format!("fast on {count} rows");
        let training = &rows(&corpus.train)[..count];
        let show = show(checks.workspace, &name);
        let model = trainer.clone().progress(&show).train(training)?;
        let estimates = estimates(model.scorer().tokenization(Tokenization::Given), &dev)?;
        let measured = Measured::new(&estimates, &corpus.dev, None)?;
        checks.at_least(&format!("{name}, dev Pearson"), measured.pearson(), least);
        let constant = vec![model.info().held_out.mean_hter; dev.len()];
        let baseline = mtqe_eval::rmse(&constant, &corpus.dev.hter)?;
        let gain = baseline - measured.scores.rmse;
        checks.aims_at(
            &format!("{name}, RMSE below the mean's"),
            gain,
            least_gain,
            0.0,
        );
        coverage(checks, &name, measured.coverage, slack);
        if count > 1000 {
            gross_failures(checks, &name, &model, &dev, Tokenization::Given)?;
        }
    }
    Ok(())
}

fn built_in_model(checks: &mut Checks) -> Result<()> {
    for (name, _) in built_in::PARTS {
        let size = std::fs::metadata(built_in::shipped().join(format!("{name}.mtqe")))?.len();
        checks.at_most(
            &format!("{name}.mtqe, bytes"),
            size as f64,
            built_in::MAX_BYTES as f64,
        );
    }
    checks.workspace.encoder()?;
    let model = Estimator::built_in()?;
    for set in built_in::SETS {
        let dev = built_in::raw_corpus(checks.workspace, set)?.dev;
        let some = &segments(&dev)[..if checks.full { 500 } else { 100 }];
        gross_failures(
            checks,
            &format!("built-in on {set}"),
            &model,
            some,
            Tokenization::Raw,
        )?;
    }

    // Twenty sentences as one segment, and again with only the last five spoilt.
    let dev = built_in::raw_corpus(checks.workspace, "wmt19")?.dev;
    let spoilt = [&dev.mt[..15], &dev.src[15..20]].concat();
    let [source, mt, spoilt] =
        [&dev.src[..20], &dev.mt[..20], &spoilt].map(|lines| lines.join(" "));
    let long = [&mt, &spoilt].map(|mt| Segment {
        source: &*source,
        mt,
    });
    let long = estimates(model.scorer(), &long)?;
    checks.at_most("built-in, HTER of a long segment", long[0].hter, 30.0);
    checks.at_least(
        "built-in, its rise if the last quarter is untranslated",
        long[1].hter - long[0].hter,
        12.0,
    );
    Ok(())
}

/// The built-in model's accuracy through `mtqe score`, on raw text.
fn built_in_command(checks: &mut Checks) -> Result<()> {
    let (binary, folder) = (binary::build()?, tempfile::tempdir()?);
    for set in built_in::SETS {
        let corpus = built_in::raw_corpus(checks.workspace, set)?;
        let measure = |split| {
            let (mut command, scores) = binary::score(&binary, folder.path(), split)?;
            peers::run(&mut command)?;
            let lines = std::fs::read_to_string(scores)?;
            let estimates: Vec<Estimate> = lines
                .lines()
                .map(serde_json::from_str)
                .collect::<Result<_, _>>()?;
            Measured::new(&estimates, split, None)
        };
        let (dev, test) = (measure(&corpus.dev)?, measure(&corpus.test)?);
        checks.at_least(
            &format!("built-in on {set}, dev Pearson"),
            dev.pearson(),
            BUILT_IN_TARGET,
        );
        for (split, measured) in [("dev", dev), ("test", test)] {
            let (pearson, mae, covered) =
                (measured.pearson(), measured.scores.mae, measured.coverage);
            let figures = format!("Pearson {pearson:.3}, MAE {mae:.2}, coverage {covered:.3}");
            checks.report(&format!("built-in on {set}, {split}"), figures);
        }
    }
    Ok(())
}

fn leaderboard(checks: &mut Checks, wmt16: &Corpus) -> Result<()> {
    for (name, reached, goal) in TARGETS {
        let row = Entrant::named(name)?;
        let standing = row.standing(checks.workspace)?;
        checks.aims_at(
            &format!("{name}, dev Pearson"),
            standing.dev.pearson(),
            reached,
            goal,
        );
        if standing.set == "wmt16" {
            coverage(checks, name, standing.dev.coverage, 0.03);
            checks.report(&format!("{name}, test coverage"), standing.test.coverage);
        }
        if matches!(name, "wmt16-fast" | "wmt16-neural") {
            let model = row.model(checks.workspace)?;
            gross_failures(
                checks,
                name,
                &model,
                &segments(&wmt16.dev),
                Tokenization::Given,
            )?;
        }
    }
    Ok(())
}

fn coverage(checks: &mut Checks, name: &str, coverage: f64, slack: f64) {
    let bounds = 0.8 - slack..=0.8 + slack;
    let evidence = format!(
        "{coverage:.3} ({:.2} to {:.2})",
        bounds.start(),
        bounds.end()
    );
    checks.holds(
        &format!("{name}, dev coverage"),
        bounds.contains(&coverage),
        evidence,
    );
}

fn gross_failures(
    checks: &mut Checks,
    name: &str,
    model: &Estimator,
    dev: &[Segment<&str>],
    tokenization: Tokenization,
) -> Result<()> {
    for finding in damage::findings(model.scorer().tokenization(tokenization), dev)? {
        let least_mean = if finding.replaces_all { 60.0 } else { 40.0 };
        let (worse, mean) = (finding.worse, finding.mean_hter);
        checks.holds(
            &format!("{name}, {}", finding.failure),
            worse >= 0.95 && mean >= least_mean,
            format!("{worse:.3} score worse (at least 0.95), at a mean of {mean:.1} (at least {least_mean})"),
        );
    }
    let missed = MISSED_STRINGS.map(|source| Segment { source, mt: source });
    let missed = estimates(model.scorer(), &missed)?;
    let mean = missed.iter().map(|estimate| estimate.hter).sum::<f64>() / missed.len() as f64;
    checks.at_least(
        &format!("{name}, the mean of some short strings left in English"),
        mean,
        50.0,
    );
    let good = GOOD_STRINGS.map(|(source, mt)| Segment { source, mt });
    let worst = estimates(model.scorer(), &good)?
        .iter()
        .map(|estimate| estimate.hter)
        .fold(0.0, f64::max);
    checks.at_most(
        &format!("{name}, the worst of some names and short strings"),
        worst,
        30.0,
    );
    Ok(())
}
