//! Greedy translation with continuous batching: a finished sentence's place goes to a new one.

use std::cmp::Reverse;
use std::ops::Range;

use mtqe_nn::workers::{self, Queue};
use rayon::prelude::*;

use super::layer::Workspace;
use super::shortlist::Shortlist;
use super::stack::Sequence;
use super::vocabulary::{Encoded, Symbols};
use super::{T5, window};
use crate::{Cancelled, Error, Progress, Stage};

/// Sentences that a thread decodes at once. Every step reads all the decoder's weights from
/// memory, and this many rows hide that behind the arithmetic.
const BATCH: usize = 128;
/// Sentences that enter together, which makes enough rows for the encoder.
const INTAKE: usize = 16;
/// A run of repeats is a loop once it has this many tokens, and at least three repeats.
const LOOP_TOKENS: usize = 18;

pub(super) fn translate(
    model: &T5,
    sentences: &[&str],
    progress: &dyn Progress,
) -> Result<Vec<String>, Error> {
    let jobs: Vec<Vec<Job>> = sentences
        .par_iter()
        .map(|text| Job::split(model, text))
        .collect::<Result<_, _>>()?;
    let counts: Vec<usize> = jobs.iter().map(Vec::len).collect();
    let mut jobs: Vec<(usize, Job)> = jobs.into_iter().flatten().enumerate().collect();
    // The batch runs empty at the end, for fewer steps if the short sentences come last.
    jobs.sort_by_key(|(_, job)| Reverse(job.source.len()));

    let shortlist = model.shortlist()?;
    let total = sentences.len();
    let report = |done| progress.report(Stage::Translating, done * total / jobs.len(), total);
    let advance = workers::counter(report);
    let translations = workers::run(jobs.len(), progress, |queue| {
        work(model, shortlist, &jobs, queue, &advance)
    })?;
    let mut rest = &translations[..];
    let join = |count| rest.split_off(..count).unwrap_or_default().join(" ");
    Ok(counts.into_iter().map(join).collect())
}

/// A sentence, or one window of a long text.
struct Job<'a> {
    source: Vec<u32>,
    /// The text of each `<unk>` in the source.
    unknowns: Vec<&'a str>,
}

impl<'a> Job<'a> {
    fn split(model: &T5, text: &'a str) -> Result<Vec<Self>, Error> {
        let Encoded { ids, spans } = model.vocabulary.encode(text, Symbols::Unknown)?;
        let job = |window: Range<usize>| Self {
            source: ids[window.clone()].to_vec(),
            unknowns: window
                .filter(|&at| ids[at] == model.vocabulary.unknown)
                .filter_map(|at| text.get(spans[at].clone()))
                .collect(),
        };
        Ok(window::windows(text, &spans).into_iter().map(job).collect())
    }
}

fn work(
    model: &T5,
    shortlist: Option<&Shortlist>,
    jobs: &[(usize, Job)],
    queue: &Queue,
    advance: &impl Fn(usize),
) -> Result<Vec<(usize, String)>, Cancelled> {
    let network = &model.network;
    let capacity = BATCH.min(jobs.len().div_ceil(rayon::current_num_threads()));
    let mut space = Workspace::default();
    let mut sequences: Vec<Sequence> = Vec::new();
    let mut drafts: Vec<(&(usize, Job), Draft)> = Vec::new();
    let mut finished = Vec::new();
    loop {
        queue.proceed()?;
        while drafts.len() < capacity
            && let new @ [_, ..] = &jobs[queue.take(INTAKE.min(capacity))?]
        {
            let sources = new.iter().map(|(_, job)| model.prompted(&job.source));
            sequences.extend(network.encode(sources, &mut space));
            drafts.extend(new.iter().map(|entry| (entry, Draft::new(&entry.1.source))));
        }
        if drafts.is_empty() {
            return Ok(finished);
        }
        // The rest wait, since the matrix kernels work in whole tiles of rows.
        let rows = capacity.min(sequences.len());
        network.decode(&mut sequences[..rows], &mut space, &mut ());
        let sources = drafts.iter().map(|((_, job), _)| &job.source[..]);
        let best = match shortlist {
            Some(shortlist) => shortlist.best(network, &space.normed, sources),
            None => network.head.best(&space.normed),
        };
        for (row, (_, token)) in best.into_iter().enumerate().rev() {
            sequences[row].pending[0] = token;
            if token == network.end_token || !drafts[row].1.extend(token) {
                sequences.swap_remove(row);
                let ((index, job), draft) = drafts.swap_remove(row);
                let capitals = model.variant.direction.capitals();
                let text = model
                    .vocabulary
                    .decode(&draft.tokens, &job.unknowns, capitals);
                finished.push((*index, text));
                advance(1);
            }
        }
    }
}

/// A translation so far.
struct Draft {
    tokens: Vec<u32>,
    max_len: usize,
    /// A source that repeats itself, such as a row of zeros, has a translation that does too.
    may_repeat: bool,
}

impl Draft {
    fn new(source: &[u32]) -> Self {
        Self {
            tokens: Vec::new(),
            max_len: 3 * source.len() + 16,
            may_repeat: (1..=source.len()).any(|end| repeated_tail(&source[..end], 2).is_some()),
        }
    }

    /// Appends `token`, and returns whether to go on. A loop is cut back to its first round.
    fn extend(&mut self, token: u32) -> bool {
        self.tokens.push(token);
        if !self.may_repeat
            && let Some(excess) = repeated_tail(&self.tokens, 1)
        {
            self.tokens.truncate(self.tokens.len() - excess);
            return false;
        }
        self.tokens.len() < self.max_len
    }
}

/// If `tokens` end in a loop, how many follow its first round. A `sensitivity` of 2 finds loops
/// of half the length.
fn repeated_tail(tokens: &[u32], sensitivity: usize) -> Option<usize> {
    (1..=tokens.len() / 3).find_map(|period| {
        let rounds = (LOOP_TOKENS / sensitivity).div_ceil(period).max(3);
        let tail = &tokens[tokens.len().checked_sub(rounds * period)?..];
        (tail[period..] == tail[..tail.len() - period]).then_some(tail.len() - period)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(source: &[u32], endless: impl IntoIterator<Item = u32>, expected: &[u32]) {
        let mut draft = Draft::new(source);
        assert!(!endless.into_iter().all(|token| draft.extend(token)));
        assert_eq!(draft.tokens, expected);
    }

    #[test]
    fn loops_and_endless_output_stop() {
        let source: Vec<u32> = (0..10).collect();
        check(&[], 0.., &Vec::from_iter(0..16));
        check(&source, std::iter::repeat(7), &[7]);
        check(
            &source,
            [5].into_iter().chain((1..4).cycle()),
            &[5, 1, 2, 3],
        );
        check(&source, (0..9).cycle(), &source[..9]);
        check(&[3; 10], std::iter::repeat(7), &[7; 46]);
    }
}
