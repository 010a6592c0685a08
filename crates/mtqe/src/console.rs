//! Messages and progress, on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use mtqe_triage::{Progress, Stage, is_standard_stream, printable};

pub(crate) struct Console {
    quiet: bool,
    /// The stage that is under way. Its bar is drawn only on a terminal.
    current: Mutex<Option<(Stage, ProgressBar)>>,
}

impl Console {
    pub(crate) fn new(quiet: bool) -> Self {
        let current = Mutex::default();
        Self { quiet, current }
    }

    pub(crate) fn say(&self, message: impl Display) {
        self.end_progress();
        if !self.quiet {
            // The work matters more than a message about it.
            let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
        }
    }

    /// Standard output, which takes down any bar before it writes, since they may share a terminal.
    pub(crate) fn stdout(&self) -> impl Write {
        Stdout(self)
    }

    pub(crate) fn end_progress(&self) {
        if let Ok(mut current) = self.current.lock() {
            *current = None;
        }
    }
}

impl Progress for Console {
    fn report(&self, stage: Stage, done: usize, total: usize) {
        let Some(mut current) = self.current.lock().ok().filter(|_| !self.quiet) else {
            return;
        };
        // Dropping a bar clears it.
        current.take_if(|(shown, _)| *shown != stage);
        let (_, bar) = current.get_or_insert_with(|| (stage, new_bar(stage, total)));
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }

    fn notice(&self, message: &str) {
        self.say(message);
    }
}

struct Stdout<'a>(&'a Console);

impl Write for Stdout<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.end_progress();
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// What `-o` names, unless that is standard output.
pub(crate) fn output_file(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| !is_standard_stream(path) && *path != Path::new("/dev/stdout"))
}

fn new_bar(stage: Stage, total: usize) -> ProgressBar {
    let template = match stage {
        Stage::Downloading => "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left",
        _ if total == 0 => "{msg} {human_pos}",
        _ => "{msg} {wide_bar} {percent}%, {eta} left",
    };
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
    bar.with_style(style).with_message(stage.to_string())
}
