//! One stream of rows over every input format.

use std::sync::Arc;

use crate::parallel::Parallel;
use crate::row::Entry;
use crate::table::Segments;
use crate::{Document, Error, Input, Kind, Options, Problem, Row, Skip, messages, structure};

/// The rows of an input, in order. Text formats are read as the rows are asked for. It stops after
/// an error.
pub struct Reader {
    pub(crate) name: String,
    source: Source,
    notices: Vec<String>,
    has_failed: bool,
}

enum Source {
    Table(Box<Segments>),
    Parallel(Box<Parallel>),
    Messages(std::vec::IntoIter<Row>),
    /// A document and the index of its next segment.
    Document(Box<Document>, usize),
}

impl Reader {
    /// Reads a table, a CAT file or a PO file.
    pub fn new(input: Input, options: &Options) -> Result<Self, Error> {
        Self::open(input, options, false)
    }

    /// Reads two line-parallel files.
    pub fn parallel(source: Input, mt: Input) -> Result<Self, Error> {
        Self::from_parallel(Parallel::new(source, mt, None, None)?)
    }

    /// Reads two JSON message files, flat, nested or ARB, and pairs their messages by key.
    pub fn messages(source: Input, mt: Input, options: &Options) -> Result<Self, Error> {
        let name = mt.name.clone();
        let (rows, notices) = messages::pair(source, mt, options.languages.as_ref())?;
        Ok(Self {
            name,
            source: Source::Messages(rows.into_iter()),
            notices,
            has_failed: false,
        })
    }

    /// What was decided without being told, such as the encoding and the columns, for the user to
    /// check.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// The names in [`Row::other`]. In JSON Lines, these are the keys met so far.
    pub fn other_columns(&self) -> Vec<Arc<str>> {
        match &self.source {
            Source::Table(table) => table.other_columns(),
            Source::Document(document, _) => {
                let first = document.rows().take(1).flat_map(|row| &row.other);
                first.map(|(name, _)| name.clone()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether the next row of an [`Input::live`] has yet to arrive.
    pub fn would_wait(&self) -> bool {
        matches!(&self.source, Source::Table(table) if table.records.would_wait())
    }

    /// Whether the input has the columns or the notes that a scored job gets.
    pub fn has_our_scores(&self) -> bool {
        let columns = self.other_columns();
        let has = |ours: &str| columns.iter().any(|name| name.eq_ignore_ascii_case(ours));
        self.document().is_some_and(Document::has_our_notes)
            || ["hter", "low", "high"].into_iter().all(has)
    }

    /// The XLIFF, TMX or PO document that the rows come from, to write scores back into.
    pub fn document(&self) -> Option<&Document> {
        match &self.source {
            Source::Document(document, _) => Some(document),
            _ => None,
        }
    }

    pub(crate) fn open(input: Input, options: &Options, labelled: bool) -> Result<Self, Error> {
        let name = input.name.clone();
        let mut notices = Vec::new();
        let source = if input.kind() == Kind::Document {
            let mut document = Document::read(input, options.languages.as_ref())?;
            if labelled {
                document.use_kept_mt();
            }
            notices.extend_from_slice(document.notices());
            Source::Document(Box::new(document), 0)
        } else {
            let unread = input
                .structure()
                .filter(|name| !structure::TABLES.contains(name));
            let table = Segments::open(input, options, labelled, &mut notices);
            Source::Table(Box::new(table.map_err(|error| {
                match (unread, &error.problem) {
                    (Some(structure::JSON), _) | (_, Problem::Io(_)) | (None, _) => error,
                    (Some(format), _) => Problem::Unsupported(format!(
                        "this is {format}, which is not read; convert it to XLIFF, PO or a table"
                    ))
                    .at(&name, None),
                }
            })?))
        };
        Ok(Self {
            name,
            source,
            notices,
            has_failed: false,
        })
    }

    pub(crate) fn from_parallel(files: Parallel) -> Result<Self, Error> {
        Ok(Self {
            name: files.name().to_owned(),
            notices: files.notices(),
            source: Source::Parallel(Box::new(files)),
            has_failed: false,
        })
    }

    /// The entries for training and evaluation.
    pub(crate) fn entries(&mut self) -> Result<Vec<Entry>, Error> {
        let mut entries: Vec<_> =
            std::iter::from_fn(|| self.next_entry().transpose()).collect::<Result<_, _>>()?;
        for entry in entries.iter_mut().filter(|entry| entry.had_our_lock) {
            entry.row.skip = Some(Skip::Locked);
        }
        Ok(entries)
    }

    /// The name of the file that has the post-edits.
    pub(crate) fn post_edits_name(&self) -> String {
        match &self.source {
            Source::Parallel(files) => files.post_edits_name().to_owned(),
            _ => self.name.clone(),
        }
    }

    /// The name of a table's column of labels.
    pub(crate) fn label_column(&self) -> Option<&str> {
        match &self.source {
            Source::Table(table) => table.label_column(),
            _ => None,
        }
    }

    fn next_entry(&mut self) -> Result<Option<Entry>, Error> {
        let next = match &mut self.source {
            Source::Table(table) => table.next(&mut self.notices)?,
            Source::Parallel(files) => files.next()?,
            Source::Messages(rows) => rows.next().map(|row| Entry {
                row,
                ..Entry::default()
            }),
            Source::Document(document, next) => {
                *next += 1;
                document.entry(*next - 1)
            }
        };
        let Some(mut entry) = next else {
            return Ok(None);
        };
        let has_cells = matches!(self.source, Source::Table(_) | Source::Parallel(_));
        let screened = entry.screen(has_cells);
        screened.map_err(|long| Problem::from(long).at(&self.name, entry.row.line))?;
        Ok(Some(entry))
    }
}

impl Iterator for Reader {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let entry = self.next_entry().transpose()?;
        self.has_failed = entry.is_err();
        Some(entry.map(|entry| entry.row))
    }
}
