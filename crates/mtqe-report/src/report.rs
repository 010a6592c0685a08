//! A document of sections, tables, plots and marked-up examples.

use std::fmt;

use askama::Template;

use crate::table::escape_markdown;
use crate::{Plot, Table};

/// A report, built from top to bottom. `Display` writes it for a terminal, without the plots.
#[derive(Clone, Debug)]
pub struct Report {
    title: String,
    blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
enum Block {
    Section(String),
    Paragraph(String),
    Table(Table),
    Plot(Plot),
    Example(Example),
}

/// A few labelled lines of words, such as a source, its MT and the post-edit.
#[derive(Clone, Debug)]
pub struct Example {
    /// What the lines show.
    pub title: String,
    /// Each line's label and words.
    pub lines: Vec<(String, Vec<(String, Mark)>)>,
}

/// What an editor did to a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Nothing.
    Kept,
    /// Deleted or replaced it: `[-word-]` in plain text.
    Removed,
    /// Wrote it: `{+word+}` in plain text.
    Added,
    /// Moved it: `(>word>)` in plain text.
    Moved,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
}

impl Report {
    /// An empty report.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            blocks: Vec::new(),
        }
    }

    /// Starts a section.
    pub fn section(&mut self, title: impl Into<String>) {
        self.blocks.push(Block::Section(title.into()));
    }

    /// Adds a paragraph of plain text.
    pub fn paragraph(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) {
        self.blocks.push(Block::Table(table));
    }

    /// Adds a plot, which only the HTML page shows.
    pub fn plot(&mut self, plot: Plot) {
        self.blocks.push(Block::Plot(plot));
    }

    /// Adds an example.
    pub fn example(&mut self, example: Example) {
        self.blocks.push(Block::Example(example));
    }

    /// Adds all that `other` has under its title.
    pub fn append(&mut self, other: &Self) {
        self.blocks.extend_from_slice(&other.blocks);
    }

    /// A page that loads nothing and runs no script.
    pub fn to_html(&self) -> String {
        Page { report: self }.to_string()
    }

    /// Everything but the plots, as Markdown.
    pub fn to_markdown(&self) -> String {
        let mut parts = vec![format!("# {}\n", escape_markdown(&self.title))];
        parts.extend(self.blocks.iter().filter_map(|block| match block {
            Block::Section(title) => Some(format!("## {}\n", escape_markdown(title))),
            Block::Paragraph(text) => Some(escape_markdown(text) + "\n"),
            Block::Table(table) => Some(table.to_markdown()),
            Block::Plot(_) => None,
            Block::Example(example) => {
                let indented = |line| format!("    {line}\n");
                Some(example.to_string().lines().map(indented).collect())
            }
        }));
        parts.join("\n")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}", self.title)?;
        self.blocks.iter().try_for_each(|block| match block {
            Block::Section(title) => writeln!(formatter, "\n== {title} =="),
            Block::Paragraph(text) => writeln!(formatter, "\n{text}"),
            Block::Table(table) => write!(formatter, "\n{table}"),
            Block::Plot(_) => Ok(()),
            Block::Example(example) => write!(formatter, "\n{example}"),
        })
    }
}

impl fmt::Display for Example {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}", self.title)?;
        for (label, words) in &self.lines {
            write!(formatter, "  {label:>3}:")?;
            for (word, mark) in words {
                match mark {
                    Mark::Kept => write!(formatter, " {word}"),
                    Mark::Removed => write!(formatter, " [-{word}-]"),
                    Mark::Added => write!(formatter, " {{+{word}+}}"),
                    Mark::Moved => write!(formatter, " (>{word}>)"),
                }?;
            }
            writeln!(formatter)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_sets_an_interval_apart_from_its_figure() {
        let (value, low, high) = (0.5, 0.4, 0.6);
        let mut table = Table::new("", ["r"]);
        table.push([crate::Cell::estimate(
            crate::Estimate { value, low, high },
            1,
        )]);
        let mut report = Report::new("");
        report.table(table);
        assert!(report.to_html().contains("0.5 <small>[0.4, 0.6]</small>"));
    }

    #[test]
    fn markup_in_any_part_stays_text() {
        let text = "<script>";
        let mut table = Table::new(text, [text]);
        table.push([text.into()]);
        let mut report = Report::new(text);
        report.section(text);
        report.paragraph(text);
        report.table(table);
        report.plot(Plot::histogram(text, text, &[1.0], 2.0, 2));
        report.example(Example {
            title: text.into(),
            lines: vec![(text.into(), vec![(text.into(), Mark::Removed)])],
        });
        let html = report.to_html();
        assert!(!html.contains(text));
        assert!(html.contains("<svg") && html.contains("<del>"));
        assert!(report.to_string().contains("[-<script>-]"));
    }
}
