//! `mtqe train`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mtqe_estimator::{Kind, LanguagePair, Start, Trainer};
use mtqe_triage::Error;

use crate::arguments::{EncoderArgument, LabelledArguments};
use crate::console::Console;
use crate::info;

const EXAMPLES: &str = "\
Examples:
  mtqe train edits.xlsx -o my.mtqe
  mtqe train --src a.en --mt a.mt --pe a.pe --kind fast --pair en-ja -o my.mtqe
  mtqe train --mt pretranslated/ --pe delivered/ -o my.mtqe";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// `neural` adapts the built-in model, from 50 post-edits. `fast` is for any language, downloads
    /// nothing and needs thousands. `paper` is the WMT16 system, for English to German
    #[arg(long, default_value = "neural", value_parser = PossibleValuesParser::new(Kind::ALL.map(Kind::name)).try_map(|name| name.parse::<Kind>()))]
    kind: Kind,
    /// The source and target languages, as in en-de [default: as the files declare, or by their text]
    #[arg(long)]
    pair: Option<LanguagePair>,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// For `neural` from English to German, French or Romanian: t5-small, t5-base, or a folder that holds a T5 model [default: t5-small]
    #[arg(long, value_name = "NAME")]
    pretrained: Option<String>,
    /// For `neural`: do not start from the built-in model, so that it has seen no other rows
    #[arg(long)]
    from_scratch: bool,
    #[command(flatten)]
    encoder: EncoderArgument,
    /// Seeds the folds and the weights [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Also keep words and phrases that are in fewer than three rows. Whoever has the model can then
    /// confirm and rebuild them
    #[arg(long)]
    keep_rare_text: bool,
    #[command(flatten)]
    input: LabelledArguments,
}

pub(crate) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let Arguments {
        kind, pair, output, ..
    } = arguments;
    ensure!(
        arguments.pretrained.is_none() || *kind == Kind::Neural,
        Error::Usage("--pretrained is for --kind neural".into())
    );
    let trainer = |pair| {
        let mut trainer = Trainer::new(*kind, pair)
            .tokenization(arguments.input.common.text.tokenization())
            .keep_rare_text(arguments.keep_rare_text);
        if arguments.from_scratch {
            trainer = trainer.start(Start::Scratch);
        }
        trainer = arguments
            .pretrained
            .iter()
            .fold(trainer, Trainer::pretrained);
        trainer = arguments
            .encoder
            .folder
            .as_deref()
            .into_iter()
            .fold(trainer, Trainer::encoder);
        arguments.seed.into_iter().fold(trainer, Trainer::seed)
    };
    let model = mtqe_triage::train(
        &arguments.input.inputs()?,
        *pair,
        trainer,
        Some(output),
        console,
    )?;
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
