//! EM for both directions at once: a link counts as far as both believe in it (Liang et al. 2006).

use mtqe_core::{Cancelled, Progress, Stage};

use crate::bitext::{Bitext, Side, WITHHELD};
use crate::grid::{Grid, Position, Word};

const ROUNDS: usize = 7;
/// The count that a word has with itself before any evidence, so that names and numbers align.
pub(crate) const IDENTICAL_COUNT: f32 = 1.0;

/// The counts of the corpus's word pairs, and what follows for its words.
pub(crate) struct Estimates {
    pub(crate) counts: Vec<f32>,
    pub(crate) sources: Vec<Word>,
    pub(crate) targets: Vec<Word>,
}

pub(crate) fn estimate(bitext: &Bitext, progress: &dyn Progress) -> Result<Estimates, Cancelled> {
    let mut estimates = Estimates {
        counts: vec![1.0; bitext.pairs.len()],
        sources: vec![Word::UNIFORM; bitext.source.words.len()],
        targets: vec![Word::UNIFORM; bitext.target.words.len()],
    };
    for round in 1..=ROUNDS {
        estimates = improve(bitext, &estimates);
        progress.step(Stage::Aligning, round, ROUNDS)?;
    }
    Ok(estimates)
}

fn improve(bitext: &Bitext, last: &Estimates) -> Estimates {
    let mut counts = vec![0.0f64; bitext.pairs.len()];
    let (mut sources, mut targets) = (Tally::new(&bitext.source), Tally::new(&bitext.target));
    let mut grid = Grid::default();
    for sentence in &bitext.sentences {
        grid.fill(
            sentence.shape,
            sentence
                .source
                .iter()
                .map(|&word| last.sources[word as usize]),
            sentence
                .target
                .iter()
                .map(|&word| last.targets[word as usize]),
            sentence.cells.iter().map(|&pair| match pair {
                WITHHELD => 0.0,
                _ => last.counts[pair as usize],
            }),
        );
        grid.for_each(sentence.shape, |index, cell| {
            // Liang et al. take the product. Its root keeps more of the one-to-many links of compounds.
            let both = (cell.for_source * cell.for_target).sqrt();
            if sentence.cells[index] != WITHHELD {
                counts[sentence.cells[index] as usize] += f64::from(both);
            }
        });
        sources.add_nulls(&sentence.source, &grid.sources);
        targets.add_nulls(&sentence.target, &grid.targets);
    }
    for (count, &[source, target]) in counts.iter_mut().zip(&bitext.pairs) {
        if bitext.source.words[source as usize] == bitext.target.words[target as usize] {
            *count += f64::from(IDENTICAL_COUNT);
        }
        sources.totals[source as usize] += *count;
        targets.totals[target as usize] += *count;
    }
    Estimates {
        counts: counts.into_iter().map(|count| count as f32).collect(),
        sources: sources.words(),
        targets: targets.words(),
    }
}

/// One side's expected counts: with any partner, and with the null word.
struct Tally {
    totals: Vec<f64>,
    nulls: Vec<f64>,
}

impl Tally {
    fn new(side: &Side) -> Self {
        Self {
            totals: vec![0.0; side.words.len()],
            nulls: vec![0.0; side.words.len()],
        }
    }

    fn add_nulls(&mut self, words: &[u32], positions: &[Position]) {
        for (&word, position) in words.iter().zip(positions) {
            self.nulls[word as usize] += f64::from(position.null);
        }
    }

    fn words(self) -> Vec<Word> {
        // The extra count keeps the sum above 0.
        let null_total = self.nulls.iter().sum::<f64>() + 1.0;
        let word = |(total, null): (f64, f64)| Word {
            total: total as f32,
            given_null: (null / null_total) as f32,
        };
        self.totals.into_iter().zip(self.nulls).map(word).collect()
    }
}
