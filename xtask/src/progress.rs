//! Progress on standard error: a bar on a terminal, and a line for each finished stage.

use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};

/// Shows one stage at a time.
#[derive(Default)]
pub struct Progress {
    current: Mutex<Option<(String, ProgressBar)>>,
}

impl Progress {
    /// Shows that `done` of the `total` steps of `stage` are over. A new name ends the last stage.
    pub fn report(&self, stage: &str, done: usize, total: usize) {
        let mut current = self.current.lock().expect("no holder panics");
        if current.as_ref().is_some_and(|(name, _)| name != stage) {
            close(current.take());
        }
        let (_, bar) = current.get_or_insert_with(|| (stage.to_owned(), open(stage)));
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }

    /// What library calls take. It shows each of their stages after `label`.
    pub fn under<'a>(&'a self, label: &'a str) -> impl mtqe_core::Progress + 'a {
        Labelled(self, label)
    }

    /// Ends the current stage. Call it before printing.
    pub fn finish(&self) {
        close(self.current.lock().expect("no holder panics").take());
    }
}

struct Labelled<'a>(&'a Progress, &'a str);

impl mtqe_core::Progress for Labelled<'_> {
    fn report(&self, stage: mtqe_core::Stage, done: usize, total: usize) {
        self.0.report(&format!("{}: {stage}", self.1), done, total);
    }

    fn notice(&self, message: &str) {
        self.0.finish();
        eprintln!("{}: {message}", self.1);
    }
}

fn open(stage: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:48} {wide_bar} {percent:>3}% {elapsed:>4}")
        .expect("the template is valid");
    let bar = ProgressBar::new(1)
        .with_style(style)
        .with_message(stage.to_owned());
    if bar.is_hidden() {
        eprintln!("{stage}");
    }
    bar
}

fn close(stage: Option<(String, ProgressBar)>) {
    let Some((name, bar)) = stage else { return };
    let seconds = bar.elapsed().as_secs_f64();
    bar.finish_and_clear();
    if bar.is_hidden() {
        eprintln!("  {seconds:.1} s");
    } else {
        eprintln!("{name:48} {seconds:6.1} s");
    }
}
