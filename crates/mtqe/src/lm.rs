//! `mtqe lm`: train, score with and serve n-gram language models.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, Subcommand, ValueEnum};
use flate2::{Compression, write::GzEncoder};
use mtqe_formats::Lines;
use mtqe_lm::{KneserNey, MAX_ORDER, NgramModel, SentenceScore, Server};
use mtqe_store::Stored;
use mtqe_text::Token;
use mtqe_triage::{Content, Target, check_stdin_once, open, protect};
use rayon::prelude::*;
use serde::Serialize;

use crate::arguments::TextArguments;
use crate::console::{Console, output_file};

/// Text held in memory at once.
const BATCH_BYTES: usize = 1 << 20;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Estimate a Kneser-Ney model from text with one sentence a line
    #[command(after_help = "Example:\n  mtqe lm train manuals.de.txt -o de.arpa.gz")]
    Train(Train),
    /// Give each line's log10 probability, perplexity and unknown words
    #[command(
        after_help = "Examples:\n  mtqe lm score job.de.txt --model de.arpa.gz\n  \
        mtqe lm score job.de.txt --model http://127.0.0.1:8790 --format jsonl"
    )]
    Score(Score),
    /// Load a model once and answer scoring requests over HTTP
    #[command(after_help = "Example:\n  mtqe lm serve de.arpa.gz")]
    Serve(Serve),
}

#[derive(Args)]
pub(crate) struct Train {
    #[command(flatten)]
    text: Text,
    /// The model to write: gzipped ARPA if it ends in .gz, a binary that loads fastest if in
    /// .mtqe, else ARPA
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// The length of the longest n-grams
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..=MAX_ORDER as i64))]
    order: u8,
}

#[derive(Args)]
pub(crate) struct Score {
    #[command(flatten)]
    text: Text,
    /// An ARPA file, gzipped or not, a .mtqe file, or the address of a server
    #[arg(short, long)]
    model: String,
    /// How to write the scores, one row for each line
    #[arg(short, long, value_enum, default_value_t = Format::Tsv)]
    format: Format,
    /// Write to this file and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Serve {
    /// An ARPA file, gzipped or not, or a .mtqe file
    model: PathBuf,
    /// Where to listen. The default lets in this machine alone; there is no TLS or password
    #[arg(long, value_name = "HOST:PORT", default_value = Server::DEFAULT_ADDRESS)]
    listen: String,
}

#[derive(Args)]
struct Text {
    /// Text files, gzipped or not, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    options: TextArguments,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// Each line's totals
    Tsv,
    /// The totals, the tokens and each token's score
    Jsonl,
}

pub(crate) fn run(command: &Command, console: &Console) -> Result<()> {
    match command {
        Command::Train(arguments) => train(arguments, console),
        Command::Score(arguments) => score(arguments, console),
        Command::Serve(arguments) => serve(arguments, console),
    }
}

fn train(arguments: &Train, console: &Console) -> Result<()> {
    let Train {
        text,
        output,
        order,
    } = arguments;
    let mut file = Target::for_model(output, Content::OtherModel, text.paths())?;
    let mut estimator = KneserNey::new((*order).into())?;
    let (mut sentences, mut blank) = (0, 0);
    text.for_each_batch(|batch| {
        for tokens in batch {
            if tokens.is_empty() {
                blank += 1;
            } else {
                sentences += 1;
                estimator.add(tokens)?;
            }
        }
        Ok(())
    })?;
    let model = estimator.estimate()?;
    let write = || -> Result<()> {
        match output
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase()
            .to_str()
        {
            Some("mtqe") => model.write_to(&mut file)?,
            Some("gz") => {
                let mut packed = GzEncoder::new(&mut file, Compression::new(3));
                model.write_arpa(&mut packed)?;
                packed.finish()?;
            }
            _ => model.write_arpa(&mut file)?,
        }
        Ok(file.commit()?)
    };
    write().with_context(|| format!("cannot write {}", output.display()))?;
    if blank > 0 {
        console.say(format!("Blank lines skipped: {blank}."));
    }
    console.say(format!(
        "Wrote {}: {}, from {sentences} sentences.",
        output.display(),
        describe(&model)
    ));
    Ok(())
}

