//! `mtqe info`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use mtqe_estimator::Accuracy;
use mtqe_report::{Cell, Table};
use mtqe_triage::{Model, Tokenization, printable};

/// A model that saves less of the mean's error than this is of no use for triage.
const USEFUL_GAIN: f64 = 0.02;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mtqe info my.mtqe\n  mtqe info --format json")]
pub(crate) struct Arguments {
    /// A file from `mtqe train` [default: the built-in model]
    model: Option<PathBuf>,
    /// How to print it
    #[arg(short, long, value_enum, default_value = "text")]
    format: Style,
}

/// For people or for programs.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Style {
    Text,
    Json,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let model = Model::choose(arguments.model.as_deref())?;
    let info = model.estimator().info();
    let mut output = io::stdout().lock();
    if arguments.format == Style::Json {
        return Ok(writeln!(output, "{}", serde_json::to_string_pretty(info)?)?);
    }
    let is_raw = info.tokenization == Tokenization::Raw;
    let text = if is_raw { "raw" } else { "tokenised" };
    let mut facts = vec![
        ("Kind", info.kind.to_string()),
        (
            "Languages",
            if info.is_multilingual {
                "any two of LaBSE's 109".into()
            } else {
                info.pair.to_string()
            },
        ),
        (
            "Trained on",
            format!(
                "{} segments of {text} text, seed {}{}",
                info.training_rows,
                info.seed,
                if info.is_adapted {
                    ", starting from the built-in model"
                } else {
                    ""
                }
            ),
        ),
        (
            "Word scores",
            if info.word_scores { "yes" } else { "no" }.into(),
        ),
        (
            "Rare text",
            if info.keeps_rare_text {
                "may be kept; share the model only as widely as its training rows"
            } else {
                "left out: it holds nothing that is in fewer than three rows"
            }
            .into(),
        ),
    ];
    let pretrained = info.pretrained.iter();
    facts.extend(pretrained.map(|used| match used.revision.as_str() {
        "" => ("Sends text", format!("to {}", used.name)),
        revision => ("Pretrained", format!("{} at {revision}", used.name)),
    }));
    for (name, value) in facts {
        writeln!(output, "{name:12} {}", printable(&value))?;
    }
    Ok(write!(output, "\n{}", accuracy(&info.held_out))?)
}

/// How good a model is on rows held out of its fitting.
pub(crate) fn accuracy(held_out: &Accuracy) -> String {
    Comparison {
        rows: format!("{} held-out segments", held_out.rows),
        pearson: held_out.pearson,
        model: [held_out.mae, held_out.rmse],
        mean: held_out.mean_hter,
        baseline: [held_out.baseline_mae, held_out.baseline_rmse],
        others: Vec::new(),
        coverage: held_out.coverage,
    }
    .to_text()
}

/// A model's errors beside those of always predicting the training mean.
pub(crate) struct Comparison {
    pub(crate) rows: String,
    pub(crate) pearson: Option<f64>,
    /// MAE and RMSE.
    pub(crate) model: [f64; 2],
    pub(crate) mean: f64,
    pub(crate) baseline: [f64; 2],
    /// More rows: a name, Pearson, and MAE and RMSE.
    pub(crate) others: Vec<(String, Option<f64>, [f64; 2])>,
    pub(crate) coverage: f64,
}

impl Comparison {
    pub(crate) fn to_text(&self) -> String {
        let mut table = Table::new(format!("On {}", self.rows), ["", "Pearson", "MAE", "RMSE"]);
        let baseline = format!("Always the training mean, {:.1}", self.mean);
        let rows = [
            ("This model".to_owned(), self.pearson, self.model),
            (baseline, None, self.baseline),
        ];
        for (name, pearson, errors) in rows.iter().chain(&self.others) {
            let [mae, rmse] = errors.map(|error| Cell::figure(error, 1));
            table.push([name.into(), Cell::figure(*pearson, 3), mae, rmse]);
        }
        let gain = 1.0 - self.model[0] / self.baseline[0];
        let verdict = if gain >= USEFUL_GAIN {
            format!(
                "Its mean error is {:.0}% below that of always predicting the mean.",
                gain * 100.0
            )
        } else {
            "It is no better than always predicting the mean; train on more post-edits like these."
                .into()
        };
        let coverage = self.coverage * 100.0;
        format!("{table}\n{verdict}\nIts 80% intervals hold {coverage:.0}% of the true values.\n")
    }
}
