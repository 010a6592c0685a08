//! `mtqe train`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mtqe_estimator::{Estimator, Kind, LanguagePair, Row, Segment, TrainOptions};
use mtqe_formats::Example;

use crate::console::Console;
use crate::failure::Usage;
use crate::info;
use crate::input::LabelledArguments;
use crate::output::model_target;

const EXAMPLES: &str = "\
Examples:
  mtqe train edits.xlsx --kind neural --pair en-de -o my.mtqe
  mtqe train --src a.en --mt a.mt --pe a.pe --kind fast --pair en-ja -o my.mtqe
  mtqe train --mt pretranslated/ --pe delivered/ --kind fast --pair de-it -o my.mtqe";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// `fast` is for any language pair and downloads nothing. `neural` is more accurate, for
    /// English to German, French or Romanian. `paper` is the WMT16 system, for English to German
    #[arg(long, value_parser = PossibleValuesParser::new(Kind::ALL.map(Kind::name)).try_map(|name| name.parse::<Kind>()))]
    kind: Kind,
    /// The source and target languages, as in en-de
    #[arg(long)]
    pair: LanguagePair,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// For `neural`: t5-small, t5-base, or a folder that holds a T5 model [default: t5-small]
    #[arg(long, value_name = "NAME")]
    pretrained: Option<String>,
    /// Seeds the folds and the weights [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    input: LabelledArguments,
}

pub(crate) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let Arguments {
        kind, pair, output, ..
    } = arguments;
    ensure!(
        arguments.pretrained.is_none() || *kind == Kind::Neural,
        Usage("--pretrained is for --kind neural".into())
    );
    let labelled = arguments.input.read(pair, console)?;
    ensure!(
        !labelled.examples.iter().all(Example::is_unedited),
        "every post-edit is the same as its MT, so a model would pass everything; \
         give the text from before and after editing"
    );
    // Only a trial, since the model saves itself.
    model_target(output, &labelled.paths)?;

    let mut options = TrainOptions::new(*kind, pair.clone());
    options.tokenization = arguments.input.common.text.tokenization();
    options.pretrained.clone_from(&arguments.pretrained);
    options.seed = arguments.seed.unwrap_or(options.seed);
    let rows: Vec<_> = (labelled.examples.iter())
        .map(|example| Row {
            segment: Segment {
                source: &example.segment.source,
                mt: &example.segment.mt,
            },
            post_edit: example.post_edit.as_deref(),
            hter: example.hter,
        })
        .collect();
    console.say(format_args!(
        "Training a {kind} {pair} model on {} segments.",
        rows.len()
    ));
    let progress = |stage, done, total| console.progress(stage, done, total);
    let model = Estimator::train(&rows, &options, &progress)?;
    model.save(output)?;
    console.say(format_args!("Wrote {}.", output.display()));
    if !model.info().word_scores && *kind != Kind::Paper {
        console.say("It scores whole segments only: scoring words takes post-edits to learn from.");
    }
    Ok(write!(
        io::stdout(),
        "{}",
        info::accuracy(&model.info().held_out)
    )?)
}
