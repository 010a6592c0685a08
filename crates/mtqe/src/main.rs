//! The `mtqe` command. Results go to standard output, and messages to standard error.

mod arguments;
mod compare;
mod console;
mod evaluate;
mod failure;
mod hter;
mod info;
mod lm;
mod quote;
mod score;
mod serve;
mod train;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::console::Console;

/// The exit status that shells give to Ctrl-C.
const INTERRUPTED: i32 = 130;
const EXAMPLES: &str = "\
Examples:
  mtqe score job.xlf -o job.html            review a job in any language pair
  mtqe train edits.tsv -o my.mtqe           adapt to your own post-edits
  mtqe evaluate recent.tsv --model my.mtqe --max-heavy 5
  mtqe score job.xlsx --model my.mtqe --threshold 15 -o triaged.xlsx

Exit status: 0 for success, 1 for bad input or a failure, 2 for bad usage, 3 if --fail-on trips.";

/// Predict how much post-editing a machine translation needs (HTER, 0 to 100, lower is better).
#[derive(Parser)]
#[command(name = "mtqe", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The threads to work on [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "Global options")]
    threads: Option<NonZeroUsize>,
    /// Show no progress and no messages but errors
    #[arg(short, long, global = true, help_heading = "Global options")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Predict the HTER of each segment of a job, and check it for errors
    Score(score::Arguments),
    /// Train a model on past post-edits or HTER labels
    Train(train::Arguments),
    /// Measure a model on post-edited segments, and show what each threshold would ship
    Evaluate(evaluate::Arguments),
    /// Count a job's segments and words by the effort that they will take
    Quote(quote::Arguments),
    /// Compare several engines' translations of one job
    Compare(compare::Arguments),
    /// Load models once and score segments over HTTP
    Serve(serve::Arguments),
    /// Compute the true HTER of each line from its post-edit
    Hter(hter::Arguments),
    /// Show how a model was trained and how good it is
    Info(info::Arguments),
    /// Train, score with and serve n-gram language models
    #[command(subcommand)]
    Lm(lm::Command),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(mtqe completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // A server catches the signals itself, to finish its open requests.
    if !matches!(
        arguments.command,
        Command::Serve(_) | Command::Lm(lm::Command::Serve(_))
    ) {
        // It fails only if the caller has chosen to ignore a signal, as `nohup` does.
        let _ = ctrlc::try_set_handler(|| {
            mtqe_store::discard_drafts();
            std::process::exit(INTERRUPTED);
        });
    }
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => failure::report(&error),
    }
}

fn run(arguments: Arguments) -> Result<()> {
    if let Some(threads) = arguments.threads {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.get())
            .build_global()?;
    }
    let console = Console::new(arguments.quiet);
    match arguments.command {
        Command::Score(arguments) => score::run(&arguments, &console),
        Command::Train(arguments) => train::run(&arguments, &console),
        Command::Evaluate(arguments) => evaluate::run(&arguments, &console),
        Command::Quote(arguments) => quote::run(&arguments, &console),
        Command::Compare(arguments) => compare::run(&arguments, &console),
        Command::Serve(arguments) => serve::run(&arguments, &console),
        Command::Hter(arguments) => hter::run(&arguments, &console),
        Command::Info(arguments) => info::run(&arguments),
        Command::Lm(command) => lm::run(&command, &console),
        Command::Completions { shell } => {
            // The generator panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "mtqe", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}
