//! Line-parallel files, read in step.

use mtqe_core::TooLong;

use crate::row::Entry;
use crate::{Cell, Error, Input, Lines, Problem, Row};

/// The source, the MT, the post-edits and the labels. The first two are always there.
pub(crate) struct Parallel([Option<Lines>; 4]);

impl Parallel {
    pub(crate) fn new(
        source: Input,
        mt: Input,
        post_edits: Option<Input>,
        labels: Option<Input>,
    ) -> Result<Self, Error> {
        let mut files = [None, None, None, None];
        for (file, input) in files
            .iter_mut()
            .zip([Some(source), Some(mt), post_edits, labels])
        {
            let Some(input) = input else { continue };
            *file = Some(Lines::new(input.require_plain_text()?)?);
        }
        Ok(Self(files))
    }

    /// The name of the last file, which is where a bad label would be.
    pub(crate) fn name(&self) -> &str {
        let last = self.0.iter().flatten().last();
        last.map_or("", |file| &file.name)
    }

    pub(crate) fn post_edits_name(&self) -> &str {
        self.0[2].as_ref().map_or("", |file| &file.name)
    }

    pub(crate) fn notices(&self) -> Vec<String> {
        let notice =
            |file: &Lines| Some(format!("{}: read as {}", file.name, file.guessed_encoding?));
        self.0.iter().flatten().filter_map(notice).collect()
    }

    pub(crate) fn next(&mut self) -> Result<Option<Entry>, Error> {
        let mut texts = [None, None, None, None];
        let (mut line, mut any_ended) = (0, false);
        for (text, file) in texts.iter_mut().zip(&mut self.0) {
            let Some(file) = file else { continue };
            *text = file.next().transpose()?;
            line = file.number;
            any_ended |= text.is_none();
            TooLong::check(text.as_deref().unwrap_or_default())
                .map_err(|long| Problem::from(long).at(&file.name, line))?;
        }
        if any_ended {
            let has_text = texts.iter().flatten().any(|text| !text.trim().is_empty());
            return self.finish(has_text).map(|()| None);
        }
        let [source, mt, post_edit, label] = texts;
        let row = Row {
            id: Cell::Json(line.to_string()),
            line,
            source: source.unwrap_or_default(),
            mt: mt.unwrap_or_default(),
            ..Row::default()
        };
        Ok(Some(Entry {
            row,
            post_edit,
            label,
            ..Entry::default()
        }))
    }

    /// Once a file has ended, the others may have only blank lines left.
    fn finish(&mut self, mut has_text: bool) -> Result<(), Error> {
        for line in self.0.iter_mut().flatten().flatten() {
            has_text |= !line?.trim().is_empty();
        }
        let files: Vec<_> = self.0.iter().flatten().collect();
        let first = files[0];
        match files.iter().find(|file| file.number != first.number) {
            Some(file) if has_text => {
                let problem = Problem::LineCounts {
                    lines: file.number,
                    other: first.name.clone(),
                    other_lines: first.number,
                };
                Err(problem.at(&file.name, None))
            }
            _ => Ok(()),
        }
    }
}
