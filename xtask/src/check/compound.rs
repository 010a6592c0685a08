//! The compound splitter against Wikidata's compounds, and against words that are not compounds.

use std::fs;

use anyhow::{Context, Result, ensure};
use mtqe_compound::{Silent, Splitter};

use super::Checks;
use super::parser::treebank;

const MAX_PERCENT_SPLIT: f64 = 1.0;
/// The least precision and recall.
const FLOOR: [f64; 2] = [0.93, 0.85];
const EVERYDAY: [&str; 4] = ["Kühl|schrank", "Staub|sauger", "Flug|hafen", "Zahn|bürste"];

pub fn run(checks: &mut Checks) -> Result<()> {
    // A cache of its own, so that the splitter is that of this code.
    let (workspace, cache) = (checks.workspace, tempfile::tempdir()?);
    let fetch = || Splitter::fetch_german(&workspace.store, cache.path(), &Silent);
    let splitter = fetch()?;
    let entries = fs::read_dir(cache.path().join("splitters"))?.count();
    checks.holds(
        "the cached splitter is the trained one",
        fetch()? == splitter,
        format!("{entries} in the cache"),
    );
    let mut everyday = Tally::default();
    EVERYDAY
        .iter()
        .for_each(|word| everyday.add(&splitter, word));
    checks.holds(
        "everyday compounds are split",
        everyday.precision_and_recall() == [1.0; 2],
        EVERYDAY.join(", "),
    );

    let list = fs::read_to_string(checks.reference("compounds/wikidata.tsv")?)?;
    let mut halves = [Tally::default(); 2];
    for (index, line) in list.lines().enumerate() {
        let parts = line.split('\t').nth(1);
        halves[index % 2].add(
            &splitter,
            parts.context("the list lacks its second column")?,
        );
    }
    let [tuning, held_out] = halves;
    let [precision, recall] = tuning.precision_and_recall();
    let figures = format!("precision {precision:.4}, recall {recall:.4}");
    checks.report("Wikidata's odd lines, which chose the settings", figures);
    let [precision, recall] = held_out.precision_and_recall();
    checks.at_least("Wikidata's even lines: precision", precision, FLOOR[0]);
    checks.at_least("Wikidata's even lines: recall", recall, FLOOR[1]);

    let test = treebank(checks.workspace, "de_gsd-ud-test")?;
    let words = || test.iter().flat_map(|sentence| &sentence.words);
    let names = Vec::from_iter(words().filter(|word| word.upos == "PROPN"));
    let split = names
        .iter()
        .filter(|name| splitter.split(&name.form).len() > 1);
    let figures = format!("{} of {}", split.count(), names.len());
    checks.report("GSD test, names that are split", figures);
    let others: Vec<_> = words()
        .filter(|word| !["NOUN", "PROPN", "ADJ"].contains(&word.upos.as_str()))
        .map(|word| splitter.split(&word.form).len() > 1)
        .collect();
    ensure!(!others.is_empty(), "GSD test has no words");
    let (split, all) = (others.iter().filter(|&&split| split).count(), others.len());
    let what =
        format!("GSD test, % split of words but nouns, names, adjectives ({split} of {all})");
    checks.at_most(&what, 100.0 * split as f64 / all as f64, MAX_PERCENT_SPLIT);
    Ok(())
}

/// Counts of split points, each of which is where a part after the first starts.
#[derive(Clone, Copy, Default)]
struct Tally {
    right: usize,
    found: usize,
    listed: usize,
}

impl Tally {
    /// Adds a word that has `|` between its parts.
    fn add(&mut self, splitter: &Splitter, marked: &str) {
        let bars = marked.match_indices('|').enumerate();
        let listed: Vec<_> = bars.map(|(before, (at, _))| at - before).collect();
        self.listed += listed.len();
        for part in splitter.split(&marked.replace('|', "")).iter().skip(1) {
            self.found += 1;
            self.right += usize::from(listed.contains(&part.range.start));
        }
    }

    fn precision_and_recall(self) -> [f64; 2] {
        [self.found, self.listed].map(|all| self.right as f64 / all as f64)
    }
}
