//! Experiments, checks and benchmarks: `cargo xtask --help`.
//!
//! This crate decides what to run and how to show it. The algorithms are in `crates/`.
#![allow(clippy::print_stdout, clippy::print_stderr, unreachable_pub)]

mod ablate;
mod bench;
mod binary;
mod built_in;
mod check;
mod compare;
mod corpus;
mod leaderboard;
mod names;
mod output;
mod peers;
mod predictions;
mod progress;
mod reproduce;
mod served;
mod sets;
mod study;
mod wheel;
mod workspace;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::workspace::Workspace;

/// Experiments, checks and benchmarks of mtqe.
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// A local mirror of the corpora; files that it lacks are downloaded
    #[arg(long, global = true, value_name = "DIR", env = "MTQE_DATA")]
    data: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the paper's experiments and print its tables beside ours
    Reproduce(reproduce::Arguments),
    /// Run an ablation study, with intervals and significance tests
    Ablate(Box<ablate::Arguments>),
    /// Score any systems' predictions against the labels, and test them against each other
    Compare(compare::Arguments),
    /// Train and score each kind of estimator on each set
    Leaderboard(leaderboard::Arguments),
    /// Train the model that ships with the command
    BuiltIn(built_in::Arguments),
    /// Test agreement with other tools on real data
    Check(check::Arguments),
    /// Time each crate beside its peer
    Bench(bench::Arguments),
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let workspace = Workspace::new(arguments.data);
    let outcome = match arguments.command {
        Command::Reproduce(arguments) => reproduce::run(&workspace, arguments),
        Command::Ablate(arguments) => ablate::run(&workspace, *arguments),
        Command::Compare(arguments) => compare::run(&workspace, arguments),
        Command::Leaderboard(arguments) => leaderboard::run(&workspace, arguments),
        Command::BuiltIn(arguments) => built_in::run(&workspace, arguments),
        Command::Check(arguments) => check::run(&workspace, arguments),
        Command::Bench(arguments) => bench::run(&workspace, arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Prints a long result. A reader that stops early, such as `head`, is no error.
fn print(result: &impl Display) -> anyhow::Result<()> {
    match write!(io::stdout(), "{result}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
