//! Triages an XLIFF file: `cargo run --release -p mtqe-triage --example xliff -- IN.xlf OUT.xlf`.
#![allow(clippy::print_stdout)]

use mtqe_triage::{Inputs, Model, Output, Triage};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, job, scored] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give the job and the file to write".into());
    };
    let model = Model::built_in()?;
    let triage = Triage::new(&model).threshold(15.0);
    let summary = triage.run(&Inputs::path(job), Output::path(scored))?;
    println!("{} to ship, {} to edit", summary.to_ship, summary.to_edit);
    for ((severity, check), count) in &summary.findings {
        println!("{count} {}(s) from the check of {check}", severity.name());
    }
    Ok(())
}
