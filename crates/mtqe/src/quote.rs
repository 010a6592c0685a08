//! `mtqe quote`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use mtqe_triage::Target;

use crate::arguments::{InputArguments, TriageArguments};
use crate::console::{Console, output_file};
use crate::info::Style;

const EXAMPLES: &str = "\
Each segment's words are spread over the bands by its chances, so the bands are expected values.

Examples:
  mtqe quote job.sdlxliff
  mtqe quote jobs/ --model my.mtqe -o quote.xlsx";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    triage: TriageArguments,
    /// A .csv or .xlsx file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How to print it
    #[arg(
        short,
        long,
        value_enum,
        default_value = "text",
        conflicts_with = "output"
    )]
    format: Style,
    #[command(flatten)]
    input: InputArguments,
}

pub(crate) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let (inputs, model) = (arguments.input.inputs()?, arguments.triage.model()?);
    let triage = (arguments.triage).triage(&model, &arguments.input.text, console)?;
    let output = output_file(arguments.output.as_deref());
    let quote = triage.quote(&inputs, output)?;
    let text = match (output, arguments.format) {
        (Some(_), _) => String::new(),
        (None, Style::Text) => quote.table().to_string(),
        (None, Style::Json) => serde_json::to_string_pretty(&quote)? + "\n",
    };
    // File names are the client's.
    let mut stdout = Target::terminal(console.stdout());
    stdout.write_all(text.as_bytes())?;
    stdout.commit()?;
    if !quote.is_adapted {
        console.say(
            "The model is not adapted, and teams of editors differ by 10 points or more. Before you \
             price by these bands, `mtqe train` on 300 of your post-edits.",
        );
    }
    Ok(())
}
