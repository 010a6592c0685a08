//! Scored rows for a person to read: the figures, the source, and the translation under it.

use std::io::{self, Write};

use mtqe_formats::{Row, Score, Skip};

use crate::console::printable;

/// A word is marked if it is more likely to be edited than not.
const LIKELY: f64 = 0.5;
const MARK: [&str; 2] = ["\x1b[31;4m", "\x1b[0m"];
const ID_WIDTH: usize = 12;

pub(super) struct Terminal<W> {
    pub(super) output: W,
    colour: bool,
    /// The width of the columns between the id and the text.
    width: usize,
    file: String,
}

impl<W: Write> Terminal<W> {
    pub(super) fn new(mut output: W, colour: bool, has_verdicts: bool) -> io::Result<Self> {
        let figures = if has_verdicts {
            " HTER  80% int.  Verdict"
        } else {
            " HTER  80% int."
        };
        writeln!(
            output,
            "{:ID_WIDTH$}  {figures}  Source and translation",
            "Id"
        )?;
        Ok(Self {
            output,
            colour,
            width: figures.len(),
            file: String::new(),
        })
    }

    /// Starts with a line for the `file`, if it is given and is not the last row's.
    pub(super) fn write(
        &mut self,
        file: Option<&str>,
        row: &Row,
        score: Option<&Score>,
    ) -> io::Result<()> {
        if let Some(file) = file.filter(|file| *file != self.file) {
            writeln!(self.output, "\n{}", printable(file))?;
            self.file = file.to_owned();
        }
        let mut id = printable(row.id.as_str());
        if id.chars().count() > ID_WIDTH {
            writeln!(self.output, "{}", std::mem::take(&mut id))?;
        }
        let figures = match score {
            Some(
                score @ Score {
                    hter, low, high, ..
                },
            ) => {
                format!(
                    "{hter:5.1}  {low:3.0}-{high:<3.0}   {}",
                    score.verdict.map_or("", |verdict| verdict.name())
                )
            }
            None => row.skip.map(Skip::name).unwrap_or_default().to_owned(),
        };
        let (figures, width) = (figures.trim_end(), self.width);
        writeln!(
            self.output,
            "{id:ID_WIDTH$}  {figures:width$}  {}",
            printable(&row.source)
        )?;
        if !row.mt.is_empty() {
            let mt = self.marked(&row.mt, score);
            writeln!(self.output, "{:ID_WIDTH$}  {:width$}  {mt}", "", "")?;
        }
        Ok(())
    }

    fn marked(&self, mt: &str, score: Option<&Score>) -> String {
        let words = score.into_iter().flat_map(|score| &score.words).flatten();
        let mut suspects = words
            .filter(|word| self.colour && f64::from(word.p_bad) >= LIKELY)
            .peekable();
        let mut marked = String::new();
        for (index, character) in printable(mt).chars().enumerate() {
            if suspects.peek().is_some_and(|word| word.start == index) {
                marked += MARK[0];
            }
            marked.push(character);
            if suspects.next_if(|word| word.end == index + 1).is_some() {
                marked += MARK[1];
            }
        }
        marked
    }
}

#[cfg(test)]
mod tests {
    use mtqe_formats::Word;

    use super::*;

    #[test]
    fn suspect_words_are_marked_and_the_text_cannot_steer_the_terminal() {
        let word = |start, end, p_bad| Word { start, end, p_bad };
        let words = Some(vec![word(0, 4, 0.2), word(5, 8, 0.9)]);
        let terminal = Terminal::new(Vec::new(), true, false).unwrap();
        let marked = terminal.marked(
            "Süße\x1bTür",
            Some(&Score {
                words,
                ..Score::default()
            }),
        );
        assert_eq!(marked, "Süße \x1b[31;4mTür\x1b[0m");
    }
}
