//! Pairs the sentences of a text with those of its translation, after Gale and Church (1993).

use std::ops::Range;

use mtqe_core::Segment;

/// How many source and translated sentences may go together, and the cost of that: minus the
/// logarithm of its frequency in their table 5.
const GROUPS: [(usize, usize, f32); 6] = [
    (1, 1, 0.1),
    (2, 1, 2.4),
    (1, 2, 2.4),
    (2, 2, 4.5),
    (1, 0, 4.6),
    (0, 1, 4.6),
];
/// The variance of a translation's length for each character, from their section 5.
const VARIANCE: f32 = 6.8;
/// How many sentences the pairing may stray from the diagonal, which keeps the search linear.
const BAND: usize = 128;

/// Groups sentences by their lengths in characters. Scale one side first if its language is
/// usually longer.
///
/// Each group is a range of sentences on both sides: one or two with one or two, or one with none
/// where a sentence was left out or added. The groups are in order and cover every sentence.
pub fn pair_sentences(source: &[f32], mt: &[f32]) -> Vec<Segment<Range<usize>>> {
    let (source_ends, mt_ends) = (running_sums(source), running_sums(mt));
    let length = |ends: &[f32], range: Range<usize>| ends[range.end] - ends[range.start];
    pair_sentences_by(Segment::new(source.len(), mt.len()), &GROUPS, |group| {
        mismatch(
            length(&source_ends, group.source),
            length(&mt_ends, group.mt),
        )
    })
}

/// As [`pair_sentences`], for so many sentences on each side and with the caller's costs.
///
/// `shapes` lists how many source and translated sentences may go together, and the cost of that.
/// It must have one with none, both ways round. `misfit` adds the cost of a particular group.
pub fn pair_sentences_by(
    counts: Segment<usize>,
    shapes: &[(usize, usize, f32)],
    misfit: impl Fn(Segment<Range<usize>>) -> f32,
) -> Vec<Segment<Range<usize>>> {
    let reach = shapes.iter().map(|shape| shape.0).max().unwrap_or_default();
    // Row i, column j: the cheapest grouping of the first i source and j translated sentences.
    let mut rows: Vec<Row> = Vec::with_capacity(counts.source + 1);
    for i in 0..=counts.source {
        let columns = band(i, counts.source, counts.mt);
        rows.push(Row {
            first: columns.start,
            costs: Vec::with_capacity(columns.len()),
            last_groups: Vec::with_capacity(columns.len()),
        });
        for j in columns {
            let (mut best, mut last_group) = (if i + j == 0 { 0.0 } else { f32::INFINITY }, None);
            for (group, &(sources, mts, prior)) in (0..).zip(shapes) {
                if sources > i || mts > j {
                    continue;
                }
                let Some(before) = rows[i - sources].cost(j - mts) else {
                    continue;
                };
                let cost = before + prior + misfit(Segment::new(i - sources..i, j - mts..j));
                if cost < best || last_group.is_none() {
                    (best, last_group) = (cost, Some(group));
                }
            }
            rows[i].costs.push(best);
            rows[i].last_groups.push(last_group);
        }
        // No later group reaches this far back.
        if let Some(spent) = i.checked_sub(reach) {
            rows[spent].costs = Vec::new();
        }
    }

    let mut groups = Vec::new();
    let (mut i, mut j) = (counts.source, counts.mt);
    while let Some(group) = rows[i].last_groups[j - rows[i].first] {
        let (sources, mts, _) = shapes[usize::from(group)];
        groups.push(Segment::new(i - sources..i, j - mts..j));
        (i, j) = (i - sources, j - mts);
    }
    groups.reverse();
    groups
}

/// The cells of one row that are in the band, from column `first`.
struct Row {
    first: usize,
    costs: Vec<f32>,
    last_groups: Vec<Option<u8>>,
}

impl Row {
    fn cost(&self, column: usize) -> Option<f32> {
        self.costs.get(column.checked_sub(self.first)?).copied()
    }
}

/// The columns of `row`. They reach those of the next row, however steep the diagonal is.
fn band(row: usize, sources: usize, mts: usize) -> Range<usize> {
    let diagonal = |row: usize| row * mts / sources.max(1);
    diagonal(row).saturating_sub(BAND)..(diagonal(row + 1) + BAND).min(mts) + 1
}

/// δ² / 2, where δ = (a − b) / √(VARIANCE · (a + b) / 2) is taken to be normal. An omission costs
/// the same however long the sentence is.
fn mismatch(a: f32, b: f32) -> f32 {
    if a * b > 0.0 {
        (a - b).powi(2) / (VARIANCE * (a + b))
    } else {
        0.0
    }
}

fn running_sums(lengths: &[f32]) -> Vec<f32> {
    let sums = lengths.iter().scan(0.0, |sum, length| {
        *sum += length;
        Some(*sum)
    });
    std::iter::once(0.0).chain(sums).collect()
}
