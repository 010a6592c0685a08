//! CoNLL-U against real files, and the parser's accuracy on the treebanks.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use mtqe_parser::{Accuracy, Parse, Sentence, Settings, TextParser, conllu};

use super::Checks;
use crate::corpus::files_under;
use crate::workspace::Workspace;

/// UDPipe 1's published UPOS, UAS and LAS on EWT test, with gold tokens.
const UDPIPE: [f64; 3] = [94.4, 84.4, 81.1];
/// The same from raw text.
const UDPIPE_RAW: [f64; 3] = [93.3, 80.2, 77.0];
/// The quick check trains on one sentence in this many.
const QUICK_STEP: usize = 8;
/// A little under what the quick check measures on EWT dev, to catch a regression.
const QUICK_FLOOR: [f64; 3] = [92.0, 79.0, 74.0];
const QUICK_FLOOR_RAW: [f64; 3] = [91.0, 76.5, 71.5];
const LONG_SENTENCE: usize = 1000;

pub fn run(checks: &mut Checks) -> Result<()> {
    let workspace = checks.workspace;
    let folder = fs::read_dir(checks.reference("conllu")?)?;
    let samples = folder.map(|entry| Ok(entry?.path()));
    round_trips(checks, "samples", &samples.collect::<Result<Vec<_>>>()?)?;
    round_trips(checks, "treebanks", &workspace.fetch(&files_under("ud/"))?)?;

    let train = treebank(workspace, "en_ewt-ud-train")?;
    let dev = treebank(workspace, "en_ewt-ud-dev")?;
    let subset: Vec<_> = train.iter().step_by(QUICK_STEP).cloned().collect();
    let text_parser = trained(workspace, &subset)?;
    let parser = text_parser.parser();
    let what = format!("EWT dev, from 1/{QUICK_STEP} of train");
    reaches(checks, &what, parser.evaluate(&dev), QUICK_FLOOR);
    reaches(
        checks,
        &format!("{what}, raw text"),
        text_parser.evaluate(&dev),
        QUICK_FLOOR_RAW,
    );
    let mut inputs: Vec<_> = dev.iter().map(Sentence::forms).collect();
    inputs.push(inputs.concat()[..LONG_SENTENCE].to_vec());
    let parses = parser.parse_batch(&inputs);
    let trees = parses.iter().filter(|parse| is_one_tree(parse)).count();
    let claim = format!("each dev sentence, and one of {LONG_SENTENCE} tokens, is one tree");
    let evidence = format!("{trees} of {}", inputs.len());
    checks.holds(&claim, trees == inputs.len(), evidence);

    if checks.full {
        let parser = trained(workspace, &train)?;
        checks.report("EWT dev", figures(parser.parser().evaluate(&dev)));
        checks.report("EWT dev, raw text", figures(parser.evaluate(&dev)));
        let test = treebank(workspace, "en_ewt-ud-test")?;
        reaches(checks, "EWT test", parser.parser().evaluate(&test), UDPIPE);
        reaches(
            checks,
            "EWT test, raw text",
            parser.evaluate(&test),
            UDPIPE_RAW,
        );
        german(checks)?;
    }
    Ok(())
}

/// One of the manifest's treebanks, such as `en_ewt-ud-dev`.
pub fn treebank(workspace: &Workspace, name: &str) -> Result<Vec<Sentence>> {
    let path = workspace.file(&format!("ud/{name}.conllu"))?;
    Ok(conllu::read_file(path)?)
}

/// A parser with the default settings, trained once for each version of the code.
pub fn trained(workspace: &Workspace, sentences: &[Sentence]) -> Result<TextParser> {
    let key = workspace.cache.key("checked-parser", "mtqe-parser");
    workspace.cache.get_or_compute(&key.with(sentences), || {
        let progress = workspace.progress.under("parser");
        Ok(TextParser::train(
            sentences,
            &Settings::default(),
            &progress,
        )?)
    })
}

fn round_trips(checks: &mut Checks, what: &str, files: &[impl AsRef<Path>]) -> Result<()> {
    ensure!(!files.is_empty(), "there are no CoNLL-U {what}");
    let mut changed = Vec::new();
    for file in files {
        let mut written = Vec::new();
        conllu::write(&mut written, &conllu::read_file(file)?)?;
        if written != fs::read(file)? {
            changed.push(file.as_ref());
        }
    }
    let claim = format!("CoNLL-U {what} are written back byte for byte");
    let evidence = format!("{} files, changed: {changed:?}", files.len());
    checks.holds(&claim, changed.is_empty(), evidence);
    Ok(())
}

fn german(checks: &Checks) -> Result<()> {
    let surface = |name| -> Result<Vec<_>> {
        let sentences = treebank(checks.workspace, name)?;
        Ok(sentences
            .iter()
            .map(Sentence::with_surface_tokens)
            .collect())
    };
    let train = [surface("de_pud-ud-test")?, surface("de_gsd-ud-dev")?].concat();
    let accuracy = trained(checks.workspace, &train)?
        .parser()
        .evaluate(&surface("de_gsd-ud-test")?);
    checks.report("GSD test, from PUD and GSD dev", figures(accuracy));
    let [pud, dev, test] = ["de_pud-ud-test", "de_gsd-ud-dev", "de_gsd-ud-test"]
        .map(|name| treebank(checks.workspace, name));
    let accuracy = trained(checks.workspace, &[pud?, dev?].concat())?.evaluate(&test?);
    checks.report(
        "GSD test, from PUD and GSD dev, raw text",
        figures(accuracy),
    );
    Ok(())
}

fn reaches(checks: &mut Checks, what: &str, found: Accuracy, [upos, uas, las]: [f64; 3]) {
    checks.at_least(&format!("{what}: UPOS"), found.upos, upos);
    checks.at_least(&format!("{what}: UAS"), found.uas, uas);
    checks.at_least(&format!("{what}: LAS"), found.las, las);
}

fn figures(Accuracy { upos, uas, las, .. }: Accuracy) -> String {
    format!("UPOS {upos:.2}, UAS {uas:.2}, LAS {las:.2}")
}

fn is_one_tree(Parse { heads, .. }: &Parse) -> bool {
    let ancestors = |word| std::iter::successors(Some(word), |&word: &usize| heads[word]);
    heads.iter().filter(|head| head.is_none()).count() == 1
        && (0..heads.len()).all(|word| ancestors(word).nth(heads.len()).is_none())
}
