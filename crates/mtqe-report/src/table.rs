//! One table, written for a terminal, Markdown, CSV, Excel or LaTeX.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use crate::Estimate;

/// A caption, a header and rows. `Display` aligns it for a terminal.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) caption: String,
    pub(crate) header: Vec<String>,
    pub(crate) rows: Vec<Vec<Cell>>,
}

/// Text, which every format escapes, or a figure, which is aligned to the right.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub(crate) text: String,
    is_figure: bool,
    interval: Option<[String; 2]>,
}

impl Cell {
    /// A figure with a fixed number of decimals. `None` and NaN leave the cell empty.
    pub fn figure(value: impl Into<Option<f64>>, decimals: usize) -> Self {
        let value = value.into().filter(|value| !value.is_nan());
        Self {
            text: value.map_or_else(String::new, |value| format!("{value:.decimals$}")),
            is_figure: true,
            interval: None,
        }
    }

    /// A p-value, to four decimals. One too small for them has a power of ten, as in `3e-7`.
    pub fn p_value(p: impl Into<Option<f64>>) -> Self {
        match p.into() {
            Some(p) if p < 1e-4 => Self {
                text: format!("{:.0e}", p.max(f64::MIN_POSITIVE)),
                ..Self::figure(p, 0)
            },
            p => Self::figure(p, 4),
        }
    }

    /// A figure with its interval in brackets. In CSV the interval's ends get columns of their own.
    pub fn estimate(estimate: Estimate, decimals: usize) -> Self {
        let ends = [estimate.low, estimate.high].map(|end| Self::figure(end, decimals).text);
        Self {
            interval: Some(ends),
            ..Self::figure(estimate.value, decimals)
        }
    }

    pub(crate) fn brackets(&self) -> Option<String> {
        let [low, high] = self.interval.as_ref()?;
        (!low.is_empty()).then(|| format!("[{low}, {high}]"))
    }

    fn shown(&self) -> String {
        match self.brackets() {
            Some(brackets) => format!("{} {brackets}", self.text),
            None => self.text.clone(),
        }
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}

impl Table {
    /// A table with no rows.
    pub fn new(caption: impl Into<String>, header: impl IntoIterator<Item: Into<String>>) -> Self {
        Self {
            caption: caption.into(),
            header: header.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
        }
    }

    /// Adds a row. A short row is padded, and a long one widens the table.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        let mut row: Vec<Cell> = row.into_iter().collect();
        if row.len() > self.header.len() {
            self.header.resize(row.len(), String::new());
            for earlier in &mut self.rows {
                earlier.resize(row.len(), Cell::default());
            }
        }
        row.resize(self.header.len(), Cell::default());
        self.rows.push(row);
    }

    /// The caption and a pipe table.
    pub fn to_markdown(&self) -> String {
        let mut lines: Vec<String> = (self.lines(|cell| escape_markdown(&cell.shown())).iter())
            .map(|cells| format!("| {} |\n", cells.join(" | ")))
            .collect();
        lines.insert(1, format!("|{}\n", self.alignments("---|", "--:|")));
        format!(
            "**{}**\n\n{}",
            escape_markdown(&self.caption),
            lines.concat()
        )
    }

    /// The header and rows. Text that a spreadsheet would run as a formula gets a leading `'`.
    pub fn to_csv(&self) -> String {
        let inert = |cell: &Cell| match cell.is_figure {
            true => cell.text.clone(),
            false => mtqe_core::spreadsheet::guard(&cell.text).into_owned(),
        };
        let mut bytes = Vec::new();
        let mut writer = csv::Writer::from_writer(&mut bytes);
        for line in self.with_interval_columns().lines(inert) {
            (writer.write_record(line)).expect("rows are equally long and memory takes any write");
        }
        drop(writer);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// An Excel workbook of the header and rows, in which figures are numbers and text stays text.
    /// It fails, with the reason, for a table beyond Excel's limits.
    pub fn to_xlsx(&self) -> Result<Vec<u8>, String> {
        let table = self.with_interval_columns();
        let write = || {
            let mut workbook = rust_xlsxwriter::Workbook::new();
            let sheet = workbook.add_worksheet();
            sheet
                .write_row(0, 0, &table.header)?
                .set_freeze_panes(1, 0)?;
            for (row, cells) in (1..).zip(&table.rows) {
                for (column, cell) in (0..=u16::MAX).zip(cells) {
                    match cell.text.parse::<f64>() {
                        Ok(number) if cell.is_figure => sheet.write_number(row, column, number)?,
                        _ => sheet.write_string(row, column, &cell.text)?,
                    };
                }
            }
            sheet.autofit();
            workbook.save_to_buffer()
        };
        write().map_err(|error| error.to_string())
    }

    /// A `table` environment, for the `booktabs` and `graphicx` packages.
    pub fn to_latex(&self) -> String {
        const SHRINK_TO_FIT: &str =
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}";
        let mut lines: Vec<String> = (self.lines(|cell| escape_latex(&cell.shown())).iter())
            // The braces keep a row that starts with `[` or `*` from becoming an argument of `\\`.
            .map(|cells| format!("{{}}{} \\\\\n", cells.join(" & ")))
            .collect();
        lines.insert(1, "\\midrule\n".into());
        format!(
            "\\begin{{table}}\n\\centering\n\\caption{{{}}}\n{SHRINK_TO_FIT}{{%\n\\begin{{tabular}}{{{}}}\n\
             \\toprule\n{}\\bottomrule\n\\end{{tabular}}}}\n\\end{{table}}\n",
            escape_latex(&self.caption),
            self.alignments("l", "r"),
            lines.concat()
        )
    }

