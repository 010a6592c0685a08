//! Segments with their post-edits or labels, for training and evaluation.

use std::collections::{HashMap, VecDeque};

use mtqe_core::{Example, Segment};

use crate::parallel::Parallel;
use crate::row::Entry;
use crate::{Error, Input, Options, Problem, Reader, Row, Scale, Skip, Skipped, parse_number};

/// The examples of one input.
#[derive(Clone, Debug, Default)]
pub struct Examples {
    /// The usable segments, in order.
    pub rows: Vec<Example<String>>,
    /// The others.
    pub skipped: Skipped,
    /// What was decided without being told, such as the columns and the labels' scale.
    pub notices: Vec<String>,
}

impl Examples {
    /// Reads a table with a post-edit or label column, or a post-edited XLIFF file that kept its
    /// MT.
    pub fn read(input: Input, options: &Options) -> Result<Self, Error> {
        Self::collect(Reader::open(input, options, true)?, options, |_| {})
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
        Self::collect(Reader::from_parallel(files)?, options, |_| {})
    }

    /// Pairs the segments of a file `before` editing with those of the same id `after` it.
    pub fn paired(before: Input, after: Input, options: &Options) -> Result<Self, Error> {
        let mut after = Reader::new(after, options)?;
        let mut edited: HashMap<String, VecDeque<Row>> = HashMap::new();
        for row in &mut after {
            let row = row?;
            edited.entry(row.id.to_string()).or_default().push_back(row);
        }
        let mut examples = Self::collect(Reader::new(before, options)?, options, |entry| {
            let found = edited
                .get_mut(entry.row.id.as_str())
                .and_then(VecDeque::pop_front);
            let words = |row: &Row| row.source.split_whitespace().collect::<String>();
            match found {
                Some(found) if words(&found) != words(&entry.row) => {
                    entry.row.skip.get_or_insert(Skip::SourceChanged);
                }
                // Segments are often locked once they have been edited.
                Some(found) if matches!(found.skip, None | Some(Skip::Locked)) => {
                    entry.post_edit = Some(found.mt);
                }
                _ => {}
            }
        })?;
        for row in edited.into_values().flatten() {
            examples.skipped.add(row.skip.unwrap_or(Skip::NoMt));
        }
        examples.notices.extend_from_slice(after.notices());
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

    fn collect(
        mut reader: Reader,
        options: &Options,
        mut complete: impl FnMut(&mut Entry),
    ) -> Result<Self, Error> {
        let mut examples = Self {
            notices: reader.notices().to_vec(),
            ..Self::default()
        };
        let mut unscaled = Vec::new();
        while let Some(mut entry) = reader.next_entry()? {
            complete(&mut entry);
            let Entry {
                row,
                post_edit,
                label,
            } = entry;
            let filled = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
            let (post_edit, label) = (filled(post_edit), filled(label));
            let lacks_truth = (post_edit.is_none() && label.is_none()).then_some(Skip::NoPostEdit);
            if let Some(reason) = row.skip.or(lacks_truth) {
                examples.skipped.add(reason);
                continue;
            }
            let mut hter = None;
            if let Some(label) = label {
                let percentage = label.trim().strip_suffix('%');
                let value =
                    parse_number(percentage.unwrap_or(&label)).filter(|&value| value >= 0.0);
                let value = value
                    .ok_or_else(|| Problem::Label(label.clone()).at(&reader.name, row.line))?;
                if percentage.is_none() {
                    let (index, line) = (examples.rows.len(), row.line);
                    unscaled.push(Label { index, line, value });
                }
                hter = Some(value.min(100.0));
            }
            examples.rows.push(Example {
                segment: Segment::new(row.source, row.mt),
                post_edit,
                hter,
            });
        }
        examples.rescale(&unscaled, options.scale, &reader.name)?;
        Ok(examples)
    }

    fn rescale(
        &mut self,
        labels: &[Label],
        stated: Option<Scale>,
        name: &str,
    ) -> Result<(), Error> {
        let scale = match stated {
            Some(scale) => scale,
            None => tell_scale(labels)
                .map_err(|odd| Problem::LabelScale(odd.value).at(name, odd.line))?,
        };
        let top = scale.top();
        // Capping would turn a wrong column or scale into labels of 100.
        let over = |limit: f64| labels.iter().filter(move |label| label.value > limit);
        if let Some(first) = over(2.0 * top).next()
            && 2 * over(2.0 * top).count() > over(0.0).count()
        {
            let label = first.value;
            return Err(Problem::LabelRange { label, top }.at(name, first.line));
        }
        if scale == Scale::One {
            for label in labels {
                self.rows[label.index].hter = Some((label.value * 100.0).min(100.0));
            }
        }
        if stated.is_none() && !labels.is_empty() {
            self.notices
                .push(format!("{name}: labels read on the 0-{top} scale"));
        }
        Ok(())
    }
}

struct Label {
    index: usize,
    line: u64,
    value: f64,
}

/// The scale of most labels, or a label that contradicts it.
///
/// The maximum does not tell, as uncapped TER passes 1. But on the 0-100 scale a label in (0, 1]
/// means one edit in over 100 words, which is rare.
fn tell_scale(labels: &[Label]) -> Result<Scale, &Label> {
    let edited = labels.iter().filter(|label| label.value > 0.0);
    let (small, large): (Vec<_>, Vec<_>) = edited.partition(|label| label.value <= 1.0);
    if small.len() > large.len() || large.iter().all(|label| label.value <= 2.0) {
        // Uncapped TER has the odd outlier, but not many.
        let huge: Vec<_> = large
            .into_iter()
            .filter(|label| label.value > 5.0)
            .collect();
        return if huge.len() * 100 > labels.len() {
            Err(huge[0])
        } else {
            Ok(Scale::One)
        };
    }
    if small.len() > 2 && small.len() * 10 > large.len() {
        return Err(small[0]);
    }
    Ok(Scale::Hundred)
}
