//! Scored rows for a person to read: the figures, the source, the translation and the findings.

use std::io::{self, Write};

use mtqe_core::{Finding, Severity, Side, Verdict};
use mtqe_formats::{Row, Score, Skip};

use super::printable;

/// A word is marked if it is more likely to be edited than not.
const LIKELY: f32 = 0.5;
const ID_WIDTH: usize = 12;
/// The characters shown on each side of a finding's place.
const CONTEXT_CHARS: usize = 24;

/// ANSI's graphic renditions.
const PLAIN: &str = "\x1b[0m";
const RED_UNDERLINED: &str = "\x1b[31;4m";
const RED_REVERSED: &str = "\x1b[31;7m";
const YELLOW_REVERSED: &str = "\x1b[33;7m";

pub(super) struct Table<W> {
    pub(super) output: W,
    colour: bool,
    /// The width of the columns between the id and the text.
    width: usize,
    file: String,
}

impl<W: Write> Table<W> {
    pub(super) fn new(output: W, colour: bool, has_verdicts: bool) -> io::Result<Self> {
        let figures = if has_verdicts {
            " HTER  80% int.  Verdict "
        } else {
            " HTER  80% int."
        };
        let mut table = Self {
            output,
            colour,
            width: figures.len(),
            file: String::new(),
        };
        table.line("Id", figures, "Source and translation")?;
        Ok(table)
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
            Some(score) => {
                let Score {
                    hter, low, high, ..
                } = score;
                let verdict = score.verdict.map(Verdict::name).unwrap_or_default();
                format!("{hter:5.1}  {low:3.0}-{high:<3.0}   {verdict}")
            }
            None => row.skip.map(Skip::name).unwrap_or_default().to_owned(),
        };
        let source = self.marked(&row.source, Side::Source, score);
        self.line(&id, figures.trim_end(), &source)?;
        if !row.mt.is_empty() {
            self.line("", "", &self.marked(&row.mt, Side::Mt, score))?;
        }
        for finding in score.iter().flat_map(|score| &score.findings) {
            let (check, message) = (finding.check, printable(&finding.message));
            let severity = format!(" {}", finding.severity.name());
            self.line("", &severity, &format!("{check}: {message}"))?;
            if !self.colour {
                self.line("", "", &place(row, finding))?;
            }
        }
        Ok(())
    }

    fn line(&mut self, id: &str, figures: &str, text: &str) -> io::Result<()> {
        let width = self.width;
        writeln!(self.output, "{id:ID_WIDTH$}  {figures:width$}  {text}")
    }

    /// `text` in the colours of its findings and suspect words.
    fn marked(&self, text: &str, side: Side, score: Option<&Score>) -> String {
        let text = printable(text);
        let Some(score) = score.filter(|_| self.colour) else {
            return text;
        };
        let words = score.words.iter().flatten();
        let suspects = (words.filter(|word| side == Side::Mt && word.p_bad >= LIKELY))
            .map(|word| (word.start..word.end, RED_UNDERLINED));
        // Errors come first, so in reverse they are painted last.
        let findings = score.findings.iter().rev();
        let findings = (findings.filter(|finding| finding.side == side)).map(|finding| {
            let style = match finding.severity {
                Severity::Error => RED_REVERSED,
                Severity::Warning => YELLOW_REVERSED,
            };
            (finding.start..finding.end, style)
        });
        let mut styles = vec![PLAIN; text.chars().count()];
        for (range, style) in suspects.chain(findings) {
            styles.get_mut(range).unwrap_or_default().fill(style);
        }
        let (mut marked, mut current) = (String::new(), PLAIN);
        for (character, style) in text.chars().zip(styles) {
            if style != current {
                marked.extend((current != PLAIN).then_some(PLAIN));
                marked.extend((style != PLAIN).then_some(style));
                current = style;
            }
            marked.push(character);
        }
        marked + if current == PLAIN { "" } else { PLAIN }
    }
}

/// A finding's place in brackets, with the words around it, for where there is no colour.
fn place(row: &Row, finding: &Finding) -> String {
    let (name, text) = match finding.side {
        Side::Source => ("source", &row.source),
        Side::Mt => ("translation", &row.mt),
    };
    let chars: Vec<char> = text.chars().collect();
    let piece = |start: usize, end: usize| {
        let end = end.min(chars.len());
        String::from_iter(&chars[start.min(end)..end])
    };
    let (start, end) = (finding.start, finding.end);
    let (from, to) = (start.saturating_sub(CONTEXT_CHARS), end + CONTEXT_CHARS);
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    printable(&format!(
        "in the {name}: {}{}⟦{}⟧{}{}",
        dots(from > 0),
        piece(from, start),
        piece(start, end),
        piece(end, to),
        dots(to < chars.len()),
    ))
}

#[cfg(test)]
mod tests {
    use mtqe_core::Word;

    use super::*;

    fn shown(colour: bool) -> String {
        let word = |start, end, p_bad| Word { start, end, p_bad };
        let score = Score {
            words: Some(vec![word(0, 4, 0.2), word(5, 8, 0.9), word(9, 11, 0.9)]),
            findings: vec![Finding {
                check: "numbers",
                severity: Severity::Error,
                message: "25 is not in the source".into(),
                side: Side::Mt,
                start: 9,
                end: 11,
            }],
            ..Score::default()
        };
        let row = Row {
            mt: "Süße\x1bTür 25".into(),
            ..Row::default()
        };
        let mut table = Table::new(Vec::new(), colour, false).unwrap();
        table.write(None, &row, Some(&score)).unwrap();
        String::from_utf8(table.output).unwrap()
    }

    #[test]
    fn places_are_marked_and_the_text_cannot_steer_the_terminal() {
        for (colour, expected) in [
            (true, "Süße \x1b[31;4mTür\x1b[0m \x1b[31;7m25\x1b[0m\n"),
            (true, "numbers: 25 is not in the source\n"),
            (false, "in the translation: Süße Tür ⟦25⟧\n"),
        ] {
            assert!(shown(colour).contains(expected), "{:?}", shown(colour));
        }
    }
}
