//! Tagging and parsing, beside UDPipe 1.

use anyhow::Result;
use mtqe_parser::{Sentence, Settings, conllu};
use serde_json::json;

use super::{Race, best_seconds};
use crate::check::parser::{trained, treebank};
use crate::peers;
use crate::workspace::Workspace;

const RUNS: usize = 3;
/// UDPipe is trained on one sentence in this many. That favours it: its tagger runs about twice as
/// fast as one trained on the whole treebank, and its parser's network has a fixed size.
const EXCERPT_STEP: usize = 40;

pub fn run(workspace: &Workspace) -> Result<Race> {
    let train = treebank(workspace, "en_ewt-ud-train")?;
    let test = treebank(workspace, "en_ewt-ud-test")?;
    let sentences: Vec<_> = test.iter().map(Sentence::forms).collect();
    let trained = trained(workspace, &train)?;
    let parser = trained.parser();
    let ours = best_seconds(RUNS, 1, || Ok(parser.parse_batch(&sentences)))?;

    let excerpt: Vec<_> = train.iter().step_by(EXCERPT_STEP).cloned().collect();
    let mut file = Vec::new();
    conllu::write(&mut file, &excerpt)?;
    let request =
        json!({"treebank": String::from_utf8(file)?, "sentences": sentences, "runs": RUNS});
    let theirs: f64 = peers::ask("parse", &request)?;

    let (accuracy, beam) = (parser.evaluate(&test), Settings::default().beam_width);
    Ok(Race {
        peer: "ufal.udpipe",
        ours: accuracy.words as f64 / ours,
        theirs: accuracy.words as f64 / theirs,
        unit: "words/s",
        method: format!(
            "EWT test with gold tokens, beam {beam} (LAS {:.1}) against UDPipe's default beam, \
             1 thread, best of {RUNS}",
            accuracy.las
        ),
    })
}
