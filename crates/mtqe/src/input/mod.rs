//! The input options that `score`, `train` and `evaluate` share.

mod files;
mod labelled;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use mtqe_estimator::{LanguagePair, Tokenization};
use mtqe_formats::{Columns, Input, Options, Reader};

pub(crate) use self::files::{Found, check_stdin_once, is_stdin};
pub(crate) use self::labelled::LabelledArguments;
use crate::console::Console;
use crate::failure::Usage;
use crate::model;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct InputArguments {
    /// TSV, CSV, JSON Lines, xlsx, XLIFF or TMX files, gzipped or not; folders of them; or `-` for
    /// standard input
    #[arg(value_name = "INPUT", help_heading = None)]
    #[arg(required_unless_present = "mt", conflicts_with_all = ["src", "mt"])]
    paths: Vec<PathBuf>,
    /// In place of INPUT: the sources, one on each line
    #[arg(long, value_name = "FILE", requires = "mt")]
    src: Option<PathBuf>,
    /// The machine translations, line by line with --src
    #[arg(long, value_name = "FILE")]
    mt: Option<PathBuf>,
    /// The source column, by name or by number from 1 [default: found by its name]
    #[arg(long, value_name = "COLUMN")]
    src_column: Option<String>,
    /// The machine translation column
    #[arg(long, value_name = "COLUMN")]
    mt_column: Option<String>,
    /// The column that names each segment
    #[arg(long, value_name = "COLUMN")]
    id_column: Option<String>,
    /// With columns given by number: the first row is a header, though no name in it is usual
    #[arg(long)]
    header: bool,
    /// The sheet of a workbook [default: the one that has the columns]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    #[command(flatten)]
    pub(crate) text: TextArguments,
}

#[derive(clap::Args)]
pub(crate) struct TextArguments {
    /// The text's encoding, such as windows-1252 [default: detected]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The text is tokenised already: split it at white space only
    #[arg(long)]
    tokenized: bool,
}

/// Something to score.
pub(crate) struct Source {
    /// A table or CAT file, or the translations of line-parallel files.
    pub(crate) file: Found,
    line_sources: Option<PathBuf>,
}

impl InputArguments {
    pub(crate) fn sources(&self, console: &Console) -> Result<Vec<Source>> {
        let source = |file| Source {
            file,
            line_sources: self.src.clone(),
        };
        let files = match (&self.src, &self.mt) {
            (_, None) => files::expand(&self.paths, console)?,
            (Some(_), Some(mt)) => vec![Found::named(mt)],
            (None, Some(_)) => bail!(Usage("--mt needs --src, the file of sources".into())),
        };
        let sources: Vec<_> = files.into_iter().map(source).collect();
        check_stdin_once(sources.iter().flat_map(Source::paths))?;
        Ok(sources)
    }

    pub(crate) fn read(&self, source: &Source, pair: &LanguagePair) -> Result<Reader> {
        let input = self.text.open(&source.file.path)?;
        Ok(match &source.line_sources {
            Some(sources) => Reader::parallel(self.text.open(sources)?, input)?,
            None => Reader::new(input, &self.options(pair))?,
        })
    }

    fn options(&self, pair: &LanguagePair) -> Options {
        Options {
            blank_post_edit: None,
            languages: Some(model::languages(pair)),
            columns: Columns {
                source: self.src_column.clone(),
                mt: self.mt_column.clone(),
                id: self.id_column.clone(),
                ..Columns::default()
            },
            header: self.header,
            sheet: self.sheet.clone(),
            scale: None,
        }
    }
}

impl TextArguments {
    pub(crate) fn open(&self, path: &Path) -> Result<Input> {
        let input = if !is_stdin(path) {
            Input::open(path)?
        } else if io::stdin().is_terminal() {
            bail!(Usage(
                "`-` reads standard input, but nothing is piped into it".into()
            ))
        } else {
            Input::new(files::STDIN_NAME, io::stdin())?
        };
        Ok(match &self.encoding {
            Some(encoding) => input.with_encoding(encoding)?,
            None => input,
        })
    }

    pub(crate) fn tokenization(&self) -> Tokenization {
        if self.tokenized {
            Tokenization::Given
        } else {
            Tokenization::Raw
        }
    }

    /// Case-insensitive TER on the text's tokens, capped at 100.
    pub(crate) fn true_hter(&self, mt: &str, post_edit: &str) -> f64 {
        let tokens = |text| self.tokenization().tokenize(text);
        mtqe_metrics::hter(&tokens(mt), &tokens(post_edit))
    }
}

impl Source {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.line_sources
            .as_deref()
            .into_iter()
            .chain([&*self.file.path])
    }

    /// A pipe can be read only once.
    pub(crate) fn can_be_reread(&self) -> bool {
        self.paths().all(|path| !is_stdin(path) && path.is_file())
    }
}