fn score(arguments: &Score, console: &Console) -> Result<()> {
    let Score {
        text,
        model,
        format,
        output,
    } = arguments;
    let output = output_file(output.as_deref());
    protect(
        output,
        Content::Text,
        text.paths().chain([Path::new(model)]),
    )?;
    let name = || output.map_or("standard output".into(), |path| path.display().to_string());
    let mut writer = match output {
        Some(path) => Target::file(path)?,
        None if io::stdout().is_terminal() => Target::terminal(io::stdout()),
        None => Target::stream(io::stdout()),
    };
    let model = mtqe_lm::open(model)?;
    let (mut lines, mut tokens, mut unknown, mut log10_prob) = (0, 0, 0, 0.0);
    text.for_each_batch(|batch| {
        let scores = model.score(&batch.iter().collect())?;
        if lines == 0 && *format == Format::Tsv {
            writeln!(writer, "log10_prob\tperplexity\ttokens\toov")?;
        }
        for (sentence, score) in batch.iter().zip(&scores) {
            write_row(&mut writer, *format, sentence, score)?;
            lines += 1;
            tokens += sentence.len();
            unknown += score.oov_count();
            log10_prob += score.log10_prob();
        }
        Ok(())
    })?;
    writer.commit().with_context(name)?;
    if lines > 0 {
        let perplexity = 10f64.powf(-log10_prob / (tokens + lines) as f64);
        console.say(format!(
            "Perplexity {perplexity:.2} over {lines} lines; {unknown} of {tokens} tokens are unknown."
        ));
    }
    Ok(())
}

fn write_row(
    mut writer: impl Write,
    format: Format,
    tokens: &[Token],
    score: &SentenceScore,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Row<'a> {
        log10_prob: f64,
        perplexity: f64,
        oov: usize,
        tokens: Vec<&'a str>,
        #[serde(flatten)]
        score: &'a SentenceScore,
    }
    let (log10_prob, perplexity, oov) = (score.log10_prob(), score.perplexity(), score.oov_count());
    if format == Format::Tsv {
        return writeln!(
            writer,
            "{log10_prob:.6}\t{perplexity:.4}\t{}\t{oov}",
            tokens.len()
        );
    }
    let tokens = tokens.iter().map(Token::as_ref).collect();
    serde_json::to_writer(
        &mut writer,
        &Row {
            log10_prob,
            perplexity,
            oov,
            tokens,
            score,
        },
    )?;
    writeln!(writer)
}

fn serve(Serve { model, listen }: &Serve, console: &Console) -> Result<()> {
    // Bound first, so that a busy port is reported before a long load.
    let server = Server::bind(listen)
        .with_context(|| format!("cannot listen at {listen}; give --listen a free HOST:PORT"))?;
    let (model, address) = (NgramModel::open(model)?, server.address());
    server.stop_on_signals()?;
    if !address.ip().is_loopback() {
        console.say("Anyone who can reach this address can query the model, unencrypted.");
    }
    console.say(format!(
        "Serving {} at http://{address}. Ctrl-C stops it.",
        describe(&model)
    ));
    server.serve(&model);
    Ok(())
}

fn describe(model: &NgramModel) -> String {
    let (order, words) = (model.order(), model.vocabulary().len());
    let ngrams: usize = model.ngram_counts().iter().sum();
    format!("a model of order {order} with {words} words and {ngrams} n-grams")
}

impl Text {
    fn paths(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().map(PathBuf::as_path)
    }

    /// Gives `visit` the tokens of every line, in order, a bounded batch at a time.
    fn for_each_batch(&self, mut visit: impl FnMut(&[Vec<Token>]) -> Result<()>) -> Result<()> {
        check_stdin_once(self.paths())?;
        let tokenization = self.options.tokenization();
        for path in &self.inputs {
            let input = open(path, self.options.encoding.as_deref())?.require_plain_text()?;
            let mut lines = Lines::new(input)?.peekable();
            while lines.peek().is_some() {
                let (mut batch, mut bytes) = (Vec::new(), 0);
                while let Some(line) = lines.next_if(|_| bytes < BATCH_BYTES).transpose()? {
                    bytes += line.len() + size_of::<String>();
                    batch.push(line);
                }
                let tokens = batch.par_iter().map(|line| tokenization.tokenize(line));
                visit(&tokens.collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }
}
