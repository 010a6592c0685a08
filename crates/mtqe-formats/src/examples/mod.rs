//! Segments with their post-edits or labels, for training and evaluation.

mod labels;
mod pairing;
mod reached;

use mtqe_core::{Example, MaxLength, Segment};
use mtqe_language::LanguagePair;

use crate::history::Origin;
use crate::parallel::Parallel;
use crate::row::Entry;
use crate::{BlankPostEdit, Error, Input, Options, Problem, Reader, Skip, Skipped};

/// The examples of one input.
#[derive(Clone, Debug, Default)]
pub struct Examples {
    /// The usable segments, in order.
    pub rows: Vec<Example<String>>,
    /// For each of them, its [`Row::pair`](crate::Row) and its [`Row::max_length`](crate::Row), which
    /// the checks need.
    pub contexts: Vec<(Option<LanguagePair>, Option<MaxLength>)>,
    /// The others.
    pub skipped: Skipped,
    /// What was decided without being told, such as the columns and the labels' scale.
    pub notices: Vec<String>,
}

impl Examples {
    /// Reads a table with a post-edit or label column, or a post-edited XLIFF file that kept its
    /// MT.
    pub fn read(input: Input, options: &Options) -> Result<Self, Error> {
        Self::of_one(Reader::open(input, options, true)?, options)
    }

    /// Reads line-parallel files.
    pub fn parallel(
        source: Input,
        mt: Input,
        post_edits: Option<Input>,
        labels: Option<Input>,
        options: &Options,
    ) -> Result<Self, Error> {
        let files = Parallel::new(source, mt, post_edits, labels)?;
        Self::of_one(Reader::from_parallel(files)?, options)
    }

    /// Pairs the segments of a file `before` editing with the same ones `after` it, in any order.
    pub fn paired(before: Input, after: Input, options: &Options) -> Result<Self, Error> {
        let (mut before, mut after) = (Reader::new(before, options)?, Reader::new(after, options)?);
        let entries = pairing::pair(before.entries()?, after.entries()?);
        let mut examples = Self::sift(entries, &after, options)?;
        examples.notices.splice(..0, before.notices().to_vec());
        Ok(examples)
    }

    /// An error for the input `name` if nothing in it is usable.
    pub fn require_some(&self, name: &str) -> Result<(), Error> {
        match (self.rows.len(), self.skipped.total()) {
            (0, 0) => Err(Problem::Empty.at(name, None)),
            (0, _) => Err(Problem::NoExamples(self.skipped.to_string()).at(name, None)),
            _ => Ok(()),
        }
    }

    fn of_one(mut reader: Reader, options: &Options) -> Result<Self, Error> {
        let mut entries = reader.entries()?;
        if reader.document().is_none() {
            fill_blanks(&mut entries, options.blank_post_edit)
                .map_err(|(problem, line)| problem.at(&reader.post_edits_name(), line))?;
        }
        Self::sift(entries, &reader, options)
    }

    /// Keeps the entries that are MT with its true editing. `reader` gave the post-edits.
    fn sift(mut entries: Vec<Entry>, reader: &Reader, options: &Options) -> Result<Self, Error> {
        let mut skipped = Skipped::default();
        let mut drop_skipped = |entries: &mut Vec<Entry>| {
            entries.retain(|entry| entry.row.skip.map(|reason| skipped.add(reason)).is_none());
        };
        for entry in &mut entries {
            entry.post_edit.take_if(|text| text.trim().is_empty());
            entry.label.take_if(|text| text.trim().is_empty());
            let lacks_truth = entry.post_edit.is_none() && entry.label.is_none();
            entry.row.skip = (entry.row.skip)
                .or((entry.history.origin == Origin::Memory).then_some(Skip::MemoryMatch))
                .or(lacks_truth.then_some(Skip::NoPostEdit));
        }
        drop_skipped(&mut entries);
        let mut remarks = reached::skip_unreached(&mut entries, reader.document().is_some());
        drop_skipped(&mut entries);
        let labels = labels::read(&entries, reader, options.scale, &mut remarks)?;

        let example = |(entry, hter): (Entry, _)| Example {
            segment: Segment::new(entry.row.source, entry.row.mt),
            post_edit: entry.post_edit,
            hter,
        };
        let remarks = remarks
            .iter()
            .map(|remark| format!("{}: {remark}", reader.name));
        let context = |entry: &Entry| (entry.row.pair, entry.row.max_length);
        Ok(Self {
            contexts: entries.iter().map(context).collect(),
            rows: entries.into_iter().zip(labels).map(example).collect(),
            skipped,
            notices: reader.notices().iter().cloned().chain(remarks).collect(),
        })
    }
}

/// Gives blank post-edits their `meaning`. Either guess would bias a model, so none is made.
fn fill_blanks(
    entries: &mut [Entry],
    meaning: Option<BlankPostEdit>,
) -> Result<(), (Problem, u64)> {
    let is_blank = |text: &String| text.trim().is_empty();
    let rows = entries.len();
    let mut has_any = false;
    let mut blanks = Vec::new();
    for entry in entries.iter_mut().filter(|entry| entry.row.skip.is_none()) {
        has_any |= !entry.post_edit.iter().all(is_blank);
        // An empty MT cannot have been accepted.
        if entry.post_edit.as_ref().is_some_and(is_blank)
            && entry.label.iter().all(is_blank)
            && !is_blank(&entry.row.mt)
        {
            blanks.push(entry);
        }
    }
    match (meaning, blanks.first()) {
        (None, Some(first)) if has_any => {
            let blank = blanks.len();
            return Err((Problem::BlankPostEdits { blank, rows }, first.row.line));
        }
        (Some(BlankPostEdit::Accepted), _) => {
            for entry in blanks {
                entry.post_edit = Some(entry.row.mt.clone());
            }
        }
        _ => {}
    }
    Ok(())
}
