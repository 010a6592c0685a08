//! How the program ends when something goes wrong.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use mtqe_formats::Problem;
use mtqe_triage::{Error, Failure, hint, printable};

/// Prints `error`, with the option that mends it, and gives the exit status.
pub(crate) fn report(error: &anyhow::Error) -> ExitCode {
    // The reader of a pipe has seen all that it wants.
    if is_closed_pipe(error) {
        return ExitCode::SUCCESS;
    }
    let (label, status) = match error.downcast_ref::<Error>() {
        _ if error.is::<Failure>() => ("the job fails --fail-on", 3),
        Some(Error::Usage(_)) => ("error", 2),
        _ => ("error", 1),
    };
    let mut message = format!("{label}: {error:#}\n");
    if let Some(hint) = problem(error).and_then(hint) {
        message += &format!("hint: {hint}\n");
    }
    for line in message.lines() {
        // There is nowhere left to report a failure of standard error.
        let _ = writeln!(io::stderr(), "{}", printable(line));
    }
    ExitCode::from(status)
}

pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let io_error = match problem(error) {
        Some(Problem::Io(error)) => Some(error),
        _ => error
            .chain()
            .find_map(|cause| cause.downcast_ref::<io::Error>()),
    };
    io_error.is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

fn problem(error: &anyhow::Error) -> Option<&Problem> {
    match error.downcast_ref::<Error>() {
        Some(Error::File(error)) => Some(&error.problem),
        _ => (error.downcast_ref::<mtqe_formats::Error>()).map(|error| &error.problem),
    }
}
