//! The options that several commands share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mtqe_formats::{BlankPostEdit, Scale};
use mtqe_triage::{Check, Error, Files, Inputs, LanguagePair, Model, Tokenization, Triage};

use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct TriageArguments {
    /// A file from `mtqe train` [default: the built-in model, for 109 languages]
    #[arg(short, long, value_name = "MODEL")]
    model: Option<PathBuf>,
    /// The languages, whatever the files declare: en-de, or with regions en-US:de-CH [default: each
    /// file's own; else the model's, or for the built-in model those of the text]
    #[arg(long)]
    pair: Option<LanguagePair>,
    #[command(flatten)]
    checks: CheckArguments,
}

#[derive(clap::Args)]
pub(crate) struct CheckArguments {
    /// Terms that are required or forbidden, in CSV, TSV, xlsx or TBX. It can be repeated
    #[arg(long, value_name = "FILE")]
    glossary: Vec<PathBuf>,
    /// A check to turn off. It can be repeated, or list several with commas
    #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true, value_parser = check_parser())]
    skip_check: Vec<Check>,
    #[command(flatten)]
    encoder: EncoderArgument,
}

#[derive(clap::Args)]
pub(crate) struct EncoderArgument {
    /// A folder that holds LaBSE [default: fetched into the Hugging Face cache]
    #[arg(long = "encoder", value_name = "DIR", env = "MTQE_ENCODER")]
    pub(crate) folder: Option<PathBuf>,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct InputArguments {
    /// TSV, CSV, JSON Lines, xlsx, XLIFF, TMX or PO files, gzipped or not; folders of them; or `-`
    /// for standard input
    #[arg(value_name = "INPUT", help_heading = None)]
    #[arg(required_unless_present = "mt", conflicts_with_all = ["src", "mt"])]
    paths: Vec<PathBuf>,
    /// In place of INPUT: the sources, one on each line, or a JSON message file
    #[arg(long, value_name = "FILE", requires = "mt")]
    src: Option<PathBuf>,
    /// The machine translations, line by line with --src, or by key
    #[arg(long, value_name = "FILE")]
    mt: Vec<PathBuf>,
    /// The source column, by name or by number from 1 [default: found by its name]
    #[arg(long, value_name = "COLUMN")]
    src_column: Option<String>,
    /// The machine translation column
    #[arg(long, value_name = "COLUMN")]
    mt_column: Vec<String>,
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
pub(crate) struct LabelledArguments {
    #[command(flatten)]
    pub(crate) common: InputArguments,
    /// The post-edits, line by line with --src and --mt. Without --src, --mt and --pe are CAT
    /// files, or folders of them, from before and after editing, and are paired by segment id
    #[arg(long, value_name = "FILE", requires = "mt", conflicts_with = "paths")]
    pe: Option<PathBuf>,
    /// HTER labels, line by line with --src and --mt
    #[arg(long, value_name = "FILE", requires = "src", conflicts_with = "paths")]
    hter: Option<PathBuf>,
    /// The post-edit column
    #[arg(long, value_name = "COLUMN")]
    pe_column: Option<String>,
    /// What an empty post-edit means: the editor `accepted` the MT, or nobody has seen the row, so
    /// `skip` it
    #[arg(long, value_name = "MEANING", value_parser = ["accepted", "skip"])]
    blank_pe: Option<String>,
    /// The column of HTER labels
    #[arg(long, value_name = "COLUMN")]
    hter_column: Option<String>,
    /// The label that stands for a full rewrite [default: told from the labels of each file]
    #[arg(long, value_name = "TOP", value_parser = ["1", "100"])]
    hter_scale: Option<String>,
}

#[derive(Clone, clap::Args)]
pub(crate) struct TextArguments {
    /// The text's encoding, such as windows-1252 [default: detected]
    #[arg(long, value_name = "NAME")]
    pub(crate) encoding: Option<String>,
    /// The text is tokenised already: split it at white space only
    #[arg(long)]
    tokenized: bool,
}

impl TriageArguments {
    pub(crate) fn model(&self) -> Result<Model> {
        self.checks.load(self.model.as_deref())
    }

    pub(crate) fn triage<'a>(
        &self,
        model: &'a Model,
        text: &TextArguments,
        console: &'a Console,
    ) -> Result<Triage<'a>> {
        let triage = Triage::new(model)
            .pair(self.pair)
            .tokenization(text.tokenization())
            .progress(console);
        self.checks.apply(triage)
    }
}

