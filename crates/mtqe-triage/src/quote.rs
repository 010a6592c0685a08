//! How much work a job is, by band of effort.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use mtqe_eval::{Distribution, Interval};
use mtqe_formats::{Problem, Row, Score, Skip};
use mtqe_report::{Cell, Table};
use mtqe_store::Fingerprint;
use serde::Serialize;

use crate::{Error, Format, Inputs, Target, Triage};

/// The highest HTER of each band of effort.
pub const BANDS: [f64; 4] = [10.0, 20.0, 40.0, 100.0];

/// A job's segments and source words. Each segment is in exactly one line of a [`Tally`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Quote {
    /// Each file's name and tally, in order.
    pub files: Vec<(String, Tally)>,
    /// Their sum.
    pub total: Tally,
    /// Whether the model learnt from the user's post-edits. If not, the bands are those of an
    /// average team of editors.
    pub is_adapted: bool,
}

/// The work in one file, or in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    /// What is expected in each of the [`BANDS`]. A segment is spread over them by its chances.
    pub bands: [Amount; BANDS.len()],
    /// Segments that an error holds, whatever their score.
    pub held: Amount,
    /// Segments with no translation.
    pub untranslated: Amount,
    /// Segments whose source came earlier in the job, in the same languages.
    pub repetitions: Amount,
    /// Segments that a person has approved and that have no error.
    pub approved: Amount,
    /// Segments that are locked, not to be translated, or otherwise skipped.
    pub skipped: Amount,
}

/// Segments and their source words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Amount {
    /// The segments.
    pub segments: f64,
    /// Their [`Row::source_words`].
    pub words: f64,
}

impl Triage<'_> {
    /// Scores and checks `inputs`, and tallies the work. With an `output`, a `.csv` or `.xlsx` file,
    /// it also writes the [`Quote::table`] there.
    pub fn quote(&self, inputs: &Inputs, output: Option<&Path>) -> Result<Quote, Error> {
        let format = output.map(|path| match Format::of_path(path) {
            Some(format @ (Format::Csv | Format::Xlsx)) => Ok(format),
            _ => Err(Error::usage(
                "a quote is written as .csv or .xlsx; name the output so",
            )),
        });
        let format = format.transpose()?;
        let mut quote = Quote {
            is_adapted: !self.model.estimator().info().is_multilingual,
            ..Quote::default()
        };
        // Made before the scoring, so that a bad path shows at once.
        let target = output.map(Target::file).transpose()?;
        let mut seen = HashSet::new();
        self.walk(inputs, output, |file, row, pair, score| {
            if quote.files.last().is_none_or(|(name, _)| name != file) {
                quote.files.push((file.to_owned(), Tally::default()));
            }
            let is_to_translate = matches!(row.skip, None | Some(Skip::Untranslated));
            let is_repeated =
                is_to_translate && !seen.insert(Fingerprint::of(&(pair, row.source.trim())));
            let of_file = quote.files.iter_mut().map(|(_, tally)| tally).next_back();
            for tally in of_file.into_iter().chain([&mut quote.total]) {
                tally.add(&row, score.as_ref(), is_repeated);
            }
        })?;
        if let Some((path, mut target)) = output.zip(target) {
            let bytes = match format {
                Some(Format::Xlsx) => quote.table().to_xlsx().map_err(Problem::Unwritable),
                // Without the mark, Excel reads a text file in the system's legacy encoding.
                _ => Ok(format!("\u{feff}{}", quote.table().to_csv()).into_bytes()),
            };
            let bytes =
                bytes.map_err(|problem| Error::in_file(&path.display().to_string(), problem))?;
            (target.write_all(&bytes).and_then(|()| target.commit())).map_err(Error::at(path))?;
        }
        Ok(quote)
    }
}

impl Quote {
    /// Every line of each file, then of the total if there are several. Bands are rounded so that
    /// they still add up.
    pub fn table(&self) -> Table {
        let caption = match self.is_adapted {
            true => "Expected work",
            false => "Expected work, by a model that is not adapted to your editors",
        };
        let mut table = Table::new(caption, ["file", "work", "segments", "words", "% of words"]);
        let total = (self.files.len() != 1).then_some(("total", &self.total));
        for (file, tally) in self
            .files
            .iter()
            .map(|(name, tally)| (&**name, tally))
            .chain(total)
        {
            let lines = tally.lines(self.is_adapted);
            let all = Amount {
                segments: lines.iter().map(|(_, amount)| amount.segments).sum(),
                words: lines.iter().map(|(_, amount)| amount.words).sum(),
            };
            for (name, Amount { segments, words }) in lines.into_iter().chain([("all".into(), all)])
            {
                let figures = [(segments, 0), (words, 0), (100.0 * words / all.words, 1)];
                let figures = figures.map(|(value, decimals)| Cell::figure(value, decimals));
                table.push([file.into(), name.into()].into_iter().chain(figures));
            }
        }
        table
    }
}

impl Tally {
    fn add(&mut self, row: &Row, score: Option<&Score>, is_repeated: bool) {
        let words = row.source_words() as f64;
        let add = |amount: &mut Amount, share: f64| {
            amount.segments += share;
            amount.words += share * words;
        };
        let line = match score {
            _ if is_repeated => &mut self.repetitions,
            _ if row.skip == Some(Skip::Untranslated) => &mut self.untranslated,
            None => &mut self.skipped,
            Some(_) if row.mt.trim().is_empty() => &mut self.untranslated,
            Some(score) if score.is_held() => &mut self.held,
            Some(_) if row.is_approved => &mut self.approved,
            Some(&Score {
                hter, low, high, ..
            }) => {
                let (chances, mut below) = (Distribution::new(hter, Interval { low, high }), 0.0);
                for (band, top) in self.bands.iter_mut().zip(BANDS) {
                    add(band, chances.at_most(top) - below);
                    below = chances.at_most(top);
                }
                return;
            }
        };
        add(line, 1.0);
    }

    fn lines(&self, is_adapted: bool) -> Vec<(String, Amount)> {
        // A file has no caption, so the bands themselves say it.
        let note = if is_adapted { "" } else { " (not adapted)" };
        let (mut sum, mut bottom) = (Amount::default(), 0.0);
        let band = |(amount, top): (&Amount, f64)| {
            let before = sum;
            sum.segments += amount.segments;
            sum.words += amount.words;
            let rounded = Amount {
                segments: sum.segments.round() - before.segments.round(),
                words: sum.words.round() - before.words.round(),
            };
            (
                format!(
                    "HTER {} to {top}{note}",
                    std::mem::replace(&mut bottom, top)
                ),
                rounded,
            )
        };
        let apart = [
            ("held by an error", self.held),
            ("untranslated", self.untranslated),
            ("repetitions", self.repetitions),
            ("approved", self.approved),
            ("locked or skipped", self.skipped),
        ];
        let apart = apart.map(|(name, amount)| (name.to_owned(), amount));
        self.bands
            .iter()
            .zip(BANDS)
            .map(band)
            .chain(apart)
            .collect()
    }
}