    fn with_interval_columns(&self) -> Self {
        let mut wide = self.clone();
        for column in (0..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column].interval.is_none()) {
                continue;
            }
            let after = column + 1..column + 1;
            let titles = ["low", "high"].map(|end| format!("{} {end}", self.header[column]));
            wide.header.splice(after.clone(), titles);
            for row in &mut wide.rows {
                let ends = row[column].interval.take().unwrap_or_default();
                let figure = |text| Cell {
                    text,
                    is_figure: true,
                    interval: None,
                };
                row.splice(after.clone(), ends.map(figure));
            }
        }
        wide
    }

    pub(crate) fn holds_figures(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].is_figure)
    }

    fn alignments(&self, text: &str, figures: &str) -> String {
        (0..self.header.len())
            .map(|column| {
                if self.holds_figures(column) {
                    figures
                } else {
                    text
                }
            })
            .collect()
    }

    /// The header and then each row.
    fn lines(&self, write: impl Fn(&Cell) -> String) -> Vec<Vec<String>> {
        let header: Vec<Cell> = self.header.iter().map(Cell::from).collect();
        (std::iter::once(&header).chain(&self.rows))
            .map(|row| row.iter().map(&write).collect())
            .collect()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = self.lines(|cell| cell.shown().replace(char::is_control, " "));
        let widths: Vec<usize> = (0..self.header.len())
            .map(|column| {
                lines
                    .iter()
                    .map(|line| line[column].width())
                    .max()
                    .unwrap_or(0)
            })
            .collect();
        lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
        writeln!(formatter, "{}", self.caption)?;
        for line in lines {
            let mut aligned = String::new();
            for (column, text) in line.iter().enumerate() {
                let padding = " ".repeat(widths[column] - text.width());
                aligned += &match self.holds_figures(column) {
                    true => format!("{padding}{text}  "),
                    false => format!("{text}{padding}  "),
                };
            }
            writeln!(formatter, "{}", aligned.trim_end())?;
        }
        Ok(())
    }
}

pub(crate) fn escape_markdown(text: &str) -> String {
    let escape = |character: char| match character {
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '<' | '>' | '~' | '&' => {
            format!("\\{character}")
        }
        '\n' | '\r' => " ".into(),
        _ => character.into(),
    };
    text.chars().map(escape).collect()
}

fn escape_latex(text: &str) -> String {
    let escape = |character: char| match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '\n' | '\r' => " ".into(),
        _ => character.into(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(name: &str) -> Table {
        let mut table = Table::new("Results", ["row", "r"]);
        table.push([name.into(), Cell::figure(-0.5, 2)]);
        table
    }

    #[test]
    fn an_empty_table_has_its_header() {
        assert_eq!(Table::new("None", ["a", "b"]).to_csv(), "a,b\n");
    }

    #[test]
    fn text_stays_text_in_every_format() {
        assert_eq!(table("=SUM(A1)").to_csv(), "row,r\n'=SUM(A1),-0.50\n");
        assert!(
            table("a|<b>")
                .to_markdown()
                .ends_with("|---|--:|\n| a\\|\\<b\\> | -0.50 |\n")
        );
        assert!(
            table("\\x_1%")
                .to_latex()
                .contains("\\textbackslash{}x\\_1\\% & -0.50 \\\\")
        );
    }

    #[test]
    fn wide_characters_align_on_a_terminal() {
        let expected = "Results\nrow       r\n----  -----\n中文  -0.50\n";
        assert_eq!(table("中文").to_string(), expected);
    }

    #[test]
    fn an_interval_is_bracketed_for_readers_and_split_for_programs() {
        let mut table = Table::new("", ["r", "row"]);
        let estimate = Estimate {
            value: 0.5,
            low: -0.1,
            high: 0.7,
        };
        table.push([Cell::estimate(estimate, 1), "a".into()]);
        assert!(table.to_string().contains("0.5 [-0.1, 0.7]"));
        assert_eq!(table.to_csv(), "r,r low,r high,row\n0.5,-0.1,0.7,a\n");
    }

    #[test]
    fn no_p_value_is_zero() {
        let texts = [0.5, 0.00012, 3.2e-7, 0.0, f64::NAN].map(|p| Cell::p_value(p).text);
        assert_eq!(texts, ["0.5000", "0.0001", "3e-7", "2e-308", ""]);
    }

    #[test]
    fn uneven_rows_lose_no_cell() {
        let mut table = table("a");
        table.push(["b".into(), Cell::figure(None, 1), "extra".into()]);
        assert_eq!(table.to_csv(), "row,r,\na,-0.50,\nb,,extra\n");
    }
}