impl CheckArguments {
    /// The model at `path`, or else the built-in one.
    pub(crate) fn load(&self, path: Option<&Path>) -> Result<Model> {
        let model = Model::choose(path)?;
        Ok(self.encoder.folder.iter().fold(model, Model::with_encoder))
    }

    pub(crate) fn apply<'a>(&self, triage: Triage<'a>) -> Result<Triage<'a>> {
        let triage = triage.skip(self.skip_check.iter().copied());
        Ok(self.glossary.iter().try_fold(triage, Triage::glossary)?)
    }
}

impl InputArguments {
    pub(crate) fn inputs(&self) -> Result<Inputs> {
        self.with_truth(None, None)
    }

    /// One engine, with its name, for each of whichever is repeated: --mt-column, --mt or INPUT.
    pub(crate) fn engines(&self) -> Result<Vec<(String, Inputs)>> {
        let engine = |index: usize| {
            let mut one = self.clone();
            let only = |paths: &mut Vec<PathBuf>| {
                *paths = vec![paths.swap_remove(index)];
                paths[0].display().to_string()
            };
            let name = match (&self.mt_column[..], &self.mt[..]) {
                ([_, _, ..], _) => {
                    one.mt_column = vec![self.mt_column[index].clone()];
                    self.mt_column[index].clone()
                }
                (_, []) => only(&mut one.paths),
                _ => only(&mut one.mt),
            };
            Ok((name, one.inputs()?))
        };
        let count = match self.mt_column.len() {
            0 | 1 => self.mt.len().max(self.paths.len()),
            columns => columns,
        };
        (0..count).map(engine).collect()
    }

    fn with_truth(&self, post_edits: Option<PathBuf>, labels: Option<PathBuf>) -> Result<Inputs> {
        if self.mt.len() > 1 || self.mt_column.len() > 1 {
            let usage = "give --mt and --mt-column once; `mtqe compare` takes several engines";
            return Err(Error::Usage(usage.into()).into());
        }
        let mut inputs = Inputs::from(match self.mt.first().cloned() {
            None => Files::Paths(self.paths.clone()),
            Some(mt) => Files::parallel(self.src.clone(), mt, post_edits, labels)?,
        });
        inputs.encoding.clone_from(&self.text.encoding);
        let options = &mut inputs.options;
        options.columns.source.clone_from(&self.src_column);
        options.columns.mt = self.mt_column.first().cloned();
        options.columns.id.clone_from(&self.id_column);
        options.header = self.header;
        options.sheet.clone_from(&self.sheet);
        Ok(inputs)
    }
}

impl LabelledArguments {
    pub(crate) fn inputs(&self) -> Result<Inputs> {
        let mut inputs = self.common.with_truth(self.pe.clone(), self.hter.clone())?;
        let options = &mut inputs.options;
        options.columns.post_edit.clone_from(&self.pe_column);
        options.columns.label.clone_from(&self.hter_column);
        options.blank_post_edit = self.blank_pe.as_deref().map(|meaning| match meaning {
            "accepted" => BlankPostEdit::Accepted,
            _ => BlankPostEdit::Skip,
        });
        options.scale = self.hter_scale.as_deref().map(|top| match top {
            "1" => Scale::One,
            _ => Scale::Hundred,
        });
        Ok(inputs)
    }
}

impl TextArguments {
    pub(crate) fn tokenization(&self) -> Tokenization {
        if self.tokenized {
            Tokenization::Given
        } else {
            Tokenization::Raw
        }
    }
}

/// Parses a value on HTER's scale.
pub(crate) fn parse_hter(text: &str) -> Result<f64, &'static str> {
    let number = mtqe_formats::parse_number(text).filter(|number| (0.0..=100.0).contains(number));
    number.ok_or("give an HTER from 0 to 100")
}

fn check_parser() -> impl TypedValueParser<Value = Check> {
    PossibleValuesParser::new(Check::ALL.iter().map(|check| check.name()))
        .try_map(|name| name.to_lowercase().parse::<Check>())
}

/// Parses a percentage into a share.
pub(crate) fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = parse_hter(text.trim_end().trim_end_matches('%'));
    percent
        .map(|percent| percent / 100.0)
        .or(Err("give a percentage from 0 to 100"))
}
