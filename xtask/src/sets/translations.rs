//! People's translations of English news (NTREX) and of an interface (django-allauth).

use anyhow::{Context, Result, anyhow, ensure};
use mtqe_checks::{LanguagePair, Segment};
use sha2::{Digest, Sha256};

use crate::corpus::files_under;
use crate::workspace::Workspace;

const ENGLISH_NEWS: &str = "ntrex/eng.txt";

/// The translations into one language.
pub struct Translations {
    pub pair: LanguagePair,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub source: String,
    pub target: String,
    /// Whether it is in the half that figures are reported on. Rules are tuned on the other.
    pub is_held_out: bool,
}

impl Translations {
    pub fn held_out(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.is_held_out)
    }
}

impl Row {
    pub fn segment(&self) -> Segment<&str> {
        Segment::new(&self.source, &self.target)
    }
}

/// The same lines in every language. Those of odd index, counted from 0, are held out.
pub fn news(workspace: &Workspace) -> Result<Vec<Translations>> {
    let english = workspace.lines(ENGLISH_NEWS)?;
    let mut names = files_under("ntrex/");
    names.retain(|name| name != ENGLISH_NEWS);
    each_language(workspace, &names, |name| {
        let lines = workspace.lines(name)?;
        ensure!(
            lines.len() == english.len(),
            "its lines do not match the English"
        );
        let row = |(index, (source, target)): (usize, (&String, String))| Row {
            source: source.clone(),
            target,
            is_held_out: index % 2 == 1,
        };
        Ok(english.iter().zip(lines).enumerate().map(row).collect())
    })
}

/// Every translated form that is not fuzzy. A hash of the source says which are held out.
pub fn interface(workspace: &Workspace) -> Result<Vec<Translations>> {
    each_language(workspace, &files_under("ui/"), |name| {
        let catalog =
            polib::po_file::parse(&workspace.file(name)?).map_err(|error| anyhow!("{error}"))?;
        let mut rows = Vec::new();
        for message in catalog.messages().filter(|message| !message.is_fuzzy()) {
            let singular = message.msgid();
            let mut push = |source: &str, target: &str| {
                rows.extend((!target.is_empty()).then(|| Row {
                    source: source.to_owned(),
                    target: target.to_owned(),
                    is_held_out: Sha256::digest(singular)[0] % 2 == 1,
                }));
            };
            if let (Ok(plural), Ok(forms)) = (message.msgid_plural(), message.msgstr_plural()) {
                for (index, form) in forms.iter().enumerate() {
                    push(
                        if index == 0 && forms.len() > 1 {
                            singular
                        } else {
                            plural
                        },
                        form,
                    );
                }
            } else if let Ok(target) = message.msgstr() {
                push(singular, target);
            }
        }
        Ok(rows)
    })
}

/// Reads files that are named after their target language.
fn each_language(
    workspace: &Workspace,
    names: &[String],
    read: impl Fn(&str) -> Result<Vec<Row>>,
) -> Result<Vec<Translations>> {
    ensure!(!names.is_empty(), "the manifest lists no translations");
    // Fetched together, so that one message lists whatever is missing.
    workspace.fetch(names)?;
    let translations = |name: &String| {
        let language = name.split(['/', '.']).nth(1).unwrap_or(name);
        Ok(Translations {
            pair: format!("en:{language}").parse()?,
            rows: read(name).with_context(|| name.clone())?,
        })
    };
    names.iter().map(translations).collect()
}
