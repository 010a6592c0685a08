//! `mtqe train`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mtqe_estimator::{Kind, LanguagePair, Resources, Start, Store, Trainer, Translations};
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
    #[command(flatten)]
    paper: PaperArguments,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "For --kind paper")]
struct PaperArguments {
    /// Translates the sources: a T5 model, yandex, deepl or openai:MODEL, with @ADDRESS for a server
    /// of your own. A service is sent your text [default: t5-small]
    #[arg(long, value_name = "MODEL|SERVICE")]
    translator: Option<String>,
    /// Translates the MT back into English, likewise [default: flan-t5-small]
    #[arg(long, value_name = "MODEL|SERVICE")]
    back_translator: Option<String>,
    /// The English web LM: an ARPA file or the address of an LM server [default: estimated]
    #[arg(long, value_name = "FILE|URL")]
    english_lm: Option<String>,
    /// The German web LM, likewise
    #[arg(long, value_name = "FILE|URL")]
    german_lm: Option<String>,
}

impl PaperArguments {
    /// The public resources with these in their places, unless none is given.
    fn resources(&self, kind: Kind, console: &Console) -> Result<Option<Resources>> {
        if *self == Self::default() {
            return Ok(None);
        }
        let usage =
            "--translator, --back-translator, --english-lm and --german-lm are for --kind paper";
        ensure!(kind == Kind::Paper, Error::Usage(usage.into()));
        // Not by clap, whose error would quote any password in them.
        let parse =
            |name: &Option<String>| name.as_deref().map(str::parse::<Translations>).transpose();
        let (forward, back) = (parse(&self.translator)?, parse(&self.back_translator)?);
        let mut resources = Resources::fetch(&Store::from_env(), console)?;
        resources.pseudo_references = forward.unwrap_or(resources.pseudo_references);
        resources.back_translations = back.unwrap_or(resources.back_translations);
        resources.english.lm.clone_from(&self.english_lm);
        resources.german.lm.clone_from(&self.german_lm);
        Ok(Some(resources))
    }
}

pub(crate) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let Arguments {
        kind, pair, output, ..
    } = arguments;
    ensure!(
        arguments.pretrained.is_none() || *kind == Kind::Neural,
        Error::Usage("--pretrained is for --kind neural".into())
    );
    let resources = arguments.paper.resources(*kind, console)?;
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
        trainer = resources.into_iter().fold(trainer, Trainer::resources);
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
