//! Our word alignments against the organisers' for WMT16.

use anyhow::Result;
use mtqe_align::{Aligner, hash_words, read_links};

use super::Checks;
use crate::corpus::{Corpus, Split};

pub fn run(checks: &mut Checks) -> Result<()> {
    let corpus = Corpus::load(checks.workspace, "wmt16")?;
    let aligner = Aligner::train_hashed(pairs(&corpus.train), &mtqe_align::Silent)?;
    for (name, split) in [("dev", &corpus.dev), ("test", &corpus.test)] {
        let pairs = pairs(split);
        let lengths: Vec<_> = pairs.iter().map(|(s, t)| (s.len(), t.len())).collect();
        let given = read_links((split.alignments.join("\n") + "\n").as_bytes(), &lengths)?;
        let (mut shared, mut ours, mut theirs) = (0.0, 0.0, 0.0);
        for ((source, target), given) in pairs.iter().zip(given) {
            let links = aligner.align_hashed(source, target).links();
            shared += links.iter().filter(|link| given.contains(link)).count() as f64;
            ours += links.len() as f64;
            theirs += given.len() as f64;
        }
        let what = format!("F1 against the organisers' links on {name}");
        checks.at_least(&what, 2.0 * shared / (ours + theirs), 0.84);
        let figures = format!("{:.3} and {:.3}", shared / ours, shared / theirs);
        checks.report("precision and recall", figures);
    }
    Ok(())
}

fn pairs(split: &Split) -> Vec<(Vec<u64>, Vec<u64>)> {
    let hashed = |line: &String| hash_words(line.split_whitespace());
    split
        .src
        .iter()
        .map(hashed)
        .zip(split.mt.iter().map(hashed))
        .collect()
}
