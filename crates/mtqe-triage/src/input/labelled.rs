//! Input that has post-edits or labels, for training and evaluation.

use std::path::{Path, PathBuf};

use mtqe_core::{Example, MaxLength, Progress};
use mtqe_formats::{Examples, Kind, Languages, Options};
use mtqe_language::LanguagePair;

use super::files::{Found, check_stdin_once};
use super::{Files, Inputs, can_be_reread};
use crate::Error;

/// The examples, and the files that they are from.
#[derive(Default)]
pub(crate) struct Labelled {
    pub(crate) examples: Vec<Example<String>>,
    /// As [`Examples::contexts`].
    pub(crate) contexts: Vec<(Option<LanguagePair>, Option<MaxLength>)>,
    pub(crate) paths: Vec<PathBuf>,
}

/// The files behind one [`Examples`].
enum Group {
    Single(Found),
    Lines(Found, Found, [Option<PathBuf>; 2]),
    Edited(Found, Found),
}

impl Inputs {
    /// Reads all the examples. If `pair` `overrides` what files declare, it does so only where none
    /// of them is in it: among files that are, one of another pair is a stray. With no pair, each
    /// file is read in its own.
    pub(crate) fn labelled(
        &self,
        pair: Option<LanguagePair>,
        overrides: bool,
        progress: &dyn Progress,
    ) -> Result<Labelled, Error> {
        let strict = self.options_for(pair.map(Languages::from));
        let groups = self.groups(&strict, progress)?;
        check_stdin_once(groups.iter().flat_map(Group::paths))?;
        let read_all = |options| -> Vec<_> {
            let read = |group| self.examples(group, options);
            groups.iter().map(read).collect()
        };
        let overriding = self.options_for(strict.languages.map(Languages::overriding));
        let is_single_try = overrides && !groups.iter().all(Group::can_be_reread);
        let mut parts = read_all(if is_single_try { &overriding } else { &strict });
        let is_refused = |part: &Result<_, Error>| part.as_ref().is_err_and(Error::is_other_pair);
        if overrides && !is_single_try && parts.iter().all(is_refused) {
            parts = read_all(&overriding);
        }
        let parts: Vec<Examples> = parts.into_iter().collect::<Result<_, _>>()?;
        if let Some((group, part)) = groups.first().zip(parts.first())
            && parts.iter().all(|part| part.rows.is_empty())
        {
            part.require_some(&group.name())?;
        }
        let mut labelled = Labelled::default();
        for (group, part) in groups.iter().zip(parts) {
            announce(&group.name(), &part, progress);
            labelled.examples.extend(part.rows);
            labelled.contexts.extend(part.contexts);
            labelled.paths.extend(group.paths().map(Path::to_owned));
        }
        Ok(labelled)
    }

    fn groups(&self, options: &Options, progress: &dyn Progress) -> Result<Vec<Group>, Error> {
        let expand = |paths: &[PathBuf]| self.expand(paths, options, None, progress);
        match &self.files {
            Files::Paths(paths) => Ok(expand(paths)?.into_iter().map(Group::Single).collect()),
            Files::JsonLines(content) => Ok(vec![Group::Single(Found::in_memory(content))]),
            Files::Lines {
                post_edits: None,
                labels: None,
                ..
            } => Err(Error::usage(
                "--mt needs the post-edits (--pe) or the labels (--hter)",
            )),
            Files::Lines {
                source,
                mt,
                post_edits,
                labels,
            } => {
                let truth = [post_edits.clone(), labels.clone()];
                let [source, mt] = [source, mt].map(|path| Found::named(path));
                Ok(vec![Group::Lines(source, mt, truth)])
            }
            Files::Edited { before, after } => match (before.is_dir(), after.is_dir()) {
                (false, false) => Ok(vec![Group::Edited(
                    Found::named(before),
                    Found::named(after),
                )]),
                (true, true) => {
                    let files = |folder| expand(std::slice::from_ref(folder));
                    pair_by_name((before, files(before)?), (after, files(after)?))
                }
                _ => Err(Error::usage(
                    "--mt and --pe must be two files or two folders",
                )),
            },
        }
    }

    fn examples(&self, group: &Group, options: &Options) -> Result<Examples, Error> {
        let open = |file: &Found| self.open_found(file, false);
        let open_cat = |file| match open(file)? {
            input if input.kind() == Kind::Document => Ok(input),
            _ => Err(Error::usage(
                "without --src, both --mt and --pe must be XLIFF, TMX or PO; for plain text, add --src",
            )),
        };
        Ok(match group {
            Group::Single(file) => Examples::read(open(file)?, options)?,
            Group::Lines(source, mt, truth) => {
                let open_some = |path: &Option<PathBuf>| path.as_ref().map(|path| self.open(path));
                let [post_edits, labels] = truth.each_ref().map(open_some).map(Option::transpose);
                Examples::parallel(open(source)?, open(mt)?, post_edits?, labels?, options)?
            }
            Group::Edited(before, after) => {
                Examples::paired(open_cat(before)?, open_cat(after)?, options)?
            }
        })
    }
}

impl Group {
    /// The name of the file that has the MT.
    fn name(&self) -> String {
        let (Self::Single(mt) | Self::Lines(_, mt, _) | Self::Edited(mt, _)) = self;
        mt.name()
    }

    fn can_be_reread(&self) -> bool {
        match self {
            Self::Single(file) => file.can_be_reread(),
            _ => self.paths().all(can_be_reread),
        }
    }

    fn paths(&self) -> impl Iterator<Item = &Path> {
        let (first, second, rest) = match self {
            Self::Single(file) => (file, None, &[][..]),
            Self::Lines(source, mt, truth) => (source, Some(mt), &truth[..]),
            Self::Edited(before, after) => (before, Some(after), &[][..]),
        };
        let files = [first].into_iter().chain(second).map(|file| &file.path);
        files.chain(rest.iter().flatten()).map(PathBuf::as_path)
    }
}

fn announce(name: &str, part: &Examples, progress: &dyn Progress) {
    for notice in &part.notices {
        progress.notice(notice);
    }
    let (used, skipped) = (part.rows.len(), &part.skipped);
    if skipped.total() > 0 {
        progress.notice(&format!("{name}: using {used} segments; skipped {skipped}"));
    }
    if used > 0 && part.rows.iter().all(Example::is_unedited) {
        progress.notice(&format!(
            "{name}: no post-edit differs from its MT; check that it was edited"
        ));
    }
}

/// The files of the same name in two folders, each of which comes with its files in order.
fn pair_by_name(
    (before, originals): (&Path, Vec<Found>),
    (after, edited): (&Path, Vec<Found>),
) -> Result<Vec<Group>, Error> {
    for (files, others, folder) in [(&originals, &edited, after), (&edited, &originals, before)] {
        let is_alone = |file: &&Found| {
            let twin = others.binary_search_by_key(&&file.relative, |other| &other.relative);
            twin.is_err()
        };
        if let Some(file) = files.iter().find(is_alone) {
            return Err(Error::NoTwin {
                file: file.path.clone(),
                folder: folder.to_owned(),
            });
        }
    }
    let pairs = originals.into_iter().zip(edited);
    Ok((pairs.map(|(before, after)| Group::Edited(before, after))).collect())
}
