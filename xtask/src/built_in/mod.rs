//! `cargo xtask built-in`: trains the model that ships in `mtqe-estimator`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use mtqe_estimator::{Kind, Trainer};
use mtqe_store::Stored;
use mtqe_text::{capitalize_first, detokenize};

use crate::corpus::{Corpus, Split};
use crate::leaderboard::row::{Measured, estimates, rows, segments, show};
use crate::workspace::Workspace;

/// The English-German sets of neural MT, which is what users have.
pub const SETS: [&str; 2] = ["wmt19", "mlqe-en-de"];
pub const MAX_BYTES: usize = 4_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to write the model
    #[arg(long, value_name = "FILE", default_value_os_t = shipped())]
    out: PathBuf,
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    let corpora: Vec<Corpus> = SETS
        .iter()
        .map(|set| raw_corpus(workspace, set))
        .collect::<Result<_>>()?;
    let training: Vec<_> = corpora
        .iter()
        .flat_map(|corpus| rows(&corpus.train))
        .collect();
    let show = show(workspace, "built-in");
    let trainer = Trainer::new(Kind::Neural, "en-de".parse()?);
    let model = trainer.memory(false).progress(&show).train(&training)?;
    let bytes = model.to_bytes()?.len();
    ensure!(
        bytes <= MAX_BYTES,
        "the model takes {bytes} bytes, and the package has room for {MAX_BYTES}"
    );
    model.save(&arguments.out)?;
    for (set, corpus) in SETS.iter().zip(&corpora) {
        let estimates = estimates(model.scorer().progress(&show), &segments(&corpus.dev))?;
        workspace.progress.finish();
        println!(
            "{set}: dev Pearson {:.3}",
            Measured::new(&estimates, &corpus.dev, None)?.pearson()
        );
    }
    println!("wrote {bytes} bytes to {}", arguments.out.display());
    Ok(())
}

pub fn shipped() -> PathBuf {
    Workspace::root().join("crates/mtqe-estimator/models/en-de.mtqe")
}

/// A set as users write text: detokenised, and with a capital to start each row.
pub fn raw_corpus(workspace: &Workspace, set: &str) -> Result<Corpus> {
    let mut corpus = Corpus::load(workspace, set)?;
    for Split { src, mt, pe, .. } in [&mut corpus.train, &mut corpus.dev, &mut corpus.test] {
        for line in src.iter_mut().chain(mt).chain(pe) {
            *line = capitalize_first(&detokenize(&Vec::from_iter(line.split_whitespace())).text);
        }
    }
    Ok(corpus)
}
