//! `cargo xtask built-in`: trains the two files that ship in `mtqe-estimator`.

mod german;
pub mod lessons;
pub mod limit;
pub mod multilingual;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use mtqe_estimator::Estimator;
use mtqe_store::Stored;

pub use self::german::{SETS, raw_corpus};
use crate::leaderboard::cost;
use crate::names;
use crate::workspace::Workspace;

/// For each file. Both must fit a package of 10 MB.
pub const MAX_BYTES: usize = 4_500_000;

type Training = fn(&Workspace) -> Result<Estimator>;

pub const PARTS: [(&str, Training); 2] = [
    ("multilingual", multilingual::full),
    ("en-de", german::train),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// `multilingual` or `en-de`; both by default
    parts: Vec<String>,
    /// The folder to write the models into
    #[arg(long, value_name = "DIR", default_value_os_t = shipped())]
    out: PathBuf,
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    for (name, train) in names::select("part", &arguments.parts, &PARTS)? {
        let (model, cost) = cost::measure(|| train(workspace))?;
        workspace.progress.finish();
        let bytes = model.to_bytes()?.len();
        ensure!(
            bytes <= MAX_BYTES,
            "the {name} model takes {bytes} bytes, and the package has room for {MAX_BYTES}"
        );
        let path = arguments.out.join(format!("{name}.mtqe"));
        model.save(&path)?;
        let memory = cost.peak_megabytes.map(|peak| format!(" and {peak:.0} MB"));
        println!(
            "wrote {bytes} bytes to {}, in {:.0} s{}",
            path.display(),
            cost.wall_seconds,
            memory.unwrap_or_default()
        );
    }
    Ok(())
}

pub fn shipped() -> PathBuf {
    Workspace::root().join("crates/mtqe-estimator/models")
}
