//! `mtqe hter`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;

use crate::arguments::TextArguments;
use crate::console::Console;

const EXAMPLES: &str = "\
HTER is case-insensitive TER between a translation and its post-edit, from 0 to 100.

Example:
  mtqe hter --mt job.mt --pe job.pe > job.hter";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The machine translations, one on each line
    #[arg(long, value_name = "FILE")]
    mt: PathBuf,
    /// Their post-edits
    #[arg(long, value_name = "FILE")]
    pe: PathBuf,
    #[command(flatten)]
    text: TextArguments,
}

pub(crate) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let Arguments { mt, pe, text } = arguments;
    let encoding = text.encoding.as_deref();
    let scores = mtqe_triage::hter_of_lines(mt, pe, encoding, text.tokenization(), console)?;
    let mut output = BufWriter::new(io::stdout().lock());
    for score in scores {
        writeln!(output, "{score:.4}")?;
    }
    Ok(output.flush()?)
}
