//! Input that has post-edits or labels, for `train` and `evaluate`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use mtqe_estimator::LanguagePair;
use mtqe_formats::{Example, Examples, Input, Kind, Options, Scale};

use super::files::{check_stdin_once, expand};
use super::{Found, InputArguments};
use crate::console::Console;
use crate::failure::Usage;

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
    /// The column of HTER labels
    #[arg(long, value_name = "COLUMN")]
    hter_column: Option<String>,
    /// The label that stands for a full rewrite [default: told from the labels of each file]
    #[arg(long, value_name = "TOP", value_parser = ["1", "100"])]
    hter_scale: Option<String>,
}

/// The examples, and the files that they are from.
pub(crate) struct Labelled {
    pub(crate) examples: Vec<Example<String>>,
    pub(crate) paths: Vec<PathBuf>,
}

impl LabelledArguments {
    pub(crate) fn read(&self, pair: &LanguagePair, console: &Console) -> Result<Labelled> {
        let common = &self.common;
        let named = [&common.src, &common.mt, &self.pe, &self.hter]
            .into_iter()
            .flatten();
        let mut paths: Vec<_> = named.chain(&common.paths).cloned().collect();
        check_stdin_once(paths.iter().map(PathBuf::as_path))?;
        let options = self.options(pair);
        let open = |path: &Path| common.text.open(path);

        let mut parts = Vec::new();
        match (&common.src, &common.mt, &self.pe) {
            (_, None, _) => {
                for file in expand(&common.paths, console)? {
                    parts.push((file.name(), Examples::read(open(&file.path)?, &options)?));
                    paths.push(file.path);
                }
            }
            (Some(src), Some(mt), pe) if pe.is_some() || self.hter.is_some() => {
                let [pe, hter] = [pe, &self.hter].map(|path| path.as_deref().map(open).transpose());
                let examples = Examples::parallel(open(src)?, open(mt)?, pe?, hter?, &options)?;
                parts.push((Found::named(mt).name(), examples));
            }
            (None, Some(before), Some(after)) => {
                for [before, after] in pair_files(before, after, console)? {
                    let [first, second] =
                        [&before, &after].map(|file| require_cat(open(&file.path)?));
                    parts.push((before.name(), Examples::paired(first?, second?, &options)?));
                    paths.extend([before.path, after.path]);
                }
            }
            _ => bail!(Usage(
                "--mt needs the post-edits (--pe) or the labels (--hter)".into()
            )),
        }

        if let [(name, part), ..] = &parts[..]
            && parts.iter().all(|(_, part)| part.rows.is_empty())
        {
            part.require_some(name)?;
        }
        let mut examples = Vec::new();
        for (name, part) in parts {
            part.notices.iter().for_each(|notice| console.say(notice));
            let (used, skipped) = (part.rows.len(), &part.skipped);
            if skipped.total() > 0 {
                console.say(format_args!(
                    "{name}: using {used} segments; skipped {skipped}"
                ));
            }
            if used > 0 && part.rows.iter().all(Example::is_unedited) {
                console.say(format_args!(
                    "{name}: no post-edit differs from its MT; check that it was edited"
                ));
            }
            examples.extend(part.rows);
        }
        Ok(Labelled { examples, paths })
    }

    fn options(&self, pair: &LanguagePair) -> Options {
        let mut options = self.common.options(pair);
        options.columns.post_edit.clone_from(&self.pe_column);
        options.columns.label.clone_from(&self.hter_column);
        let scale = |top: &String| {
            if top == "1" {
                Scale::One
            } else {
                Scale::Hundred
            }
        };
        options.scale = self.hter_scale.as_ref().map(scale);
        options
    }
}

fn require_cat(input: Input) -> Result<Input> {
    if input.kind() != Kind::Document {
        bail!(Usage(
            "without --src, both --mt and --pe must be XLIFF or TMX; for plain text, add --src"
                .into()
        ));
    }
    Ok(input)
}

/// Two files, or the files of the same name in two folders.
fn pair_files(before: &Path, after: &Path, console: &Console) -> Result<Vec<[Found; 2]>> {
    match (before.is_dir(), after.is_dir()) {
        (false, false) => return Ok(vec![[before, after].map(Found::named)]),
        (true, true) => {}
        _ => bail!(Usage(
            "--mt and --pe must be two files or two folders".into()
        )),
    }
    let lacks = |folder: &Path, file: &Found| {
        format!(
            "{}: {} has no file of this name; add it, or remove this one",
            file.name(),
            folder.display()
        )
    };
    let mut edited = expand(&[after.to_owned()], console)?;
    let mut pairs = Vec::new();
    for file in expand(&[before.to_owned()], console)? {
        let twin = edited
            .iter()
            .position(|twin| twin.relative == file.relative);
        let twin = edited.remove(twin.with_context(|| lacks(after, &file))?);
        pairs.push([file, twin]);
    }
    match edited.first() {
        Some(file) => bail!(lacks(before, file)),
        None => Ok(pairs),
    }
}
