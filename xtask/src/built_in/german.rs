//! The built-in word model of English to German, which reads with T5.

use anyhow::Result;
use mtqe_estimator::{Estimator, Kind, Start, Trainer};
use mtqe_text::{capitalize_first, detokenize};

use crate::corpus::{Corpus, Split};
use crate::leaderboard::row::rows;
use crate::workspace::Workspace;

/// The English-German sets of neural MT, which is what users have.
pub const SETS: [&str; 2] = ["wmt19", "mlqe-en-de"];

pub fn train(workspace: &Workspace) -> Result<Estimator> {
    let corpora: Vec<Corpus> = SETS
        .iter()
        .map(|set| raw_corpus(workspace, set))
        .collect::<Result<_>>()?;
    let training: Vec<_> = corpora
        .iter()
        .flat_map(|corpus| rows(&corpus.train))
        .collect();
    let show = workspace.progress.under("en-de");
    let trainer = Trainer::new(Kind::Neural, "en-de".parse()?).start(Start::T5Alone);
    Ok(trainer.memory(false).progress(&show).train(&training)?)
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
