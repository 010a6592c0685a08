//! The treebanks, language models and translators of a row.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use mtqe_paper::{Hub, Language, Resources, Translations};
use mtqe_parser::conllu;
use mtqe_store::Fingerprint;
use mtqe_translate::{ModelSource, Online, Silent, TranslationFile, Translator};
use serde::Serialize;

use super::{Data, Overrides, Plan, Setup};
use crate::corpus::Corpus;
use crate::workspace::Workspace;

#[derive(clap::Args, Serialize)]
#[serde(rename_all = "kebab-case")]
#[command(next_help_heading = "Other resources")]
pub struct ResourceFlags {
    /// The English web LM: an ARPA file or the address of an LM server
    #[arg(long, value_name = "FILE|URL")]
    english_lm: Option<String>,
    /// The German web LM: an ARPA file or the address of an LM server
    #[arg(long, value_name = "FILE|URL")]
    german_lm: Option<String>,
    /// Pseudo-references: t5-base, OWNER/NAME@COMMIT, a model's folder; yandex, deepl or
    /// openai:MODEL, with @ADDRESS for a server of your own; or a file with a line for each train,
    /// dev and test row
    #[arg(long, value_name = "MODEL|SERVICE|FILE")]
    translator: Option<String>,
    /// Back-translations, in the same forms
    #[arg(long, value_name = "MODEL|SERVICE|FILE")]
    back_translator: Option<String>,
    /// CoNLL-U files to train the English parser on
    #[arg(long, value_name = "FILE,...")]
    english_treebank: Option<String>,
    /// CoNLL-U files to train the German parser on
    #[arg(long, value_name = "FILE,...")]
    german_treebank: Option<String>,
}

impl ResourceFlags {
    pub fn overrides(&self) -> Result<Overrides> {
        let mut given: Overrides = serde_json::from_value(serde_json::to_value(self)?)?;
        given.retain(|_, value| !value.is_null());
        Ok(given)
    }
}

/// The default resources. The files of `set` are fetched with them, so that one message lists
/// everything that is missing.
pub(super) fn public_resources(workspace: &Workspace, set: &str) -> Result<Resources> {
    let mut files = Corpus::files(set).unwrap_or_default();
    files.extend(Resources::public_files().into_iter().map(String::from));
    workspace.fetch(&files)?;
    Ok(Resources::fetch(&workspace.store, &mtqe_core::Silent)?)
}

pub(super) fn sample_resources(folder: &Path) -> Resources {
    let language = |treebank, text| Language {
        treebanks: vec![folder.join(treebank)],
        text: vec![folder.join(text)],
        lm: None,
    };
    Resources {
        english: language("english.conllu", "text.eng"),
        german: language("german.conllu", "text.deu"),
        pseudo_references: Translations::File(folder.join("pseudo-references.txt")),
        back_translations: Translations::File(folder.join("back-translations.txt")),
        hub: Hub::from_env(),
    }
}

/// `defaults`, with whatever `setup` replaces.
pub(super) fn of(setup: &Setup, defaults: &Resources) -> Result<Resources> {
    let language = |default: &Language, treebanks: &[PathBuf], lm: &Option<String>| {
        let mut language = default.clone();
        if !treebanks.is_empty() {
            language.treebanks = treebanks.to_vec();
        }
        language.lm.clone_from(lm);
        language
    };
    let translations = |default: &Translations, given: &Option<String>| match given {
        Some(given) => given.parse(),
        None => Ok(default.clone()),
    };
    Ok(Resources {
        english: language(
            &defaults.english,
            &setup.english_treebank,
            &setup.english_lm,
        ),
        german: language(&defaults.german, &setup.german_treebank, &setup.german_lm),
        pseudo_references: translations(&defaults.pseudo_references, &setup.translator)?,
        back_translations: translations(&defaults.back_translations, &setup.back_translator)?,
        hub: defaults.hub.clone(),
    })
}

/// The quick checks: files exist, services have keys, and translations are parallel to the data.
pub(super) fn check(resources: &Resources, data: &Data) -> Result<()> {
    for path in files(resources) {
        ensure!(path.is_file(), "there is no file {}", path.display());
    }
    for translations in [&resources.pseudo_references, &resources.back_translations] {
        if let Translations::Online(service) = translations {
            Online::from_env(service, "en-de".parse()?, &mtqe_data::cache_dir())?;
        }
        if let Translations::T5(ModelSource::Folder(folder)) = translations {
            ensure!(
                folder.join("config.json").is_file(),
                "{} is neither a file of translations nor a model's folder with a config.json",
                folder.display()
            );
        }
    }
    for path in translation_files(resources) {
        TranslationFile::open(path)?.translate(&vec![""; data.segments.len()], &Silent)?;
    }
    Ok(())
}

/// Opens the user's treebanks and language models, so that a bad one fails before the rows above it.
pub fn try_resources(workspace: &Workspace, plan: &Plan) -> Result<()> {
    let setups = || plan.rows.iter().map(|row| &row.setup);
    let treebanks = setups().flat_map(|s| s.english_treebank.iter().chain(&s.german_treebank));
    for path in BTreeSet::from_iter(treebanks) {
        let trees = conllu::read_file(path)?;
        ensure!(!trees.is_empty(), "{} holds no sentence", path.display());
    }
    let models = setups().flat_map(|s| s.english_lm.iter().chain(&s.german_lm));
    for location in BTreeSet::from_iter(models) {
        let ask = || -> Result<()> { Ok(mtqe_lm::open(location)?.unigrams(&["."]).map(drop)?) };
        if Path::new(location).is_file() {
            // Remembered, so that a repeated run does not load a large model.
            let key = workspace.cache.key("readable-lm", "mtqe-lm");
            let key = key.with(&Fingerprint::of_file(location)?);
            workspace.cache.get_or_compute(&key, || {
                workspace
                    .progress
                    .report(&format!("checking {location}"), 0, 1);
                let answer = ask();
                workspace.progress.finish();
                answer
            })?;
        } else {
            ask()?;
        }
    }
    Ok(())
}

/// Every file that `resources` names, but for models' weights.
pub(super) fn files(resources: &Resources) -> Vec<&Path> {
    let mut files: Vec<&Path> = translation_files(resources).collect();
    for language in [&resources.english, &resources.german] {
        files.extend((language.treebanks.iter().chain(&language.text)).map(PathBuf::as_path));
        let lm_file = language
            .lm
            .as_ref()
            .filter(|_| language.lm_server().is_none());
        files.extend(lm_file.map(Path::new));
    }
    files
}

fn translation_files(resources: &Resources) -> impl Iterator<Item = &Path> {
    let both = [&resources.pseudo_references, &resources.back_translations];
    both.into_iter()
        .filter_map(|translations| match translations {
            Translations::File(path) => Some(path.as_path()),
            Translations::T5(_) | Translations::Online(_) => None,
        })
}
