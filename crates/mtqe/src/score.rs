//! `mtqe score`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use mtqe_triage::{FailOn, Format, Model, Output, Severity, Summary};

use crate::arguments::{InputArguments, TriageArguments, parse_hter};
use crate::console::{Console, output_file};
use crate::failure::is_closed_pipe;

const EXAMPLES: &str = "\
Examples:
  mtqe score job.tsv                                a table on the terminal
  mtqe score job.xlf -o job.html                    a review page
  mtqe score job.sdlxliff -o scored.sdlxliff        the same document, with comments
  mtqe score job.mqxliff -t 15 --lock -o out/       with what ships locked
  mtqe score job.xlf -t 15 --only edit -o todo.xlsx the work for a translator
  mtqe score locales/ --fail-on error -f table      a gate on PO files in CI
  mtqe score --src en.json --mt de.json             messages, paired by key
  mtqe score job.xlf -t 15 --glossary terms.tbx     a verdict for each segment
  mtqe score jobs/ -m my.mtqe -t 15 -o scored/      one output for each file
  mtqe score --src a.en --mt a.de --format jsonl    with a score for each word";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    triage: TriageArguments,
    /// Add a verdict: `ship` for an HTER of at most N with no error from a check, else `edit`, or
    /// `approved` for a signed-off segment with no error
    #[arg(short, long, value_name = "N", value_parser = parse_hter)]
    threshold: Option<f64>,
    /// The file to write, or a folder (ending in /) to receive one file for each input
    /// [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The output's format [default: by the extension of -o; a table on a terminal; else the
    /// document for XLIFF, TMX and PO, and TSV for the rest]
    #[arg(short, long, ignore_case = true, value_parser = format_parser())]
    format: Option<Format>,
    /// Write TSV and CSV for a program and not for Excel: no apostrophe before text such as
    /// =SUM(A1), and no byte-order mark in a file
    #[arg(long)]
    verbatim: bool,
    /// Write only the work for a translator: the segments to edit and the untranslated ones
    #[arg(long, value_name = "VERDICT", value_parser = ["edit"], requires = "threshold")]
    only: Option<String>,
    /// Confirm and lock the segments that ship, in the XLIFF file that is written
    #[arg(long, requires = "threshold")]
    lock: bool,
    /// Exit with 3 if a segment is to `edit` or untranslated, or only if an `error` holds one. A
    /// job with nothing scored fails too
    #[arg(long, value_name = "WHAT", value_parser = ["edit", "error"], requires_if("edit", "threshold"))]
    fail_on: Option<String>,
    #[command(flatten)]
    input: InputArguments,
}

pub(crate) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let inputs = arguments.input.inputs()?;
    let model = arguments.triage.model()?;
    let triage = (arguments.triage).triage(&model, &arguments.input.text, console)?;
    let threshold = arguments.threshold;
    if let Some(threshold) = threshold.filter(|&threshold| 0.0 < threshold && threshold < 1.0) {
        console.say(format_args!(
            "HTER runs from 0 to 100, so a threshold of {threshold} ships almost nothing."
        ));
    }
    let mut stdout = console.stdout();
    let output = match output_file(arguments.output.as_deref()) {
        Some(path) => Output::path(path),
        None if io::stdout().is_terminal() => {
            let colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
            Output::terminal(&mut stdout, colour)
        }
        None => Output::stream(&mut stdout),
    };
    let output = (output.format(arguments.format).verbatim(arguments.verbatim))
        .lock(arguments.lock)
        .only_work(arguments.only.is_some());
    let fail_on = arguments.fail_on.as_deref().map(|what| match what {
        "edit" => FailOn::Edit,
        _ => FailOn::Error,
    });
    let triage = triage.threshold(threshold).gate(fail_on.is_some());
    let summary = triage.run(&inputs, output);
    let summary = summary.map_err(|error| match anyhow::Error::from(error) {
        error if fail_on.is_some() && is_closed_pipe(&error) => {
            anyhow!("the output was closed before the whole job was judged")
        }
        error => error,
    })?;
    summarise(&summary, &model, threshold, console);
    if arguments.lock || summary.locked > 0 {
        console.say(format_args!("Locked {}.", count(summary.locked, "segment")));
    }
    if arguments.only.is_some() {
        let work = count(summary.work, "segment");
        console.say(format_args!(
            "Wrote only the work for a translator: {work}."
        ));
    }
    let summary = summary.require_whole()?;
    Ok(fail_on.map_or(Ok(()), |fail_on| summary.passes(fail_on))?)
}

fn summarise(summary: &Summary, model: &Model, threshold: Option<f64>, console: &Console) {
    let mean = summary.mean_hter();
    let mean = mean.map(|mean| format!(" Mean HTER {mean:.1}."));
    console.say(format_args!(
        "Scored {} with {model}.{}",
        count(summary.scored, "segment"),
        mean.unwrap_or_default()
    ));
    if model.estimator().info().is_multilingual && !summary.pairs.is_empty() {
        let pairs = summary
            .pairs
            .iter()
            .map(|(pair, count)| match summary.pairs.len() {
                1 => pair.clone(),
                _ => format!("{count} {pair}"),
            });
        let told = (summary.identified)
            .map(|pair| format!(" {pair} was told from the text; --pair overrides it."));
        let pairs = pairs.collect::<Vec<_>>().join(", ");
        console.say(format_args!(
            "Languages: {pairs}.{}",
            told.unwrap_or_default()
        ));
    }
    if summary.skipped.total() > 0 {
        console.say(format_args!("Skipped {}.", summary.skipped));
    }
    let by_check = |wanted: Severity| {
        let counts = summary
            .findings
            .iter()
            .filter(|((severity, _), _)| *severity == wanted);
        let counts = counts.map(|((_, check), count)| format!("{count} {check}"));
        Some(counts.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty())
    };
    if let Some(errors) = by_check(Severity::Error) {
        let held = count(summary.held, "segment");
        console.say(format_args!("Errors, which hold {held}: {errors}."));
    }
    if let Some(warnings) = by_check(Severity::Warning) {
        console.say(format_args!("Warnings: {warnings}."));
    }
    if let Some(threshold) = threshold {
        let approved = match summary.approved {
            0 => String::new(),
            approved => format!(", {approved} over it but approved by a person"),
        };
        console.say(format_args!(
            "At threshold {threshold}: {} to ship, {} to edit{approved}.",
            summary.to_ship, summary.to_edit
        ));
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let value = |format: Format| {
        let help = match format {
            Format::Table => "For reading on a terminal",
            Format::Tsv => "Tab-separated",
            Format::Csv => "Comma-separated",
            Format::Jsonl => "JSON Lines, with word scores",
            Format::Xlsx => "An Excel workbook",
            Format::Html => "A self-contained review page",
            Format::Document => "The XLIFF, TMX or PO input itself, with a comment for each score",
        };
        let names = format.names();
        PossibleValue::new(names[0]).aliases(&names[1..]).help(help)
    };
    PossibleValuesParser::new(Format::ALL.map(value))
        .try_map(|name| Format::named(&name).ok_or("no such format"))
}
