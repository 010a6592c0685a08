//! `mtqe score`.

mod plan;
mod review;
mod sink;
mod terminal;

use std::path::PathBuf;

use anyhow::Result;
use mtqe_estimator::{Estimate, Estimator, Segment, Stage};
use mtqe_formats::{Reader, Row, Score, Skipped, Verdict, Word};

use self::plan::{Format, Job};
use self::sink::Sink;
use crate::console::Console;
use crate::input::InputArguments;
use crate::model::{self, ModelArgument};
use crate::output::refuse_overwriting;

/// A batch keeps every core busy, and is all of a line format that is held in memory.
const BATCH_ROWS: usize = 8192;
const BATCH_BYTES: usize = 4 << 20;
const EXAMPLES: &str = "\
Examples:
  mtqe score job.tsv                                a table on the terminal
  mtqe score job.xlf -o job.html                    a review page
  mtqe score job.sdlxliff -o scored.sdlxliff        the same document, with notes
  mtqe score jobs/ -m my.mtqe -t 15 -o scored/      one output for each file
  mtqe score --src a.en --mt a.de --format jsonl    with a score for each word";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    model: ModelArgument,
    /// Add a verdict: `ship` for an HTER of at most N, else `edit`
    #[arg(short, long, value_name = "N", value_parser = model::parse_hter)]
    threshold: Option<f64>,
    /// The file to write, or a folder (ending in /) to receive one file for each input
    /// [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The output's format [default: by the extension of -o; a table on a terminal; else the
    /// document for XLIFF and TMX, and TSV for the rest]
    #[arg(short, long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Write TSV and CSV for a program and not for Excel: no apostrophe before text such as
    /// =SUM(A1), and no byte-order mark in a CSV file
    #[arg(long)]
    verbatim: bool,
    #[command(flatten)]
    input: InputArguments,
}

pub(crate) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let sources = arguments.input.sources(console)?;
    let model_path = arguments.model.path.as_deref();
    let model = model::load(model_path)?;
    let mut jobs = Vec::new();
    for source in &sources {
        jobs.push(Job::survey(
            source,
            &arguments.input,
            &model.info().pair,
            console,
        )?);
    }
    let mut scorer = Scorer {
        arguments,
        console,
        model: &model,
        total: jobs
            .iter()
            .map(|job| job.rows)
            .sum::<Option<_>>()
            .unwrap_or(0),
        tally: Tally::default(),
    };
    let outputs = plan::outputs(jobs, arguments)?;
    let inputs = sources
        .iter()
        .flat_map(|source| source.paths())
        .chain(model_path);
    refuse_overwriting(
        outputs.iter().filter_map(|output| output.path.as_deref()),
        inputs,
    )?;
    if let Some(threshold) = arguments
        .threshold
        .filter(|&threshold| 0.0 < threshold && threshold < 1.0)
    {
        console.say(format_args!(
            "HTER runs from 0 to 100, so a threshold of {threshold} ships almost nothing."
        ));
    }

    let about_model = model::describe(model_path, &model);
    for output in outputs {
        let mut sink = Sink::new(&output, arguments, &about_model)?;
        // A document has an output to itself, and is written from its reader.
        let mut last = None;
        for job in output.jobs {
            let name = job.source.file.name();
            let reader = last.insert(job.into_reader(&arguments.input, &model.info().pair)?);
            while let Some(rows) = next_batch(reader)? {
                let scores = scorer.score(&rows)?;
                sink.write(&name, rows, scores)?;
            }
        }
        sink.finish(last.as_ref().and_then(Reader::document))?;
    }
    scorer.summarise(&about_model);
    Ok(())
}

/// The next rows, unless there are none.
pub(crate) fn next_batch(reader: &mut Reader) -> Result<Option<Vec<Row>>> {
    let (mut rows, mut bytes) = (Vec::new(), 0);
    while rows.len() < BATCH_ROWS
        && bytes < BATCH_BYTES
        && let Some(row) = reader.next().transpose()?
    {
        let other = row
            .other
            .iter()
            .map(|other| size_of_val(other) + other.1.as_str().len());
        bytes += row.source.len() + row.mt.len() + other.sum::<usize>();
        rows.push(row);
    }
    Ok(Some(rows).filter(|rows| !rows.is_empty()))
}

struct Scorer<'a> {
    arguments: &'a Arguments,
    console: &'a Console,
    model: &'a Estimator,
    /// The rows of all inputs, or zero if a pipe is among them.
    total: usize,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    scored: usize,
    shipped: usize,
    hter_sum: f64,
    skipped: Skipped,
}

impl Scorer<'_> {
    /// One score for each row that is not skipped.
    fn score(&mut self, rows: &[Row]) -> Result<Vec<Option<Score>>> {
        let segments: Vec<_> = (rows.iter().filter(|row| row.skip.is_none()))
            .map(|row| Segment {
                source: &row.source,
                mt: &row.mt,
            })
            .collect();
        let before = self.tally.scored + self.tally.skipped.total();
        let progress = |stage, done, total| match stage {
            Stage::Scoring => self.console.progress(stage, before + done, self.total),
            _ => self.console.progress(stage, done, total),
        };
        let tokenization = self.arguments.input.text.tokenization();
        let mut estimates = self
            .model
            .score(&segments, tokenization, &progress)?
            .into_iter();
        if self.arguments.output.is_none() {
            // The rows may go to the terminal that the bar is on.
            self.console.end_progress();
        }
        let score = |row: &Row| match row.skip {
            None => estimates.next().map(|estimate| self.judge(estimate)),
            Some(reason) => {
                self.tally.skipped.add(reason);
                None
            }
        };
        Ok(rows.iter().map(score).collect())
    }

    fn judge(&mut self, estimate: Estimate) -> Score {
        let hter = model::shown(estimate.hter);
        let ships = self.arguments.threshold.map(|threshold| hter <= threshold);
        self.tally.scored += 1;
        self.tally.shipped += usize::from(ships == Some(true));
        self.tally.hter_sum += hter;
        let word = |word: mtqe_estimator::Word| Word {
            start: word.start,
            end: word.end,
            p_bad: word.p_bad,
        };
        Score {
            hter,
            low: model::shown(estimate.low),
            high: model::shown(estimate.high),
            verdict: ships.map(|ships| if ships { Verdict::Ship } else { Verdict::Edit }),
            findings: Vec::new(),
            words: estimate
                .words
                .map(|words| words.into_iter().map(word).collect()),
        }
    }

    fn summarise(&self, model: &str) {
        let Tally {
            scored,
            shipped,
            hter_sum,
            skipped,
        } = &self.tally;
        let mut text = format!(
            "Scored {scored} segment{} with {model}.",
            if *scored == 1 { "" } else { "s" }
        );
        if *scored > 0 {
            text += &format!(" Mean HTER {:.1}.", hter_sum / *scored as f64);
        }
        self.console.say(text);
        if skipped.total() > 0 {
            self.console.say(format_args!("Skipped {skipped}."));
        }
        if let Some(threshold) = self.arguments.threshold {
            let edited = scored - shipped;
            self.console.say(format_args!(
                "At threshold {threshold}: {shipped} to ship, {edited} to edit."
            ));
        }
    }
}
