//! Cuts a paragraph into words: at every space, and between two characters where a model says so.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use mtqe_core::{Cancelled, Progress};
use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use super::Token;
use super::classifier::{Classifier, shape};
use super::layout::Paragraph;
use crate::hash::{mix, normalised};

/// More copies of one chunk teach nothing, and would take most of the time.
const MAX_COPIES: usize = 8;

type Features = [u64; 24];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct WordCutter {
    classifier: Classifier,
    /// The tokens that mostly stand for other words, as `zum` does.
    contractions: BTreeMap<String, Vec<String>>,
}

/// Text between two spaces.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Chunk<'a> {
    text: &'a str,
    /// The shape of the next chunk's first character, or 0.
    next: u64,
}

impl WordCutter {
    pub(super) fn train(
        paragraphs: &[Paragraph],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self, Cancelled> {
        let (mut examples, mut copies) = (Vec::new(), HashMap::<_, usize>::new());
        let mut readings = BTreeMap::<&str, BTreeMap<Vec<&str>, usize>>::new();
        for Paragraph { text, sentences } in paragraphs {
            let starts: HashSet<usize> = sentences
                .iter()
                .flatten()
                .map(|token| token.range.start)
                .collect();
            for (start, chunk) in chunks(text, 0..text.len()) {
                let seen = copies.entry(chunk).or_default();
                *seen += 1;
                if *seen <= MAX_COPIES {
                    chunk.walk(|at, features| {
                        examples.push((features, starts.contains(&(start + at))));
                        starts.contains(&(start + at))
                    });
                }
            }
            for words in sentences
                .iter()
                .flat_map(|tokens| tokens.chunk_by(|a, b| a.range == b.range))
            {
                let reading = words.iter().map(AsRef::as_ref).collect();
                *readings
                    .entry(&text[words[0].range.clone()])
                    .or_default()
                    .entry(reading)
                    .or_default() += 1;
            }
        }
        let contraction = |(written, counts): (&str, BTreeMap<Vec<&str>, usize>)| {
            let (words, _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
            (words.len() > 1).then(|| {
                (
                    written.to_owned(),
                    words.into_iter().map(str::to_owned).collect(),
                )
            })
        };
        Ok(Self {
            classifier: Classifier::train(examples, seed, progress)?,
            contractions: readings.into_iter().filter_map(contraction).collect(),
        })
    }

    /// The words in one `paragraph` of `text`.
    pub(super) fn cut(&self, text: &str, paragraph: Range<usize>) -> Vec<Token> {
        let mut tokens = Vec::new();
        for (start, chunk) in chunks(text, paragraph) {
            let mut edges = vec![start];
            chunk.walk(|at, features| {
                let is_cut = self.classifier.cuts(&features);
                edges.extend(is_cut.then_some(start + at));
                is_cut
            });
            edges.push(start + chunk.text.len());
            for range in edges.windows(2).map(|pair| pair[0]..pair[1]) {
                let written = &text[range.clone()];
                let forms = self.contractions.get(written).cloned();
                let forms = forms
                    .unwrap_or_else(|| vec![written.to_owned()])
                    .into_iter();
                tokens.extend(forms.map(|form| Token {
                    form,
                    range: range.clone(),
                }));
            }
        }
        tokens
    }
}

/// Each chunk in `range`, after its place in `text`.
fn chunks(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, Chunk<'_>)> {
    let mut all = text[range].split_whitespace().peekable();
    std::iter::from_fn(move || {
        let chunk = all.next()?;
        let next = all
            .peek()
            .and_then(|next| next.chars().next())
            .map_or(0, shape);
        Some((
            chunk.as_ptr().addr() - text.as_ptr().addr(),
            Chunk { text: chunk, next },
        ))
    })
}

impl Chunk<'_> {
    /// Asks `is_cut` of the byte offset and the features of each gap between two graphemes, from
    /// the left. An answer shapes the features after it.
    fn walk(self, mut is_cut: impl FnMut(usize, Features) -> bool) {
        let first = |text: &str| {
            Some((
                u64::from(normalised(text).next()?),
                shape(text.chars().next()?),
            ))
        };
        let units = self.text.grapheme_indices(true);
        let (offsets, (letters, shapes)): (Vec<usize>, (Vec<u64>, Vec<u64>)) = units
            .filter_map(|(at, grapheme)| Some((at, first(grapheme)?)))
            .unzip();
        let is_letter = |at: usize| ['a', 'A'].map(u64::from).contains(&shapes[at]);
        // From each place: the rest of the chunk, and the run of letters or of one sign.
        let (mut rests, mut runs) = (vec![0; letters.len() + 1], vec![0; letters.len() + 1]);
        for at in (0..letters.len()).rev() {
            let after = at + 1;
            let goes_on = after < letters.len()
                && (letters[after] == letters[at] || is_letter(at) && is_letter(after));
            rests[at] = mix(rests[after], [letters[at]]);
            runs[at] = mix(if goes_on { runs[after] } else { 0 }, [letters[at]]);
        }
        let is_address = u64::from(
            ["://", "www.", "@"]
                .iter()
                .any(|sign| self.text.contains(sign)),
        );

        // The word since the last cut, and its shapes with repeats left out.
        let (mut word, mut outline, mut length) = (0, 0, 0);
        for at in 1..letters.len() {
            word = mix(word, [letters[at - 1]]);
            if length == 0 || shapes[at - 1] != shapes[at - 2] {
                outline = mix(outline, [shapes[at - 1]]);
            }
            length += 1;
            let window = |values: &[u64]| -> [u64; 6] {
                std::array::from_fn(|i| {
                    (at + i)
                        .checked_sub(3)
                        .and_then(|i| values.get(i))
                        .map_or(0, |&value| value)
                })
            };
            // The gap is between the third and the fourth.
            let ([c0, c1, c2, c3, c4, c5], [s0, s1, s2, s3, s4, s5]) =
                (window(&letters), window(&shapes));
            let (rest, run, next) = (rests[at], runs[at], self.next);
            let features = [
                mix(0, [s2]),
                mix(0, [s3]),
                mix(0, [s2, s3]),
                mix(0, [s1, s2, s3]),
                mix(0, [s2, s3, s4]),
                mix(0, [s1, s2, s3, s4]),
                mix(0, [s0, s1, s2, s3, s4, s5]),
                mix(0, [c2, c3]),
                mix(0, [c1, c2, c3]),
                mix(0, [c2, c3, c4]),
                mix(0, [c1, c2, c3, c4]),
                mix(0, [c0, c1, c2, c3]),
                mix(0, [c3, c4, c5]),
                mix(0, [word, c3]),
                mix(0, [word, run]),
                mix(0, [word, rest]),
                mix(0, [word, s3, runs[at + 1]]),
                mix(0, [s2, run]),
                mix(0, [s2, rest]),
                mix(0, [s2, s3, runs[at + 1]]),
                mix(0, [outline, s3, s4]),
                mix(0, [outline, length.min(5), rest, next]),
                mix(0, [is_address, s2, s3]),
                mix(
                    0,
                    [
                        is_address,
                        u64::from(at + 1 == letters.len()),
                        u64::from(at == 1),
                    ],
                ),
            ];
            if is_cut(offsets[at], features) {
                (word, outline, length) = (0, 0, 0);
            }
        }
    }
}
