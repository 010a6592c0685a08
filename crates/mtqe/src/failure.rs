//! How the program ends when something goes wrong.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use mtqe_formats::{Problem, Role, Skip};
use mtqe_triage::{Error, Failure, printable};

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

fn hint(problem: &Problem) -> Option<String> {
    let option = |role| match role {
        Role::Source => "--src-column",
        Role::Mt => "--mt-column",
        Role::PostEdit => "--pe-column",
        Role::Label => "--hter-column",
        Role::Id => "--id-column",
    };
    let hint = match problem {
        Problem::MissingColumn {
            role: Role::Source,
            found,
            ..
        } if found.len() == 1 => {
            "for files with one segment on each line, use --src FILE --mt FILE"
        }
        Problem::MissingColumn {
            role: Role::Source,
            asked: None,
            ..
        } => {
            "call the columns `src` and `mt`, or choose them by name or number; \
             with no header, that is --src-column 1 --mt-column 2"
        }
        Problem::MissingColumn {
            role: Role::PostEdit,
            asked: None,
            ..
        } => {
            "this takes post-edits (`pe`, or --pe-column) or HTER labels (`hter`, or --hter-column)"
        }
        Problem::MissingColumn { role, .. } | Problem::AmbiguousColumn { role, .. } => {
            return Some(format!(
                "choose it by name or number with {}",
                option(*role)
            ));
        }
        Problem::Json(_) => "JSON message files go in pairs, as in --src en.json --mt de.json",
        Problem::NotPlainText(_) => {
            "tables, XLIFF, TMX and PO go in place of --src and --mt; convert other formats to one of those"
        }
        Problem::Binary | Problem::Encoding(_) => "or name its encoding with --encoding",
        Problem::BlankPostEdits { .. } => "use --blank-pe accepted or --blank-pe skip",
        Problem::UnlikeHter(_) => "if they are HTER, use --hter-scale 1 or --hter-scale 100",
        Problem::ChooseSheet(_) => "use --sheet NAME",
        Problem::LabelScale(_) => "use --hter-scale 1 or --hter-scale 100",
        Problem::Languages { .. } => {
            "if the file is wrong about its languages, --pair XX-YY overrides it; \
             if not, leave out --model and --pair, and the built-in model reads each file in its own"
        }
        Problem::NoExamples(reasons) if !reasons.contains(Skip::NoMt.name()) => {
            "give the text from before and after editing"
        }
        Problem::NoExamples(_) => {
            "if the MT and the post-edits are in separate CAT files or folders, use --mt BEFORE --pe AFTER"
        }
        _ => return None,
    };
    Some(hint.to_owned())
}
